// Counting happenings as a scenario plays.
#include "sim/model/fields.h"
#include "sim/state/describe.h"
#include "tools/scenario/plot.h"

#include <string.h>

// Where one machine of one entity is, and where it was when it last took a transition.
typedef struct fo_trail {
    fo_id entity;
    const char *machine, *now, *before;
} fo_trail;

// Who is who -------------------------------------------------------------------------------------

// The sender of a signal or an event may be gone by the end of the tick, so kinds are remembered.
static uint32_t kind_of(const fo_plot_census *census, fo_id id) {
    size_t low = 0, high = census->ids.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (census->ids.items[middle].key == (uint64_t)id) {
            return (uint32_t)census->ids.items[middle].value;
        }
        if (census->ids.items[middle].key < (uint64_t)id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return FO_NO_INDEX;
}

static bool has_kind(fo_who who, uint32_t kind) {
    FO_EACH (member, *who.kinds) {
        if (*member == kind) {
            return true;
        }
    }
    return false;
}

static bool is_who(const fo_plot *plot, fo_who who, fo_id id) {
    return who.kinds ? has_kind(who, kind_of(&plot->census, id)) : !who.id || who.id == id;
}

void fo_take_census(fo_plot *plot) {
    fo_plot_census *census = &plot->census;
    fo_state state = fo_world_state(census->world);
    size_t known = census->ids.count;
    fo_id newest = known ? (fo_id)census->ids.items[known - 1].key : FO_NONE;
    fo_sorter *fresh = &census->fresh;
    fresh->count = 0;
    for (size_t kind = 0; kind < plot->game->kinds.count; kind++) {
        const fo_table *table = &state.tables[FO_FIRST_KIND_TABLE + kind];
        for (size_t row = table->row_count; row > 0 && table->columns[FO_ID][row - 1] > newest;
             row--) {
            plot->census.has_failed |=
                !FO_PUSH(*fresh, (fo_sort_item){(uint64_t)table->columns[FO_ID][row - 1], kind});
            census->came[kind]++;
        }
        census->went[kind] = census->rows[kind] + census->came[kind] - (int64_t)table->row_count;
    }
    plot->census.has_failed |= !fo_sort(fresh);
    FO_EACH (item, *fresh) {
        plot->census.has_failed |= !FO_PUSH(census->ids, *item);
    }
}

// States -----------------------------------------------------------------------------------------

static bool passes_through(const char *path, const char *name) {
    for (size_t size; path && *path; path += size + (path[size] != '\0')) {
        size = strcspn(path, ".");
        if (strlen(name) == size && memcmp(path, name, size) == 0) {
            return true;
        }
    }
    return false;
}

static void lay_trails(fo_plot *plot) {
    fo_state state = fo_world_state(plot->census.world);
    for (const fo_table *table = state.tables + FO_FIRST_KIND_TABLE;
         table < state.tables + state.table_count; table++) {
        fo_branch states = fo_find_branch(table, "states");
        for (const fo_field *field = table->fields + states.first;
             field < table->fields + states.end; field++) {
            for (size_t row = 0; row < table->row_count; row++) {
                fo_trail trail = {table->columns[FO_ID][row], field->path + strlen("states."),
                                  fo_name_at(table, field, row)};
                plot->census.has_failed |= !FO_PUSH(plot->census.trails, trail);
            }
        }
    }
}

static fo_trail *find_trail(fo_plot_census *census, const fo_note *note) {
    FO_EACH (trail, census->trails) {
        if (trail->entity == note->entity && strcmp(trail->machine, note->machine) == 0) {
            return trail;
        }
    }
    return NULL;
}

static bool is_entry(const fo_plot *plot, const fo_happening *wanted, const fo_note *note,
                     const fo_trail *trail) {
    const char *dot = strrchr(note->state, '.');
    if (strcmp(dot ? dot + 1 : note->state, wanted->name) != 0 ||
        !is_who(plot, wanted->who, note->entity)) {
        return false;
    }
    return !wanted->left || (trail && passes_through(trail->before, wanted->left));
}

// Signals and events -----------------------------------------------------------------------------

typedef struct row_columns {
    size_t table, name, who, sender, value;
} row_columns;

static int64_t count_rows(const fo_plot *plot, const fo_happening *wanted) {
    static const row_columns signals = {FO_SIGNAL_TABLE, FO_SIGNAL_NAME, FO_SIGNAL_TO,
                                        FO_SIGNAL_SENDER, FO_SIGNAL_VALUE};
    static const row_columns events = {FO_EVENT_TABLE, FO_EVENT_NAME, FO_EVENT_ENTITY,
                                       FO_EVENT_ENTITY, FO_EVENT_VALUE};
    const row_columns *at = wanted->type == FO_SIGNALS ? &signals : &events;
    const fo_table *table = &fo_world_state(plot->census.world).tables[at->table];
    const fo_field *name = fo_find_field(table, "name");
    int64_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        count += strcmp(fo_name_at(table, name, row), wanted->name) == 0 &&
                 is_who(plot, wanted->who, table->columns[at->who][row]) &&
                 is_who(plot, wanted->sender, table->columns[at->sender][row]) &&
                 (!wanted->has_value || table->columns[at->value][row] == wanted->value);
    }
    return count;
}

