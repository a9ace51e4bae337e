#include "sim/space/path_search.h"

#include "foliot/number.h"
#include "sim/space/products.h"

#include <math.h>

#define NO_ROUTE ((fo_route){INT64_MAX})
#define LENGTH_DOUBT 4 // Far more than an estimated length can be out by.

typedef struct waiting {
    int64_t length;
    uint32_t corner;
} waiting;

// A corner that a path from some part of a cell may go round first, with the tilts from which it
// may.
typedef struct option {
    uint32_t flank, view;
    fo_beam tilts;
} option;

typedef struct cell_notes {
    int64_t frontier; // The search's, when the cell's options were listed; 0 if they never were.
    uint32_t first_option, option_count;
    bool may_see_goal;
    fo_beam goal_tilts; // If so, all the goal's beams into the cell are within these.
} cell_notes;

// The search goes only as far from the goal as its askers need.
struct fo_path_search {
    fo_point goal;
    fo_route *routes;    // By corner.
    int64_t *lengths;    // The same routes' lengths, close together for the search's inner loop.
    fo_beam *approaches; // By flank: the tilts from which a path goes round it, or an empty range.
    cell_notes *cells;
    FO_LIST(option) options;
    FO_LIST(waiting) heap;
    int64_t frontier; // Every corner with a shorter path than this is settled.
    bool is_out_of_memory;
};

// Of equally short paths, the one that goes straight for longest, and then the one to the lower
// point.
static bool is_better(const fo_route *a, const fo_route *b) {
    if (a->length != b->length) {
        return a->length < b->length;
    }
    return a->first_leg != b->first_leg ? a->first_leg > b->first_leg
                                        : fo_is_lower_point(a->next, b->next);
}

// Whether a path that comes from `from`, on `side`, is pulled tight against the corner as it goes
// on to `next`, on the other side. It may also go straight on.
static bool goes_round(const fo_corner *corner, unsigned side, fo_point from, fo_point next) {
    const int64_t *at = corner->point.at;
    int order = fo_compare_products(fo_abs(from.at[0] - at[0]), fo_abs(next.at[1] - at[1]),
                                    fo_abs(from.at[1] - at[1]), fo_abs(next.at[0] - at[0]));
    return side ? order <= 0 : order >= 0;
}

// Searching --------------------------------------------------------------------------------------

static void offer(fo_path_search *s, uint32_t corner, fo_route route) {
    bool is_shorter = route.length < s->lengths[corner];
    if (route.length > FO_NUMBER_MAX || (!is_shorter && !is_better(&route, &s->routes[corner]))) {
        return;
    }
    s->routes[corner] = route;
    s->lengths[corner] = route.length;
    if (!is_shorter) {
        return;
    }
    if (!FO_RESERVE(s->heap, s->heap.count + 1)) {
        s->is_out_of_memory = true;
        return;
    }
    size_t at = s->heap.count++;
    for (; at > 0 && s->heap.items[(at - 1) / 2].length > route.length; at = (at - 1) / 2) {
        s->heap.items[at] = s->heap.items[(at - 1) / 2];
    }
    s->heap.items[at] = (waiting){route.length, corner};
}

