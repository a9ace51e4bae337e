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

// A corner that a way from some part of a cell may go round first, in a form that is quick to rule
// out. Multiplying by the signs takes offsets into the quadrant that the corner looks out on.
typedef struct option {
    double at[2], signs[2], length;
    double least_tilt, most_tilt;
    uint32_t view;
} option;

typedef struct cell_notes {
    uint32_t first_option, option_count;
    bool is_listed, may_see_goal;
} cell_notes;

struct fo_path_search {
    fo_point goal;
    fo_route *routes;    // By corner.
    int64_t *lengths;    // The same routes' lengths, close together for the search's inner loop.
    fo_beam *approaches; // By flank: the tilts from which a way goes round it, or an empty range.
    cell_notes *cells;
    FO_LIST(option) options;
};

// Of equally short ways, the one that goes straight for longest, and then the one to the lower
// point.
static bool is_better(const fo_route *a, const fo_route *b) {
    if (a->length != b->length) {
        return a->length < b->length;
    }
    return a->first_leg != b->first_leg ? a->first_leg > b->first_leg
                                        : fo_is_lower_point(a->next, b->next);
}

// Whether a way that comes from `from`, on `side`, is pulled tight against the corner as it goes
// on to `next`, on the other side. It may also go straight on.
static bool goes_round(const fo_corner *corner, unsigned side, fo_point from, fo_point next) {
    const int64_t *at = corner->point.at;
    int order = fo_compare_products(fo_abs(from.at[0] - at[0]), fo_abs(next.at[1] - at[1]),
                                    fo_abs(from.at[1] - at[1]), fo_abs(next.at[0] - at[0]));
    return side ? order <= 0 : order >= 0;
}

// Searching --------------------------------------------------------------------------------------

typedef struct searcher {
    fo_path_search *search;
    const fo_path_graph *graph;
    fo_octant octant; // The one that is being cast from the goal.
    FO_LIST(waiting) heap;
    fo_effort effort;
} searcher;

static void offer(searcher *s, uint32_t corner, fo_route route) {
    fo_route *known = &s->search->routes[corner];
    if (route.length > FO_NUMBER_MAX || !is_better(&route, known)) {
        return;
    }
    bool is_shorter = route.length < known->length;
    *known = route;
    s->search->lengths[corner] = route.length;
    if (!is_shorter) {
        return;
    }
    if (!FO_RESERVE(s->heap, s->heap.count + 1)) {
        s->effort.is_out_of_memory = true;
        return;
    }
    size_t at = s->heap.count++;
    for (; at > 0 && s->heap.items[(at - 1) / 2].length > route.length; at = (at - 1) / 2) {
        s->heap.items[at] = s->heap.items[(at - 1) / 2];
    }
    s->heap.items[at] = (waiting){route.length, corner};
}

