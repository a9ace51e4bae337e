// A loaded game, as plain data. The loader fills it in from the files; fo_compile_game then adds
// the members marked "compiled". It all lives in the game's arena.
//
// Whatever came from a map is in name order, so the order of keys in a file cannot matter.
#pragma once

#include "foliot/host.h"
#include "sim/base/arena.h"
#include "sim/game.h"
#include "sim/space/tree.h"
#include "sim/state.h"

#define FO_NO_INDEX UINT32_MAX

enum {
    FO_MAX_STATE_DEPTH = 16,
    FO_MAX_STATES = 4096, // In one machine.
    FO_MAX_PIERCE = 15,
    FO_MAX_NAME_SIZE = 128, // Bytes.
};

// Names ------------------------------------------------------------------------------------------

// A name that the game uses, as an index into its list of them. 0 is none.
typedef uint32_t fo_symbol;

// Every game's first symbols are the built-in signals.
enum { FO_HURT = 1, FO_LANDED, FO_DIED, FO_BUMP, FO_TOUCHED, FO_LAST_BUILTIN_SIGNAL = FO_TOUCHED };

// All that one name stands for. Each index is FO_NO_INDEX where it stands for no such thing.
typedef struct fo_meaning {
    uint32_t kind, group, zone, animation, input;
    bool is_heard; // A transition waits for it as a signal.
    bool is_sent;  // An input, animation, zone or script sends it.
} fo_meaning;

typedef struct fo_symbols {
    FO_LIST(const char *) texts;
    FO_LIST(fo_meaning) meanings;
    fo_symbol *slots; // A hash table over `texts`.
    size_t slot_count;
} fo_symbols;

fo_symbol fo_intern(fo_game *game, const char *text);            // Adds it if it is new.
fo_symbol fo_find_symbol(const fo_game *game, const char *text); // 0 if the game lacks it.

// Values and scripts -----------------------------------------------------------------------------

// A constant, param, var or shared var, with its first value. An FO_NAME holds a symbol.
typedef struct fo_setting {
    const char *name;
    fo_where where; // Of the value.
    fo_value value;
    bool is_bare;     // A number written without a unit, so not usable as a duration.
    bool is_public;   // A var that clients may see.
    bool is_required; // A param without a default, which takes its type from each kind.
} fo_setting;

typedef FO_LIST(fo_setting) fo_settings;

const fo_setting *fo_find_setting(const fo_settings *settings, const char *name); // Or NULL.

typedef struct fo_spot {
    uint32_t line, column;
} fo_spot;

typedef struct fo_script {
    const char *text; // NULL if the game gives none.
    const char *file;
    const fo_spot *spots;           // Where each byte of `text` stands, and then its end.
    bool is_folded;                 // YAML joined several lines into one, for want of a `|`.
    const struct fo_syntax *syntax; // Compiled.
} fo_script;

typedef struct fo_function {
    const char *name;
    fo_where where;
    FO_LIST(const char *) arguments;
    fo_script body;
    // One that the host supplies has these in place of a body.
    uint32_t host_version; // From 1.
    fo_type takes[FO_MAX_HOST_ARGUMENTS], gives;
} fo_function;

// Machines ---------------------------------------------------------------------------------------

typedef struct fo_choice {
    uint32_t state;
    fo_number weight; // Above 0, and FO_ONE in a list. The loader drops a weight of 0.
} fo_choice;

typedef struct fo_transition {
    fo_where where;
    fo_symbol signal;
    fo_script after, when, action;
    FO_LIST(fo_choice) choices; // Empty without `to`. A list keeps its written order.
    bool never_repeats;
} fo_transition;

typedef struct fo_state_def {
    const char *name, *path; // "chase" and "alive.chase".
    fo_where where;
    uint32_t parent, depth;
    uint32_t end;     // The states inside this one are those after it and before `end`.
    uint32_t initial; // A child, or 0 in a leaf.
    fo_settings vars;
    fo_script enter, tick, exit;
    FO_LIST(fo_transition) transitions;
} fo_state_def;

typedef struct fo_machine {
    const char *name;
    fo_where where;
    fo_settings params, vars;
    // Parents come before their children, and siblings are in name order. State 0 is the machine
    // itself: it has depth 0, no name, no scripts and at least one child.
    FO_LIST(fo_state_def) states;
} fo_machine;

// Kinds ------------------------------------------------------------------------------------------

typedef struct fo_cue {
    fo_number at; // From 0 to the animation's length.
    fo_symbol signal;
} fo_cue;

typedef struct fo_animation {
    fo_symbol symbol;
    uint32_t frames;      // At least 1.
    fo_number frame_time; // Above 0; frames * frame_time is a number.
    bool loops;
    FO_LIST(fo_cue) cues; // Its `events`, by time, then as written.
    const char *look;     // JSON, or NULL; as is every `look` below.
} fo_animation;

typedef struct fo_bone {
    fo_symbol symbol;
    uint32_t parent; // An earlier bone, or FO_NO_INDEX.
    fo_vec at;       // From the parent, turned by the angles of all the bones above it.
    fo_number angle;
    uint32_t angle_var; // If not FO_NO_INDEX, this var of the kind is the angle.
} fo_bone;

// A first value that a placement gives to one of its kind's vars.
typedef struct fo_override {
    uint32_t var;
    fo_value value;
} fo_override;

