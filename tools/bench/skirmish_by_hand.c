// The skirmish in C by hand. Each army and the solids have a uniform grid. It leaves out death,
// since no archer loses its health within the ticks that are measured.
#include "tools/bench/by_hand.h"

#include "sim/base/list.h"
#include "tools/bench/bench.h"

#include <string.h>

enum { CELL_BITS = 16 + 7 }; // Cells are 128 units wide.
#define ARCHER_HALF (7 * FO_ONE)
#define ARROW_HALF (3 * FO_ONE / 2)
#define SOLID_HALF (15 * FO_ONE)
#define LONGEST_STRIDE (3 * FO_ONE) // Of an archer, in a tick.
#define DAMPING (FO_ONE - 3 * FO_ONE / FO_HAND_RATE)

typedef enum state { ADVANCING, LOOSING, DODGING, SHOVING } state;

typedef struct archer {
    fo_xy from, position, velocity; // `from` is where the tick found it.
    uint32_t mark;
    int32_t entered, health;
    int32_t hurt_at[2]; // By the tick's lowest bit, so that this tick's blows wait for the next.
    int32_t wounds;     // Taken in this tick.
    state state;
    bool army;
} archer;

typedef struct arrow {
    fo_xy position, velocity;
    int32_t loosed_at;
    bool army;
} arrow;

typedef struct spot {
    fo_xy at;
    uint32_t index;
} spot;

// Spots in the order of their cells, row by row.
typedef struct grid {
    int64_t side;
    uint32_t *starts;
    spot *spots;
} grid;

typedef struct field {
    archer *archers;
    size_t size;
    FO_LIST(arrow) arrows;
    grid armies[2], solids;
    spot *unsorted;
    int32_t tick;
} field;

// Grids -------------------------------------------------------------------------------------------

static int64_t line_of(const grid *g, int64_t at) {
    return FO_MIN(FO_MAX(at, 0) >> CELL_BITS, g->side - 1);
}

static int64_t cell_of(const grid *g, fo_xy at) {
    return line_of(g, at.y) * g->side + line_of(g, at.x);
}

static void fill(grid *g, const spot *spots, size_t count) {
    size_t cells = (size_t)(g->side * g->side);
    memset(g->starts, 0, (cells + 2) * sizeof *g->starts);
    for (size_t i = 0; i < count; i++) {
        g->starts[cell_of(g, spots[i].at) + 2]++;
    }
    for (size_t cell = 2; cell < cells + 2; cell++) {
        g->starts[cell] += g->starts[cell - 1];
    }
    for (size_t i = 0; i < count; i++) {
        g->spots[g->starts[cell_of(g, spots[i].at) + 1]++] = spots[i];
    }
}

// Each spot in the cells that come within `reach` of a point along both axes.
#define EACH_NEAR(it, g, point, reach)                                                            \
    for (int64_t row = line_of(g, (point).y - (reach)),                                           \
                 last_row = line_of(g, (point).y + (reach)),                                      \
                 left = line_of(g, (point).x - (reach)), right = line_of(g, (point).x + (reach)); \
         row <= last_row; row++)                                                                  \
        for (const spot *it = (g)->spots + (g)->starts[row * (g)->side + left],                   \
                        *end = (g)->spots + (g)->starts[row * (g)->side + right + 1];             \
             it < end; it++)

static int64_t squared_gap(fo_xy a, fo_xy b) {
    return fo_squared(a.x - b.x) + fo_squared(a.y - b.y);
}

static uint32_t nearest(const grid *g, fo_xy to) {
    for (int64_t reach = 1 << CELL_BITS;; reach *= 2) {
        int64_t least = INT64_MAX;
        uint32_t best = 0;
        EACH_NEAR (it, g, to, reach) {
            int64_t gap = squared_gap(it->at, to);
            if (gap < least || (gap == least && it->index < best)) {
                least = gap;
                best = it->index;
            }
        }
        if (least <= fo_squared(reach)) {
            return best;
        }
    }
}

// Motion ------------------------------------------------------------------------------------------

// Moves along one axis. `gap` is to a solid's centre, along and across. True if the solid stops it.
static bool is_stopped(int64_t *step, int64_t speed, fo_xy gap, int64_t reach) {
    int64_t room = (speed > 0 ? gap.x : -gap.x) - reach;
    if (!speed || llabs(gap.y) >= reach || room < 0 || (room >= llabs(*step) && room > 0)) {
        return false;
    }
    *step = speed > 0 ? room : -room;
    return true;
}

