// Looking for failures with seeded bots. The search keeps a snapshot of each world that showed
// something new, and plays on from those, so a sequence of actions is found a step at a time. It
// reads no clock unless it is given a time limit, so the same seed finds the same things.
#pragma once

#include "proto/timeline.h"
#include "sim/trace.h"
#include "tools/explore/bots.h"

// Coverage ---------------------------------------------------------------------------------------

// How much a world is worth returning to, for showing such a thing first.
typedef enum fo_novelty { FO_OLD, FO_NEW_PLACE = 1, FO_NEW_VALUE = 6, FO_NEW_RULE = 24 } fo_novelty;

typedef struct fo_news {
    fo_novelty best;
    uint64_t values[4]; // The first few that were seen.
    size_t value_count;
} fo_news;

typedef struct fo_coverage {
    const fo_game *game;
    uint64_t *seen; // A hash set; 0 is an empty slot.
    size_t seen_count, slot_count;
    FO_LIST(struct fo_probe) probes;
    fo_news news; // Since it was last zeroed.
    bool has_failed;
} fo_coverage;

bool fo_start_coverage(fo_coverage *coverage, fo_world *world);  // For each world of one game.
void fo_survey(fo_coverage *coverage, const fo_world *world);    // After each tick.
void fo_forget_news(fo_coverage *coverage, const fo_news *news); // Lets its values be new again.
void fo_coverage_free(fo_coverage *coverage);

typedef enum fo_goal_type {
    FO_GOAL_KIND,
    FO_GOAL_STATE,
    FO_GOAL_TRANSITION,
    FO_GOAL_TYPES
} fo_goal_type;

// Something in the game that play may reach. Each target of a random `to` is one.
typedef struct fo_goal {
    fo_goal_type type;
    const char *name; // Of the kind or machine.
    const char *state, *target, *signal;
    fo_where where;
    bool is_reached;
    bool is_beyond; // It lies beyond another that was not reached.
} fo_goal;

// Passes over machines that no kind runs.
void fo_list_goals(const fo_coverage *coverage, void (*hear)(void *context, const fo_goal *goal),
                   void *context);

// The front --------------------------------------------------------------------------------------

enum { FO_HEALTH_LEVELS = 6 };

// A zeroed front is empty and ready. Camps are the search's own numbers for its worlds.
typedef struct fo_front {
    struct {
        fo_indices camps; // Each did more harm than the one before.
        fo_number harm;
        uint64_t tries; // Since the last advance.
    } levels[FO_HEALTH_LEVELS + 1];
} fo_front;

// Of the healthiest player; 0 if none is alive, or the game is decided.
size_t fo_health_level(const fo_world *world);
fo_number fo_harm_done(const fo_world *world); // To others than players, in the last tick.
bool fo_is_advance(const fo_front *front, size_t level, fo_number harm);
bool fo_advance(fo_front *front, size_t level, fo_number harm,
                size_t camp); // False without memory.
bool fo_choose_from_front(fo_front *front, fo_random *random,
                          size_t *camp); // False if it is empty.
void fo_front_free(fo_front *front);

// Failures ---------------------------------------------------------------------------------------

typedef struct fo_finding {
    fo_load_def start;
    fo_moves moves;
    int64_t tick;
    fo_error error;
    size_t first_move_count; // As it was found.
    int64_t first_tick;
    bool is_smallest; // Shrinking ended before its budget did.
} fo_finding;

// The invariant or limit that an error of `game` is about.
const char *fo_failure_name(const fo_game *game, const fo_error *error);
// A world at the start, which is tick 0 unless there is a file.
fo_world *fo_open_start(const fo_load_def *start, fo_error *error);
// Drops inputs and idle time while it still fails the same way, playing at most `budget` ticks.
bool fo_shrink(fo_finding *finding, int64_t budget, fo_error *error);
bool fo_record_finding(const fo_finding *finding, fo_buffer *recording, fo_error *error);

// The search -------------------------------------------------------------------------------------

typedef struct fo_search_def {
    fo_load_def start; // Its game is given.
    size_t seed_count; // Worlds are made with the start's seed and those after it.
    size_t bot_count;
    int64_t ticks;
    uint64_t milliseconds; // 0 for no limit.
    size_t snapshot_bytes;
} fo_search_def;

typedef struct fo_search_result {
    fo_coverage coverage;
    FO_LIST(fo_finding) findings; // One for each invariant or limit.
    int64_t ticks, deepest_tick;
    size_t outings;
} fo_search_result;

// Free the result whether or not this fails.
bool fo_search(const fo_search_def *def, fo_search_result *result, fo_error *error);
void fo_search_result_free(fo_search_result *result);
