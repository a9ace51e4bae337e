#include "sim/space/crowd.h"

#include "sim/base/fail.h"
#include "sim/base/mix.h"
#include "sim/number/root.h"
#include "sim/number/vec.h"
#include "sim/space/node.h"

#include <string.h>

enum {
    FULL_CELL = 28, // Any more bodies than this, and they go into the tree.
    MOST_SCANNED = 9 * FULL_CELL,
};

// What a scan reads of a circle, kept cell by cell.
typedef struct fo_crowd_spot {
    int64_t at[2];
    uint32_t radius, item;
} spot;

// Building ---------------------------------------------------------------------------------------

// Cells are a little wider than any two radii together, which covers the rounding here.
static uint32_t line_of(const fo_crowd_index *index, int64_t at) {
    return (uint32_t)(int64_t)((double)(at + FO_NUMBER_MAX) * index->cells_per_unit);
}

static uint32_t cell_at(const fo_crowd_index *index, uint32_t column, uint32_t row) {
    uint32_t mask = (1U << index->side_bits) - 1;
    return (row & mask) << index->side_bits | (column & mask);
}

static bool fill_grid(fo_crowd_index *index) {
    size_t count = index->circles.count, cells = (size_t)1 << 2 * index->side_bits;
    if (!FO_RESERVE(index->cell_starts, cells + 2) || !FO_RESERVE(index->cells, count) ||
        !FO_RESERVE(index->spots, count)) {
        return false;
    }
    FO_ASSERT(index->circles.items || !count);
    uint32_t *starts = index->cell_starts.items;
    memset(starts, 0, (cells + 2) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        const int64_t *at = index->circles.items[i].at;
        index->cells.items[i] = cell_at(index, line_of(index, at[0]), line_of(index, at[1]));
        starts[index->cells.items[i] + 2]++;
    }
    uint32_t total = 0;
    for (size_t cell = 2; cell < cells + 2; cell++) {
        starts[cell] = total += starts[cell];
    }
    for (uint32_t i = 0; i < count; i++) {
        const fo_circle *circle = &index->circles.items[i];
        index->spots.items[starts[index->cells.items[i] + 1]++] =
            (spot){{circle->at[0], circle->at[1]}, (uint32_t)circle->radius, i};
    }
    return true;
}

static bool is_overfull(const fo_crowd_index *index, uint32_t cell) {
    return index->cell_starts.items[cell + 1] - index->cell_starts.items[cell] > FULL_CELL;
}

static fo_box box_of(const fo_circle *c) {
    return (fo_box){{{c->at[0] - c->radius, c->at[1] - c->radius, c->low}},
                    {{c->at[0] + c->radius, c->at[1] + c->radius, c->high}}};
}

static const fo_circle *piled_circle(const fo_crowd_index *index, uint32_t item) {
    return &index->circles.items[index->piled.items[item].value];
}

static bool list_piled(fo_crowd_index *index) {
    fo_sorter *piled = &index->piled;
    piled->count = 0;
    for (size_t i = 0; i < index->circles.count; i++) {
        if (is_overfull(index, index->cells.items[i]) &&
            !FO_PUSH(*piled, (fo_sort_item){(uint64_t)index->circles.items[i].id, i})) {
            return false;
        }
    }
    if (!fo_sort(piled)) {
        return false;
    }
    FO_EACH (item, *piled) {
        item->key = index->circles.items[item->value].key;
    }
    return fo_sort(piled);
}

static bool build_tree(fo_crowd_index *index) {
    fo_tree *tree = &index->tree;
    if (!list_piled(index) || !FO_RESERVE(index->boxes, index->piled.count)) {
        return false;
    }
    for (uint32_t i = 0; i < index->piled.count; i++) {
        index->boxes.items[i] = box_of(piled_circle(index, i));
    }
    if (!fo_tree_build(tree, index->boxes.items, index->piled.count, index->is_flat ? 2 : 3) ||
        !FO_RESERVE(index->least_radii, tree->nodes.count)) {
        return false;
    }
    for (size_t i = tree->nodes.count; i-- > 0;) {
        const fo_tree_node *node = &tree->nodes.items[i];
        int64_t least = INT64_MAX;
        for (unsigned slot = 0; slot < FO_SLOTS && node->lowest[slot] != FO_NO_ITEM; slot++) {
            least =
                FO_MIN(least, node->child[slot] ? index->least_radii.items[node->child[slot]]
                                                : piled_circle(index, node->lowest[slot])->radius);
        }
        index->least_radii.items[i] = least;
    }
    return true;
}

bool fo_crowd_index_build(fo_crowd_index *index, int64_t widest, bool is_flat) {
    int64_t largest = 0;
    FO_EACH (circle, index->circles) {
        largest = FO_MAX(largest, circle->radius);
    }
    index->is_flat = is_flat;
    index->cells_per_unit = 1 / (double)(widest + largest + 2);
    for (index->side_bits = 2; (size_t)1 << 2 * index->side_bits < 2 * index->circles.count;) {
        index->side_bits++;
    }
    return fill_grid(index) && build_tree(index);
}

