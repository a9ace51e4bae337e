// What the compiler adds to a game: which columns each table has, and the programs of each state.
#pragma once

#include "sim/bytecode/program.h"
#include "sim/model/fields.h"
#include "sim/model/game.h"

// Columns ----------------------------------------------------------------------------------------

// A kind's columns are the built-in fields, then these, then those that the game declares.
enum {
    // Working columns mean something only during a tick, and are not state.
    FO_ACCELERATION = FO_ENTITY_COLUMNS,
    FO_PUSHES = FO_ACCELERATION + 3, // The sum of the pushes that have landed on it.
    FO_MOVED_FROM = FO_PUSHES + 3,   // Its position as motion began.
    FO_DRAWS = FO_MOVED_FROM + 3,    // How many random numbers it has drawn in this tick.
    FO_SIGNAL_ROW,                   // The row of the signal that it is reading.
    FO_DESPAWNED,                    // It is to be removed in phase 6.
    FO_BECOMING,                     // The name of the kind that it is to become in phase 6.
    FO_DROPPING,                     // It has called drop_through(). Motion clears it.
    // The corner that path_toward() has sent it along a wall to, if any; see physics/paths.h.
    FO_PATH_CORNER,
    FO_PATH_WALL = FO_PATH_CORNER + 3,
    // These are never stored, so they always read as their first values.
    FO_KIND,
    FO_ZEROS, // Stands in for a var that the kind lacks.
    FO_FIRST_DECLARED_COLUMN = FO_ZEROS + 3,
};

enum { FO_SIGNAL_USED = FO_SIGNAL_COLUMNS }; // A working column: a transition has matched it.

typedef struct fo_column {
    fo_cell first;   // What a new row holds, and what every row reads as if the column is absent.
    uint32_t before; // The column that others read while machines step: a copy, or this one.
    bool is_needed;  // The table has it.
    // If its own scripts write it and anyone's read it through an entity, it needs that copy.
    bool is_written, is_read;
} fo_column;

// The fields and columns of one table.
typedef struct fo_schema {
    const char *name;
    FO_LIST(fo_field) fields;
    FO_LIST(fo_column) columns;
    fo_indices stored;  // The fields' columns.
    fo_indices present; // Those, then all others that have memory.
} fo_schema;

const fo_field *fo_schema_field(const fo_schema *schema, const char *path); // Or NULL.

// Programs ---------------------------------------------------------------------------------------

// Where in the game an instruction came from, and what the compiler knew of it.
typedef struct fo_site {
    fo_where where;
    const char *text, *detail;
    const fo_machine *machine; // NULL outside a machine.
    uint32_t state, transition;
    uint32_t cost_source;
    fo_type type; // Of the value that it reports or writes.
    // The rest are for a call of an action.
    const struct fo_action *action;
    uint32_t argument_count;
    uint32_t group;    // The group that it lands on, or FO_NO_INDEX.
    fo_symbol subject; // The signal, event or kind that it names.
    bool has_member;   // It lands on just one member of that group, the effect's `target`.
    bool has_credit;   // The effect's `extra` is the entity that `by:` credits.
    uint32_t column;   // The column that it writes; for credit(), the index of the kept var.
    const uint32_t *columns_by_kind; // If set, `column` counts from this, unless that is FO_ZEROS.
} fo_site;

// The spatial indexes that a group can have.
typedef enum fo_index_shape {
    FO_AS_POINTS, // Of its members' positions.
    FO_AS_BOXES,  // Of their boxes.
    FO_AS_MOVES,  // Of their boxes, swept along this tick's move.
    FO_INDEX_SHAPES,
} fo_index_shape;

// A group that some script asks about. It is gathered before the script runs, because scripts run
// on many threads and may not change the world's indexes.
typedef struct fo_need {
    uint32_t group;
    unsigned shapes; // A bit for each fo_index_shape that the script searches.
} fo_need;

typedef FO_LIST(fo_need) fo_needs;

#define FO_ALL_PLAYERS (FO_NO_INDEX - 1) // Stands for `players` where a group's index would be.

enum { FO_MAX_SEARCH_DEPTH = 8 };

// How FO_OP_SEARCH finds its candidates.
typedef struct fo_search {
    fo_index_shape shape; // The tree to search. FO_INDEX_SHAPES takes every member.
    uint32_t depth;       // Which of the worker's lists they go in.
    bool is_rough;        // As in fo_area: a radius of the largest number takes every member.
} fo_search;

// An expression that stands alone, and gives a value.
struct fo_query {
    fo_arena arena; // Empty unless it was made by fo_query_create.
    const fo_program *program;
    fo_needs needs;
    fo_type type;
    unsigned lookback;
};

