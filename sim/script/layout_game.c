// The game's own tables, and which built-in columns each kind turns out to need.
#include "sim/base/text.h"
#include "sim/script/schema.h"

#include <string.h>

// Adds rows of fields.h to a table, with columns of their own, and gives the first column.
static uint32_t add_builtin_fields(fo_game *game, fo_schema *schema, const char *prefix,
                                   fo_builtin_fields rows) {
    uint32_t first = (uint32_t)schema->columns.count;
    FO_EACH (row, rows) {
        fo_field field = fo_field_from_row(row);
        field.path = fo_arena_format(&game->arena, "%s%s", prefix, field.path);
        field.column = fo_add_columns(game, schema, FO_ROOM_FOR(field.type));
        schema->columns.items[field.column].first = field.blank;
        if (row->since <= game->format) {
            fo_add_field(game, schema, field);
        }
    }
    return first;
}

static uint32_t add_zone_fields(fo_game *game, fo_schema *schema, const fo_zone *zone) {
    static const char *const statuses[] = {"hidden", "active", "destroyed"};
    static const fo_names status_names = {statuses, FO_COUNT(statuses), NULL};
    const char *prefix = fo_arena_format(&game->arena, "zones.%s.", zone->name);
    uint32_t first = add_builtin_fields(game, schema, prefix, fo_zone_fields);
    schema->columns.items[first + FO_ZONE_ASLEEP].first = 1;
    for (size_t i = 0; i < zone->waves.count; i++) {
        fo_add_field(game, schema,
                     (fo_field){.path = fo_arena_format(&game->arena, "%swaves.%zu", prefix, i),
                                .type = FO_NAME,
                                .flags = FO_SEEN,
                                .column = fo_add_columns(game, schema, 1),
                                .names = &status_names});
    }
    return first;
}

// A new player's are as the player's placement would have them.
static void add_kept_vars(fo_game *game, fo_schema *players) {
    uint32_t *columns = game->layout->kept_columns =
        FO_NEW(&game->arena, uint32_t, game->kept.count);
    for (size_t i = 0; i < game->kept.count; i++) {
        columns[i] = fo_declare_var(game, players, "vars", &game->kept.items[i]);
    }
    FO_EACH (override, game->player.extras->vars) {
        const char *name = game->kinds.items[game->player.kind].vars.items[override->var].name;
        const fo_setting *kept = fo_find_setting(&game->kept, name);
        for (uint32_t axis = 0; kept && axis < fo_item_stride(override->value.type); axis++) {
            uint32_t column = columns[kept - game->kept.items] + override->offset + axis;
            players->columns.items[column].first = override->value.vec.axis[axis];
        }
    }
}

static void lay_out_fixed_tables(fo_game *game) {
    static const char *const names[] = {"world", "players", "signals", "events"};
    fo_layout *layout = game->layout;
    for (size_t i = 0; i < FO_FIRST_KIND_TABLE; i++) {
        layout->fixed[i].name = names[i];
        add_builtin_fields(game, &layout->fixed[i], "", fo_fixed_fields[i]);
    }
    fo_schema *world = &layout->fixed[FO_WORLD_TABLE];
    layout->shared_columns = FO_NEW(&game->arena, uint32_t, game->shared.count);
    for (size_t i = 0; i < game->shared.count; i++) {
        layout->shared_columns[i] = fo_declare_var(game, world, "shared", &game->shared.items[i]);
    }
    add_kept_vars(game, &layout->fixed[FO_PLAYER_TABLE]);
    layout->zone_columns = FO_NEW(&game->arena, uint32_t, game->zones.count);
    for (size_t i = 0; i < game->zones.count; i++) {
        layout->zone_columns[i] = add_zone_fields(game, world, &game->zones.items[i]);
    }
    for (size_t i = 0; i < FO_FIRST_KIND_TABLE; i++) {
        fo_close_schema(game, &layout->fixed[i]);
    }
    fo_schema *signals = &layout->fixed[FO_SIGNAL_TABLE];
    *FO_ADD(&game->arena, signals->present) = fo_add_columns(game, signals, 1);
}

static void add_cost_source(fo_game *game, const char *what, fo_where where) {
    *FO_ADD(&game->arena, game->layout->cost_sources) = (fo_cost_source){what, where};
}

