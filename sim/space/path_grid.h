// The floor as a path sees it. Each solid is grown by half the asker's size, so that the asker is
// a point, which may be anywhere in `area` but strictly inside an obstacle.
//
// A grid lists the obstacles in each cell. Its lines follow where the obstacles are, so a level
// with far-flung parts is served as well as a compact one.
#pragma once

#include "sim/base/list.h"

typedef struct fo_point {
    int64_t at[2];
} fo_point;

typedef struct fo_rect {
    fo_point min, max;
} fo_rect;

static inline bool fo_is_same_point(fo_point a, fo_point b) {
    return a.at[0] == b.at[0] && a.at[1] == b.at[1];
}

// The order that breaks ties between points.
static inline bool fo_is_lower_point(fo_point a, fo_point b) {
    return a.at[0] != b.at[0] ? a.at[0] < b.at[0] : a.at[1] < b.at[1];
}

// A cell's column and row.
typedef struct fo_grid_place {
    uint32_t at[2];
} fo_grid_place;

// Building a map of paths may take only so long. Each step of it spends some of this.
typedef struct fo_effort {
    int64_t left;
    bool is_out_of_memory;
} fo_effort;

enum { FO_ENTRY_EFFORT = 32 }; // For something that is kept. To test one obstacle costs 1.

static inline bool fo_can_go_on(const fo_effort *effort) {
    return effort->left >= 0 && !effort->is_out_of_memory;
}

// A zeroed grid is ready. Set `area`, fill `obstacles`, and build.
typedef struct fo_path_grid {
    fo_rect area;
    FO_LIST(fo_rect) obstacles;

    // Cell i of an axis is from its line i up to line i + 1. The outer lines are past all numbers.
    FO_LIST(int64_t) lines[2];
    fo_indices cell_starts, cell_obstacles;
} fo_path_grid;

void fo_path_grid_build(fo_path_grid *grid, fo_effort *effort);
void fo_path_grid_free(fo_path_grid *grid);

static inline size_t fo_path_grid_cells(const fo_path_grid *grid) {
    return (grid->lines[0].count - 1) * (grid->lines[1].count - 1);
}

static inline uint32_t fo_path_grid_line(const fo_path_grid *grid, unsigned axis, int64_t at) {
    const int64_t *lines = grid->lines[axis].items;
    size_t first = 0;
    for (size_t count = grid->lines[axis].count - 1; count > 1; count -= count / 2) {
        first += lines[first + count / 2] <= at ? count / 2 : 0;
    }
    return (uint32_t)first;
}

static inline fo_grid_place fo_path_grid_place(const fo_path_grid *grid, fo_point point) {
    return (fo_grid_place){
        {fo_path_grid_line(grid, 0, point.at[0]), fo_path_grid_line(grid, 1, point.at[1])}};
}

static inline uint32_t fo_path_grid_cell(const fo_path_grid *grid, fo_grid_place place) {
    return place.at[1] * (uint32_t)(grid->lines[0].count - 1) + place.at[0];
}

#define FO_EACH_OBSTACLE(item, grid, cell)                                                      \
    for (const uint32_t *                                                                       \
             item = (grid)->cell_obstacles.items + (grid)->cell_starts.items[cell],             \
            *item##_end = (grid)->cell_obstacles.items + (grid)->cell_starts.items[(cell) + 1]; \
         item < item##_end; item++)

// In these, `place` is the cell of the point before it.
bool fo_path_grid_is_free(const fo_path_grid *grid, fo_point point, fo_grid_place place);

// Whether the line between two free points stays out of every obstacle. With `is_local` it looks
// only as far as the line stays in the first cell's column, or its row if the line is steep.
bool fo_path_grid_is_clear(const fo_path_grid *grid, fo_point from, fo_grid_place place,
                           fo_point to, bool is_local);

// Moves `point` to the nearest free one, the lower in a tie. False if there is none.
bool fo_path_grid_nearest_free(const fo_path_grid *grid, fo_point *point);