void fo_crowd_index_free(fo_crowd_index *index) {
    FO_FREE(index->circles);
    FO_FREE(index->cell_starts);
    FO_FREE(index->cells);
    FO_FREE(index->spots);
    fo_sorter_free(&index->piled);
    FO_FREE(index->boxes);
    fo_tree_free(&index->tree);
    FO_FREE(index->least_radii);
}

// The nearest, by the whole rule -----------------------------------------------------------------

typedef struct candidate {
    uint64_t square; // Of its distance.
    uint32_t item;
} candidate;

typedef struct search {
    const fo_crowd_index *index;
    const fo_circle *self;
    unsigned count;
    candidate best[FO_MOST_NEIGHBOURS]; // Nearest first.
} search;

// The squared distance across these offsets, or a value past any reach if either is too large.
static inline uint64_t square_of(int64_t x, int64_t y) {
    uint64_t a = (uint64_t)fo_abs(x), b = (uint64_t)fo_abs(y);
    return (a | b) >> 31 ? UINT64_MAX : a * a + b * b;
}

static inline bool is_within(uint64_t square, int64_t reach) {
    return square < (uint64_t)(reach * reach);
}

static bool is_level_with(const fo_crowd_index *index, const fo_circle *a, const fo_circle *b) {
    return index->is_flat || (a->low < b->high && b->low < a->high);
}

static bool is_nearer(const search *s, candidate a, candidate b) {
    const fo_circle *one = &s->index->circles.items[a.item];
    const fo_circle *other = &s->index->circles.items[b.item];
    if (a.square != b.square) {
        return a.square < b.square;
    }
    return one->key != other->key ? one->key < other->key : one->id < other->id;
}

static bool could_be_kept(const search *s, candidate c) {
    return s->count < FO_MOST_NEIGHBOURS || is_nearer(s, c, s->best[FO_MOST_NEIGHBOURS - 1]);
}

static void consider(search *s, uint32_t item) {
    const fo_circle *self = s->self, *other = &s->index->circles.items[item];
    candidate c = {square_of(other->at[0] - self->at[0], other->at[1] - self->at[1]), item};
    if (!is_within(c.square, self->radius + other->radius) || other->id == self->id ||
        !is_level_with(s->index, self, other) || !could_be_kept(s, c)) {
        return;
    }
    unsigned place = s->count < FO_MOST_NEIGHBOURS ? s->count++ : FO_MOST_NEIGHBOURS - 1;
    for (; place > 0 && is_nearer(s, c, s->best[place - 1]); place--) {
        s->best[place] = s->best[place - 1];
    }
    s->best[place] = c;
}

// The best that anything below a slot could be. The centres there are at least the least radius
// inside its box, and its lowest item is the one that wins ties.
static candidate bound_of(const search *s, const fo_tree_node *node, unsigned slot) {
    int64_t inset = s->index->least_radii.items[node->child[slot]], gaps[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        int64_t before = (int64_t)node->axis[axis].min.slot[slot] + inset - s->self->at[axis];
        int64_t after = s->self->at[axis] + inset - (int64_t)node->axis[axis].max.slot[slot];
        gaps[axis] = FO_MAX(FO_MAX(before, after), 0);
    }
    return (candidate){square_of(gaps[0], gaps[1]),
                       (uint32_t)s->index->piled.items[node->lowest[slot]].value};
}

static void search_tree(search *s, const fo_tree_node *node, const fo_query_box *query) {
    const fo_tree *tree = &s->index->tree;
    candidate bounds[FO_SLOTS];
    uint32_t children[FO_SLOTS];
    unsigned count = 0;
    for (unsigned slots = fo_slots_overlapping(node, query, tree->dimensions); slots;) {
        unsigned slot = fo_next_slot(&slots);
        if (node->child[slot]) {
            bounds[count] = bound_of(s, node, slot);
            children[count++] = node->child[slot];
        } else {
            consider(s, (uint32_t)s->index->piled.items[node->lowest[slot]].value);
        }
    }
    for (; count > 0; count--) {
        unsigned best = 0;
        for (unsigned i = 1; i < count; i++) {
            best = is_nearer(s, bounds[i], bounds[best]) ? i : best;
        }
        if (!could_be_kept(s, bounds[best])) {
            return;
        }
        search_tree(s, &tree->nodes.items[children[best]], query);
        bounds[best] = bounds[count - 1];
        children[best] = children[count - 1];
    }
}

static fo_neighbours search_with_care(const fo_crowd_index *index, const fo_circle *self,
                                      uint32_t column, uint32_t row) {
    search s = {index, self};
    if (index->tree.nodes.count) {
        fo_query_box query = fo_query_box_of(box_of(self));
        search_tree(&s, index->tree.nodes.items, &query);
    }
    for (uint32_t i = 0; i < 9; i++) {
        uint32_t cell = cell_at(index, column + i % 3 - 1, row + i / 3 - 1);
        const uint32_t *starts = &index->cell_starts.items[cell];
        for (uint32_t at = starts[0]; at < starts[1] && !is_overfull(index, cell); at++) {
            consider(&s, index->spots.items[at].item);
        }
    }
    fo_neighbours near = {s.count};
    for (unsigned i = 0; i < s.count; i++) {
        near.items[i] = s.best[i].item;
    }
    return near;
}

