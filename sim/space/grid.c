#include "sim/space/grid.h"

#include <math.h>
#include <string.h>

enum {
    FEW = 64, // So many boxes are quicker to scan than to sort into cells.
    BOXES_PER_CELL = 2,
    MOST_COMPANY = 24, // The grid is unusable if a box shares its cell with more, on average.
    RUN = 8,           // Boxes are read so many at a time, even past the end of those that matter.
};

// The empty `asm` keeps the compiler from moving each read down to its use.
#define READ_RUN(run, i, value)                                \
    _Pragma("GCC unroll 8") for (size_t i = 0; i < RUN; i++) { \
        (run)[i] = (value);                                    \
        __asm__("" : "+r"((run)[i]));                          \
    }

#define NOWHERE 0x1p60F // Where the boxes after the last one are.

// Far more than any distance between these points and the grid's can be out by.
static float doubt_near(const fo_grid *grid, float x, float y) {
    return (grid->farthest + fabsf(x) + fabsf(y)) * 0x1p-19F;
}

// The columns and rows of two points, given as x, y, x and y. A line never falls as its coordinate
// rises. What is beyond an edge counts as in the cell at that edge.
#define CELLS_FROM_ORIGIN(grid, points) \
    FO_FLOATS_MAX(((points) - (grid)->origin) * FO_FLOATS((grid)->cells_per_step), FO_FLOATS(0))
#define LINES_OF(grid, points)    \
    (1 + __builtin_convertvector( \
             FO_FLOATS_MIN(CELLS_FROM_ORIGIN(grid, points), (grid)->last_lines), fo_float_bits))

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
    grid->origin = __builtin_shufflevector(low, low, 0, 1, 0, 1);
    grid->farthest = 0;
    for (unsigned axis = 0; axis < 2; axis++) {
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
        grid->last_lines[axis] = grid->last_lines[2 + axis] = (float)grid->last[axis];
    }
    return true;
}

// Some CPUs hold every load back until they know where all earlier stores go. So these loops read a
// run of addresses before they write to any of them.

// Sorts the items by cell. False if the boxes are too crowded.
static bool sort_by_cell(fo_grid *grid, size_t cell_count) {
    const fo_grid plan = *grid;
    size_t count = plan.boxes.count;
    uint32_t *restrict starts = plan.starts.items, *restrict items = plan.items.items;
    uint32_t *restrict cells = plan.cells.items, *restrict ranks = cells + count + RUN;
    for (size_t i = 0; i < count; i += 2) {
        fo_floats a = FO_FLOATS_AT(&plan.boxes.items[i]),
                  b = FO_FLOATS_AT(&plan.boxes.items[i + 1]);
        fo_float_bits lines = LINES_OF(&plan, __builtin_shufflevector(a, b, 0, 1, 4, 5));
        cells[i] = (uint32_t)lines[1] * row_length(&plan) + (uint32_t)lines[0];
        cells[i + 1] = (uint32_t)lines[3] * row_length(&plan) + (uint32_t)lines[2];
    }
    for (size_t i = count; i < count + RUN; i++) {
        cells[i] = (uint32_t)cell_count; // They fill up the last run, and come after all the cells.
    }
    memset(starts, 0, (cell_count + 1) * sizeof *starts);
    for (size_t first = 0; first < count; first += RUN) {
        uint32_t run[RUN];
        READ_RUN(run, i, cells[first + i])
#pragma GCC unroll 8
        for (size_t i = 0; i < RUN; i++) {
            ranks[first + i] = starts[run[i]]++;
        }
    }
    uint64_t company = 0;
    for (uint32_t cell = 0, total = 0; cell <= cell_count; cell++) {
        uint32_t size = starts[cell];
        company += (uint64_t)size * size;
        starts[cell] = total;
        total += size;
    }
    for (size_t first = 0; first < count; first += RUN) {
        uint32_t run[RUN];
        READ_RUN(run, i, starts[cells[first + i]] + ranks[first + i])
#pragma GCC unroll 8
        for (size_t i = 0; i < RUN; i++) {
            items[run[i]] = (uint32_t)(first + i);
        }
    }
    return company <= (uint64_t)MOST_COMPANY * count;
}

