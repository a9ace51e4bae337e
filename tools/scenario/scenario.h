// One scenario, read and ready to play; docs/testing.md describes them. It lives in its file's
// arena, so all reading runs within fo_arena_try. Mistakes go to the reader's report, and reading
// goes on to find the rest. Playing takes nothing from the arena, so it can be done on any thread.
#pragma once

#include "proto/timeline.h"
#include "sim/model/game.h"
#include "tools/coverage/coverage.h"
#include "tools/play/job_pool.h"
#include "tools/scenario/expectation.h"
#include "tools/scenario/inputs.h"
#include "tools/scenario/measure.h"
#include "tools/scenario/sweep.h"

enum { FO_MAX_SCOPES = 8 };

struct fo_scenario {
    // Where it is written.
    fo_reader *reader;
    fo_arena *arena;
    const char *path;
    const fo_node *own;
    const fo_node *const *scopes; // The groups that it is in, outermost first, and then `own`.
    size_t scope_count;
    fo_sweep sweep;

    // A copy borrows these from its original.
    const fo_scenario *original; // NULL unless this is a copy.
    fo_game *game;
    fo_buffer save;
    fo_inputs log;
    uint64_t first_seed, seed_count;
    int64_t start_tick, last_tick;

    // Expressions and expectations keep notes during a run, so each copy has its own.
    int64_t latest_named; // The latest tick that anything names, or -1.
    FO_LIST(const fo_pair *) lets;
    FO_LIST(fo_expression *) expressions;
    FO_LIST(fo_scenario_input) inputs;
    FO_LIST(fo_expectation) expectations;
    FO_LIST(fo_named_measure) measures;
    fo_expression *until;
    fo_tracker tracker;
    fo_inputs due;
    fo_buffer text; // For building texts in.

    // What came of playing it, which only the original has.
    FO_LIST(fo_scenario *) copies;
    fo_measurements measurements;
    fo_counts goals;
    fo_buffer message, recording;
};

// scenario.c: reading.
const fo_node *fo_scenario_key(const fo_scenario *scenario, const char *key); // Or else a group's.
const char *fo_scenario_path(fo_scenario *scenario, const char *relative);    // From its folder.
// A map's pairs in the order in which they are written, which is not the order of the map.
const fo_pair **fo_pairs_as_written(fo_arena *arena, const fo_node *map);
void fo_read_scenario(fo_scenario *scenario);
void fo_add_scenario_copy(fo_scenario *scenario); // To `copies`, for another thread to play.
void fo_scenario_free(fo_scenario *scenario);

// game.c: builds `game`, `with`, `alone` and the replaced constants into one game.
fo_game *fo_build_scenario_game(fo_scenario *scenario, fo_listener listener);

// coverage.c: adds the goals that its runs reached, under the user's names for the files.
void fo_add_scenario_coverage(fo_scenario *scenario, fo_coverage *coverage);

// play.c: runs it once for each seed.
typedef struct fo_play_options {
    fo_job_pool *pool;
    bool records, counts_goals;
} fo_play_options;

bool fo_play_scenario(fo_scenario *scenario, fo_play_options options); // Else it has a message.