// Watching ---------------------------------------------------------------------------------------

static void note_phase(fo_plot *plot, const char *phase) {
    if (strcmp(phase, "machines") == 0) { // Those who joined in this tick are there by now.
        fo_take_census(plot);
        if (plot->census.needs_trails) {
            lay_trails(plot);
        }
    }
    FO_EACH (each, plot->expectations) {
        // What is still queued once machines have stepped was sent earlier, to someone frozen.
        if (each->what.type == FO_SIGNALS && strcmp(phase, "effects") == 0) {
            each->what.noted = -count_rows(plot, &each->what);
        }
    }
}

static void take_note(void *context, const fo_note *note) {
    fo_plot *plot = context;
    if (note->type == FO_NOTE_PHASE && note->text) {
        note_phase(plot, note->text);
    } else if (note->type == FO_NOTE_TAKEN && note->target) {
        fo_trail *trail = find_trail(&plot->census, note);
        if (trail) {
            trail->before = trail->now;
        }
    } else if (note->type == FO_NOTE_ENTERED) {
        fo_trail *trail = find_trail(&plot->census, note);
        if (trail) {
            trail->now = note->state;
        }
        FO_EACH (each, plot->expectations) {
            each->what.noted +=
                each->what.type == FO_ENTERS && is_entry(plot, &each->what, note, trail);
        }
    }
}

void fo_watch_tick(fo_plot *plot) {
    fo_plot_census *census = &plot->census;
    for (size_t kind = 0; kind < plot->game->kinds.count; kind++) {
        census->rows[kind] += census->came[kind] - census->went[kind];
        census->came[kind] = census->went[kind] = 0;
    }
    census->trails.count = 0;
    FO_EACH (each, plot->expectations) {
        each->what.noted = 0;
    }
}

void fo_start_watch(fo_plot *plot, fo_world *world) {
    fo_plot_census *census = &plot->census;
    size_t kinds = plot->game->kinds.count;
    if (!census->rows) {
        census->rows = FO_NEW(plot->arena, int64_t, 3 * kinds + 1);
        census->came = census->rows + kinds;
        census->went = census->came + kinds;
    }
    memset(census->rows, 0, 3 * kinds * sizeof *census->rows);
    census->ids.count = 0;
    census->world = world;
    bool needs_notes = false;
    FO_EACH (each, plot->expectations) {
        each->what.noted = 0;
        each->what.held = false;
        needs_notes |= each->what.type >= FO_ENTERS && each->what.type <= FO_REMOVES;
        census->needs_trails |= each->what.left != NULL;
    }
    if (needs_notes) {
        fo_world_observe(world, (fo_observer){take_note, plot, FO_EVERYONE});
    }
    fo_take_census(plot);
}

bool fo_count_happening(fo_plot *plot, fo_happening *happening, const char *stop, int64_t *count,
                        fo_error *error) {
    fo_value value;
    *count = 0;
    switch (happening->type) {
    case FO_HOLDS:
    case FO_BECOMES:
        if (!fo_evaluate(happening->condition, plot->census.world, &value, NULL, error)) {
            return false;
        }
        *count = value.cell && !(happening->type == FO_BECOMES && happening->held);
        happening->held = value.cell;
        break;
    case FO_ENTERS:
        *count = happening->noted;
        break;
    case FO_SIGNALS:
    case FO_EMITS:
        *count = happening->noted + count_rows(plot, happening);
        *count = FO_MAX(*count, 0);
        break;
    case FO_SPAWNS:
    case FO_REMOVES:
        FO_EACH (kind, *happening->who.kinds) {
            *count += (happening->type == FO_SPAWNS ? plot->census.came : plot->census.went)[*kind];
        }
        break;
    case FO_STOPS:
        *count = stop && strstr(stop, happening->name);
        break;
    }
    return true;
}