static void lay_out_boxes(fo_grid *grid, size_t room) {
    size_t count = grid->boxes.count;
    float *restrict values = grid->values.items;
    uint32_t *restrict items = grid->items.items;
    const fo_grid_box *restrict boxes = grid->boxes.items;
    for (unsigned axis = 0; axis < 2; axis++) {
        grid->centres[axis] = values + axis * room;
        grid->halves[axis] = values + (2 + axis) * room;
    }
    for (size_t i = count; i < room; i++) {
        items[i] = (uint32_t)count;
    }
    for (size_t first = 0; first < room; first += 4) { // Four boxes become four of each value.
        fo_floats a = FO_FLOATS_AT(&boxes[items[first]]),
                  b = FO_FLOATS_AT(&boxes[items[first + 1]]);
        fo_floats c = FO_FLOATS_AT(&boxes[items[first + 2]]),
                  d = FO_FLOATS_AT(&boxes[items[first + 3]]);
        fo_floats centres[2] = {__builtin_shufflevector(a, b, 0, 4, 1, 5),
                                __builtin_shufflevector(c, d, 0, 4, 1, 5)};
        fo_floats halves[2] = {__builtin_shufflevector(a, b, 2, 6, 3, 7),
                               __builtin_shufflevector(c, d, 2, 6, 3, 7)};
        *(fo_floats *)(values + first) =
            __builtin_shufflevector(centres[0], centres[1], 0, 1, 4, 5);
        *(fo_floats *)(values + room + first) =
            __builtin_shufflevector(centres[0], centres[1], 2, 3, 6, 7);
        *(fo_floats *)(values + 2 * room + first) =
            __builtin_shufflevector(halves[0], halves[1], 0, 1, 4, 5);
        *(fo_floats *)(values + 3 * room + first) =
            __builtin_shufflevector(halves[0], halves[1], 2, 3, 6, 7);
    }
}

