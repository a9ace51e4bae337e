// The moths as one would write them in C for this game alone: a struct a moth, a switch on its
// state, constants for the compiler to fold, and no saturation. It gives the engine's very bits.
#include "tools/bench/bench.h"

#include <math.h>
#include <stdlib.h>

enum { RATE = 60, LAMPS = 3 };
#define DAMPING (FO_ONE - 3 * FO_ONE / 2 / RATE)

typedef enum state { CIRCLING, DAZZLED, FLEEING, RESTING } state;

typedef struct pair {
    int64_t x, y;
} pair;

typedef struct moth {
    pair position, velocity;
    state state;
    int32_t entered;
} moth;

static int64_t square(int64_t n) {
    return n * n;
}

static int64_t way_to_lamp(const pair *lamps, pair from, pair *way) {
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < LAMPS; i++) {
        pair to = {lamps[i].x - from.x, lamps[i].y - from.y};
        int64_t squared = square(to.x) + square(to.y);
        *way = squared < least ? to : *way;
        least = squared < least ? squared : least;
    }
    return least;
}

static pair unit(pair way, int64_t squared) {
    int64_t length = (int64_t)sqrt((double)squared);
    length += (square(length + 1) <= squared) - (square(length) > squared);
    return length ? (pair){way.x * FO_ONE / length, way.y * FO_ONE / length} : way;
}

static void step(moth *m, const pair *lamps, int32_t tick) {
    int32_t ticks = tick - m->entered;
    state was = m->state;
    if ((was == DAZZLED && ticks >= 30) || (was == RESTING && ticks >= 45)) {
        m->state = was == DAZZLED ? FLEEING : CIRCLING;
    }
    pair push = {0, 0}, way = {0, 0};
    if (m->state == CIRCLING || m->state == FLEEING) {
        int64_t squared = way_to_lamp(lamps, m->position, &way);
        if (was == CIRCLING && ticks > 0 && squared < square(120 * FO_ONE)) {
            m->state = DAZZLED;
        } else if (was == FLEEING && (squared >= square(500 * FO_ONE + 1) || ticks >= 180)) {
            m->state = RESTING;
        } else {
            way = unit(way, squared);
            push = m->state == CIRCLING ? (pair){way.x * 260 - way.y * 70, way.y * 260 + way.x * 70}
                                        : (pair){way.x * -400, way.y * -400};
        }
    }
    m->entered = m->state == was ? m->entered : tick;
    m->velocity.x = (m->velocity.x + push.x / RATE) * DAMPING / FO_ONE;
    m->velocity.y = (m->velocity.y + push.y / RATE) * DAMPING / FO_ONE;
    m->position.x += m->velocity.x / RATE;
    m->position.y += m->velocity.y / RATE;
}

double fo_moths_by_hand(size_t size, int64_t ticks, int64_t *sum) {
    pair lamps[LAMPS] = {{800 * FO_ONE, 700 * FO_ONE},
                         {2200 * FO_ONE, 900 * FO_ONE},
                         {1400 * FO_ONE, 2100 * FO_ONE}};
    moth *moths = calloc(size, sizeof *moths);
    if (!moths) {
        return -1;
    }
    for (size_t i = 0; i < size; i++) {
        pair at;
        fo_scatter(i, size, FO_MOTH_FIELD, &at.x, &at.y);
        moths[i] = (moth){.position = {at.x * FO_ONE, at.y * FO_ONE}, .entered = 1};
    }
    double start = fo_seconds();
    for (int32_t tick = 1; tick <= ticks; tick++) {
        for (size_t i = 0; i < size; i++) {
            step(&moths[i], lamps, tick);
        }
        for (size_t i = 0; i < LAMPS; i++) {
            lamps[i].y += ((tick - 1) % 240 < 120 ? 90 : -90) * FO_ONE / RATE;
        }
    }
    double seconds = fo_seconds() - start;
    *sum = 0;
    for (size_t i = 0; i < size; i++) {
        *sum += llabs(moths[i].position.x) + llabs(moths[i].position.y);
    }
    free(moths);
    return seconds;
}
