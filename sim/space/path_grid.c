#include "sim/space/path_grid.h"

#include "foliot/number.h"
#include "sim/base/sort.h"
#include "sim/space/products.h"

#include <string.h>

#define BEYOND (INT64_C(1) << 50) // Past any obstacle.
#define MARGIN 2                  // Far more than an estimated coordinate can be out by.

// Building ---------------------------------------------------------------------------------------

// Lines are put at even steps through the sorted edges, for about four cells to an obstacle.
static bool draw_lines(fo_path_grid *grid, unsigned axis) {
    fo_sorter edges = {0};
    bool has_memory = FO_RESERVE(edges, 2 * grid->obstacles.count);
    for (size_t i = 0; has_memory && i < 2 * grid->obstacles.count; i++) {
        const fo_rect *obstacle = &grid->obstacles.items[i / 2];
        int64_t at = (i % 2 ? obstacle->max : obstacle->min).at[axis];
        edges.items[edges.count++] = (fo_sort_item){(uint64_t)(at + BEYOND)};
    }
    size_t step = 1;
    while (step * step < grid->obstacles.count) {
        step++;
    }
    has_memory = has_memory && fo_sort(&edges) && FO_PUSH(grid->lines[axis], -BEYOND);
    for (size_t i = step; has_memory && i < edges.count; i += step) {
        int64_t at = (int64_t)edges.items[i].key - BEYOND;
        if (at != grid->lines[axis].items[grid->lines[axis].count - 1]) {
            has_memory = FO_PUSH(grid->lines[axis], at);
        }
    }
    fo_sorter_free(&edges);
    return has_memory && FO_PUSH(grid->lines[axis], BEYOND);
}

// A counting sort: the first pass counts each cell's obstacles, and the second lists them.
static void bucket_obstacles(fo_path_grid *grid, bool is_listing, fo_effort *effort) {
    uint32_t *starts = grid->cell_starts.items;
    for (uint32_t i = 0; i < grid->obstacles.count && fo_can_go_on(effort); i++) {
        fo_grid_place first = fo_path_grid_place(grid, grid->obstacles.items[i].min);
        fo_grid_place last = fo_path_grid_place(grid, grid->obstacles.items[i].max), place;
        for (place.at[1] = first.at[1]; place.at[1] <= last.at[1]; place.at[1]++) {
            for (place.at[0] = first.at[0]; place.at[0] <= last.at[0]; place.at[0]++) {
                uint32_t cell = fo_path_grid_cell(grid, place);
                if (is_listing) {
                    grid->cell_obstacles.items[starts[cell + 1]++] = i;
                } else {
                    starts[cell + 2]++;
                    effort->left -= FO_ENTRY_EFFORT;
                }
            }
        }
    }
}

void fo_path_grid_build(fo_path_grid *grid, fo_effort *effort) {
    if (!draw_lines(grid, 0) || !draw_lines(grid, 1) ||
        !FO_RESERVE(grid->cell_starts, fo_path_grid_cells(grid) + 2)) {
        effort->is_out_of_memory = true;
        return;
    }
    size_t cells = fo_path_grid_cells(grid);
    uint32_t *starts = grid->cell_starts.items;
    memset(starts, 0, (cells + 2) * sizeof *starts);
    bucket_obstacles(grid, false, effort);
    for (size_t cell = 2; cell < cells + 2; cell++) {
        starts[cell] += starts[cell - 1];
    }
    effort->is_out_of_memory |= !FO_RESERVE(grid->cell_obstacles, (size_t)starts[cells + 1] + 1);
    bucket_obstacles(grid, true, effort);
}

void fo_path_grid_free(fo_path_grid *grid) {
    FO_FREE(grid->obstacles);
    FO_FREE(grid->lines[0]);
    FO_FREE(grid->lines[1]);
    FO_FREE(grid->cell_starts);
    FO_FREE(grid->cell_obstacles);
}

// Points -----------------------------------------------------------------------------------------

static const fo_rect *obstacle_around(const fo_path_grid *grid, fo_point p, fo_grid_place place) {
    FO_EACH_OBSTACLE(item, grid, fo_path_grid_cell(grid, place)) {
        const fo_rect *r = &grid->obstacles.items[*item];
        if ((r->min.at[0] < p.at[0]) & (p.at[0] < r->max.at[0]) & (r->min.at[1] < p.at[1]) &
            (p.at[1] < r->max.at[1])) {
            return r;
        }
    }
    return NULL;
}

static bool is_in_area(const fo_path_grid *grid, fo_point p) {
    const fo_rect *area = &grid->area;
    return area->min.at[0] <= p.at[0] && p.at[0] <= area->max.at[0] && area->min.at[1] <= p.at[1] &&
           p.at[1] <= area->max.at[1];
}

bool fo_path_grid_is_free(const fo_path_grid *grid, fo_point point, fo_grid_place place) {
    return is_in_area(grid, point) && !obstacle_around(grid, point, place);
}

// The nearest free point is on the edge of the area or of an obstacle. Along the line of each
// edge, it is the first free point to one side or the other of the spot that faces the origin.
typedef struct escape {
    const fo_path_grid *grid;
    fo_point origin, best;
    fo_wide least; // The squared distance to `best`.
    bool found;
} escape;

static fo_wide square_between(fo_point a, fo_point b) {
    int64_t x = a.at[0] - b.at[0], y = a.at[1] - b.at[1];
    return fo_wide_add(fo_signed_product(x, x), fo_signed_product(y, y));
}

static fo_point clamped(fo_point point, const fo_rect *rect) {
    for (unsigned axis = 0; axis < 2; axis++) {
        point.at[axis] = FO_MIN(FO_MAX(point.at[axis], rect->min.at[axis]), rect->max.at[axis]);
    }
    return point;
}

