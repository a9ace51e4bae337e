// Where things are: placements of entities, spaces with their solids, and zones with their waves.
#pragma once

#include "sim/model/kind.h"
#include "sim/space/terrain.h"
#include "sim/state.h"

// What most placements leave out, kept apart because a game may have a million of them.
typedef struct fo_placement_extras {
    fo_vec velocity;
    fo_vec spread; // Each copy lands at random within this much of `at`, on each axis.
    fo_overrides vars;
    uint32_t count;   // 1 unless given.
    fo_number growth; // Copies added by each round of a repeating zone, rounded down in sum.
    bool faces_left, has_size;
    fo_vec size;
    fo_symbol zone; // Only in `player` and the top-level `entities`.
} fo_placement_extras;

typedef struct fo_placement {
    uint32_t kind;
    uint32_t ordinal; // How many earlier placements in its list have the same kind.
    fo_vec at;
    const fo_placement_extras *extras; // Never NULL; most share one default.
} fo_placement;

typedef FO_LIST(fo_placement) fo_placements;

// Where a placement stands in the game, which is enough to work out the key of its entity.
typedef struct fo_placed {
    fo_symbol zone; // The zone whose `entities` list it; 0 for the game's own.
    uint32_t kind, ordinal;
} fo_placed;

// An entity var that a placement's `links` point at the entity of another placement.
typedef struct fo_link {
    fo_placed holder, target;
    bool is_players; // The holder is the `player` placement, and so every player's entity.
    uint32_t var;
    uint32_t item; // Its place in a list var, from 1; or 0.
} fo_link;

// A named area that stops nothing.
typedef struct fo_region {
    fo_symbol name;
    FO_LIST(fo_box) boxes;
    fo_tree tree;
} fo_region;

// A set of coordinates with its walls. Space 0 is `world`; each zone with `bounds` has its own.
typedef struct fo_space {
    bool has_bounds;
    fo_box bounds;
    FO_LIST(fo_solid) solids;
    fo_terrain terrain; // The index of its solids and bounds.
    FO_LIST(fo_region) regions;
} fo_space;

// Frees the indexes, which are not in the game's arena.
static inline void fo_free_space(fo_space *space) {
    fo_terrain_free(&space->terrain);
    FO_EACH (region, space->regions) {
        fo_tree_free(&region->tree);
    }
}

static inline const fo_region *fo_find_region(const fo_space *space, fo_cell name) {
    FO_EACH (region, space->regions) {
        if (region->name == name) {
            return region;
        }
    }
    return NULL;
}

typedef struct fo_wave {
    fo_number delay;
    fo_placements entities;
} fo_wave;

typedef struct fo_portal {
    fo_box box;
    fo_symbol to; // A zone with bounds.
    fo_vec at;    // Where the centre of `box` comes out; a traveller keeps its offset from it.
    fo_where where;
    const char *look;
} fo_portal;

// A bounded zone that a player can walk into, over the edge of another.
typedef struct fo_neighbour {
    fo_symbol zone;
    fo_vec offset; // Where its origin is, in the other's coordinates.
} fo_neighbour;

typedef enum fo_on_exit { FO_EXIT_KEEP, FO_EXIT_PAUSE, FO_EXIT_CLEAR } fo_on_exit;

typedef struct fo_zone {
    const char *name;
    fo_symbol symbol;
    const char *id; // If it has one, a save follows the zone by this when its name changes.
    uint32_t space;
    fo_placements entities;
    FO_LIST(fo_wave) waves;
    FO_LIST(fo_portal) portals;
    FO_LIST(fo_neighbour) neighbours;
    bool starts_on_entry, repeats;
    bool resets_on_entry;
    fo_symbol entry_signal; // Sent to all in the zone when a player enters; or 0.
    fo_on_exit on_exit;
    const char *look;
} fo_zone;
