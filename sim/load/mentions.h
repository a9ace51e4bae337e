// The words that some of a game's nodes use, for finding which definitions they depend on. It goes
// by text alone, so a word in a comment counts too. A zeroed set with an arena is empty and ready.
#pragma once

#include "sim/data/data.h"

typedef struct fo_mentions {
    fo_arena *arena;
    FO_LIST(uint64_t) words; // Their digests.
    size_t sorted_count;     // How many of them fo_is_mentioned can see.
} fo_mentions;

void fo_mention(fo_mentions *mentions, const fo_node *node); // Accepts NULL.
// Adds the words of each definition in these maps that is mentioned, until none is new.
void fo_follow_mentions(fo_mentions *mentions, const fo_node *const *maps, size_t count);
// As of the last fo_follow_mentions. `key` may be a function's, with arguments after the name.
bool fo_is_mentioned(const fo_mentions *mentions, const char *key);
