// What the compiler adds to a game: which columns each table has, and the programs of each state.
#pragma once

#include "sim/model/fields.h"
#include "sim/space/sieve.h"
#include "sim/vm/program.h"

// Why a kind has a column. Its data shows some of these, and its scripts the rest.
typedef enum fo_feature {
    FO_ALL = 0,
    FO_MORTALS = 1 << 0,
    FO_OWNED = 1 << 1,
    FO_PLAYERS = 1 << 2,
    FO_ZONED = 1 << 3,
    FO_PARTS = 1 << 4,
    FO_TURNING = 1 << 5,
    FO_TAKING_OFF = 1 << 6,
    FO_SHIELDING = 1 << 7,
    FO_BOXES = 1 << 8,
    FO_GRACED = 1 << 9,
    FO_SHOTS = 1 << 10,
    FO_TELEPORTING = 1 << 11,
    FO_SLOWING = 1 << 12,
    FO_ANIMATED = 1 << 13,
    FO_ACCELERATING = 1 << 14,
    FO_PUSHED = 1 << 15,
    FO_SWEPT = 1 << 16,
    FO_DRAWING = 1 << 17,
    FO_LISTENING = 1 << 18,
    FO_DESPAWNING = 1 << 19,
} fo_feature;

// Columns of a kind's table that are not state.
enum {
    // These mean something only during a tick.
    FO_ACCELERATION = FO_ENTITY_COLUMNS,
    FO_PUSHES = FO_ACCELERATION + 3,
    FO_ORIGIN = FO_PUSHES + 3, // Where motion found it.
    FO_DRAWS = FO_ORIGIN + 3,
    FO_HEARING, // The row of the signal that it is reading.
    FO_DOOMED,
    // These are never stored, so they always read as their first values.
    FO_KIND,
    FO_MAX_HEALTH,
    FO_SIZE,
    FO_NOTHING = FO_SIZE + 3,
    FO_FIRST_DECLARED_COLUMN = FO_NOTHING + 3,
};

enum { FO_SIGNAL_USED = FO_SIGNAL_COLUMNS }; // Not state: a transition has matched it.

typedef struct fo_column {
    fo_cell first;   // What a new row holds, and what every row reads as if the column is absent.
    uint32_t before; // The column that others read while machines step: a copy, or this one.
    bool is_written, is_read; // By its own scripts; by anyone's, through an entity.
} fo_column;

typedef struct fo_schema {
    const char *name;
    FO_LIST(fo_field) fields;
    FO_LIST(fo_column) columns;
    fo_indices stored;  // The fields' columns.
    fo_indices present; // Those, then all others that have memory.
} fo_schema;

// A group that some script asks about.
typedef struct fo_need {
    uint32_t group;
    bool is_searched; // By `nearest`.
} fo_need;

typedef FO_LIST(fo_need) fo_needs;

struct fo_query {
    fo_arena arena; // Empty for an invariant, which lives in its game's.
    const fo_program *program;
    fo_needs needs;
    fo_type type;
};

// A column is 0 where there is none, and a program NULL where it would do nothing.
typedef struct fo_transition_plan {
    uint32_t timer_column, taken_column, chosen_column;
    const fo_program *action;
} fo_transition_plan;

typedef enum fo_duty {
    FO_DO_ENTER,
    FO_DO_ARM, // Works out the timers.
    FO_DO_EXIT,
    // Only in a leaf, for it and all the states that it is in.
    FO_DO_HEAR, // Searches the signal transitions.
    FO_DO_STEP, // Searches the others, then ticks the lanes that took none.
    FO_DO_TICK,
    FO_DUTIES,
} fo_duty;

typedef struct fo_state_plan {
    const fo_program *programs[FO_DUTIES];
    uint32_t *var_columns;
    fo_indices transient; // The columns to zero once the state is left.
    fo_transition_plan *transitions;
} fo_state_plan;

typedef struct fo_machine_plan {
    const fo_machine *machine;
    uint32_t state_column, fresh_column, halted_column;
    uint32_t entered_column, depth; // One column for each depth from 1.
    uint32_t first_culprit;
    fo_state_plan *states;
} fo_machine_plan;

typedef struct fo_plan {
    fo_schema schema;
    unsigned features;
    uint32_t *var_columns, *input_columns;
    uint32_t pierced_column;
    FO_LIST(fo_machine_plan) machines;
    fo_needs needs;
    fo_indices copied; // The columns that have a `before`.
    fo_vec half;
} fo_plan;

// Where a kind keeps a state that `in_state` names. A kind's list ends with a zeroed one.
typedef struct fo_state_range {
    uint32_t state_column, entered_column;
    uint32_t first, end;
} fo_state_range;

// Something that can be blamed for a tick's load.
typedef struct fo_culprit {
    const char *what;
    fo_where where;
} fo_culprit;

enum { FO_BLAME_INPUTS }; // Then come the kinds, the zones, and each machine's states.

typedef struct fo_layout {
    fo_schema fixed[FO_FIRST_KIND_TABLE];
    fo_table *tables;
    unsigned features; // Those that every kind has.
    fo_names symbols;
    fo_symbol won, lost;
    uint32_t *shared_columns;
    uint32_t *zone_columns; // Each zone's first. Its waves follow its FO_ZONE_COLUMNS.
    fo_indices part_kinds;  // Holders before their parts.
    fo_sieve *sieves;       // Of each space's solids.
    FO_LIST(fo_culprit) culprits;
    uint32_t *first_culprits; // By machine.
    size_t most_states;
} fo_layout;

// Before scripts are compiled, these number the columns that the game declares.
void fo_start_layout(fo_game *game);
fo_plan *fo_plan_kind(fo_game *game, const fo_kind *kind);
// Once scripts have shown their features, this settles which columns exist.
void fo_settle_layout(fo_game *game, bool has_mistakes);

bool fo_has_column(const fo_game *game, const fo_plan *plan, uint32_t column);
const fo_field *fo_schema_field(const fo_schema *schema, const char *path); // Or NULL.
const char *fo_describe_type(fo_type type);                                 // "a number"

// The leaf that entering `state` leads to.
uint32_t fo_initial_leaf(const fo_machine *machine, uint32_t state);

// Strictly: a state is not inside itself.
static inline bool fo_is_inside(const fo_machine *machine, uint32_t inner, uint32_t outer) {
    return inner > outer && inner < machine->states.items[outer].end;
}

static inline uint32_t fo_blame_kind(const fo_game *game, const fo_kind *kind) {
    return 1 + (uint32_t)(kind - game->kinds.items);
}

static inline uint32_t fo_blame_zone(const fo_game *game, const fo_zone *zone) {
    return 1 + (uint32_t)game->kinds.count + (uint32_t)(zone - game->zones.items);
}

static inline const fo_meaning *fo_meaning_of(const fo_game *game, fo_cell symbol) {
    return &game->symbols.meanings.items[symbol];
}
