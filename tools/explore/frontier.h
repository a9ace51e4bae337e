// Novelty alone seldom wins a fight, since most new things are ways to lose it. So the search also
// keeps a frontier: for each level of health that the players have left, the checkpoints at which
// they had dealt the most damage.
#pragma once

#include "tools/explore/bots.h"

enum { FO_HEALTH_LEVELS = 6 };

// How a fight is going.
typedef struct fo_fight {
    size_t health_level; // Of the healthiest player; 0 if none is alive, or the game is decided.
    fo_number damage;    // Dealt to others than players, since the level was last 0.
} fo_fight;

fo_fight fo_fight_after_tick(fo_fight before, const fo_world *world);

// The most damage that was dealt with each level of health left.
typedef struct fo_best_fights {
    fo_number damage[FO_HEALTH_LEVELS + 1];
} fo_best_fights;

// Keeps the fight, and returns true, if it beats all those with as much health or more.
bool fo_keep_if_best(fo_best_fights *best, fo_fight fight);

// A zeroed frontier is empty and ready. Checkpoints are known by the search's numbers for them.
typedef struct fo_frontier {
    fo_best_fights best;
    struct {
        fo_indices checkpoints; // Each has more damage than the one before.
        uint64_t tries;         // Since the last was added.
    } levels[FO_HEALTH_LEVELS + 1];
} fo_frontier;

// `level` is the health level of its fight. False if memory runs out.
bool fo_frontier_add(fo_frontier *frontier, size_t level, size_t checkpoint);
// False if the level that it drew has no checkpoint.
bool fo_frontier_choose(fo_frontier *frontier, fo_random *random, size_t *checkpoint);
void fo_frontier_free(fo_frontier *frontier);
