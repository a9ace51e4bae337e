// Moving platforms: a collider's movers make their moves, one at a time, and carry, push and crush
// other boxes as they go. docs/solids.md has the rules.
//
// A *loose* box is one that is not solid. It stops nothing, unless it is pinned.
#pragma once

#include "sim/space/move.h"

// A box that could not give way. Each is listed once in a tick.
typedef struct fo_crush {
    fo_id victim, solid;
    fo_direction way;
} fo_crush;

// A zeroed one is ready. Its memory is reused from one space and tick to the next.
typedef struct fo_platforms {
    fo_collider *collider;
    fo_dynamic_tree loose; // Where the loose boxes are now, in the order in which they were added.
    FO_LIST(fo_crush) crushes;
    // One for each box that rests on a mover, and for each try at carrying or pushing one. Once it
    // passes `most_work`, or memory has run out, nothing more moves.
    int64_t work, most_work;
    bool is_out_of_memory;

    // The rest is work space.
    FO_LIST(struct fo_platform_body) bodies; // The movers, and then the loose boxes.
    fo_indices riders;                       // Those who rest on each mover, mover by mover.
    fo_indices stack, passengers, left_behind;
    FO_LIST(struct fo_push) pushes;
} fo_platforms;

// To prepare for a space, begin, add every loose box, and find the riders.
void fo_platforms_begin(fo_platforms *platforms, fo_collider *collider, int64_t most_work);
void fo_platforms_add_loose(fo_platforms *platforms, fo_id id, fo_box box);
void fo_platforms_find_riders(fo_platforms *platforms);

// Makes a mover's move, from wherever it has been carried so far, after putting it out of any
// solids that it overlaps. `move->box` is only a result.
void fo_platforms_move(fo_platforms *platforms, uint32_t mover, fo_move *move);

void fo_platforms_free(fo_platforms *platforms);
