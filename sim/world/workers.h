// Workers: the share of a phase that one thread does. A world has one worker, or one for each
// thread that its host lends it. A worker writes only to its own rows and to its own fo_worker, and
// what it does to other entities is queued there and landed in a fixed order, so threads change no
// result.
#pragma once

#include "sim/base/sort.h"
#include "sim/world/effect.h"
#include "sim/world/groups.h"
#include "sim/world/signals.h"

enum {
    FO_MAX_WORKERS = 256,
    FO_MAX_PARAMETERS = 3 * FO_MAX_HOST_ARGUMENTS, // Cells that a caller can pass to a program.
};

// One entity meeting another, or with no victim, meeting a solid.
typedef struct fo_contact {
    fo_row row, victim;
    fo_vec normal;
    const fo_touch *touch;
    fo_number damage;
} fo_contact;

typedef struct fo_host_arguments {
    fo_value values[FO_MAX_HOST_ARGUMENTS];
} fo_host_arguments;

// What a slow search for the nearest member of a group found.
typedef struct fo_nearest_answer {
    uint64_t version; // Of the group's view.
    const fo_local_group *group;
    fo_vec point;
    uint32_t place;
} fo_nearest_answer;

typedef struct fo_worker {
    _Alignas(128) fo_world *world; // Aligned so that no two share a cache line.
    size_t index;

    // The batch that the virtual machine is running: one lane for each of `rows`.
    fo_frame frame;
    size_t frame_capacity;
    fo_store *store; // NULL in a query, which has no entity of its own.
    const fo_machine_plan *machine;
    uint32_t *rows;
    fo_group_view view; // With FO_AS_TICK_BEGAN, other entities' fields are read as they were too.
    bool has_entered;   // Some row of this machine has entered a state in this step.
    fo_lanes parameters[FO_MAX_PARAMETERS]; // What the program's caller passes to it.
    fo_vec *answers;                        // Where it gives its result, for each lane.
    fo_host_arguments *arguments;           // For each lane; NULL until a call needs them.

    // Work space for stepping machines.
    uint32_t *queues, *queue_sizes;     // The rows that wait to run each state.
    FO_LIST(fo_signal_range *) reading; // The rows that have signals left to read.
    fo_sorter taking;                   // The transitions that have been chosen.
    fo_indices found, searched;
    fo_nearest_answer nearest_answers[32];
    fo_ids candidates[FO_MAX_SEARCH_DEPTH]; // What the searches of open loops have found.
    FO_LIST(fo_contact) hits;               // Those that a shot meets in this tick.
    struct fo_path_worker *paths;           // It belongs to the world's `physics`.

    // What it has done to others, to be landed later.
    FO_LIST(fo_effect) effects;
    FO_LIST(fo_contact) contacts;

    // Its part of the tick's work; see limits.h.
    int64_t load, passes;   // Toward the limits on effects and on loops.
    int64_t *costs;         // Its load, by cost source.
    const fo_site *runaway; // The loop that passed the limit.
    unsigned polls;
    bool is_out_of_memory, is_interrupted;
} fo_worker;

bool fo_init_workers(fo_world *world); // False if memory runs out.
void fo_free_workers(fo_world *world);

// Has every worker do its share of a phase, on threads if the world is large enough to gain.
void fo_run_on_workers(fo_world *world, void (*job)(fo_worker *worker));

// Stands for an item of a worker's list in a sort by actor. All of one actor's items are in one
// list, in order, so that a stable sort gives the same result however the rows were shared out.
static inline fo_sort_item fo_queued_by(size_t worker, size_t index, fo_id actor) {
    return (fo_sort_item){(uint64_t)actor, (uint64_t)index * FO_MAX_WORKERS + worker};
}

static inline size_t fo_queued_worker(fo_sort_item item) {
    return (size_t)(item.value % FO_MAX_WORKERS);
}

static inline size_t fo_queued_index(fo_sort_item item) {
    return (size_t)(item.value / FO_MAX_WORKERS);
}
