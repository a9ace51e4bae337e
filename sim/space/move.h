// One box's move in one tick: along y, then x, then z, as far as solids let it, and up and down
// the slopes on its way. docs/solids.md has the rules.
#pragma once

#include "sim/space/collider.h"

typedef struct fo_move {
    fo_box box;      // Where it starts, and then where it ends.
    fo_vec step;     // How far it would go with nothing in its way.
    fo_vec velocity; // Only its signs count. It can press on a solid while its step rounds to 0.
    bool climbs;     // It walks up a slope, instead of being stopped.
    bool drops;      // It lets go of the one-way floors that it stands on.

    // The results, for each axis.
    fo_vec stopped;    // The side on which it was stopped, as -1, 0 or 1.
    fo_id stoppers[3]; // The entity that stopped it, or FO_NONE.
} fo_move;

void fo_move_box(const fo_collider *collider, fo_move *move);

// A move is made of straight shifts. A shift takes `move->box` that way by `reach`, or less if it
// is stopped, and answers as fo_collider_sweep does.
typedef fo_sweep_hit fo_shift(void *context, fo_move *move, fo_direction way, int64_t reach);

// The same move, for a box that does more as it shifts, such as carry others.
void fo_move_with(const fo_terrain *terrain, fo_move *move, fo_shift *shift, void *context);
