#include "sim/space/grid.h"

#include "sim/space/floats.h"

#include <math.h>
#include <string.h>

enum {
    FEW = 64, // So many boxes are quicker to scan than to sort into cells.
    BOXES_PER_CELL = 2,
    MOST_COMPANY = 24, // The grid is unusable if a box shares its cell with more, on average.
    RUN = 8,           // Boxes are read so many at a time, even past the end of those that matter.
};

#define NOWHERE 0x1p60F // Where the boxes after the last one are.

// Far more than any distance between these points and the grid's can be out by.
static float doubt_near(const fo_grid *grid, float x, float y) {
    return (grid->farthest + fabsf(x) + fabsf(y)) * 0x1p-19F;
}

// It never falls as `at` rises. What is beyond an edge counts as in the cell at that edge.
static inline uint32_t line_of(const fo_grid *grid, unsigned axis, float at) {
    float line = (at - grid->origin[axis]) * grid->cells_per_step;
    line = FO_MAX(line, 0.0F);
    return 1 + (uint32_t)(int32_t)FO_MIN(line, (float)grid->last[axis]);
}

static inline uint32_t row_length(const fo_grid *grid) {
    return (uint32_t)grid->last[0] + 3;
}

// Building ---------------------------------------------------------------------------------------

// Chooses the cells. False if none would suit.
static bool plan(fo_grid *grid) {
    fo_floats low = FO_FLOATS_AT(grid->boxes.items), high = low;
    for (size_t i = 1; i < grid->boxes.count; i++) {
        low = FO_FLOATS_MIN(low, FO_FLOATS_AT(&grid->boxes.items[i]));
        high = FO_FLOATS_MAX(high, FO_FLOATS_AT(&grid->boxes.items[i]));
    }
    float sides[2];
    grid->farthest = 0;
    for (unsigned axis = 0; axis < 2; axis++) {
        grid->origin[axis] = low[axis];
        grid->reach[axis] = high[2 + axis];
        grid->farthest = FO_MAX(grid->farthest, FO_MAX(-low[axis], high[axis]) + high[2 + axis]);
        grid->last[axis] = 0;
        sides[axis] = high[axis] - low[axis];
    }
    if (grid->boxes.count <= FEW) {
        return true;
    }
    float cells = (float)grid->boxes.count / BOXES_PER_CELL;
    grid->cell_size =
        FO_MAX(sqrtf(sides[0] * sides[1] / cells), FO_MAX(sides[0], sides[1]) / cells);
    if (grid->cell_size <= 64 * doubt_near(grid, 0, 0) ||
        FO_MAX(grid->reach[0], grid->reach[1]) > 2 * grid->cell_size) {
        return false;
    }
    grid->cells_per_step = 1 / grid->cell_size;
    for (unsigned axis = 0; axis < 2; axis++) {
        grid->last[axis] = (int32_t)(sides[axis] * grid->cells_per_step);
    }
    return true;
}

// Leaves each cell's start one place late in `starts`. False if the boxes are too crowded.
static bool count_cells(fo_grid *grid, size_t cell_count) {
    uint32_t *restrict starts = grid->starts.items, *restrict cells = grid->cells.items;
    const fo_grid plan = *grid;
    uint64_t company = 0;
    memset(starts, 0, (cell_count + 2) * sizeof *starts);
    for (size_t i = 0; i < plan.boxes.count; i++) {
        const float *centre = plan.boxes.items[i].centre;
        cells[i] = line_of(&plan, 1, centre[1]) * row_length(&plan) + line_of(&plan, 0, centre[0]);
    }
    for (size_t i = 0; i < plan.boxes.count; i++) {
        company += starts[cells[i] + 2]++;
    }
    uint32_t total = 0;
    for (size_t cell = 2; cell < cell_count + 2; cell++) {
        starts[cell] = total += starts[cell];
    }
    return 2 * company <= (uint64_t)MOST_COMPANY * plan.boxes.count;
}

static inline void put_box(const fo_grid *grid, size_t place, size_t item, fo_grid_box box) {
    grid->items.items[place] = (uint32_t)item;
    for (unsigned axis = 0; axis < 2; axis++) {
        grid->centres[axis][place] = box.centre[axis];
        grid->halves[axis][place] = box.half[axis];
    }
}

