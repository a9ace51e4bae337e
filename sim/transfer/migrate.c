// Moving a world to an edited game, by name. It is all or nothing: the old world is never touched,
// and the new one is given up if anything would be lost.
#include "sim/transfer/migrate.h"
#include "sim/tick/phases.h"
#include "sim/world/limits.h"

#include <string.h>

// The paths that hold names which `renames` can change. Each letter says what one part after the
// first is the name of: a machine, a state, a var or a zone.
static const struct {
    const char *first, *parts;
} shapes[] = {
    {"vars", "v"},         {"shared", "v"}, {"zones", "z"},
    {"state_vars", "msv"}, {"halted", "m"}, {"fresh", "m"},
};

static bool starts_with_part(const char *path, const char *part) {
    size_t size = strlen(part);
    return strncmp(path, part, size) == 0 && (path[size] == '.' || !path[size]);
}

// The path in the new game. Sets `may_drop` if one of its names is renamed to `none`.
static const char *new_path(fo_migration *m, const char *path, bool *may_drop) {
    size_t shape = 0;
    while (shape < FO_COUNT(shapes) && !starts_with_part(path, shapes[shape].first)) {
        shape++;
    }
    if (shape == FO_COUNT(shapes)) {
        return path;
    }
    const char *done = shapes[shape].first, *rest = path + strlen(done);
    for (const char *role = shapes[shape].parts; *role; role++) {
        const fo_renames *renames = *role == 'm'   ? &m->renames.machines
                                    : *role == 's' ? &m->renames.states
                                    : *role == 'v' ? &m->renames.vars
                                                   : &m->renames.zones;
        size_t size = strcspn(rest + 1, ".");
        const char *part = fo_renamed(renames, fo_arena_text(&m->arena, rest + 1, size));
        *may_drop |= strcmp(part, "none") == 0;
        done = fo_arena_format(&m->arena, "%s.%s", done, part);
        rest += 1 + size;
    }
    return fo_arena_format(&m->arena, "%s%s", done, rest);
}

// Whether play has changed any of a field's cells from what a new row holds.
static bool has_changed(const fo_migration *m, fo_store *store, const fo_field *field) {
    bool is_of_players = store == &m->old->stores[FO_PLAYER_TABLE];
    for (uint32_t column = field->column; column < field->column + field->width; column++) {
        FO_EACH_ROW (row, store) {
            fo_cell cell = fo_get(row, column);
            bool is_inactive = !cell && starts_with_part(field->path, "state_vars");
            // A kept var in the row of a player who has an entity is only a copy of the entity's.
            bool is_copy = is_of_players && fo_get(row, FO_PLAYER_ENTITY) &&
                           starts_with_part(field->path, "vars");
            if (cell != store->schema->columns.items[column].first && !is_inactive && !is_copy) {
                return true;
            }
        }
    }
    return false;
}

// A row that still has the old kind's value takes the new kind's.
static void follow_kind(fo_store *to, fo_store *from, const fo_field *field) {
    FO_EACH_ROW (row, from) {
        bool is_unchanged = true;
        for (uint32_t column = field->column; column < field->column + field->width; column++) {
            is_unchanged &= fo_get(row, column) == from->schema->columns.items[column].first;
        }
        for (uint32_t column = field->column; is_unchanged && column < field->column + field->width;
             column++) {
            fo_put((fo_row){to, row.index}, column, to->schema->columns.items[column].first);
        }
    }
}

static void carry_field(fo_migration *m, fo_store *to, fo_store *from, const fo_field *field) {
    bool may_drop = field->flags & FO_DROPPABLE;
    const char *name = from->schema->name;
    const fo_field *target = fo_schema_field(to->schema, new_path(m, field->path, &may_drop));
    if (target && target->type == field->type) {
        const fo_table *table = &m->old->tables[from - m->old->stores];
        const char *missing = fo_copy_field(m->world, to, target, table, field, &m->renames);
        if (field->flags & FO_FOLLOWS_KIND) {
            follow_kind(to, from, field);
        }
        if (missing) {
            FO_LOSE(m, "%s's %s is \"%s\", a name that the new game lacks", name, field->path,
                    missing);
        }
    } else if (target && !may_drop) {
        FO_LOSE(m, "%s's %s would change from %s to %s", name, field->path,
                fo_describe_type(field->type), fo_describe_type(target->type));
    } else if (!may_drop && has_changed(m, from, field)) {
        FO_LOSE(m, "%s's %s would be lost%s", name, field->path,
                strstr(field->path, "vars.") || starts_with_part(field->path, "shared")
                    ? "; under `renames: {vars: ...}` give its new name, or none to drop it"
                    : "");
    }
}

