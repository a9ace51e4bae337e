#include "sim/space/path_graph.h"

#include "sim/base/sort.h"
#include "sim/number/root.h"

#include <string.h>

int64_t fo_leg_length(fo_point from, fo_point to) {
    int64_t x = to.at[0] - from.at[0], y = to.at[1] - from.at[1];
    uint64_t low_bits = (uint64_t)x * (uint64_t)x + (uint64_t)y * (uint64_t)y;
    int64_t root = fo_root((double)x * (double)x + (double)y * (double)y, low_bits);
    return root + ((uint64_t)root * (uint64_t)root != low_bits);
}

typedef struct builder {
    fo_path_graph *graph;
    fo_effort *effort;
    fo_caster caster;
    FO_LIST(fo_corner_view) views; // As they are found.
    fo_indices view_cells;
    uint32_t flank;        // The one whose sight is being cast.
    uint32_t *last_linked; // For each corner, the last flank with a leg to it, plus 1.
} builder;

// Corners ----------------------------------------------------------------------------------------

// No path bends at a corner that lies along another obstacle's edge, as where two tiles of a wall
// meet. Of several corners that are just the same, the first is kept.
static bool is_needless(const fo_path_grid *grid, const fo_corner *corner, uint32_t own,
                        uint32_t cell) {
    FO_EACH_OBSTACLE(item, grid, cell) {
        const fo_rect *other = &grid->obstacles.items[*item];
        bool covers = true, is_same = true;
        for (unsigned axis = 0; axis < 2; axis++) {
            int64_t at = corner->point.at[axis], min = other->min.at[axis],
                    max = other->max.at[axis];
            covers &= corner->inward[axis] > 0 ? min <= at && at < max : min < at && at <= max;
            is_same &= at == (corner->inward[axis] > 0 ? min : max);
        }
        if (covers && (!is_same || *item < own)) {
            return true;
        }
    }
    return false;
}

static fo_corner corner_of(const fo_path_grid *grid, size_t number) {
    const fo_rect *rect = &grid->obstacles.items[number / 4];
    return (fo_corner){
        {{(number & 1 ? rect->max : rect->min).at[0], (number & 2 ? rect->max : rect->min).at[1]}},
        {number & 1 ? -1 : 1, number & 2 ? -1 : 1}};
}

static bool sort_corners(fo_path_graph *graph, fo_sorter *kept, fo_effort *effort) {
    const fo_path_grid *grid = &graph->grid;
    for (size_t i = 0; i < 4 * grid->obstacles.count && fo_can_go_on(effort); i++) {
        fo_corner corner = corner_of(grid, i);
        fo_grid_place place = fo_path_grid_place(grid, corner.point);
        uint32_t cell = fo_path_grid_cell(grid, place);
        effort->left -= grid->cell_starts.items[cell + 1] - grid->cell_starts.items[cell];
        if (fo_path_grid_is_free(grid, corner.point, place) &&
            !is_needless(grid, &corner, (uint32_t)(i / 4), cell) &&
            !FO_PUSH(*kept, (fo_sort_item){cell, i})) {
            return false;
        }
    }
    size_t cells = fo_path_grid_cells(grid), next = 0;
    if (!fo_sort(kept) || !FO_RESERVE(graph->corners, kept->count) ||
        !FO_RESERVE(graph->corner_starts, cells + 1)) {
        return false;
    }
    for (size_t cell = 0; cell <= cells; cell++) {
        graph->corner_starts.items[cell] = (uint32_t)next;
        for (; next < kept->count && kept->items[next].key == cell; next++) {
            graph->corners.items[next] = corner_of(grid, (size_t)kept->items[next].value);
        }
    }
    graph->corners.count = kept->count;
    return true;
}

// Legs and views ---------------------------------------------------------------------------------

