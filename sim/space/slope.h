// The geometry of a slope, in two dimensions. To a slope, a box is only the upright line through
// its middle, so the box stands by the middle of its base and a lower corner sinks into the floor.
#pragma once

#include "sim/space/terrain.h"

// A slope in its own terms, which are the same whichever way it faces and whichever way is down.
// `along` is measured from its low end toward its high end, and `elevation` up from its bottom.
typedef struct fo_slope {
    fo_direction uphill, down;
    int64_t low_end, bottom; // An x and a y.
    int64_t width, height;   // Both are above 0.
} fo_slope;

fo_slope fo_slope_of(const fo_solid *solid, fo_direction down);

static inline int64_t fo_slope_along(const fo_slope *slope, int64_t x) {
    return (x - slope->low_end) * slope->uphill.sign;
}

static inline int64_t fo_slope_elevation(const fo_slope *slope, int64_t y) {
    return (slope->bottom - y) * slope->down.sign;
}

// Where the middle of a box's base is.
typedef struct fo_footing {
    int64_t along, elevation;
} fo_footing;

fo_footing fo_slope_footing(const fo_slope *slope, const fo_box *box);

// The elevation of the floor, rounded down. Past either end it is that of the end.
int64_t fo_slope_floor(const fo_slope *slope, int64_t along);

// How far `box` can go that way before its middle meets the slope. Negative if it never does.
int64_t fo_slope_gap(const fo_slope *slope, const fo_box *box, fo_direction way);

// Whether `solid` is part of the hill that `box` is on, so that the box's sunken corner may enter
// it. The base of `box` must touch the slope's box.
bool fo_slope_buries(const fo_slope *slope, const fo_box *box, const fo_box *solid);