// Tables -----------------------------------------------------------------------------------------

static void fit_to_kind(const fo_migration *m, fo_store *store) {
    FO_EACH_ROW (row, store) {
        const fo_animation *animation = fo_animation_named(m->game, fo_get(row, FO_ANIMATION));
        fo_put_if_kept(row, FO_HEALTH, FO_MIN(fo_get(row, FO_HEALTH), fo_get(row, FO_MAX_HEALTH)));
        fo_put_if_kept(row, FO_FRAME,
                       animation ? fo_frame_at(animation, fo_get(row, FO_PLAYED)) : 0);
    }
}

// These are carried by matching states and transitions, and not by their paths.
static bool is_machines_own(const char *path) {
    static const char *const firsts[] = {"states", "entered", "timers", "taken", "chosen"};
    for (size_t i = 0; i < FO_COUNT(firsts); i++) {
        if (starts_with_part(path, firsts[i])) {
            return true;
        }
    }
    return false;
}

static void carry_table(fo_migration *m, fo_store *to, fo_store *from) {
    if (to->count) {
        FO_LOSE(m, "two kinds would both become %s", to->schema->name);
        return;
    }
    if (!fo_store_fill(to, from->count, true)) {
        fo_arena_give_up(&m->arena);
    }
    FO_EACH (field, from->schema->fields) {
        if (!is_machines_own(field->path)) {
            carry_field(m, to, from, field);
        }
    }
    if (to->kind && from->kind) {
        fo_carry_machines(m, to, from);
        fit_to_kind(m, to);
    }
}

static void carry_all(fo_migration *m) {
    for (size_t i = 0; i < m->old->store_count; i++) {
        fo_store *from = &m->old->stores[i];
        if (!from->count || i == FO_EVENT_TABLE) { // Events are only news of the tick just gone.
            continue;
        }
        const char *name = fo_renamed(&m->renames.kinds, from->schema->name);
        fo_store *to = from->kind ? fo_store_named(m->world, name) : &m->world->stores[i];
        if (to) {
            carry_table(m, to, from);
        } else {
            FO_LOSE(m,
                    "the %u of kind %s would be lost; if it was renamed, say so under `renames: "
                    "{kinds: ...}`",
                    from->count, name);
        }
    }
}

// A zone that has kept its id under a new name has been renamed. The game's own list comes first.
static void follow_zone_ids(fo_migration *m) {
    m->renames = m->game->renames;
    m->renames.zones = (fo_renames){0};
    FO_EACH (rename, m->game->renames.zones) {
        *FO_ADD(&m->arena, m->renames.zones) = *rename;
    }
    FO_EACH (old, m->old->game->zones) {
        FO_EACH (zone, m->game->zones) {
            if (old->id && zone->id && strcmp(old->id, zone->id) == 0) {
                *FO_ADD(&m->arena, m->renames.zones) = (fo_rename){old->name, zone->name};
                break;
            }
        }
    }
}

static void migrate(void *context) {
    fo_migration *m = context;
    fo_world *world = m->world;
    const fo_game *old_game = m->old->game;
    if (old_game->dimensions != m->game->dimensions) {
        FO_LOSE(m, "a world in %u dimensions cannot move to a game in %u", old_game->dimensions,
                m->game->dimensions);
        return;
    }
    follow_zone_ids(m);
    carry_all(m);
    if (!m->report.error_count) {
        fo_validate(world, FO_LOST);
    }
    if (m->report.error_count || fo_has_failed(world)) {
        return;
    }
    fo_freeze_view(world);
    FO_EACH_KIND (store, world) {
        if (!fo_has_failed(world)) {
            fo_arm_timers(m, store);
        }
    }
    fo_collect_charges(world);
}

fo_world *fo_world_migrate(const fo_world_def *def, const fo_world *from, fo_listener losses,
                           fo_error *error) {
    fo_settle_signals(from);
    fo_migration m = {fo_world_allocate(def, error), from, def->game, {losses, FO_LOST}};
    if (!m.world) {
        return NULL;
    }
    m.world->def.seed = from->def.seed;
    m.world->tick = from->tick;
    fo_check_memory(m.world, fo_arena_try(&m.arena, migrate, &m));
    fo_arena_free(&m.arena);
    if (m.world->failure.code == FO_LOST) {
        fo_report_problem(&m.report, &m.world->failure);
    }
    if (m.report.error_count) {
        m.world->failure = m.report.first;
    }
    return fo_world_unless_failed(m.world, error);
}