// The nearest, quickly ---------------------------------------------------------------------------

// This path has few branches that depend on distances, since a processor cannot guess those. It
// gives up on piles and on ties.
typedef struct scan {
    size_t scanned, count;
    candidate found[MOST_SCANNED + 1];
} scan;

static inline void scan_cells(scan *s, const fo_crowd_index *index, const fo_circle *self,
                              uint32_t first, uint32_t end) {
    const spot *at = index->spots.items + index->cell_starts.items[first];
    const spot *stop = index->spots.items + index->cell_starts.items[end];
    s->scanned += (size_t)(stop - at);
    if (s->scanned > MOST_SCANNED) {
        return;
    }
    size_t count = s->count;
    int64_t x = self->at[0], y = self->at[1], radius = self->radius;
    for (; at < stop; at++) {
        uint64_t square = square_of(at->at[0] - x, at->at[1] - y);
        s->found[count] = (candidate){square, at->item};
        count += is_within(square, radius + at->radius);
    }
    s->count = count;
}

static void drop_strangers(scan *s, const fo_crowd_index *index, const fo_circle *self) {
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++) {
        const fo_circle *other = &index->circles.items[s->found[i].item];
        s->found[kept] = s->found[i];
        kept += other->id != self->id && is_level_with(index, self, other);
    }
    s->count = kept;
}

// Keeps those that are no further than the last of the nearest few.
static void drop_furthest(scan *s) {
    uint64_t least[FO_MOST_NEIGHBOURS];
    memset(least, 0xff, sizeof least);
    for (size_t i = 0; i < s->count; i++) {
        uint64_t square = s->found[i].square;
#pragma GCC unroll 6
        for (unsigned place = 0; place < FO_MOST_NEIGHBOURS; place++) {
            uint64_t held = least[place];
            least[place] = FO_MIN(held, square);
            square = FO_MAX(held, square);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++) {
        s->found[kept] = s->found[i];
        kept += s->found[i].square <= least[FO_MOST_NEIGHBOURS - 1];
    }
    s->count = kept;
}

fo_neighbours fo_find_neighbours(const fo_crowd_index *index, const fo_circle *self) {
    uint32_t column = line_of(index, self->at[0]), row = line_of(index, self->at[1]);
    scan s;
    s.scanned = s.count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t first = cell_at(index, column - 1, row + i - 1);
        uint32_t last = cell_at(index, column + 1, row + i - 1);
        if (first > last) {
            uint32_t row_start = cell_at(index, 0, row + i - 1);
            scan_cells(&s, index, self, first, row_start + (1U << index->side_bits));
            first = row_start;
        }
        scan_cells(&s, index, self, first, last + 1);
    }
    drop_strangers(&s, index, self);
    if (s.count > FO_MOST_NEIGHBOURS) {
        drop_furthest(&s);
    }
    if (s.scanned > MOST_SCANNED || s.count > FO_MOST_NEIGHBOURS) {
        return search_with_care(index, self, column, row);
    }
    fo_neighbours near = {(unsigned)s.count};
    for (size_t i = 0; i < s.count; i++) {
        near.items[i] = s.found[i].item;
    }
    return near;
}

// The nudge --------------------------------------------------------------------------------------

// The two of a pair get opposite directions, whichever of them asks.
static fo_vec drawn_direction(const fo_circle *self, const fo_circle *other) {
    uint64_t draw = fo_mix(FO_MIN(self->key, other->key), FO_MAX(self->key, other->key));
    fo_number angle = (fo_number)(draw % (360 * FO_ONE));
    bool is_first = self->key != other->key ? self->key < other->key : self->id < other->id;
    fo_vec way = {{fo_cos(angle), fo_sin(angle)}};
    return is_first ? way : (fo_vec){{-way.x, -way.y}};
}

fo_vec fo_separation(const fo_crowd_index *index, const fo_circle *self,
                     const fo_neighbours *near) {
    fo_vec sum = {0};
    for (unsigned i = 0; i < near->count; i++) {
        const fo_circle *other = &index->circles.items[near->items[i]];
        fo_vec away = {{self->at[0] - other->at[0], self->at[1] - other->at[1]}};
        int64_t square = away.x * away.x + away.y * away.y;
        fo_number distance = fo_root((double)square, (uint64_t)square);
        fo_number share = self->mass == other->mass
                              ? FO_ONE / 2
                              : fo_divide(other->mass, fo_add(self->mass, other->mass));
        fo_number amount = (self->radius + other->radius - distance) * share / (2 * FO_ONE);
        if (!distance) {
            away = drawn_direction(self, other);
            distance = FO_ONE;
        }
        int64_t scale = amount * FO_ONE / distance;
        sum.x += away.x * scale / FO_ONE;
        sum.y += away.y * scale / FO_ONE;
    }
    fo_number most = self->radius / 2;
    return square_of(sum.x, sum.y) > (uint64_t)(most * most) ? fo_limit(sum, most) : sum;
}
