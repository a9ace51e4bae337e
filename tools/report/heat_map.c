#include "tools/report/heat_map.h"

#include <string.h>

enum { SMALLEST_SHIFT = 12 }; // A sixteenth of a unit.

// Rounds down, also below zero.
static int64_t halve(int64_t value, unsigned times) {
    return value >= 0 ? value >> times : -((-value - 1) >> times) - 1;
}

int64_t fo_heat_index(const fo_heat_map *map, fo_number coordinate) {
    return halve(coordinate, map->shift);
}

// Columns and rows wrap around, so the extent can grow to any side without moving a cell.
fo_heat_cell *fo_heat_cell_at(const fo_heat_map *map, int64_t column, int64_t row) {
    return &map->cells[(uint64_t)row % FO_HEAT_CELLS * FO_HEAT_CELLS +
                       (uint64_t)column % FO_HEAT_CELLS];
}

static fo_flat_box flatten(const fo_heat_map *map, fo_box box) {
    size_t down = map->dimensions == 3 ? 2 : 1;
    return (fo_flat_box){{box.min.x, box.min.axis[down]}, {box.max.x, box.max.axis[down]}};
}

// The cells of `into` must be at least as large, and its extent must hold that of `from`.
static void add_cells(const fo_heat_map *into, const fo_heat_map *from) {
    const fo_flat_box *extent = &from->extent;
    unsigned doublings = into->shift - from->shift;
    for (int64_t row = fo_heat_index(from, extent->min[1]);
         row <= fo_heat_index(from, extent->max[1]); row++) {
        for (int64_t column = fo_heat_index(from, extent->min[0]);
             column <= fo_heat_index(from, extent->max[0]); column++) {
            fo_heat_cell *cell =
                fo_heat_cell_at(into, halve(column, doublings), halve(row, doublings));
            for (size_t layer = 0; layer < FO_HEAT_LAYERS; layer++) {
                cell->counts[layer] += fo_heat_cell_at(from, column, row)->counts[layer];
            }
        }
    }
}

static bool cover(fo_heat_map *map, fo_flat_box box) {
    fo_heat_map grown = *map;
    for (size_t axis = 0; axis < 2; axis++) {
        fo_number min = FO_MIN(map->extent.min[axis], box.min[axis]);
        fo_number max = FO_MAX(map->extent.max[axis], box.max[axis]);
        grown.extent.min[axis] = min;
        grown.extent.max[axis] = max;
        while (fo_heat_index(&grown, max) - fo_heat_index(&grown, min) >= FO_HEAT_CELLS) {
            grown.shift++;
        }
    }
    if (grown.shift != map->shift && map->cells) {
        grown.cells = calloc((size_t)FO_HEAT_CELLS * FO_HEAT_CELLS, sizeof *grown.cells);
        if (!grown.cells) {
            return false;
        }
        add_cells(&grown, map);
        free(map->cells);
    }
    *map = grown;
    return true;
}

static const char *zone_of_space(const fo_game *game, size_t space) {
    FO_EACH (zone, game->zones) {
        if (space && zone->space == space) {
            return zone->name;
        }
    }
    return "";
}

bool fo_heat_map_init(fo_heat_map *map, const fo_game *game, size_t space, fo_vec first_point) {
    const fo_space *level = &game->spaces.items[space];
    *map = (fo_heat_map){strdup(zone_of_space(game, space)), game->dimensions,
                         .shift = SMALLEST_SHIFT};
    map->extent = flatten(map, (fo_box){first_point, first_point});
    bool ok = map->zone && (!level->has_bounds || cover(map, flatten(map, level->bounds)));
    for (size_t i = 0; ok && i < level->solids.count; i++) {
        fo_box solid = level->solids.items[i].box;
        ok = (level->has_bounds || cover(map, flatten(map, solid))) &&
             (map->solid_count++ >= FO_MOST_SOLIDS_DRAWN ||
              FO_PUSH(map->solids, flatten(map, solid)));
    }
    map->cells = calloc((size_t)FO_HEAT_CELLS * FO_HEAT_CELLS, sizeof *map->cells);
    return ok && map->cells;
}

bool fo_heat_map_add(fo_heat_map *map, fo_heat_layer layer, fo_vec point) {
    fo_flat_box at = flatten(map, (fo_box){point, point});
    if (!cover(map, at)) {
        return false;
    }
    fo_heat_cell_at(map, fo_heat_index(map, at.min[0]), fo_heat_index(map, at.min[1]))
        ->counts[layer]++;
    return true;
}

bool fo_heat_map_merge(fo_heat_map *into, const fo_heat_map *from) {
    if (!cover(into, from->extent)) {
        return false;
    }
    add_cells(into, from);
    return true;
}

void fo_heat_map_free(fo_heat_map *map) {
    free(map->zone);
    free(map->cells);
    FO_FREE(map->solids);
}
