// What the parts of the loader share. Each part reports its mistakes and repairs the model, so that
// one run finds them all. Like fo_read_*, each function takes NULL for an absent value.
#pragma once

#include "sim/data/read.h"
#include "sim/model/game.h"

enum {
    FO_MAX_FILES = 256, // That one game is made of.
    FO_MAX_INCLUDE_DEPTH = 32,
    FO_MAX_SET_CONSTANTS = 256,   // In a def.
    FO_MAX_NAMES = 16384,         // In one map: kinds, machines, vars and so on.
    FO_MAX_KIND_VARS = 1 << 18,   // Summed over every machine of every kind.
    FO_MAX_TABLE_CELLS = 1 << 22, // Rows times columns, summed over a game's tables.
    FO_MAX_EXTENDS = 16,          // Kinds in a chain of `extends`.
    FO_MAX_BONES = 256,
    FO_MAX_PARTS = 256,
    FO_MAX_PART_DEPTH = 16,
    FO_MAX_COPIES = 1000000, // A placement's `count`.
};

// The file that sets a def's constants for duel.yaml is named duel.set.yaml.
#define FO_SETTINGS_ENDING ".set"

typedef struct fo_loader {
    const fo_game_def *def;
    fo_game *game;
    fo_arena *arena;                  // The game's.
    fo_reader *reader, *level_reader; // An LDtk project is not kept, so it has its own.
    const char *folder; // Of the game's own file, as the caller wrote it: "" or "games/".

    // The maps that define them. A thing's index in the game is its place in the map.
    const fo_node *constants, *machines;
    const fo_node *kinds;  // With the keys that each inherits.
    const fo_node *root;   // With its levels merged in.
    bool predicts;         // It has `player.predict`.
    const fo_node *tables; // With each CSV file's rows in place of its name.

    // Each constant that an including file gives again: its key there, and in the included file.
    FO_LIST(fo_pair) redefined_constants;
    FO_LIST(fo_node) bare_names; // To be checked once every name is known.
    uint32_t *ordinals;          // One for each kind; zero between lists of placements.
    size_t kind_var_count;
    unsigned stuck_count; // Placements so far that start in a solid.
} fo_loader;

// Gives an FO_LIST in the game room for exactly this many items.
#define FO_MAKE_ROOM(loader, list, wanted) \
    ((list).capacity = (wanted),           \
     (list).items = fo_arena_alloc((loader)->arena, (list).capacity, sizeof *(list).items))

// In a game of format 1, this reports that `what` needs the line `format: 2`, and gives false.
bool fo_require_format_2(fo_loader *loader, const fo_node *node, const char *what);
// Like fo_child, for a key that format 2 added. In format 1 it reports the key, and gives NULL.
const fo_node *fo_format_2_key(fo_loader *loader, const fo_node *map, const char *key);
// A zone's `waves` as a list of waves, whether it is written as one or names a table.
const fo_node *fo_load_wave_list(fo_loader *loader, const fo_node *node);

// names.c ----------------------------------------------------------------------------------------

static inline fo_meaning *fo_meaning_to_edit(const fo_game *game, fo_symbol symbol) {
    return &game->symbols.meanings.items[symbol];
}

typedef enum fo_naming { FO_IDENTIFIER, FO_LABEL } fo_naming;

bool fo_check_name(fo_loader *loader, const fo_node *node, fo_naming naming);
// Checks a map of names, and gives it back; or NULL if it cannot be used at all.
const fo_node *fo_load_names(fo_loader *loader, const fo_node *map, const char *what,
                             fo_naming naming);
fo_symbol fo_load_label(fo_loader *loader, const fo_node *node);  // 0 if absent or bad.
fo_symbol fo_load_signal(fo_loader *loader, const fo_node *node); // One that the game sends.

// Each finds what `node` names, or reports that there is no such `what` and gives FO_NO_INDEX.
uint32_t fo_load_key_index(fo_loader *loader, const fo_node *node, const fo_node *map,
                           const char *what);
uint32_t fo_load_setting_index(fo_loader *loader, const fo_node *node, const fo_settings *settings,
                               const char *what);

uint32_t fo_load_index(fo_loader *loader, const fo_node *node, fo_role role);

bool fo_refuse_unknown(fo_loader *loader, const fo_node *node, const char *what, fo_guess *guess);
void fo_check_bare_names(fo_loader *loader);

// values.c ---------------------------------------------------------------------------------------

