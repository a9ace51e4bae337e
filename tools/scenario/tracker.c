// Counting happenings as a scenario plays.
#include "sim/model/fields.h"
#include "sim/state/describe.h"
#include "tools/scenario/scenario.h"

#include <string.h>

// Where one machine of one entity is, and where it was when it last took a transition.
typedef struct fo_machine_track {
    fo_id entity;
    const char *machine, *now, *before;
} fo_machine_track;

// Entities ---------------------------------------------------------------------------------------

// The sender of a signal or an event may be gone by the end of the tick, so kinds are remembered.
static uint32_t kind_of(const fo_tracker *tracker, fo_id id) {
    size_t low = 0, high = tracker->ids.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tracker->ids.items[middle].key == (uint64_t)id) {
            return (uint32_t)tracker->ids.items[middle].value;
        }
        if (tracker->ids.items[middle].key < (uint64_t)id) {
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

static bool is_who(const fo_scenario *scenario, fo_who who, fo_id id) {
    return who.kinds ? has_kind(who, kind_of(&scenario->tracker, id)) : !who.id || who.id == id;
}

void fo_track_entities(fo_scenario *scenario) {
    fo_tracker *tracker = &scenario->tracker;
    fo_state state = fo_world_state(tracker->world);
    if (tracker->goals) {
        fo_count_kinds(tracker->goals, tracker->world);
    }
    size_t known = tracker->ids.count;
    fo_id newest = known ? (fo_id)tracker->ids.items[known - 1].key : FO_NONE;
    fo_sorter *fresh = &tracker->fresh;
    fresh->count = 0;
    for (size_t kind = 0; kind < scenario->game->kinds.count; kind++) {
        const fo_table *table = &state.tables[FO_FIRST_KIND_TABLE + kind];
        for (size_t row = table->row_count; row > 0 && table->columns[FO_ID][row - 1] > newest;
             row--) {
            scenario->tracker.has_failed |=
                !FO_PUSH(*fresh, (fo_sort_item){(uint64_t)table->columns[FO_ID][row - 1], kind});
            tracker->made[kind]++;
        }
        tracker->removed[kind] =
            tracker->rows[kind] + tracker->made[kind] - (int64_t)table->row_count;
    }
    scenario->tracker.has_failed |= !fo_sort(fresh);
    FO_EACH (item, *fresh) {
        scenario->tracker.has_failed |= !FO_PUSH(tracker->ids, *item);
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

static void track_machines(fo_scenario *scenario) {
    fo_state state = fo_world_state(scenario->tracker.world);
    for (const fo_table *table = state.tables + FO_FIRST_KIND_TABLE;
         table < state.tables + state.table_count; table++) {
        fo_branch states = fo_find_branch(table, "states");
        for (const fo_field *field = table->fields + states.first;
             field < table->fields + states.end; field++) {
            for (size_t row = 0; row < table->row_count; row++) {
                fo_machine_track track = {table->columns[FO_ID][row],
                                          field->path + strlen("states."),
                                          fo_name_at(table, field, row)};
                scenario->tracker.has_failed |= !FO_PUSH(scenario->tracker.machines, track);
            }
        }
    }
}

static fo_machine_track *find_track(fo_tracker *tracker, const fo_note *note) {
    FO_EACH (track, tracker->machines) {
        if (track->entity == note->entity && strcmp(track->machine, note->machine) == 0) {
            return track;
        }
    }
    return NULL;
}

static bool is_entry(const fo_scenario *scenario, const fo_happening *wanted, const fo_note *note,
                     const fo_machine_track *track) {
    const char *dot = strrchr(note->state, '.');
    if (strcmp(dot ? dot + 1 : note->state, wanted->name) != 0 ||
        !is_who(scenario, wanted->who, note->entity)) {
        return false;
    }
    return !wanted->left || (track && passes_through(track->before, wanted->left));
}

// Signals and events -----------------------------------------------------------------------------

typedef struct row_columns {
    size_t table, name, who, sender, value;
} row_columns;

static bool has_label(const fo_table *table, size_t row, const char *wanted) {
    const char *label = fo_name_at(table, fo_find_field(table, "label"), row);
    return label && strcmp(label, wanted) == 0;
}

static int64_t count_rows(const fo_scenario *scenario, const fo_happening *wanted) {
    static const row_columns signals = {FO_SIGNAL_TABLE, FO_SIGNAL_NAME, FO_SIGNAL_TO,
                                        FO_SIGNAL_SENDER, FO_SIGNAL_VALUE};
    static const row_columns events = {FO_EVENT_TABLE, FO_EVENT_NAME, FO_EVENT_ENTITY,
                                       FO_EVENT_ENTITY, FO_EVENT_VALUE};
    const row_columns *at = wanted->type == FO_SIGNALS ? &signals : &events;
    const fo_table *table = &fo_world_state(scenario->tracker.world).tables[at->table];
    const fo_field *name = fo_find_field(table, "name");
    int64_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        count += strcmp(fo_name_at(table, name, row), wanted->name) == 0 &&
                 is_who(scenario, wanted->who, table->columns[at->who][row]) &&
                 is_who(scenario, wanted->sender, table->columns[at->sender][row]) &&
                 (!wanted->label || has_label(table, row, wanted->label)) &&
                 (!wanted->has_value || table->columns[at->value][row] == wanted->value);
    }
    return count;
}

// Tracking ---------------------------------------------------------------------------------------

static void note_phase(fo_scenario *scenario, const char *phase) {
    if (strcmp(phase, "machines") == 0) { // Those who joined in this tick are there by now.
        fo_track_entities(scenario);
        if (scenario->tracker.needs_machines) {
            track_machines(scenario);
        }
    }
    FO_EACH (each, scenario->expectations) {
        // What is still queued once machines have stepped was sent earlier, to someone frozen.
        if (each->what.type == FO_SIGNALS && strcmp(phase, "effects") == 0) {
            each->what.noted = -count_rows(scenario, &each->what);
        }
    }
}

static void take_note(void *context, const fo_note *note) {
    fo_scenario *scenario = context;
    if (scenario->tracker.goals) {
        fo_count_note(scenario->tracker.goals, note);
    }
    if (note->type == FO_NOTE_PHASE && note->text) {
        note_phase(scenario, note->text);
    } else if (note->type == FO_NOTE_TAKEN && note->target) {
        fo_machine_track *track = find_track(&scenario->tracker, note);
        if (track) {
            track->before = track->now;
        }
    } else if (note->type == FO_NOTE_ENTERED) {
        fo_machine_track *track = find_track(&scenario->tracker, note);
        if (track) {
            track->now = note->state;
        }
        FO_EACH (each, scenario->expectations) {
            each->what.noted +=
                each->what.type == FO_ENTERS && is_entry(scenario, &each->what, note, track);
        }
    }
}

void fo_track_next_tick(fo_scenario *scenario) {
    fo_tracker *tracker = &scenario->tracker;
    for (size_t kind = 0; kind < scenario->game->kinds.count; kind++) {
        tracker->rows[kind] += tracker->made[kind] - tracker->removed[kind];
        tracker->made[kind] = tracker->removed[kind] = 0;
    }
    tracker->machines.count = 0;
    FO_EACH (each, scenario->expectations) {
        each->what.noted = 0;
    }
}

void fo_prepare_tracker(fo_scenario *scenario) {
    fo_tracker *tracker = &scenario->tracker;
    size_t kinds = scenario->game->kinds.count;
    tracker->rows = FO_NEW(scenario->arena, int64_t, 3 * kinds + 1);
    tracker->made = tracker->rows + kinds;
    tracker->removed = tracker->made + kinds;
}

void fo_tracker_free(fo_tracker *tracker) {
    FO_FREE(tracker->ids);
    FO_FREE(tracker->machines);
    fo_sorter_free(&tracker->fresh);
}

void fo_start_tracking(fo_scenario *scenario, fo_world *world, fo_counts *goals) {
    fo_tracker *tracker = &scenario->tracker;
    size_t kinds = scenario->game->kinds.count;
    memset(tracker->rows, 0, 3 * kinds * sizeof *tracker->rows);
    tracker->ids.count = 0;
    tracker->world = world;
    tracker->goals = goals;
    if (goals) {
        fo_count_starting_goals(goals, world);
    }
    bool needs_notes = goals;
    FO_EACH (each, scenario->expectations) {
        each->what.noted = 0;
        each->what.held = false;
        needs_notes |= each->what.type >= FO_ENTERS && each->what.type <= FO_REMOVES;
        tracker->needs_machines |= each->what.left != NULL;
    }
    if (needs_notes) {
        fo_world_observe(world, (fo_observer){take_note, scenario, FO_EVERYONE});
    }
    fo_track_entities(scenario);
}

bool fo_count_happening(fo_scenario *scenario, fo_happening *happening, const char *stop,
                        int64_t *count, fo_error *error) {
    fo_value value;
    *count = 0;
    switch (happening->type) {
    case FO_HOLDS:
    case FO_BECOMES:
        if (!fo_evaluate(happening->condition, scenario->tracker.world, &value, NULL, error)) {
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
        *count = happening->noted + count_rows(scenario, happening);
        *count = FO_MAX(*count, 0);
        break;
    case FO_SPAWNS:
    case FO_REMOVES:
        FO_EACH (kind, *happening->who.kinds) {
            *count += (happening->type == FO_SPAWNS ? scenario->tracker.made
                                                    : scenario->tracker.removed)[*kind];
        }
        break;
    case FO_STOPS:
        *count = stop && strstr(stop, happening->name);
        break;
    }
    return true;
}
