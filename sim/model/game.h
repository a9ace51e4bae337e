// A loaded game, as plain data. The loader fills it in from the files; the compiler then adds the
// members marked "compiled". It all lives in the game's arena, and never changes after that.
//
// Whatever came from a map is in name order, so the order of keys in a file cannot matter.
#pragma once

#include "sim/model/kind.h"
#include "sim/model/level.h"
#include "sim/model/machine.h"
#include "sim/model/rules.h"
#include "sim/state.h"

typedef struct fo_input_def {
    const char *name;
    fo_symbol symbol;
    bool is_signal;
    fo_type type; // Of a held input.
    bool has_max;
    fo_number max;
    fo_number buffer;           // How long a signal that nothing took waits in the queue.
    FO_LIST(fo_symbol) options; // If there are any, a signal is sent with one of them as its label.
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

typedef struct fo_renaming {
    fo_renames kinds, machines, states, vars, zones;
} fo_renaming;

struct fo_game {
    fo_arena arena;
    FO_LIST(fo_source) sources;
    fo_symbols symbols;
    bool explains;

    const char *name, *look;
    unsigned format;
    fo_rules rules; // What its format means to the loader and the tick.
    unsigned tick_rate, dimensions;
    fo_vec gravity;
    struct {
        int64_t entities, effects, loops, paths;
    } limits;

    fo_settings constants, shared;
    FO_LIST(fo_data_table) tables;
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
    FO_LIST(fo_link) links;

    bool has_player, respawns;
    fo_placement player;
    fo_number respawn;
    fo_settings kept; // The vars that a player keeps from one entity to the next.
    bool plays_on;    // Compiled: some script calls play_on().

    // With `player.predict`, the part of the game that clients are sent; see sim/load/excerpt.h.
    fo_source excerpt;
    bool is_excerpt; // This game was made from such a part.

    fo_renaming renames;

    struct fo_layout *layout; // Compiled.
};

const fo_data_table *fo_find_data_table(const fo_game *game, const char *name); // Or NULL.

// The state's tables, without any rows, so that the fields are known before there is a world.
fo_state fo_game_tables(const fo_game *game);

static inline const fo_meaning *fo_meaning_of(const fo_game *game, fo_cell symbol) {
    return &game->symbols.meanings.items[symbol];
}

// The zone that a name stands for, or NULL.
static inline const fo_zone *fo_zone_named(const fo_game *game, fo_cell name) {
    uint32_t index = name ? fo_meaning_of(game, name)->zone : FO_NO_INDEX;
    return index == FO_NO_INDEX ? NULL : &game->zones.items[index];
}

// The animation that a name stands for, or NULL.
static inline const fo_animation *fo_animation_named(const fo_game *game, fo_cell name) {
    uint32_t index = name ? fo_meaning_of(game, name)->animation : FO_NO_INDEX;
    return index == FO_NO_INDEX ? NULL : &game->animations.items[index];
}

// Whether only the engine sends the signal with this name.
static inline bool fo_is_builtin_signal(const fo_game *game, size_t symbol) {
    return symbol && symbol <= (game->format == 1 ? FO_TOUCHED : FO_CRUSHED);
}

// Whether a script or a value may write the name with no quotes or {name: ...} round it.
static inline bool fo_is_known_name(const fo_game *game, fo_cell symbol) {
    const fo_meaning *meaning = fo_meaning_of(game, symbol);
    return meaning->group != FO_NO_INDEX || meaning->zone != FO_NO_INDEX ||
           meaning->animation != FO_NO_INDEX || meaning->is_heard || meaning->is_label;
}