bool fo_grid_build(fo_grid *grid) {
    size_t count = grid->boxes.count, room = (count + RUN + 3) / 4 * 4;
    grid->is_usable = false;
    if (!count || count > INT32_MAX / 4 || !plan(grid)) {
        return true;
    }
    size_t cell_count = (size_t)row_length(grid) * ((size_t)grid->last[1] + 3);
    if (!FO_RESERVE(grid->boxes, count + 1) || !FO_RESERVE(grid->values, 4 * room) ||
        !FO_RESERVE(grid->items, room)) {
        return false;
    }
    grid->boxes.items[count] = (fo_grid_box){{NOWHERE, NOWHERE}};
    if (fo_grid_is_one_cell(grid)) {
        uint32_t *items = grid->items.items;
        for (uint32_t i = 0; i < count; i++) {
            items[i] = i;
        }
    } else if (!FO_RESERVE(grid->starts, cell_count + 1) || !FO_RESERVE(grid->cells, 2 * room)) {
        return false;
    } else if (!sort_by_cell(grid, cell_count)) {
        return true;
    }
    lay_out_boxes(grid, room);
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
uint32_t fo_grid_nearest_quickly(const fo_grid *grid, float x, float y, uint32_t except) {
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
        fo_float_bits lines = LINES_OF(grid, ((fo_floats){x, y, x, y})) - 1;
        const uint32_t *starts =
            grid->starts.items + (uint32_t)lines[1] * row_length(grid) + lines[0];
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
    int32_t column;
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
    uint32_t middle = starts[s->column];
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
        fo_float_bits lines = LINES_OF(grid, ((fo_floats){x, y, x, y}));
        int64_t row = lines[1];
        s.column = lines[0];
        bool goes_on = true;
        for (int64_t away = 0; goes_on; away++) {
            goes_on = search_row(&s, row + away, 1);
            goes_on |= search_row(&s, row - away - 1, -1);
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

// A box to look for, in the form that the tests take.
typedef struct probe {
    fo_floats x, y, half_x, half_y;
    const uint32_t *starts; // Of the first cell in which a box that touches it can have its centre.
    uint32_t columns, rows;
} probe;

// If a box is near enough to matter, its centre is no further out than the grid's boxes and its own
// size make it. So that says how far rounding can go.
static inline probe probe_for(const fo_grid *grid, const fo_grid_box *box,
                              const uint32_t whole[2]) {
    fo_floats all = FO_FLOATS_AT(box), centres = __builtin_shufflevector(all, all, 0, 1, 0, 1);
    fo_floats halves = __builtin_shufflevector(all, all, 2, 3, 2, 3);
    halves += (halves + FO_FLOATS(grid->farthest)) * FO_FLOATS(0x1p-18F);
    probe p = {FO_FLOATS(all[0]),
               FO_FLOATS(all[1]),
               FO_FLOATS(halves[0]),
               FO_FLOATS(halves[1]),
               whole,
               1,
               1};
    if (!fo_grid_is_one_cell(grid)) {
        fo_floats reach =
            halves + (fo_floats){grid->reach[0], grid->reach[1], grid->reach[0], grid->reach[1]};
        fo_float_bits lines = LINES_OF(grid, centres + reach * ((fo_floats){-1, -1, 1, 1}));
        p.starts = grid->starts.items + (uint32_t)lines[1] * row_length(grid) + lines[0];
        p.columns = (uint32_t)(lines[2] - lines[0] + 1);
        p.rows = (uint32_t)(lines[3] - lines[1] + 1);
    }
    return p;
}

// One bit for each of four boxes, from `first` on, that touches the probe.
static inline unsigned touching_four(const fo_grid *grid, const probe *p, size_t first) {
    fo_floats x = FO_FLOATS_ABS(FO_FLOATS_AT(grid->centres[0] + first) - p->x) - p->half_x;
    fo_floats y = FO_FLOATS_ABS(FO_FLOATS_AT(grid->centres[1] + first) - p->y) - p->half_y;
    return FO_FLOATS_MASK((x <= FO_FLOATS_AT(grid->halves[0] + first)) &
                          (y <= FO_FLOATS_AT(grid->halves[1] + first)));
}

static inline unsigned touching_run(const fo_grid *grid, const probe *p, size_t first) {
    return touching_four(grid, p, first) | touching_four(grid, p, first + 4) << 4;
}

bool fo_grid_touching(const fo_grid *grid, fo_grid_box box, fo_indices *found) {
    const uint32_t whole[2] = {0, (uint32_t)grid->boxes.count};
    probe p = probe_for(grid, &box, whole);
    found->count = 0;
    for (uint32_t row = 0, first = 0; row < p.rows; row++) {
        const uint32_t *starts = p.starts + row * row_length(grid);
        for (first = FO_MAX(first, starts[0]); first < starts[p.columns]; first += RUN) {
            for (unsigned bits = touching_run(grid, &p, first); bits; bits &= bits - 1) {
                if (!FO_PUSH(*found, grid->items.items[first + (uint32_t)__builtin_ctz(bits)])) {
                    return false;
                }
            }
        }
    }
    return true;
}

uint64_t fo_grid_mark_touching(const fo_grid *grid, const fo_grid_box *boxes, size_t count) {
    const uint32_t whole[2] = {0, (uint32_t)grid->boxes.count};
    uint64_t marks = 0;
    for (size_t i = count; i-- > 0;) {
        probe p = probe_for(grid, &boxes[i], whole);
        unsigned bits = 0;
        for (uint32_t row = 0; row < p.rows; row++) {
            const uint32_t *starts = p.starts + row * row_length(grid);
            size_t first = starts[0];
            do {
                bits |= touching_run(grid, &p, first);
                first += RUN;
            } while (first < starts[p.columns]);
        }
        marks = marks * 2 + (bits != 0);
    }
    return marks;
}
