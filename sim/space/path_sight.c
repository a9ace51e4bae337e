// All is in the octant's own frame: `run` is from the origin along the major axis and `rise` along
// the minor one, and 0 <= rise <= run.
#include "sim/space/path_sight.h"

#include "foliot/number.h"
#include "sim/space/products.h"

#define MARGIN 2 // Far more than an estimated coordinate can be out by.

typedef struct gradient {
    int64_t rise, run;
} gradient;

// It holds both its ends, since a line may graze an obstacle.
typedef struct fo_slope_range {
    gradient low, high;
} range;

typedef struct cast {
    fo_caster *caster;
    const fo_path_grid *grid;
    fo_point origin;
    fo_octant octant;
    fo_take_beam *take;
    void *context;
    fo_effort *effort;
    uint32_t column;
    int64_t near, far; // The runs at which the column begins and ends.
} cast;

static bool is_flatter(gradient a, gradient b) {
    return fo_compare_products(a.rise, b.run, b.rise, a.run) < 0;
}

// The nearer and further sides of a rectangle on one axis.
static void measure(const cast *c, const fo_rect *rect, unsigned axis, int64_t sides[2]) {
    int sign = c->octant.signs[axis];
    int64_t low = rect->min.at[axis] - c->origin.at[axis],
            high = rect->max.at[axis] - c->origin.at[axis];
    sides[0] = sign > 0 ? low : -high;
    sides[1] = sign > 0 ? high : -low;
}

// Takes from the ranges in `next`, from `first` on, the lines that enter the obstacle before the
// column ends.
static void cast_shadow(const cast *c, const fo_rect *obstacle, size_t first) {
    int64_t runs[2], rises[2];
    measure(c, obstacle, c->octant.major, runs);
    measure(c, obstacle, !c->octant.major, rises);
    int64_t end = FO_MIN(runs[1], c->far);
    if (end <= FO_MAX(runs[0], 0) || rises[1] <= 0) {
        return;
    }
    gradient low = {rises[0], end};
    gradient high = runs[0] > 0 ? (gradient){rises[1], runs[0]} : (gradient){2, 1};
    __typeof__(c->caster->next) *next = &c->caster->next;
    for (size_t i = next->count; i-- > first;) {
        range whole = next->items[i];
        if (!is_flatter(low, whole.high) || !is_flatter(whole.low, high)) {
            continue;
        }
        next->items[i] = next->items[--next->count];
        bool has_memory =
            (is_flatter(low, whole.low) || FO_PUSH(*next, (range){whole.low, low})) &&
            (is_flatter(whole.high, high) || FO_PUSH(*next, (range){high, whole.high}));
        c->effort->is_out_of_memory |= !has_memory;
    }
}

static int64_t rise_at(gradient slope, int64_t run) {
    return (int64_t)((double)slope.rise / (double)slope.run * (double)run);
}

static uint32_t row_at(const cast *c, int64_t rise) {
    unsigned minor = !c->octant.major;
    return fo_path_grid_line(c->grid, minor, c->origin.at[minor] + rise * c->octant.signs[minor]);
}

static float tilt_of(const cast *c, gradient slope) {
    int64_t y = c->octant.major ? slope.run : slope.rise;
    return (float)((double)y / (double)(slope.rise + slope.run));
}

static void cross_column(const cast *c, range open) {
    fo_caster *caster = c->caster;
    unsigned major = c->octant.major;
    int64_t area[2], lowest = FO_MAX(rise_at(open.low, c->near) - MARGIN, 0);
    measure(c, &c->grid->area, !major, area);
    size_t first = caster->next.count;
    if (lowest > area[1]) {
        return;
    }
    c->effort->is_out_of_memory |= !FO_PUSH(caster->next, open);
    float tilts[2] = {tilt_of(c, open.low), tilt_of(c, open.high)};
    uint32_t rows[2] = {row_at(c, lowest), row_at(c, rise_at(open.high, c->far) + MARGIN)};
    for (uint32_t row = FO_MIN(rows[0], rows[1]); row <= FO_MAX(rows[0], rows[1]); row++) {
        fo_grid_place place = {{major ? row : c->column, major ? c->column : row}};
        uint32_t cell = fo_path_grid_cell(c->grid, place);
        c->take(c->context, cell, (fo_beam){tilts[major], tilts[!major]});
        FO_EACH_OBSTACLE(item, c->grid, cell) {
            c->effort->left -= (int64_t)(caster->next.count - first) + 1;
            cast_shadow(c, &c->grid->obstacles.items[*item], first);
        }
    }
}

void fo_cast_sight(fo_caster *caster, const fo_path_grid *grid, fo_point origin, fo_octant octant,
                   fo_take_beam *take, void *context, fo_effort *effort) {
    unsigned major = octant.major;
    bool is_forward = octant.signs[major] > 0;
    cast c = {caster, grid,    origin, octant,
              take,   context, effort, fo_path_grid_line(grid, major, origin.at[major])};
    int64_t area[2];
    measure(&c, &grid->area, major, area);
    caster->open.count = 0;
    effort->is_out_of_memory |= !FO_PUSH(caster->open, (range){{0, 1}, {1, 1}});
    while (caster->open.count && c.near <= area[1] && fo_can_go_on(effort)) {
        c.far = fo_abs(grid->lines[major].items[c.column + is_forward] - origin.at[major]);
        caster->next.count = 0;
        FO_EACH (open, caster->open) {
            cross_column(&c, *open);
        }
        __typeof__(caster->open) crossed = caster->open;
        caster->open = caster->next;
        caster->next = crossed;
        c.near = c.far;
        c.column += is_forward ? 1 : UINT32_MAX;
    }
}

void fo_caster_free(fo_caster *caster) {
    FO_FREE(caster->open);
    FO_FREE(caster->next);
}

bool fo_beam_reaches(const fo_path_grid *grid, fo_beam beam, fo_point origin, fo_point point,
                     fo_grid_place place) {
    return fo_beam_holds(beam, origin, point, FO_TILT_DOUBT) &&
           fo_path_grid_is_clear(grid, point, place, origin,
                                 fo_beam_holds(beam, origin, point, -FO_TILT_DOUBT));
}
