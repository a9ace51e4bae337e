// What makes a world worth returning to: showing a feature that no earlier world showed. A feature
// is a goal of coverage, a rough value of one of the game's own fields, a rough place of a player,
// or a rough age of the world. Each is known by a key in an fo_counts.
#pragma once

#include "sim/base/list.h"
#include "tools/coverage/goals.h"

// How much a world is worth for being the first to show a feature of that sort.
typedef enum fo_novelty { FO_OLD, FO_NEW_PLACE = 1, FO_NEW_VALUE = 6, FO_NEW_GOAL = 24 } fo_novelty;

typedef struct fo_feature_seen {
    uint64_t key;
    fo_novelty novelty;
} fo_feature_seen;

// The fields of a game whose values count as features.
typedef FO_LIST(struct fo_probe) fo_probes;

bool fo_find_probes(fo_probes *probes, const fo_game *game); // False if memory runs out.

// Collects the new features that one world shows as it is played. It only reads `known`, so scans
// on many threads can share that.
typedef struct fo_novelty_scan {
    const fo_probes *probes;
    const fo_counts *known;
    FO_LIST(fo_feature_seen) found; // In the order of finding.
    fo_counts found_keys;           // Its `failed` says whether memory ran out.
} fo_novelty_scan;

void fo_begin_scan(fo_novelty_scan *scan, fo_world *world); // Forgets, and observes the world.
void fo_scan_world(fo_novelty_scan *scan, const fo_world *world); // Call after each tick.
void fo_novelty_scan_free(fo_novelty_scan *scan);
