// Shadow casting on a path grid: which cells a point can see into, and in which directions.
//
// A cast covers one octant. It goes a column at a time along the octant's major axis, and keeps
// the exact ranges of slopes that no obstacle has cut off yet.
#pragma once

#include "sim/space/path_grid.h"

#include <math.h>

typedef struct fo_octant {
    int signs[2];   // Of x and y in it.
    unsigned major; // The axis that it lies along.
} fo_octant;

static inline bool fo_is_in_quadrant(fo_octant octant, fo_point origin, fo_point point) {
    return (point.at[0] - origin.at[0]) * octant.signs[0] >= 0 &&
           (point.at[1] - origin.at[1]) * octant.signs[1] >= 0;
}

// A direction's *tilt* is |y| / (|x| + |y|), which grows with its angle from the x axis. A tilt in
// floating point is only ever an estimate, and is out by less than this.
#define FO_TILT_DOUBT 0x1p-20

// A range of directions in which the origin sees as far as a cell's column. Only the obstacles in
// that column can still be in the way.
typedef struct fo_beam {
    float least_tilt, most_tilt;
} fo_beam;

// Whether a point's tilt from the origin is in a beam that is widened by `margin` on each side.
static inline bool fo_beam_holds(fo_beam beam, fo_point origin, fo_point point, double margin) {
    double y = fabs((double)(point.at[1] - origin.at[1]));
    double sum = y + fabs((double)(point.at[0] - origin.at[0]));
    return y >= (beam.least_tilt - margin) * sum && y <= (beam.most_tilt + margin) * sum;
}

typedef void fo_take_beam(void *context, uint32_t cell, fo_beam beam);

// Work space. A zeroed one is ready.
typedef struct fo_caster {
    FO_LIST(struct fo_slope_range) open, next;
} fo_caster;

// `origin` must be free. Every free point in the octant that it can see is in some beam.
void fo_cast_sight(fo_caster *caster, const fo_path_grid *grid, fo_point origin, fo_octant octant,
                   fo_take_beam *take, void *context, fo_effort *effort);
void fo_caster_free(fo_caster *caster);

// Whether a free point can see a beam's origin. The point must be in the beam's quadrant, and in
// its cell, which `place` is. The answer may also be false for a point that is in another beam.
bool fo_beam_reaches(const fo_path_grid *grid, fo_beam beam, fo_point origin, fo_point point,
                     fo_grid_place place);
