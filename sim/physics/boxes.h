// An entity's own move among solids, and what it feels: being stopped, `bump` and `grounded`.
#pragma once

#include "sim/space/move.h"
#include "sim/world/world.h"

// What a rate per second comes to in one tick at this pace.
static inline fo_number fo_per_tick(const fo_game *game, fo_number rate, fo_number pace) {
    return rate ? fo_multiply(rate, pace) / game->tick_rate : 0;
}

static inline fo_vec fo_vec_per_tick(const fo_game *game, fo_vec rate, fo_number pace) {
    return (fo_vec){{fo_per_tick(game, rate.x, pace), fo_per_tick(game, rate.y, pace),
                     fo_per_tick(game, rate.z, pace)}};
}

// One that is frozen, spent or a part makes no move of its own.
static inline bool fo_has_move(fo_row body) {
    return fo_get(body, FO_PACE) && !fo_get(body, FO_SPENT) && !fo_get(body, FO_BONE);
}

// Whether anything solid overlaps a box that is drawn round the whole of some move.
static inline bool fo_is_near_solids(const fo_collider *solids, const fo_box *swept) {
    return fo_collider_may_touch(solids, swept) && fo_collider_overlaps_any(solids, swept);
}

// The move that a body's velocity calls for, from `from`.
fo_move fo_plan_move(const fo_world *world, fo_row body, fo_vec from);

// Writes a move's results to the body, and adds its bumps to the worker's contacts.
void fo_finish_move(fo_worker *worker, fo_row body, const fo_move *move);

// Moves some rows of a kind that has a size, other than those that are solid. Their positions are
// where they would end with nothing in the way; or with `is_at_start`, where they begin.
void fo_move_boxes(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end,
                   bool is_at_start);
