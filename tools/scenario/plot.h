// One scenario, read and ready to play. It lives in its file's arena, so all of this runs within
// fo_arena_try. Mistakes go to the reader's report, and reading goes on to find the rest.
#pragma once

#include "proto/timeline.h"
#include "sim/base/sort.h"
#include "sim/data/read.h"
#include "sim/query.h"

typedef struct fo_plot fo_plot;

// Times ------------------------------------------------------------------------------------------

#define FO_OPEN_START INT64_C(-1) // The first tick that the scenario computes.
#define FO_END INT64_MAX          // Its last.

typedef struct fo_stretch {
    int64_t first, last;
} fo_stretch;

typedef FO_LIST(fo_stretch) fo_stretches;

typedef enum fo_verb {
    FO_THROUGHOUT, // `at` and `always`.
    FO_SOMETIME,   // And `by`.
    FO_AT_NO_TICK,
    FO_FIRST_AT,
    FO_ONLY_AT,
    FO_SO_MANY_TIMES,
    FO_SO_MANY_TICKS,
} fo_verb;

// What stands before the colon of an expectation or an input.
typedef struct fo_phrase {
    fo_verb verb;
    fo_stretches ticks;
    fo_stretch amount; // How many times or ticks.
    int64_t period;    // Between inputs.
} fo_phrase;

bool fo_read_moment(fo_plot *plot, const fo_node *node, const char *text, int64_t *tick);
bool fo_read_expectation_phrase(fo_plot *plot, const fo_node *key, fo_phrase *phrase);
bool fo_read_input_phrase(fo_plot *plot, const fo_node *key, fo_phrase *phrase);
// Splits "A..B" at its dots. Without any, both ends are all of it.
void fo_split_range(fo_plot *plot, const char *text, const char *ends[2]);

// Expressions ------------------------------------------------------------------------------------

// A query that may use `let` names and was().
typedef struct fo_expression fo_expression;

void fo_read_lets(fo_plot *plot, const fo_node *map);
// A list is read as a vec. NULL if it has a mistake.
fo_expression *fo_read_expression(fo_plot *plot, const fo_node *node);
fo_expression *fo_read_condition(fo_plot *plot, const fo_node *node);
fo_type fo_expression_type(const fo_expression *expression);
// `parts`, if not NULL, gets a line with the value of each part.
bool fo_evaluate(fo_expression *expression, fo_world *world, fo_value *value, fo_buffer *parts,
                 fo_error *error);
// Keeps what was() will be asked for. Call last before each step.
bool fo_remember_values(fo_plot *plot, fo_world *world, fo_error *error);
void fo_forget_values(fo_plot *plot);
void fo_free_expressions(fo_plot *plot);

// Inputs -----------------------------------------------------------------------------------------

// An input that is yet to be stamped, and to have its values worked out.
typedef struct fo_plot_order {
    const fo_node *node;
    fo_phrase phrase;
    fo_input input;
    fo_expression *when, *entity, *value, *vector; // Each is optional.
} fo_plot_order;

void fo_read_orders(fo_plot *plot, const fo_node *node);
// Fills `plot->due` with the inputs of the world's next tick.
bool fo_give_orders(fo_plot *plot, fo_world *world, fo_error *error);

// Happenings -------------------------------------------------------------------------------------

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

// Zeroed, it is anyone.
typedef struct fo_who {
    fo_id id;
    const fo_indices *kinds;
} fo_who;

typedef struct fo_happening {
    fo_happening_type type;
    fo_expression *condition;
    const char *name; // Of a state, signal or event; or a stop's words.
    const char *left; // The state that `from` names.
    fo_who who, sender;
    bool has_value;
    fo_number value;
    int64_t noted; // In this tick, so far.
    bool held;     // On the tick before.
} fo_happening;

// What happenings need to know that a world does not keep.
typedef struct fo_plot_census {
    FO_LIST(fo_sort_item) ids; // Every entity there has been, in order, with its kind.
    fo_sorter fresh;
    int64_t *rows, *came, *went; // By kind.
    FO_LIST(struct fo_trail) trails;
    bool needs_trails, has_failed;
    fo_world *world;
} fo_plot_census;

bool fo_read_happening(fo_plot *plot, const fo_node *node, fo_happening *happening);
void fo_start_watch(fo_plot *plot, fo_world *world); // Once a play.
void fo_watch_tick(fo_plot *plot);                   // Before each step.
void fo_take_census(fo_plot *plot);                  // After it.
// How often it happened in the last tick. Call once a tick. `stop` is why the run ends, or NULL.
bool fo_count_happening(fo_plot *plot, fo_happening *happening, const char *stop, int64_t *count,
                        fo_error *error);

// Expectations -----------------------------------------------------------------------------------

enum { FO_STRETCHES_SHOWN = 12 };

// How an expectation has fared in one play.
typedef struct fo_plot_tally {
    int64_t count;      // Times or ticks within the phrase's stretches.
    int64_t wrong_tick; // The first that broke it, or -1.
    bool wrongly_held, has_seen_end;
    int64_t judged_to;  // FO_END once the run is over, unless it was stopped.
    int64_t parts_tick; // Or -1.
    fo_stretch held[FO_STRETCHES_SHOWN];
    size_t held_count; // One too many if there were more.
} fo_plot_tally;

typedef struct fo_expectation {
    const fo_node *key, *node;
    fo_phrase phrase;
    fo_happening what;
    const fo_node *share;
    fo_number least_share, most_share; // Per cent.
    uint64_t seeds_passed;
    fo_plot_tally tally;
    fo_buffer parts; // Of its condition, at the tally's `parts_tick`.
} fo_expectation;

void fo_read_expectations(fo_plot *plot, const fo_node *list);
bool fo_judge_tick(fo_plot *plot, fo_expectation *expectation, int64_t tick, bool is_last,
                   const char *stop, fo_error *error);
bool fo_has_passed(const fo_expectation *expectation);
// Each adds to the plot's message. The second returns whether the share is within its bounds.
void fo_explain_failure(fo_plot *plot, const fo_expectation *expectation);
bool fo_judge_share(fo_plot *plot, const fo_expectation *expectation);

// The whole --------------------------------------------------------------------------------------

enum { FO_MAX_SCOPES = 8 };

struct fo_plot {
    fo_reader *reader;
    fo_arena *arena;
    const char *path;
    const fo_node *own;
    const fo_node *const *scopes; // The groups that it is in, outermost first, and then `own`.
    size_t scope_count;

    fo_game *game;
    fo_buffer save;
    uint64_t first_seed, seed_count;
    int64_t start_tick, last_tick;
    int64_t latest_named; // -1 if nothing names a time.
    FO_LIST(const fo_pair *) lets;
    FO_LIST(fo_expression *) expressions;
    fo_inputs log, due;
    FO_LIST(fo_plot_order) orders;
    FO_LIST(fo_expectation) expectations;

    fo_timeline *timeline;
    fo_plot_census census;
    fo_buffer text; // For building texts in.
    fo_buffer message, recording, spare_recording;
};

const fo_node *fo_plot_key(const fo_plot *plot, const char *key); // Its own, else a group's.
const char *fo_plot_path(fo_plot *plot, const char *relative);    // From the scenario's folder.

// Builds `game`, `with` and `alone` into one game. Its errors go to `listener`.
fo_game *fo_build_plot_game(fo_plot *plot, fo_listener listener);
void fo_read_plot(fo_plot *plot);
bool fo_play_plot(fo_plot *plot, bool records); // False, with a message, if it fails.
