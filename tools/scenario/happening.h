// A happening is what an expectation is about: a condition that holds, a state that is entered, a
// signal that is sent, and so on. happening.c reads them, and tracker.c counts them during a run.
#pragma once

#include "sim/base/sort.h"
#include "tools/coverage/goals.h"
#include "tools/scenario/expression.h"

typedef enum fo_happening_type {
    FO_HOLDS, // A plain condition.
    FO_BECOMES,
    FO_ENTERS,
    FO_SIGNALS,
    FO_EMITS,
    FO_SPAWNS,
    FO_REMOVES,
    FO_STOPS,
} fo_happening_type;

// One entity, or any of some kinds. Zeroed, it is anyone.
typedef struct fo_who {
    fo_id id;
    const fo_indices *kinds;
} fo_who;

typedef struct fo_happening {
    fo_happening_type type;
    fo_expression *condition;
    const char *name;  // Of a state, signal or event; or the words of a stop.
    const char *left;  // The state that `from` names.
    const char *label; // Of a signal; NULL for any.
    fo_who who, sender;
    bool has_value;
    fo_number value;
    int64_t noted; // How often it has happened in this tick, so far.
    bool held;     // Its condition held on the tick before.
} fo_happening;

bool fo_read_happening(fo_scenario *scenario, const fo_node *node, fo_happening *happening);

// Follows a run, and keeps what happenings need to know but a world forgets.
typedef struct fo_tracker {
    fo_world *world;
    FO_LIST(fo_sort_item) ids; // Every entity that there has been, in order, with its kind.
    fo_sorter fresh;
    int64_t *rows, *made, *removed; // By kind: how many there were before this tick, and since.
    FO_LIST(struct fo_machine_track) machines;
    fo_counts *goals; // Optional; counts the goals of coverage that the run reaches.
    bool needs_machines, has_failed;
} fo_tracker;

void fo_prepare_tracker(fo_scenario *scenario); // Once, as the scenario is read.
void fo_start_tracking(fo_scenario *scenario, fo_world *world, fo_counts *goals); // Once a run.
void fo_track_next_tick(fo_scenario *scenario); // Before each step.
void fo_track_entities(fo_scenario *scenario);  // After it.
void fo_tracker_free(fo_tracker *tracker);

// How often it happened in the last tick. Call once a tick. `stop` is why the run ends, or NULL.
bool fo_count_happening(fo_scenario *scenario, fo_happening *happening, const char *stop,
                        int64_t *count, fo_error *error);