static void list_cost_sources(fo_game *game) {
    fo_arena *arena = &game->arena;
    add_cost_source(game, "inputs and placements", (fo_where){0});
    FO_EACH (kind, game->kinds) {
        add_cost_source(game, fo_arena_format(arena, "the body of kind %s", kind->name),
                        kind->where);
    }
    FO_EACH (zone, game->zones) {
        add_cost_source(game, fo_arena_format(arena, "zone %s", zone->name), (fo_where){0});
    }
    game->layout->first_cost_sources = FO_NEW(arena, uint32_t, game->machines.count);
    for (size_t m = 0; m < game->machines.count; m++) {
        const fo_machine *machine = &game->machines.items[m];
        game->layout->first_cost_sources[m] = (uint32_t)game->layout->cost_sources.count;
        game->layout->most_states = FO_MAX(game->layout->most_states, machine->states.count);
        FO_EACH (state, machine->states) {
            const char *path = state->depth ? state->path : "";
            add_cost_source(game,
                            fo_arena_format(arena, "state %s of machine %s", path, machine->name),
                            state->where);
        }
    }
}

static void note_placement(fo_game *game, const fo_placement *placement) {
    game->layout->all_need[FO_FACING] |= placement->extras->faces_left;
    if (placement->extras->has_size) {
        fo_give_column(game->kinds.items[placement->kind].plan, FO_SIZE);
    }
}

static void note_placements(fo_game *game, const fo_placements *placements) {
    FO_EACH (placement, *placements) {
        note_placement(game, placement);
    }
}

// The scripts that an excerpt leaves out may have written any of these.
static void note_excerpt(fo_game *game) {
    static const uint32_t columns[] = {FO_FACING,     FO_FLYING, FO_IMMORTAL,
                                       FO_TELEPORTED, FO_SLOW,   FO_ANIMATION};
    for (size_t i = 0; i < FO_COUNT(columns); i++) {
        game->layout->all_need[columns[i]] = true;
    }
    FO_EACH (kind, game->kinds) {
        if (kind->has_size) {
            fo_give_column(kind->plan, FO_SIZE);
        }
        if (kind->health) {
            fo_give_column(kind->plan, FO_MAX_HEALTH);
        }
    }
}

// The columns that the game's level calls for.
static void note_level(fo_game *game) {
    fo_layout *layout = game->layout;
    note_placements(game, &game->entities);
    note_placement(game, &game->player);
    if (game->is_excerpt) {
        note_excerpt(game);
    }
    FO_EACH (zone, game->zones) {
        layout->all_need[FO_ZONE] = layout->all_need[FO_DESPAWNED] = true;
        layout->all_need[FO_TELEPORTED] |= zone->portals.count || zone->neighbours.count;
        layout->all_need[FO_SLOW] |= zone->on_exit == FO_EXIT_PAUSE;
        note_placements(game, &zone->entities);
        FO_EACH (wave, zone->waves) {
            note_placements(game, &wave->entities);
        }
    }
}

static void list_part_kinds(fo_game *game) {
    bool is_deeper = true;
    for (uint32_t depth = 1; is_deeper; depth++) {
        is_deeper = false;
        for (uint32_t k = 0; k < game->kinds.count; k++) {
            is_deeper |= game->kinds.items[k].part_depth > depth;
            if (game->kinds.items[k].part_depth == depth) {
                *FO_ADD(&game->arena, game->layout->part_kinds) = k;
            }
        }
    }
}

void fo_start_layout(fo_game *game) {
    fo_layout *layout = game->layout = FO_NEW(&game->arena, fo_layout, 1);
    layout->won = fo_intern(game, "won");
    layout->lost = fo_intern(game, "lost");
    lay_out_fixed_tables(game);
    list_cost_sources(game);
    list_part_kinds(game);
}

// What become() carries over needs a column in the new kind too. Gives whether it added any.
static bool pass_on_columns(const fo_plan *from, fo_plan *to) {
    static const uint32_t carried[] = {FO_OWNER, FO_PLAYER};
    bool has_added = false;
    for (size_t i = 0; i < FO_COUNT(carried); i++) {
        if (fo_has_column(from, carried[i]) && !fo_has_column(to, carried[i])) {
            fo_give_column(to, carried[i]);
            has_added = true;
        }
    }
    return has_added;
}

