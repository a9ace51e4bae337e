// The moths in C by hand.
#include "tools/bench/by_hand.h"

#include "tools/bench/bench.h"

#include <stdlib.h>

enum { LAMPS = 3 };
#define DAMPING (FO_ONE - 3 * FO_ONE / 2 / FO_HAND_RATE)

typedef enum state { CIRCLING, DAZZLED, FLEEING, RESTING } state;

typedef struct moth {
    fo_xy position, velocity;
    state state;
    int32_t entered;
} moth;

static int64_t way_to_lamp(const fo_xy *lamps, fo_xy from, fo_xy *way) {
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < LAMPS; i++) {
        fo_xy to = {lamps[i].x - from.x, lamps[i].y - from.y};
        int64_t squared = fo_squared(to.x) + fo_squared(to.y);
        *way = squared < least ? to : *way;
        least = squared < least ? squared : least;
    }
    return least;
}

static void step(moth *m, const fo_xy *lamps, int32_t tick) {
    int32_t ticks = tick - m->entered;
    state was = m->state;
    if ((was == DAZZLED && ticks >= 30) || (was == RESTING && ticks >= 45)) {
        m->state = was == DAZZLED ? FLEEING : CIRCLING;
    }
    fo_xy push = {0, 0}, way = {0, 0};
    if (m->state == CIRCLING || m->state == FLEEING) {
        int64_t squared = way_to_lamp(lamps, m->position, &way);
        if (was == CIRCLING && ticks > 0 && squared < fo_squared(120 * FO_ONE)) {
            m->state = DAZZLED;
        } else if (was == FLEEING && (squared >= fo_squared(500 * FO_ONE + 1) || ticks >= 180)) {
            m->state = RESTING;
        } else {
            way = fo_unit_xy(way, squared);
            push = m->state == CIRCLING
                       ? (fo_xy){way.x * 260 - way.y * 70, way.y * 260 + way.x * 70}
                       : (fo_xy){way.x * -400, way.y * -400};
        }
    }
    m->entered = m->state == was ? m->entered : tick;
    m->velocity.x = (m->velocity.x + push.x / FO_HAND_RATE) * DAMPING / FO_ONE;
    m->velocity.y = (m->velocity.y + push.y / FO_HAND_RATE) * DAMPING / FO_ONE;
    m->position.x += m->velocity.x / FO_HAND_RATE;
    m->position.y += m->velocity.y / FO_HAND_RATE;
}

double fo_moths_by_hand(size_t size, int64_t ticks, int64_t *sum) {
    fo_xy lamps[LAMPS] = {{800 * FO_ONE, 700 * FO_ONE},
                          {2200 * FO_ONE, 900 * FO_ONE},
                          {1400 * FO_ONE, 2100 * FO_ONE}};
    moth *moths = calloc(size, sizeof *moths);
    if (!moths) {
        return -1;
    }
    for (size_t i = 0; i < size; i++) {
        fo_xy at;
        fo_scatter(i, size, FO_MOTH_FIELD, &at.x, &at.y);
        moths[i] = (moth){.position = {at.x * FO_ONE, at.y * FO_ONE}, .entered = 1};
    }
    double start = fo_seconds();
    for (int32_t tick = 1; tick <= ticks; tick++) {
        for (size_t i = 0; i < size; i++) {
            step(&moths[i], lamps, tick);
        }
        for (size_t i = 0; i < LAMPS; i++) {
            lamps[i].y += ((tick - 1) % 240 < 120 ? 90 : -90) * FO_ONE / FO_HAND_RATE;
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