static waiting take_nearest(searcher *s) {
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

static void see_from_goal(void *context, uint32_t cell, fo_beam beam) {
    searcher *s = context;
    const fo_path_graph *graph = s->graph;
    fo_point goal = s->search->goal;
    s->search->cells[cell].may_see_goal = true;
    const uint32_t *starts = &graph->corner_starts.items[cell];
    for (uint32_t i = starts[0]; i < starts[1]; i++) {
        fo_point point = graph->corners.items[i].point;
        if (s->search->lengths[i] == INT64_MAX &&
            fo_corner_side(&graph->corners.items[i], goal) >= 0 &&
            fo_is_in_quadrant(s->octant, goal, point) &&
            fo_beam_reaches(&graph->grid, beam, goal, point,
                            fo_path_grid_place(&graph->grid, point))) {
            offer(s, i, fo_straight_route(point, goal));
        }
    }
}

// A corner's way is final, so those that can go round it may use it.
static void settle(searcher *s, uint32_t index) {
    const fo_path_graph *graph = s->graph;
    const fo_corner *corner = &graph->corners.items[index];
    fo_route own = s->search->routes[index];
    unsigned side = !fo_corner_side(corner, own.next), flank = 2 * index + side;
    double y = (double)fo_abs(own.next.at[1] - corner->point.at[1]);
    float tilt = (float)(y / (y + (double)fo_abs(own.next.at[0] - corner->point.at[0])));
    s->search->approaches[flank] = side ? (fo_beam){tilt, 1} : (fo_beam){0, tilt};
    for (uint32_t i = graph->leg_starts.items[flank]; i < graph->leg_starts.items[flank + 1]; i++) {
        const fo_leg *leg = &graph->legs.items[i];
        int64_t length = own.length + leg->length;
        if (length <= s->search->lengths[leg->to] &&
            goes_round(corner, side, graph->corners.items[leg->to].point, own.next)) {
            offer(s, leg->to, (fo_route){length, leg->length, corner->point, index});
        }
    }
}

static bool run_search(fo_path_search *search, const fo_path_graph *graph) {
    searcher s = {search, graph, .effort = {INT64_MAX}};
    for (size_t i = 0; i < graph->corners.count; i++) {
        search->routes[i] = NO_ROUTE;
        search->lengths[i] = INT64_MAX;
        search->approaches[2 * i] = search->approaches[2 * i + 1] = (fo_beam){2, -1};
    }
    fo_caster caster = {0};
    for (unsigned i = 0; i < 8; i++) {
        s.octant = (fo_octant){{i & 1 ? -1 : 1, i & 2 ? -1 : 1}, i / 4};
        fo_cast_sight(&caster, &graph->grid, search->goal, s.octant, see_from_goal, &s, &s.effort);
    }
    while (s.heap.count) {
        waiting nearest = take_nearest(&s);
        if (nearest.length == search->lengths[nearest.corner]) {
            settle(&s, nearest.corner);
        }
    }
    fo_caster_free(&caster);
    FO_FREE(s.heap);
    return !s.effort.is_out_of_memory;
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
        run_search(search, graph)) {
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
    for (uint32_t i = starts[0]; i < starts[1]; i++) {
        const fo_corner_view *view = &graph->views.items[i];
        fo_beam approach = search->approaches[view->flank];
        double least = FO_MAX(approach.least_tilt, view->beam.least_tilt) - FO_TILT_DOUBT;
        double most = FO_MIN(approach.most_tilt, view->beam.most_tilt) + FO_TILT_DOUBT;
        if (least <= most) {
            const fo_corner *corner = &graph->corners.items[view->flank / 2];
            search->options.items[search->options.count++] =
                (option){{(double)corner->point.at[0], (double)corner->point.at[1]},
                         {fo_corner_side_sign(corner, view->flank % 2, 0),
                          fo_corner_side_sign(corner, view->flank % 2, 1)},
                         (double)search->lengths[view->flank / 2],
                         least,
                         most,
                         i};
        }
    }
    cell_notes *notes = &search->cells[cell];
    notes->first_option = (uint32_t)first;
    notes->option_count = (uint32_t)(search->options.count - first);
    notes->is_listed = true;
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
    double x = (double)a->point.at[0], y = (double)a->point.at[1], estimates[BATCH + 1];
    const option *left[BATCH + 1];
    size_t kept = 0;
    for (const option *o = options; o < options + count; o++) {
        double across = (x - o->at[0]) * o->signs[0], up = (y - o->at[1]) * o->signs[1];
        double sum = across + up;
        estimates[kept] = o->length + sqrt(across * across + up * up);
        left[kept] = o;
        kept += (up >= o->least_tilt * sum) & (up <= o->most_tilt * sum);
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
        fo_path_grid_is_clear(&graph->grid, from, place, search->goal, false)) {
        *route = fo_straight_route(from, search->goal);
        return true;
    }
    if (!notes->is_listed && !list_options(search, graph, cell)) {
        return false;
    }
    asker a = {search, graph, from, place, NO_ROUTE};
    for (size_t i = 0; i < notes->option_count; i += BATCH) {
        try_batch(&a, search->options.items + notes->first_option + i,
                  FO_MIN(notes->option_count - i, BATCH));
    }
    *route = a.best;
    return true;
}