static void slide_out(escape *e, fo_point point, unsigned axis, bool forward) {
    while (is_in_area(e->grid, point)) {
        fo_wide square = square_between(point, e->origin);
        int order = e->found ? fo_wide_compare(square, e->least) : -1;
        if (order > 0 || (order == 0 && !fo_is_lower_point(point, e->best))) {
            return;
        }
        const fo_rect *r = obstacle_around(e->grid, point, fo_path_grid_place(e->grid, point));
        if (!r) {
            *e = (escape){e->grid, e->origin, point, square, true};
            return;
        }
        point.at[axis] = (forward ? r->max : r->min).at[axis];
    }
}

static void try_edges(escape *e, const fo_rect *rect) {
    for (unsigned edge = 0; edge < 4; edge++) {
        unsigned axis = edge % 2;
        fo_point point = clamped(e->origin, &e->grid->area);
        point.at[axis] = (edge / 2 ? rect->max : rect->min).at[axis];
        slide_out(e, point, !axis, false);
        slide_out(e, point, !axis, true);
    }
}

// Tries the obstacles in the cells within `reach` of a point. False if that was all of them.
static bool try_around(escape *e, fo_point centre, int64_t reach) {
    const fo_path_grid *grid = e->grid;
    fo_grid_place first, last, place;
    for (unsigned axis = 0; axis < 2; axis++) {
        first.at[axis] = fo_path_grid_line(grid, axis, centre.at[axis] - reach);
        last.at[axis] = fo_path_grid_line(grid, axis, centre.at[axis] + reach);
    }
    for (place.at[1] = first.at[1]; place.at[1] <= last.at[1]; place.at[1]++) {
        for (place.at[0] = first.at[0]; place.at[0] <= last.at[0]; place.at[0]++) {
            FO_EACH_OBSTACLE(item, grid, fo_path_grid_cell(grid, place)) {
                try_edges(e, &grid->obstacles.items[*item]);
            }
        }
    }
    return fo_path_grid_cell(grid, first) > 0 ||
           fo_path_grid_cell(grid, last) < fo_path_grid_cells(grid) - 1;
}

bool fo_path_grid_nearest_free(const fo_path_grid *grid, fo_point *point) {
    escape e = {grid, *point};
    fo_point start = clamped(*point, &grid->area);
    for (unsigned way = 0; way < 4; way++) {
        slide_out(&e, start, way % 2, way / 2);
    }
    if (!e.found || !fo_is_same_point(e.best, start)) {
        try_edges(&e, &grid->area);
        for (int64_t reach = FO_ONE; try_around(&e, *point, reach); reach *= 4) {
            if (e.found && fo_wide_compare(e.least, fo_signed_product(reach, reach)) <= 0) {
                break;
            }
        }
    }
    *point = e.best;
    return e.found;
}

// Lines ------------------------------------------------------------------------------------------

// The line crosses a rectangle that its bounds overlap if it has corners strictly on both sides.
static bool crosses(const fo_rect *r, const fo_rect *bounds, fo_point from, fo_point to) {
    if ((bounds->max.at[0] <= r->min.at[0]) | (bounds->min.at[0] >= r->max.at[0]) |
        (bounds->max.at[1] <= r->min.at[1]) | (bounds->min.at[1] >= r->max.at[1])) {
        return false;
    }
    int64_t x = to.at[0] - from.at[0], y = to.at[1] - from.at[1];
    int64_t low = (x < 0 ? r->max : r->min).at[1] - from.at[1];
    int64_t high = (x < 0 ? r->min : r->max).at[1] - from.at[1];
    int64_t left = (y < 0 ? r->max : r->min).at[0] - from.at[0];
    int64_t right = (y < 0 ? r->min : r->max).at[0] - from.at[0];
    return fo_compare_products(x, high, y, left) > 0 && fo_compare_products(x, low, y, right) < 0;
}

bool fo_path_grid_is_clear(const fo_path_grid *grid, fo_point from, fo_grid_place place,
                           fo_point to, bool is_local) {
    fo_rect bounds = {{{FO_MIN(from.at[0], to.at[0]), FO_MIN(from.at[1], to.at[1])}},
                      {{FO_MAX(from.at[0], to.at[0]), FO_MAX(from.at[1], to.at[1])}}};
    int64_t spans[2] = {fo_abs(to.at[0] - from.at[0]), fo_abs(to.at[1] - from.at[1])};
    unsigned major = spans[1] > spans[0], minor = !major;
    bool is_forward[2] = {to.at[0] >= from.at[0], to.at[1] >= from.at[1]};
    double slope = (double)spans[minor] / (double)FO_MAX(spans[major], 1);
    for (;; place.at[major] += is_forward[major] ? 1 : UINT32_MAX) {
        int64_t run =
            fo_abs(grid->lines[major].items[place.at[major] + is_forward[major]] - from.at[major]);
        int64_t rise = (int64_t)((double)FO_MIN(run, spans[major]) * slope);
        for (fo_grid_place cell = place;;) {
            FO_EACH_OBSTACLE(item, grid, fo_path_grid_cell(grid, cell)) {
                if (crosses(&grid->obstacles.items[*item], &bounds, from, to)) {
                    return false;
                }
            }
            int64_t edge = grid->lines[minor].items[cell.at[minor] + is_forward[minor]];
            int64_t beyond = rise - fo_abs(edge - from.at[minor]);
            if (beyond < -MARGIN) {
                break;
            }
            cell.at[minor] += is_forward[minor] ? 1 : UINT32_MAX;
            place.at[minor] = beyond > MARGIN ? cell.at[minor] : place.at[minor];
        }
        if (is_local || run >= spans[major]) {
            return true;
        }
    }
}
