// An episode: bots with fresh habits play on from one checkpoint for a while. It changes nothing
// that is shared, so many can be played at once. It only lists the ticks that seemed worth a
// checkpoint, and the search decides afterwards.
#pragma once

#include "tools/explore/frontier.h"
#include "tools/explore/novelty.h"

// A tick on which the world showed a new feature, or a fight went better than ever.
typedef struct fo_discovery {
    fo_snapshot *snapshot; // NULL if the episode had used up its memory. The search may take it.
    size_t move_count, feature_count; // How many the episode had by the end of this tick.
    fo_fight fight;
} fo_discovery;

typedef struct fo_episode {
    // What the search gives it.
    size_t checkpoint;
    const fo_snapshot *start;
    fo_fight fight;
    fo_best_fights best;
    fo_random random;
    size_t bot_count, snapshot_bytes;
    int64_t length;
    uint64_t deadline; // By fo_milliseconds; 0 for none.

    // What came of it.
    fo_novelty_scan scan;
    fo_moves moves;
    FO_LIST(fo_discovery) discoveries;
    int64_t ticks, last_tick;
    fo_error error; // Why it ended early; its code is FO_OK if it did not.
} fo_episode;

// `world` is any world of the game, and is rolled back to the start.
void fo_play_episode(fo_episode *episode, fo_world *world);
void fo_episode_clear(fo_episode *episode); // Forgets what came of it, but keeps the memory.
void fo_episode_free(fo_episode *episode);
