// The fixed solids of one space, indexed once when a game loads. Nothing changes a terrain after
// that, so all the worlds of a game share it, on any threads. Ask about it through a collider.
#pragma once

#include "sim/space/clearances.h"
#include "sim/space/occupancy.h"

typedef enum fo_solid_type {
    FO_SOLID_FULL,    // Stops everything, from every side.
    FO_SOLID_ONE_WAY, // Stops only a box that falls on it from above.
    FO_SOLID_RISING,  // A slope: the lower half of its box, with a floor that climbs toward +x.
    FO_SOLID_FALLING, // The same, with a floor that drops toward +x.
} fo_solid_type;

// How a game writes each type. The list ends in NULL.
extern const char *const fo_solid_type_words[];

typedef struct fo_solid {
    fo_box box;
    fo_solid_type type;
} fo_solid;

static inline bool fo_is_slope(const fo_solid *solid) {
    return solid->type == FO_SOLID_RISING || solid->type == FO_SOLID_FALLING;
}

typedef struct fo_terrain_def {
    unsigned dimensions;
    const fo_solid *solids; // Borrowed; they must outlive the terrain.
    size_t solid_count;
    bool has_bounds; // If so, everything outside `bounds` is solid.
    fo_box bounds;
    fo_vec gravity;   // Says which way is up. Without any, up is -y.
    bool seals_seams; // A line does not pass between two solids that touch.
} fo_terrain_def;

// A zeroed terrain is empty and ready.
typedef struct fo_terrain {
    fo_terrain_def def;
    fo_direction down; // Along gravity's largest component; ties go to y, then x.
    bool has_gravity, has_slopes;
    bool is_all_full;       // No solid is a one-way floor or a slope.
    fo_solid walls[6];      // These fill everything outside the bounds.
    fo_tree tree;           // The solids, and then the walls.
    fo_occupancy occupancy; // Of the solids, but not the walls.
    uint64_t *occupancy_words;
    fo_clearances clearances; // In two dimensions, of the solids and the walls.
} fo_terrain;

// False if memory runs out. The terrain must be freed either way.
bool fo_terrain_build(fo_terrain *terrain, const fo_terrain_def *def);
void fo_terrain_free(fo_terrain *terrain);

// The solid or wall that an item of the tree stands for.
static inline const fo_solid *fo_terrain_solid(const fo_terrain *terrain, uint32_t item) {
    size_t count = terrain->def.solid_count;
    return item < count ? &terrain->def.solids[item] : &terrain->walls[item - count];
}

// The way that things fall.
fo_direction fo_down_of(fo_vec gravity);

// The plane that crowds and paths lie in: all of a flat game, or the plane across down.
typedef struct fo_floor_plane {
    unsigned axes[2], up;
} fo_floor_plane;

static inline fo_floor_plane fo_floor_plane_of(const fo_terrain *terrain) {
    unsigned up = terrain->def.dimensions == 2 ? 2 : terrain->down.axis;
    return (fo_floor_plane){{up == 0, up == 2 ? 1 : 2}, up};
}
