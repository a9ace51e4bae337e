// The workloads as one would write them in C for that game alone: a struct a creature, a switch on
// its state, constants for the compiler to fold, and no saturation. They give the engine's very
// bits.
#pragma once

#include "foliot/value.h"

#include <math.h>
#include <stddef.h>

// Plays a workload. Gives the seconds taken, or a negative if memory runs out, and the sum of the
// sizes of all the creatures' coordinates.
typedef double fo_by_hand(size_t size, int64_t ticks, int64_t *sum);
fo_by_hand fo_moths_by_hand, fo_skirmish_by_hand;

enum { FO_HAND_RATE = 60 };

typedef struct fo_xy {
    int64_t x, y;
} fo_xy;

static inline int64_t fo_squared(int64_t n) {
    return n * n;
}

// `way` scaled to a length of 1. `squared` is the square of its length.
static inline fo_xy fo_unit_xy(fo_xy way, int64_t squared) {
    int64_t length = (int64_t)sqrt((double)squared);
    length += (fo_squared(length + 1) <= squared) - (fo_squared(length) > squared);
    return length ? (fo_xy){way.x * FO_ONE / length, way.y * FO_ONE / length} : way;
}