// Along y, and then x. Solids are too far apart for one move to meet two. True if one stopped it.
static bool move(const field *f, fo_xy *at, fo_xy *velocity, int64_t half) {
    fo_xy step = {velocity->x / FO_HAND_RATE, velocity->y / FO_HAND_RATE};
    int64_t reach = half + SOLID_HALF;
    bool has_bumped = false;
    EACH_NEAR (it, &f->solids, *at, reach + 6 * FO_ONE) {
        fo_xy gap = {it->at.x - at->x, it->at.y - at->y};
        if (is_stopped(&step.y, velocity->y, (fo_xy){gap.y, gap.x}, reach)) {
            velocity->y = 0;
            has_bumped = true;
        }
        if (is_stopped(&step.x, velocity->x, (fo_xy){gap.x, gap.y - step.y}, reach)) {
            velocity->x = 0;
            has_bumped = true;
        }
    }
    *at = (fo_xy){at->x + step.x, at->y + step.y};
    return has_bumped;
}

// Archers -----------------------------------------------------------------------------------------

static void hurt(field *f, uint32_t victim, int32_t damage) {
    f->archers[victim].wounds += damage;
    f->archers[victim].hurt_at[f->tick & 1] = f->tick;
}

static void shove(field *f, const archer *a) {
    EACH_NEAR (it, &f->armies[!a->army], a->from, 30 * FO_ONE + ARCHER_HALF) {
        int64_t x = FO_MAX(llabs(it->at.x - a->from.x) - ARCHER_HALF, 0);
        int64_t y = FO_MAX(llabs(it->at.y - a->from.y) - ARCHER_HALF, 0);
        if (fo_squared(x) + fo_squared(y) <= fo_squared(30 * FO_ONE)) {
            hurt(f, it->index, 2);
        }
    }
}

static fo_xy toward_mark(const field *f, const archer *a) {
    fo_xy mark = f->archers[a->mark].from;
    return fo_unit_xy((fo_xy){mark.x - a->from.x, mark.y - a->from.y}, squared_gap(mark, a->from));
}

static state next_state(const field *f, const archer *a) {
    int32_t ticks = f->tick - a->entered;
    switch (a->state) {
    case ADVANCING:
        return ticks && squared_gap(f->archers[a->mark].from, a->from) < fo_squared(100 * FO_ONE)
                   ? LOOSING
                   : ADVANCING;
    case LOOSING:
        if (a->hurt_at[~f->tick & 1] == f->tick - 1) {
            return a->health % 4 ? DODGING : SHOVING;
        }
        return ticks >= 70 ? ADVANCING : LOOSING;
    default:
        return ticks >= (a->state == DODGING ? 25 : 15) ? ADVANCING : a->state;
    }
}

// There must be room for its arrow.
static void step_archer(field *f, archer *a) {
    state next = next_state(f, a);
    a->entered = next == a->state ? a->entered : f->tick;
    a->state = next;
    fo_xy push = {0, 0};
    if (a->state == ADVANCING) {
        a->mark = nearest(&f->armies[!a->army], a->from);
        fo_xy way = toward_mark(f, a);
        push = (fo_xy){way.x * 240, way.y * 240};
    } else if (a->state == DODGING) {
        fo_xy way = toward_mark(f, a);
        push = (fo_xy){-way.y * 500, way.x * 500};
    } else if (a->state == LOOSING && (f->tick - a->entered) % 20 == 0) {
        fo_xy way = toward_mark(f, a);
        f->arrows.items[f->arrows.count++] =
            (arrow){a->from, {way.x * 360, way.y * 360}, f->tick, a->army};
    } else if (a->state == SHOVING && a->entered == f->tick) {
        shove(f, a);
    }
    a->velocity.x = (a->velocity.x + push.x / FO_HAND_RATE) * DAMPING / FO_ONE;
    a->velocity.y = (a->velocity.y + push.y / FO_HAND_RATE) * DAMPING / FO_ONE;
    move(f, &a->position, &a->velocity, ARCHER_HALF);
}

// Arrows ------------------------------------------------------------------------------------------

typedef struct moment {
    int64_t top, bottom; // A share of the tick. `bottom` is above 0.
} moment;

static bool is_before(moment a, moment b) {
    return a.top * b.bottom < b.top * a.bottom;
}

// Narrows the time in which two boxes overlap, by one axis. False if there is none.
static bool narrow(int64_t gap, int64_t closing, moment *first, moment *last) {
    int64_t reach = ARCHER_HALF + ARROW_HALF;
    if (!closing) {
        return llabs(gap) < reach;
    }
    gap = closing < 0 ? -gap : gap;
    moment in = {gap - reach, llabs(closing)}, out = {gap + reach, llabs(closing)};
    *first = is_before(*first, in) ? in : *first;
    *last = is_before(out, *last) ? out : *last;
    return is_before(*first, *last);
}