bool fo_grid_build(fo_grid *grid) {
    size_t count = grid->boxes.count, room = count + RUN;
    grid->is_usable = false;
    if (!count || count > INT32_MAX / 4 || !plan(grid)) {
        return true;
    }
    size_t cell_count = (size_t)row_length(grid) * ((size_t)grid->last[1] + 3);
    if (!FO_RESERVE(grid->values, 4 * room) || !FO_RESERVE(grid->items, room)) {
        return false;
    }
    for (unsigned axis = 0; axis < 2; axis++) {
        grid->centres[axis] = grid->values.items + axis * room;
        grid->halves[axis] = grid->values.items + (2 + axis) * room;
    }
    if (fo_grid_is_one_cell(grid)) {
        for (size_t i = 0; i < count; i++) {
            put_box(grid, i, i, grid->boxes.items[i]);
        }
    } else if (!FO_RESERVE(grid->starts, cell_count + 2) || !FO_RESERVE(grid->cells, count)) {
        return false;
    } else if (count_cells(grid, cell_count)) {
        for (size_t i = 0; i < count; i++) {
            put_box(grid, grid->starts.items[grid->cells.items[i] + 1]++, i, grid->boxes.items[i]);
        }
    } else {
        return true;
    }
    for (size_t i = count; i < room; i++) {
        put_box(grid, i, FO_NO_ITEM, (fo_grid_box){{NOWHERE, NOWHERE}});
    }
    grid->is_usable = true;
    return true;
}

void fo_grid_free(fo_grid *grid) {
    FO_FREE(grid->boxes);
    FO_FREE(grid->starts);
    FO_FREE(grid->cells);
    FO_FREE(grid->items);
    FO_FREE(grid->values);
}

// The nearest ------------------------------------------------------------------------------------

// Any box that is further than this from the point is surely not as near as one at `square`.
static float rivals_reach(float square, float doubt) {
    return sqrtf(square) * (1 + 0x1p-15F) + 2 * doubt;
}

// The two least squared distances in each lane. The low bits of each say which box it is of.
typedef struct contest {
    fo_floats x, y, best, second;
    uint32_t except, runs[FEW / RUN], run_count;
} contest;

static inline void enter_run(contest *c, const fo_grid *grid, uint32_t first) {
    c->runs[c->run_count] = first;
    for (int32_t i = 0; i < RUN; i += 4) {
        fo_floats x = FO_FLOATS_AT(grid->centres[0] + first + i) - c->x;
        fo_floats y = FO_FLOATS_AT(grid->centres[1] + first + i) - c->y;
        fo_float_bits square = (fo_float_bits)(x * x + y * y + 1); // The 1 avoids subnormals.
        fo_float_bits is_out =
            *(const fo_float_bits *)(grid->items.items + first + i) == (int32_t)c->except;
        fo_float_bits place = (fo_float_bits){0, 1, 2, 3} + (i + RUN * (int32_t)c->run_count);
        fo_floats entry = (fo_floats)((square & -FEW) | place);
        entry =
            FO_FLOATS_MAX(entry, (fo_floats)(is_out & (fo_float_bits)FO_FLOATS(NOWHERE * NOWHERE)));
        c->second = FO_FLOATS_MIN(c->second, FO_FLOATS_MAX(c->best, entry));
        c->best = FO_FLOATS_MIN(c->best, entry);
    }
    c->run_count++;
}

// Brings each lane's results together with those of the lane that the shuffle names.
#define MERGE_LANES(c, ...)                                                              \
    do {                                                                                 \
        fo_floats best = __builtin_shufflevector((c).best, (c).best, __VA_ARGS__);       \
        fo_floats second = __builtin_shufflevector((c).second, (c).second, __VA_ARGS__); \
        second = FO_FLOATS_MIN(second, (c).second);                                      \
        (c).second = FO_FLOATS_MIN(second, FO_FLOATS_MAX(best, (c).best));               \
        (c).best = FO_FLOATS_MIN(best, (c).best);                                        \
    } while (0)