// The value of the constant that `node` names, placed where `node` is; or else `node`.
const fo_node *fo_resolve(fo_loader *loader, const fo_node *node);

// Each gives `otherwise`, zero or false for a value that is absent or bad.
bool fo_load_bool(fo_loader *loader, const fo_node *node, bool otherwise);
int64_t fo_load_whole(fo_loader *loader, const fo_node *node, int64_t least, int64_t most,
                      int64_t otherwise);
fo_number fo_load_number(fo_loader *loader, const fo_node *node);
fo_number fo_load_amount(fo_loader *loader, const fo_node *node); // Not negative.
fo_number fo_load_time(fo_loader *loader, const fo_node *node);   // Not negative.
fo_vec fo_load_vec(fo_loader *loader, const fo_node *node);
fo_vec fo_load_extent(fo_loader *loader, const fo_node *node); // No component is negative.
fo_box fo_load_box(fo_loader *loader, const fo_node *map);     // From its `min` and `max`.

// A value of whatever type it is written in.
fo_setting fo_load_setting(fo_loader *loader, const fo_pair *pair);
// A value that replaces another, and so must have its type.
fo_setting fo_load_setting_like(fo_loader *loader, const fo_pair *pair, const fo_setting *model);
// A value in a table, where any word is a name.
fo_setting fo_load_cell(fo_loader *loader, const fo_node *node);
fo_settings fo_load_settings(fo_loader *loader, const fo_node *map, const char *what);
// The same for a machine's vars, which may also be lists.
fo_settings fo_load_vars(fo_loader *loader, const fo_node *map);
// Marks the vars that `list` names as public, and with `is_personal`, as personal too.
void fo_load_public(fo_loader *loader, const fo_node *list, fo_settings *vars, bool is_personal);

// Whether it was written with a unit. A zero may be either.
static inline bool fo_is_time(const fo_setting *setting) {
    return setting->value.type == FO_NUMBER && setting->value.cell && !setting->is_bare;
}

// includes.c and merge.c -------------------------------------------------------------------------

// The game's own file with all that it includes, as one map. NULL if a file cannot be read.
const fo_node *fo_load_files(fo_loader *loader);

const fo_node *fo_merge_included(fo_loader *loader, const fo_node *earlier, const fo_node *later);
// The game's constants, with the values of its `set` in place of their own.
const fo_node *fo_merge_constants(fo_loader *loader, const fo_node *root);
const fo_node *fo_merge_levels(fo_loader *loader, const fo_node *levels, const fo_node *game);
// A kind's own keys over those of the kind that it extends.
const fo_node *fo_merge_kinds(fo_loader *loader, const fo_node *base, const fo_node *own);
fo_node fo_as_list(const fo_node *node); // One thing is a list of one.

// The parts of a game, in the order in which they load --------------------------------------------

bool fo_load_game(fo_loader *loader, const fo_node *root);  // False if it could not be repaired.
void fo_read_tables(fo_loader *loader, const fo_node *map); // Fetches their CSV files.
void fo_load_inputs(fo_loader *loader, const fo_node *map);
void fo_load_functions(fo_loader *loader, const fo_node *map);
void fo_load_animations(fo_loader *loader, const fo_node *map);
void fo_load_machines(fo_loader *loader, const fo_node *map);
void fo_warn_of_unreachable_states(fo_loader *loader, const fo_machine *machine);
void fo_load_kinds(fo_loader *loader, const fo_node *map);
void fo_load_touches(fo_loader *loader, const fo_node *node, fo_kind *kind);
fo_filtered_group fo_load_filtered_group(fo_loader *loader, const fo_node *node);
void fo_load_skeletons(fo_loader *loader, const fo_node *kinds);
const fo_node *fo_load_levels(fo_loader *loader, const fo_node *root); // Gives a new root, or NULL.
void fo_load_world(fo_loader *loader, const fo_node *world);
void fo_load_zones(fo_loader *loader, const fo_node *map);
void fo_load_player(fo_loader *loader, const fo_node *node);
// Every placement must have loaded without a mistake.
void fo_load_links(fo_loader *loader, const fo_node *root);
void fo_load_kept_vars(fo_loader *loader, const fo_node *list);
void fo_load_tables(fo_loader *loader); // Last, so that their cells can name anything.

fo_overrides fo_load_overrides(fo_loader *loader, const fo_node *map, const fo_kind *kind);
// `zone` is the one that lists them, or NULL.
fo_placements fo_load_placements(fo_loader *loader, const fo_node *list, const fo_zone *zone);