static void spread_by_becoming(fo_game *game) {
    for (bool has_added = true; has_added;) {
        has_added = false;
        FO_EACH (kind, game->kinds) {
            FO_EACH (target, kind->plan->becomes) {
                bool is_any = *target == FO_ANY_KIND;
                for (size_t k = is_any ? 0 : *target;
                     k < game->kinds.count && (is_any || k == *target); k++) {
                    has_added |= pass_on_columns(kind->plan, game->kinds.items[k].plan);
                }
            }
        }
    }
}

// The columns that one kind calls for in another.
static void spread_columns(fo_game *game) {
    spread_by_becoming(game);
    FO_EACH (kind, game->kinds) {
        game->layout->hides_entities |= kind->seen_by.text != NULL;
        if (fo_has_column(kind->plan, FO_PLAYER)) {
            fo_give_column(kind->plan, FO_MOVED_FROM);
            fo_give_column(kind->plan, FO_DESPAWNED);
        }
        FO_EACH (touch, kind->touches) {
            FO_EACH (victim, game->groups.items[touch->victims.group].kinds) {
                fo_give_column(game->kinds.items[*victim].plan, FO_MOVED_FROM);
            }
        }
        if (kind->parts.count && fo_has_column(kind->plan, FO_TELEPORTED)) {
            game->layout->all_need[FO_TELEPORTED] = true;
        }
    }
}

static void settle_builtin_columns(const fo_game *game, fo_column *columns) {
    for (uint32_t column = 0; column < FO_FIRST_DECLARED_COLUMN; column++) {
        columns[column].is_needed |= game->layout->all_need[column];
    }
    FO_EACH (row, fo_entity_fields) {
        columns[row->column].is_needed =
            row->since <= game->format &&
            (row->flags & FO_EVERY_KIND || columns[row->with ? row->with : row->column].is_needed);
    }
}

static void add_working_columns(fo_game *game, fo_plan *plan) {
    for (uint32_t column = FO_ACCELERATION; column < FO_KIND; column++) {
        bool is_vec = column < FO_DRAWS;
        uint32_t axis = is_vec ? (column - FO_ACCELERATION) % 3 : 0;
        if (axis < game->dimensions && fo_has_column(plan, column - axis)) {
            *FO_ADD(&game->arena, plan->schema.present) = column;
        }
    }
}

static void settle_kind(fo_game *game, fo_plan *plan) {
    fo_schema *schema = &plan->schema, declared = *schema;
    settle_builtin_columns(game, schema->columns.items);
    memset(&schema->fields, 0, sizeof schema->fields);
    FO_EACH (row, fo_entity_fields) {
        if (fo_has_column(plan, row->column)) {
            fo_add_field(game, schema, fo_field_from_row(row));
        }
    }
    FO_EACH (field, declared.fields) {
        // Until now it was not known which kinds a player can become.
        if (fo_has_column(plan, FO_PLAYER) || !fo_starts_with(field->path, "input.")) {
            fo_add_field(game, schema, *field);
        } else {
            schema->columns.items[field->column].is_needed = false;
        }
    }
    fo_close_schema(game, schema);
    add_working_columns(game, plan);
    FO_EACH (column, schema->stored) {
        if (schema->columns.items[*column].is_written && schema->columns.items[*column].is_read) {
            uint32_t copy = fo_add_columns(game, schema, 1);
            schema->columns.items[*column].before = copy;
            *FO_ADD(&game->arena, schema->present) = copy;
            *FO_ADD(&game->arena, plan->copied) = *column;
        }
    }
}

void fo_settle_layout(fo_game *game) {
    fo_layout *layout = game->layout;
    note_level(game);
    spread_columns(game);
    layout->symbols = fo_make_names(game, game->symbols.texts.items, game->symbols.texts.count);
    layout->tables = FO_NEW(&game->arena, fo_table, FO_FIRST_KIND_TABLE + game->kinds.count);
    FO_EACH (kind, game->kinds) {
        settle_kind(game, kind->plan);
    }
    for (size_t i = 0; i < FO_FIRST_KIND_TABLE + game->kinds.count; i++) {
        const fo_schema *schema = i < FO_FIRST_KIND_TABLE
                                      ? &layout->fixed[i]
                                      : &game->kinds.items[i - FO_FIRST_KIND_TABLE].plan->schema;
        FO_EACH (field, schema->fields) {
            field->label = fo_field_label(schema->name, i >= FO_FIRST_KIND_TABLE, field->path);
        }
        layout->tables[i] = (fo_table){.name = schema->name,
                                       .fields = schema->fields.items,
                                       .field_count = schema->fields.count};
    }
}
