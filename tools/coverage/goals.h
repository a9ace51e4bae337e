// The goals of coverage: the kinds, states and transitions of one game, which play may or may not
// reach. While a world is played, each goal that it reaches is counted under a key in an fo_counts.
// Afterwards, fo_list_goals gives every goal of the game with its count.
#pragma once

#include "sim/base/fail.h"
#include "sim/trace.h"
#include "tools/coverage/counts.h"

typedef enum fo_goal_type {
    FO_GOAL_KIND,
    FO_GOAL_STATE,
    FO_GOAL_TRANSITION, // Each target of a random `to` is a goal of its own.
    FO_GOAL_TYPES
} fo_goal_type;

typedef struct fo_goal {
    fo_goal_type type;
    const char *name;  // Of the kind or machine.
    const char *state; // The state, or the one that holds the transition.
    const char *target, *signal;
    size_t transition; // Its place in the state's list.
    fo_where where;
    uint64_t count; // How often it was reached.
    bool is_beyond; // It lies behind another goal that was not reached.
} fo_goal;

// The key of the state or transition that a note tells of; 0 for any other note.
uint64_t fo_goal_key(const fo_note *note);
uint64_t fo_kind_goal_key(size_t table);

void fo_count_note(fo_counts *counts, const fo_note *note);
void fo_count_kinds(fo_counts *counts, const fo_world *world); // Call after each tick.
// Call as play begins. A save's entities are in states that no note will tell of.
void fo_count_starting_goals(fo_counts *counts, const fo_world *world);

// Passes over machines that no kind runs. A goal's texts are the game's.
void fo_list_goals(const fo_game *game, const fo_counts *counts,
                   void (*hear)(void *context, const fo_goal *goal), void *context);