typedef FO_LIST(fo_override) fo_overrides;

typedef struct fo_part {
    uint32_t kind, bone;
    fo_overrides vars;
} fo_part;

typedef struct fo_touch {
    uint32_t group; // FO_NO_INDEX if the kind touches nothing.
    fo_number damage;
    bool once;
    uint32_t pierce; // How many a `once` toucher passes through before the one that spends it.
} fo_touch;

typedef struct fo_kind {
    const char *name;
    fo_symbol symbol;
    fo_where where;
    fo_indices machines; // As written; none twice.
    fo_indices groups;   // Its own, then those of its tags.
    fo_settings params;  // Only its overrides. Each applies to every machine with that param.
    fo_settings vars;    // Those of all its machines, merged.
    fo_number health;    // 0 if it has none.
    fo_number grace, impact, drag;
    bool has_size, has_max_speed, has_max_fall;
    fo_vec size;
    fo_number max_speed, max_fall;
    bool flying, immortal;
    fo_touch touch;
    FO_LIST(fo_bone) bones;
    FO_LIST(fo_part) parts;
    uint32_t part_depth; // 0 if it is nobody's part, else more than that of any kind that holds it.
    const char *look;
    struct fo_plan *plan; // Compiled.
} fo_kind;

typedef struct fo_group {
    fo_symbol symbol;
    fo_indices kinds;
} fo_group;

// Places -----------------------------------------------------------------------------------------

// What most placements leave out, kept apart because a game may have a million of them.
typedef struct fo_placement_extras {
    fo_vec velocity;
    fo_vec spread; // Each copy lands at random within this much of `at`, on each axis.
    fo_overrides vars;
    uint32_t count;   // 1 unless given.
    fo_number growth; // Copies added by each round of a repeating zone, rounded down in sum.
    bool faces_left;
    fo_symbol zone; // Only in `player` and the top-level `entities`.
} fo_placement_extras;

typedef struct fo_placement {
    uint32_t kind;
    uint32_t ordinal; // How many earlier placements in its list have the same kind.
    fo_vec at;
    const fo_placement_extras *extras; // Never NULL; most share one default.
} fo_placement;

typedef FO_LIST(fo_placement) fo_placements;

// A set of coordinates with its walls. Space 0 is `world`; each zone with `bounds` has its own.
typedef struct fo_space {
    bool has_bounds;
    fo_box bounds;
    FO_LIST(fo_box) solids;
    fo_tree tree; // Its solids, and walls around its bounds. Freed with the game.
} fo_space;

typedef struct fo_wave {
    fo_number delay;
    fo_placements entities;
} fo_wave;

typedef struct fo_portal {
    fo_box box;
    fo_symbol to; // A zone with bounds.
    fo_vec at;    // Where the centre of `box` comes out; a traveller keeps its offset from it.
    const char *look;
} fo_portal;

typedef enum fo_on_exit { FO_EXIT_KEEP, FO_EXIT_PAUSE, FO_EXIT_CLEAR } fo_on_exit;

typedef struct fo_zone {
    const char *name;
    fo_symbol symbol;
    uint32_t space;
    fo_placements entities;
    FO_LIST(fo_wave) waves;
    FO_LIST(fo_portal) portals;
    bool starts_on_entry, repeats;
    bool resets_on_entry;
    fo_symbol entry_signal; // Sent to all in the zone when a player enters; or 0.
    fo_on_exit on_exit;
    const char *look;
} fo_zone;

// The game ---------------------------------------------------------------------------------------

typedef struct fo_input_def {
    const char *name;
    fo_symbol symbol;
    bool is_signal;
    fo_type type; // Of a held input.
    bool has_max;
    fo_number max;
    fo_number buffer; // How long a signal that nothing took waits in the queue.
    const char *look;
} fo_input_def;

typedef struct fo_invariant {
    const char *name;
    fo_script condition;
    const struct fo_query *query; // Compiled.
} fo_invariant;

typedef struct fo_rename {
    const char *from, *to;
} fo_rename;

typedef FO_LIST(fo_rename) fo_renames;

struct fo_game {
    fo_arena arena;
    FO_LIST(fo_source) sources;
    fo_symbols symbols;
    bool explains;

    const char *name, *look;
    unsigned tick_rate, dimensions;
    fo_vec gravity;
    struct {
        int64_t entities, effects, loops;
    } limits;

    fo_settings constants, shared;
    FO_LIST(fo_function) functions;
    FO_LIST(fo_input_def) inputs;
    FO_LIST(fo_machine) machines;
    FO_LIST(fo_animation) animations;
    FO_LIST(fo_kind) kinds;
    FO_LIST(fo_group) groups;
    FO_LIST(fo_space) spaces;
    FO_LIST(fo_zone) zones;
    FO_LIST(fo_invariant) invariants;
    fo_placements entities;

    bool has_player, respawns;
    fo_placement player;
    fo_number respawn;

    struct {
        fo_renames kinds, machines, states, vars, zones;
    } renames;

    struct fo_layout *layout; // Compiled.
};

// The loader's last step: checks and compiles every script, and lays out the state. The rest of
// the model must be free of errors, or mended so that its indexes are valid. Runs within
// fo_arena_try on the game's arena.
void fo_compile_game(fo_game *game, fo_report *report);

// The state's tables, without any rows, so that the fields are known before there is a world.
fo_state fo_game_tables(const fo_game *game);