// It looks in the point's own cell and the eight around it.
uint32_t fo_grid_glance(const fo_grid *grid, float x, float y, uint32_t except) {
    const fo_floats nobody = FO_FLOATS(NOWHERE * NOWHERE);
    contest c = {FO_FLOATS(x), FO_FLOATS(y), nobody, nobody, except};
    float seen = NOWHERE / 2, doubt = doubt_near(grid, x, y);
    if (fo_grid_is_one_cell(grid)) {
        if (grid->boxes.count > FEW) {
            return FO_NO_ITEM;
        }
        for (uint32_t first = 0; first < grid->boxes.count; first += RUN) {
            enter_run(&c, grid, first);
        }
    } else {
        const uint32_t *starts = grid->starts.items + (line_of(grid, 1, y) - 1) * row_length(grid) +
                                 line_of(grid, 0, x) - 1;
        for (uint32_t row = 0, first = 0; row < 3; row++, starts += row_length(grid)) {
            for (first = FO_MAX(first, starts[0]); first < starts[3]; first += RUN) {
                if (c.run_count == FO_COUNT(c.runs)) {
                    return FO_NO_ITEM;
                }
                enter_run(&c, grid, first);
            }
        }
        seen = grid->cell_size - doubt;
    }
    MERGE_LANES(c, 2, 3, 0, 1);
    MERGE_LANES(c, 1, 0, 3, 2);
    float reach = rivals_reach(c.best[0], doubt);
    uint32_t place = (uint32_t)((fo_float_bits)c.best)[0] % FEW;
    return reach < seen && c.second[0] > reach * reach + 2
               ? grid->items.items[c.runs[place / RUN] + place % RUN]
               : FO_NO_ITEM;
}

typedef struct search {
    const fo_grid *grid;
    float x, y, doubt, reach;
    uint32_t except;
    fo_indices *found;
    bool has_memory;
} search;

// Goes one way along a row until its cells are out of reach. `gap` is the least way to the row.
static void search_along(search *s, uint32_t from, uint32_t end, int32_t step, float gap) {
    const fo_grid *grid = s->grid;
    float slack = fo_grid_is_one_cell(grid) ? NOWHERE : grid->cell_size + s->doubt;
    for (uint32_t place = from; place != end; place += (uint32_t)step) {
        float x = grid->centres[0][place] - s->x, y = grid->centres[1][place] - s->y;
        float ahead = x * (float)step - slack, square = x * x + y * y;
        if (ahead > 0 && ahead * ahead + gap * gap > s->reach * s->reach) {
            return;
        }
        if (square <= s->reach * s->reach && grid->items.items[place] != s->except) {
            s->reach = FO_MIN(s->reach, rivals_reach(square, s->doubt));
            s->has_memory &= FO_PUSH(*s->found, place);
        }
    }
}

// False if the row is past the edge or out of reach, and so are all beyond it.
static bool search_row(search *s, int64_t row, int32_t step) {
    const fo_grid *grid = s->grid;
    float edge = grid->origin[1] + (float)(row - (step > 0)) * grid->cell_size;
    float gap = FO_MAX((edge - s->y) * (float)step - 2 * s->doubt, 0.0F);
    if (row < 1 || row > grid->last[1] + 1 || gap > s->reach) {
        return false;
    }
    const uint32_t *starts = grid->starts.items + row * row_length(grid);
    uint32_t middle = starts[line_of(grid, 0, s->x)];
    search_along(s, middle, starts[row_length(grid)], 1, gap);
    search_along(s, middle - 1, starts[0] - 1, -1, gap);
    return true;
}

bool fo_grid_nearest(const fo_grid *grid, float x, float y, uint32_t except, fo_indices *found) {
    search s = {grid, x, y, doubt_near(grid, x, y), NOWHERE, except, found, true};
    found->count = 0;
    if (fo_grid_is_one_cell(grid)) {
        search_along(&s, 0, (uint32_t)grid->boxes.count, 1, 0);
    } else {
        int64_t row = line_of(grid, 1, y);
        for (int64_t away = 0;
             search_row(&s, row + away, 1) | search_row(&s, row - away - 1, -1);) {
            away++;
        }
    }
    size_t kept = 0;
    FO_EACH (place, *found) {
        float across = grid->centres[0][*place] - x, along = grid->centres[1][*place] - y;
        found->items[kept] = grid->items.items[*place];
        kept += across * across + along * along <= s.reach * s.reach;
    }
    found->count = kept;
    return s.has_memory;
}

