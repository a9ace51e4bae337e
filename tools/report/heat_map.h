// A heat map of one space: a grid that counts what happened in each of its cells, over the space's
// solids. It is of the plane in 2D, and of the floor seen from above in 3D.
//
// A space may have no bounds, so the grid finds its own scale. Its cells start small, and double in
// size whenever something would not fit.
#pragma once

#include "sim/model/game.h"

enum { FO_HEAT_CELLS = 128, FO_MOST_SOLIDS_DRAWN = 20000 }; // The first is along each axis.

typedef enum fo_heat_layer {
    FO_HEAT_PRESENCE,
    FO_HEAT_PLAYER_DEATHS,
    FO_HEAT_OTHER_DEATHS,
    FO_HEAT_LAYERS
} fo_heat_layer;

// On the map's two axes.
typedef struct fo_flat_box {
    fo_number min[2], max[2];
} fo_flat_box;

typedef struct fo_heat_cell {
    uint64_t counts[FO_HEAT_LAYERS];
} fo_heat_cell;

typedef struct fo_heat_map {
    char *zone; // The bounded zone; "" for the world's own space.
    unsigned dimensions;
    FO_LIST(fo_flat_box) solids;
    size_t solid_count; // With those that are not drawn.

    fo_flat_box extent; // Of the level and all that was added.
    unsigned shift;     // A cell is 1 << shift wide, in the units of fo_number.
    fo_heat_cell *cells;
} fo_heat_map;

// Those that return a bool give false if memory runs out. Free the map either way.
bool fo_heat_map_init(fo_heat_map *map, const fo_game *game, size_t space, fo_vec first_point);
bool fo_heat_map_add(fo_heat_map *map, fo_heat_layer layer, fo_vec point);
bool fo_heat_map_merge(fo_heat_map *into, const fo_heat_map *from);
void fo_heat_map_free(fo_heat_map *map);

// The column or row that holds a coordinate, which may be negative. Those of the extent are in use.
int64_t fo_heat_index(const fo_heat_map *map, fo_number coordinate);
fo_heat_cell *fo_heat_cell_at(const fo_heat_map *map, int64_t column, int64_t row);