static waiting take_nearest(fo_path_search *s) {
    waiting *heap = s->heap.items, nearest = heap[0], last = heap[--s->heap.count];
    size_t at = 0;
    for (size_t child = 1; child < s->heap.count; at = child, child = 2 * child + 1) {
        child += heap[child + 1].length < heap[child].length; // At worst this reads `last`.
        if (heap[child].length >= last.length) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return nearest;
}

typedef struct lookout {
    fo_path_search *search;
    const fo_path_graph *graph;
    fo_octant octant;
} lookout;

static void see_from_goal(void *context, uint32_t cell, fo_beam beam) {
    const lookout *s = context;
    const fo_path_graph *graph = s->graph;
    fo_point goal = s->search->goal;
    cell_notes *notes = &s->search->cells[cell];
    fo_beam known = notes->may_see_goal ? notes->goal_tilts : beam;
    notes->goal_tilts = (fo_beam){FO_MIN(known.least_tilt, beam.least_tilt),
                                  FO_MAX(known.most_tilt, beam.most_tilt)};
    notes->may_see_goal = true;
    const uint32_t *starts = &graph->corner_starts.items[cell];
    for (uint32_t i = starts[0]; i < starts[1]; i++) {
        fo_point point = graph->corners.items[i].point;
        if (s->search->lengths[i] == INT64_MAX &&
            fo_corner_side(&graph->corners.items[i], goal) >= 0 &&
            fo_is_in_quadrant(s->octant, goal, point) &&
            fo_beam_reaches(&graph->grid, beam, goal, point,
                            fo_path_grid_place(&graph->grid, point))) {
            offer(s->search, i, fo_straight_route(point, goal));
        }
    }
}

// A corner's path is final, so those that can go round it may use it. Those are the legs on its
// other side that open no wider than the line of its path, continued.
static void settle(fo_path_search *s, const fo_path_graph *graph, uint32_t index) {
    const fo_corner *corner = &graph->corners.items[index];
    fo_route own = s->routes[index];
    unsigned side = !fo_corner_side(corner, own.next), flank = 2 * index + side;
    float widest = fo_corner_opening(corner, side, own.next);
    s->approaches[flank] = side ? (fo_beam){1 - widest, 1} : (fo_beam){0, widest};
    const uint32_t *starts = &graph->leg_starts.items[flank];
    for (uint32_t i = starts[0]; i < starts[1]; i++) {
        const fo_leg *leg = &graph->legs.items[i];
        int64_t length = own.length + leg->length;
        if (leg->opening > widest + FO_TILT_DOUBT) {
            return;
        }
        if (length <= s->lengths[leg->to] &&
            (leg->opening < widest - FO_TILT_DOUBT ||
             goes_round(corner, side, graph->corners.items[leg->to].point, own.next))) {
            offer(s, leg->to, (fo_route){length, leg->length, corner->point, index});
        }
    }
}

static void search_up_to(fo_path_search *s, const fo_path_graph *graph, int64_t length) {
    while (s->heap.count && s->heap.items[0].length < length) {
        waiting nearest = take_nearest(s);
        if (nearest.length == s->lengths[nearest.corner]) {
            settle(s, graph, nearest.corner);
        }
    }
    s->frontier = s->heap.count ? s->heap.items[0].length : INT64_MAX;
}

static bool start_search(fo_path_search *search, const fo_path_graph *graph) {
    for (size_t i = 0; i < graph->corners.count; i++) {
        search->lengths[i] = INT64_MAX;
        search->approaches[2 * i] = search->approaches[2 * i + 1] = (fo_beam){2, -1};
    }
    fo_caster caster = {0};
    fo_effort effort = {INT64_MAX};
    for (unsigned i = 0; i < 8; i++) {
        lookout from = {search, graph, {{i & 1 ? -1 : 1, i & 2 ? -1 : 1}, i / 4}};
        fo_cast_sight(&caster, &graph->grid, search->goal, from.octant, see_from_goal, &from,
                      &effort);
    }
    fo_caster_free(&caster);
    return !effort.is_out_of_memory && !search->is_out_of_memory;
}

fo_path_search *fo_path_search_create(const fo_path_graph *graph, fo_point goal) {
    size_t count = graph->corners.count + 1;
    fo_path_search *search = malloc(sizeof *search);
    if (!search) {
        return NULL;
    }
    *search = (fo_path_search){goal, malloc(count * sizeof *search->routes),
                               malloc(count * sizeof *search->lengths),
                               malloc(2 * count * sizeof *search->approaches),
                               calloc(fo_path_grid_cells(&graph->grid), sizeof *search->cells)};
    if (search->routes && search->lengths && search->approaches && search->cells &&
        start_search(search, graph)) {
        return search;
    }
    fo_path_search_destroy(search);
    return NULL;
}

void fo_path_search_destroy(fo_path_search *search) {
    if (search) {
        free(search->routes);
        free(search->lengths);
        free(search->approaches);
        free(search->cells);
        FO_FREE(search->options);
        FO_FREE(search->heap);
        free(search);
    }
}

fo_route fo_path_search_onward(const fo_path_search *search, uint32_t corner) {
    return search->routes[corner];
}

// Answering --------------------------------------------------------------------------------------

static bool list_options(fo_path_search *search, const fo_path_graph *graph, uint32_t cell) {
    const uint32_t *starts = &graph->view_starts.items[cell];
    size_t first = search->options.count;
    if (!FO_RESERVE(search->options, first + starts[1] - starts[0] + 1)) {
        return false;
    }
    size_t count = first;
    for (uint32_t i = starts[0]; i < starts[1]; i++) {
        const fo_corner_view *view = &graph->views.items[i];
        fo_beam approach = search->approaches[view->flank];
        float least = FO_MAX(approach.least_tilt, view->beam.least_tilt) - (float)FO_TILT_DOUBT;
        float most = FO_MIN(approach.most_tilt, view->beam.most_tilt) + (float)FO_TILT_DOUBT;
        search->options.items[count] = (option){view->flank, i, {least, most}};
        count += least <= most;
    }
    search->options.count = count;
    cell_notes *notes = &search->cells[cell];
    notes->first_option = (uint32_t)first;
    notes->option_count = (uint32_t)(search->options.count - first);
    notes->frontier = search->frontier;
    return true;
}

typedef struct asker {
    const fo_path_search *search;
    const fo_path_graph *graph;
    fo_point point;
    fo_grid_place place;
    fo_route best;
} asker;

// The exact test of an option that the estimates have left in.
static void try_option(asker *a, const option *choice) {
    const fo_corner_view *view = &a->graph->views.items[choice->view];
    const fo_corner *corner = &a->graph->corners.items[view->flank / 2];
    const fo_route *onward = &a->search->routes[view->flank / 2];
    unsigned side = view->flank % 2;
    int64_t leg = fo_leg_length(a->point, corner->point);
    fo_route route = {onward->length + leg, leg, corner->point, view->flank / 2};
    if (route.length <= FO_NUMBER_MAX && is_better(&route, &a->best) &&
        fo_corner_side(corner, a->point) == (int)side &&
        goes_round(corner, side, a->point, onward->next) &&
        fo_beam_reaches(&a->graph->grid, view->beam, corner->point, a->point, a->place)) {
        a->best = route;
    }
}

// Tries a few options, the most promising first, until the rest cannot be better.
enum { BATCH = 32 };

static void try_batch(asker *a, const option *options, size_t count) {
    const fo_corner *corners = a->graph->corners.items;
    double estimates[BATCH + 1];
    const option *left[BATCH + 1];
    size_t kept = 0;
    // It goes by the size of the offset alone. One in the wrong quadrant fails the exact test.
    for (const option *o = options; o < options + count; o++) {
        const int64_t *at = corners[o->flank / 2].point.at;
        double x = fabs((double)(a->point.at[0] - at[0])),
               y = fabs((double)(a->point.at[1] - at[1]));
        int64_t length = a->search->lengths[o->flank / 2];
        estimates[kept] = sqrt(x * x + y * y) + (double)length;
        left[kept] = o;
        if (y >= o->tilts.least_tilt * (x + y) && y <= o->tilts.most_tilt * (x + y)) {
            kept++;
        }
    }
    for (; kept > 0; kept--) {
        size_t best = 0;
        for (size_t i = 1; i < kept; i++) {
            best = estimates[i] < estimates[best] ? i : best;
        }
        if (estimates[best] > (double)a->best.length + LENGTH_DOUBT) {
            return;
        }
        try_option(a, left[best]);
        estimates[best] = estimates[kept - 1];
        left[best] = left[kept - 1];
    }
}

bool fo_path_search_route(fo_path_search *search, const fo_path_graph *graph, fo_point from,
                          fo_grid_place place, fo_route *route) {
    uint32_t cell = fo_path_grid_cell(&graph->grid, place);
    const cell_notes *notes = &search->cells[cell];
    if (notes->may_see_goal &&
        fo_beam_holds(notes->goal_tilts, search->goal, from, FO_TILT_DOUBT) &&
        fo_path_grid_is_clear(&graph->grid, from, place, search->goal, false)) {
        *route = fo_straight_route(from, search->goal);
        return true;
    }
    // A path that is no longer than the frontier cannot be beaten by a corner that is still
    // waiting.
    for (int64_t needed = notes->frontier ? 0 : fo_leg_length(from, search->goal);;) {
        if (needed > notes->frontier) {
            search_up_to(search, graph, needed + needed / 8);
            if (search->is_out_of_memory || !list_options(search, graph, cell)) {
                return false;
            }
        }
        asker a = {search, graph, from, place, NO_ROUTE};
        for (size_t i = 0; i < notes->option_count; i += BATCH) {
            try_batch(&a, search->options.items + notes->first_option + i,
                      FO_MIN(notes->option_count - i, BATCH));
        }
        if (a.best.length <= notes->frontier) {
            *route = a.best;
            return true;
        }
        needed = FO_MIN(a.best.length, 2 * notes->frontier);
    }
}