// Boxes that touch -------------------------------------------------------------------------------

static inline fo_grid_box with_doubt(const fo_grid *grid, fo_grid_box box) {
    float doubt =
        doubt_near(grid, box.centre[0], box.centre[1]) + (box.half[0] + box.half[1]) * 0x1p-19F;
    return (fo_grid_box){{box.centre[0], box.centre[1]},
                         {box.half[0] + doubt, box.half[1] + doubt}};
}

// One bit for each of four boxes, from `first` on, that touches `box`.
static inline unsigned touching_four(const fo_grid *grid, const fo_grid_box *box, uint32_t first) {
    fo_floats x = FO_FLOATS_ABS(FO_FLOATS_AT(grid->centres[0] + first) - box->centre[0]);
    fo_floats y = FO_FLOATS_ABS(FO_FLOATS_AT(grid->centres[1] + first) - box->centre[1]);
    return FO_FLOATS_MASK((x <= FO_FLOATS_AT(grid->halves[0] + first) + box->half[0]) &
                          (y <= FO_FLOATS_AT(grid->halves[1] + first) + box->half[1]));
}

static inline unsigned touching_run(const fo_grid *grid, const fo_grid_box *box, uint32_t first) {
    return touching_four(grid, box, first) | touching_four(grid, box, first + 4) << 4;
}

// The cells in which a box that touches some other can have its centre.
typedef struct block {
    const uint32_t *starts; // Of its first cell.
    uint32_t columns, rows;
} block;

static inline block block_around(const fo_grid *grid, const fo_grid_box *box,
                                 const uint32_t whole[2]) {
    if (fo_grid_is_one_cell(grid)) {
        return (block){whole, 1, 1};
    }
    uint32_t low[2], high[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        float reach = box->half[axis] + grid->reach[axis];
        low[axis] = line_of(grid, axis, box->centre[axis] - reach);
        high[axis] = line_of(grid, axis, box->centre[axis] + reach);
    }
    return (block){grid->starts.items + low[1] * row_length(grid) + low[0], high[0] - low[0] + 1,
                   high[1] - low[1] + 1};
}

bool fo_grid_touching(const fo_grid *grid, fo_grid_box box, fo_indices *found) {
    const uint32_t whole[2] = {0, (uint32_t)grid->boxes.count};
    box = with_doubt(grid, box);
    block cells = block_around(grid, &box, whole);
    found->count = 0;
    for (uint32_t row = 0, first = 0; row < cells.rows; row++) {
        const uint32_t *starts = cells.starts + row * row_length(grid);
        for (first = FO_MAX(first, starts[0]); first < starts[cells.columns]; first += RUN) {
            for (unsigned bits = touching_run(grid, &box, first); bits; bits &= bits - 1) {
                if (!FO_PUSH(*found, grid->items.items[first + (uint32_t)__builtin_ctz(bits)])) {
                    return false;
                }
            }
        }
    }
    return true;
}

size_t fo_grid_sift(const fo_grid *grid, const fo_grid_box *boxes, size_t count, uint32_t *places) {
    const fo_grid own = *grid; // A copy, which the compiler knows that `places` cannot change.
    const uint32_t whole[2] = {0, (uint32_t)own.boxes.count};
    size_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        fo_grid_box box = with_doubt(&own, boxes[i]);
        block cells = block_around(&own, &box, whole);
        unsigned bits = 0;
        for (uint32_t row = 0; row < cells.rows; row++) {
            const uint32_t *starts = cells.starts + row * row_length(&own);
            uint32_t first = starts[0];
            do {
                bits |= touching_run(&own, &box, first);
                first += RUN;
            } while (first < starts[cells.columns]);
        }
        places[kept] = i;
        kept += bits != 0;
    }
    return kept;
}