// False once the arrow is used up.
static bool fly(field *f, arrow *shot) {
    fo_xy from = shot->position;
    bool has_bumped = move(f, &shot->position, &shot->velocity, ARROW_HALF);
    fo_xy step = {shot->position.x - from.x, shot->position.y - from.y};
    moment earliest = {1, 1};
    uint32_t victim = UINT32_MAX;
    const int64_t reach = ARCHER_HALF + ARROW_HALF + 6 * FO_ONE + LONGEST_STRIDE;
    EACH_NEAR (it, &f->armies[!shot->army], from, reach) {
        fo_xy gap = {it->at.x - from.x, it->at.y - from.y};
        if (llabs(gap.x) > reach || llabs(gap.y) > reach) {
            continue;
        }
        fo_xy to = f->archers[it->index].position;
        moment first = {0, 1}, last = {1, 1};
        if (narrow(gap.x, step.x - (to.x - it->at.x), &first, &last) &&
            narrow(gap.y, step.y - (to.y - it->at.y), &first, &last) &&
            (is_before(first, earliest) || (!is_before(earliest, first) && it->index < victim))) {
            earliest = first;
            victim = it->index;
        }
    }
    if (victim != UINT32_MAX) {
        hurt(f, victim, 1);
    }
    return victim == UINT32_MAX && !has_bumped && f->tick - shot->loosed_at < 35;
}

// The game ----------------------------------------------------------------------------------------

static bool step_field(field *f) {
    size_t counts[2] = {0, 0};
    for (uint32_t i = 0; i < f->size; i++) {
        archer *a = &f->archers[i];
        a->from = a->position;
        a->health -= a->wounds;
        a->wounds = 0;
        f->unsorted[a->army * f->size + counts[a->army]++] = (spot){a->position, i};
    }
    fill(&f->armies[0], f->unsorted, counts[0]);
    fill(&f->armies[1], f->unsorted + f->size, counts[1]);
    if (!FO_RESERVE(f->arrows, f->arrows.count + f->size)) {
        return false;
    }
    for (size_t i = 0; i < f->size; i++) {
        step_archer(f, &f->archers[i]);
    }
    size_t kept = 0;
    FO_EACH (shot, f->arrows) {
        if (shot->loosed_at == f->tick || fly(f, shot)) {
            f->arrows.items[kept++] = *shot;
        }
    }
    f->arrows.count = kept;
    return true;
}

static void place_all(field *f, int64_t width) {
    size_t solid_count = 0;
    for (size_t i = 0; i < f->size; i++) {
        fo_xy at;
        fo_scatter(i, f->size, width, &at.x, &at.y);
        f->archers[i] = (archer){.position = {at.x * FO_ONE, at.y * FO_ONE},
                                 .entered = 1,
                                 .health = 500,
                                 .hurt_at = {-1, -1},
                                 .army = fo_is_northern(at.x, at.y)};
        if (i % 8 == 0) {
            f->unsorted[solid_count++] = (spot){{(at.x + 50) * FO_ONE, (at.y + 50) * FO_ONE}};
        }
    }
    fill(&f->solids, f->unsorted, solid_count);
}

double fo_skirmish_by_hand(size_t size, int64_t ticks, int64_t *sum) {
    int64_t width = fo_skirmish_width(size), side = (width * FO_ONE >> CELL_BITS) + 1;
    spot *unsorted = calloc(2 * size, sizeof *unsorted);
    field f = {calloc(size, sizeof *f.archers), size, .unsorted = unsorted};
    grid *grids[] = {&f.armies[0], &f.armies[1], &f.solids};
    bool ok = f.archers && f.unsorted;
    for (size_t i = 0; i < FO_COUNT(grids); i++) {
        *grids[i] = (grid){side, calloc((size_t)(side * side + 2), sizeof(uint32_t)),
                           calloc(size, sizeof(spot))};
        ok = ok && grids[i]->starts && grids[i]->spots;
    }
    if (ok) {
        place_all(&f, width);
    }
    double start = fo_seconds();
    for (f.tick = 1; ok && f.tick <= ticks; f.tick++) {
        ok = step_field(&f);
    }
    double seconds = fo_seconds() - start;
    *sum = 0;
    for (size_t i = 0; ok && i < size; i++) {
        *sum += llabs(f.archers[i].position.x) + llabs(f.archers[i].position.y);
    }
    for (size_t i = 0; i < FO_COUNT(grids); i++) {
        free(grids[i]->starts);
        free(grids[i]->spots);
    }
    FO_FREE(f.arrows);
    free(unsorted);
    free(f.archers);
    return ok ? seconds : -1;
}