static void take_beam(void *context, uint32_t cell, fo_beam beam) {
    builder *b = context;
    fo_path_graph *graph = b->graph;
    const fo_path_grid *grid = &graph->grid;
    const fo_corner *from = &graph->corners.items[b->flank / 2];
    bool has_memory =
        FO_PUSH(b->views, (fo_corner_view){b->flank, beam}) && FO_PUSH(b->view_cells, cell);
    b->effort->left -= FO_ENTRY_EFFORT;
    const uint32_t *starts = &graph->corner_starts.items[cell];
    for (uint32_t i = starts[0]; i < starts[1] && has_memory; i++) {
        const fo_corner *to = &graph->corners.items[i];
        b->effort->left -= 1 + grid->cell_starts.items[cell + 1] - grid->cell_starts.items[cell];
        if (b->last_linked[i] != b->flank + 1 &&
            fo_corner_side(from, to->point) == (int)(b->flank % 2) &&
            fo_corner_side(to, from->point) >= 0 &&
            fo_beam_reaches(grid, beam, from->point, to->point,
                            fo_path_grid_place(grid, to->point))) {
            b->last_linked[i] = b->flank + 1;
            b->effort->left -= FO_ENTRY_EFFORT;
            fo_leg leg = {i, fo_corner_opening(from, b->flank % 2, to->point),
                          fo_leg_length(from->point, to->point)};
            has_memory = FO_PUSH(graph->legs, leg);
        }
    }
    b->effort->is_out_of_memory |= !has_memory;
}

// The order of legs with the same opening cannot change a result.
static int compare_legs(const void *left, const void *right) {
    const fo_leg *a = left, *b = right;
    return (a->opening > b->opening) - (a->opening < b->opening);
}

static void look_from_corners(builder *b) {
    fo_path_graph *graph = b->graph;
    for (b->flank = 0; b->flank < 2 * graph->corners.count && fo_can_go_on(b->effort); b->flank++) {
        const fo_corner *corner = &graph->corners.items[b->flank / 2];
        fo_octant octant = {{fo_corner_side_sign(corner, b->flank % 2, 0),
                             fo_corner_side_sign(corner, b->flank % 2, 1)}};
        for (; octant.major < 2; octant.major++) {
            fo_cast_sight(&b->caster, &graph->grid, corner->point, octant, take_beam, b, b->effort);
        }
        size_t first = graph->leg_starts.items[b->flank];
        if (graph->legs.count > first) {
            qsort(graph->legs.items + first, graph->legs.count - first, sizeof(fo_leg),
                  compare_legs);
        }
        graph->leg_starts.items[b->flank + 1] = (uint32_t)graph->legs.count;
    }
}

static bool sort_views(const builder *b) {
    fo_path_graph *graph = b->graph;
    size_t cells = fo_path_grid_cells(&graph->grid);
    if (!FO_RESERVE(graph->views, b->views.count) || !FO_RESERVE(graph->view_starts, cells + 2)) {
        return false;
    }
    uint32_t *starts = graph->view_starts.items;
    memset(starts, 0, (cells + 2) * sizeof *starts);
    FO_EACH (cell, b->view_cells) {
        starts[*cell + 2]++;
    }
    for (size_t cell = 2; cell < cells + 2; cell++) {
        starts[cell] += starts[cell - 1];
    }
    for (size_t i = 0; i < b->views.count; i++) {
        graph->views.items[starts[b->view_cells.items[i] + 1]++] = b->views.items[i];
    }
    graph->views.count = b->views.count;
    return true;
}

static void link_corners(fo_path_graph *graph, fo_effort *effort) {
    builder b = {graph, effort, .last_linked = calloc(graph->corners.count + 1, sizeof(uint32_t))};
    if (b.last_linked && FO_RESERVE(graph->leg_starts, 2 * graph->corners.count + 1)) {
        graph->leg_starts.items[0] = 0;
        look_from_corners(&b);
        effort->is_out_of_memory |= fo_can_go_on(effort) && !sort_views(&b);
    } else {
        effort->is_out_of_memory = true;
    }
    free(b.last_linked);
    fo_caster_free(&b.caster);
    FO_FREE(b.views);
    FO_FREE(b.view_cells);
}

void fo_path_graph_build(fo_path_graph *graph, fo_effort *effort) {
    fo_path_grid_build(&graph->grid, effort);
    fo_sorter kept = {0};
    effort->is_out_of_memory |= fo_can_go_on(effort) && !sort_corners(graph, &kept, effort);
    fo_sorter_free(&kept);
    if (fo_can_go_on(effort)) {
        link_corners(graph, effort);
    }
}

void fo_path_graph_free(fo_path_graph *graph) {
    fo_path_grid_free(&graph->grid);
    FO_FREE(graph->corners);
    FO_FREE(graph->legs);
    FO_FREE(graph->views);
    FO_FREE(graph->corner_starts);
    FO_FREE(graph->view_starts);
    FO_FREE(graph->leg_starts);
}
