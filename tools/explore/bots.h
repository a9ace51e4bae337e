// Seeded players for any game, which `explore` and `synctest` share. A move is an input that a bot
// sent.
#pragma once

#include "sim/base/mix.h"
#include "sim/model/game.h"
#include "sim/world.h"

typedef FO_LIST(fo_input) fo_moves; // In tick order. Their names are the game's own.

typedef struct fo_random {
    uint64_t seed, draws;
} fo_random;

static inline uint64_t fo_random_below(fo_random *random, uint64_t below) {
    FO_ASSERT(below > 0);
    return fo_mix(random->seed, random->draws++) % below;
}

enum { FO_MAX_BOTS = 8 };

// A bot's habits, drawn anew for each episode.
typedef struct fo_bot {
    int64_t player;
    uint64_t unused;      // A bit for each input, modulo 64, that it leaves alone.
    uint64_t tempo;       // It acts about once in so many ticks.
    int intent;           // Towards its target (1), away from it (-1), or without one (0).
    uint64_t target_seed; // Decides which entity, portal or region is its target.
    bool has_played;      // It has had a tick in which to let go of what the last episode held.
} fo_bot;

fo_bot fo_make_bot(fo_random *random, int64_t player);
// Adds its inputs for the world's next tick. False if memory runs out.
bool fo_move_bot(fo_bot *bot, const fo_world *world, fo_random *random, fo_moves *moves);