enum { FO_PREVIOUS_TICK = -1 };

// A call of was(). Its expression is a query of its own, whose parameters are the loop variables
// that it uses: three cells for each.
typedef struct fo_past_query {
    struct fo_query query;
    int64_t tick; // Or FO_PREVIOUS_TICK.
} fo_past_query;

// A column is 0 where there is none, and a program NULL where it would do nothing.
typedef struct fo_transition_plan {
    uint32_t timer_column, taken_column, chosen_column;
    const fo_program *action;
} fo_transition_plan;

// The programs that a state can have.
typedef enum fo_script_slot {
    FO_SLOT_ENTER,
    FO_SLOT_TIMERS, // Works out each `after` that has a timer, once `enter` has run.
    FO_SLOT_EXIT,
    // Only a leaf has the rest. Each covers it and all the states that it is in.
    FO_SLOT_SIGNAL, // Tries the signal transitions.
    FO_SLOT_STEP,   // Tries the other transitions, then runs `tick` in the lanes that took none.
    FO_SLOT_TICK,   // Runs `tick` alone, just after a transition.
    FO_SCRIPT_SLOTS,
} fo_script_slot;

typedef struct fo_state_plan {
    const fo_program *programs[FO_SCRIPT_SLOTS];
    uint32_t *var_columns;
    fo_indices transient; // The columns to zero once the state is left.
    fo_transition_plan *transitions;
} fo_state_plan;

// One machine, as one kind runs it.
typedef struct fo_machine_plan {
    const fo_machine *machine;
    uint32_t state_column, fresh_column, halted_column;
    uint32_t entered_column, depth; // One column for each depth from 1.
    uint32_t first_cost_source;     // That of its state 0.
    fo_state_plan *states;
    const fo_program *on_damage;
} fo_machine_plan;

#define FO_ANY_KIND (FO_NO_INDEX - 1)

// One kind: its table and its programs.
typedef struct fo_plan {
    fo_schema schema;
    uint32_t *var_columns, *input_columns;
    bool reads_input; // One of its scripts reads a held input.
    uint32_t pierced_column;
    FO_LIST(fo_machine_plan) machines;
    uint32_t *kept_columns; // For each var that players keep, its column here, or 0.
    fo_indices becomes;     // The kinds that its scripts give to become(), or FO_ANY_KIND.
    fo_needs needs;         // Of its machines.
    fo_needs key_needs;     // Of the programs of its `touch`, `apart` and `seen_by`.
    fo_indices copied;      // The columns that have a `before`.
    fo_vec half;            // Half the kind's size.
} fo_plan;

static inline bool fo_has_column(const fo_plan *plan, uint32_t column) {
    return plan->schema.columns.items[column].is_needed;
}

// Where a kind keeps a state that `in_state` names. A kind's list ends with a zeroed one.
typedef struct fo_state_range {
    uint32_t state_column, entered_column;
    uint32_t first, end;
} fo_state_range;

// The whole game ---------------------------------------------------------------------------------

// A part of the game that a tick's work is counted against, so that passing a limit can name it.
typedef struct fo_cost_source {
    const char *what;
    fo_where where;
} fo_cost_source;

enum { FO_COST_OF_INPUTS }; // Then come the kinds, the zones, and each machine's states.

typedef struct fo_layout {
    fo_schema fixed[FO_FIRST_KIND_TABLE];
    fo_table *tables;
    bool all_need[FO_FIRST_DECLARED_COLUMN]; // The columns that every kind has.
    fo_names symbols;
    fo_symbol won, lost;
    uint32_t *shared_columns;
    uint32_t *kept_columns; // In the table of players.
    bool hides_entities;    // Some kind has `seen_by`.
    uint32_t *zone_columns; // Each zone's first. Its waves follow its FO_ZONE_COLUMNS.
    fo_indices part_kinds;  // Holders before their parts.
    FO_LIST(fo_cost_source) cost_sources;
    uint32_t *first_cost_sources; // By machine.
    size_t most_states;
} fo_layout;

static inline uint32_t fo_cost_of_kind(const fo_game *game, const fo_kind *kind) {
    return 1 + (uint32_t)(kind - game->kinds.items);
}

static inline uint32_t fo_cost_of_zone(const fo_game *game, const fo_zone *zone) {
    return 1 + (uint32_t)game->kinds.count + (uint32_t)(zone - game->zones.items);
}

// Where one of FO_ZONE_FIELDS is for this zone, in the world's row.
static inline uint32_t fo_zone_column(const fo_game *game, const fo_zone *zone, uint32_t field) {
    return game->layout->zone_columns[zone - game->zones.items] + field;
}
