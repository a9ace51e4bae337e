// Actions: what a script can do to other entities and to the world, such as damage() and spawn().
//
// An action is one row of the table in actions.c, and one function. The compiler reads the row to
// check a call, to turn it into an fo_effect, and to give kinds the columns that it writes. In
// phase 3 the tick finds the effect's targets, and calls the function for each.
#pragma once

#include "sim/world/world.h"

typedef enum fo_action_target {
    FO_ON_ENTITY,         // The effect's `target`, if it still exists.
    FO_ON_ENTITY_OR_ZONE, // The same; or if the site's type is FO_NAME, the world's row.
    FO_ON_GROUP,          // Each member in the actor's space, other than the actor.
    FO_ON_AREA,           // Those of them whose boxes are within `extra` of `vector`.
    FO_ON_ACTOR,
    FO_ON_PLAYER, // The entity of player number `extra`; if it has none, the world's row.
    FO_ON_WORLD,  // The world's row.
    FO_ON_SPAWN,  // An entity that phase 6 will make. The function gets the actor's row.
} fo_action_target;

enum {
    FO_TAKES_LABEL = 1,  // `label: NAME` goes in the effect's `label`.
    FO_TAKES_CREDIT = 2, // `by: ENTITY` goes in its `extra`.
};

typedef struct fo_action {
    const char *name;
    // A letter for each argument; those after `?` may be left out, and are then zero. Each letter
    // says what the argument is, and which member of the effect or of its site gets it:
    //
    //   e  an entity: target             t  an entity or a zone: target     g  a group: site->group
    //   n  a number: value               r  another number: extra           d  a duration: extra
    //   v  a vec: vector                 p  a point: vector; if left out, the actor's position
    //   s  a signal: site->subject       w  any name: site->subject         z  a zone: extra
    //   k  a kind's name: target         h  a shared number, or q a kept one: site->column
    //
    // It is NULL for an action that the compiler writes out itself, such as an assignment.
    const char *takes;
    fo_action_target target;
    void (*land)(fo_world *world, const fo_effect *effect, fo_row target);
    // The entity columns that it can change. Every kind gets them, but for those that are
    // FO_FROM_KEYS. Writing any other column trips an assertion in a kind that lacks it.
    uint32_t writes[4];
    const char *writes_under; // How the paths of any other fields that it changes begin.
    uint32_t reads;           // An entity column that it reads as it was when the tick began.
    unsigned options;         // The arguments that it takes by name.
    unsigned format;          // The first game format that has it, if that is not 1.
    // Optional. If this gives false, the effect does nothing, and an observer is told so.
    bool (*can_land)(const fo_world *world, const fo_effect *effect);
} fo_action;

typedef struct fo_actions {
    const fo_action *items;
    size_t count;
} fo_actions;

extern const fo_actions fo_all_actions;

const fo_action *fo_action_named(const char *name); // Or NULL.

// Tells the observer that an effect lands on `target`, which has a NULL store for the world.
void fo_notify_effect(const fo_world *world, const fo_effect *effect, fo_row target);
