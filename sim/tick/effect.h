// What an entity does to others. It is noted while machines step, and lands afterwards.
#pragma once

#include "sim/vm/program.h"

// Each comment lists what is used of the effect, then of its site.
typedef enum fo_effect_type {
    FO_EFFECT_SEND,       // target, value, vector; subject: the signal
    FO_EFFECT_BROADCAST,  // value, vector; group, subject: the signal
    FO_EFFECT_DAMAGE,     // target, value
    FO_EFFECT_HEAL,       // target, value
    FO_EFFECT_STRIKE,     // vector: the centre, extra: the radius, value; group
    FO_EFFECT_PUSH,       // target, vector
    FO_EFFECT_HIT,        // target, vector
    FO_EFFECT_SPAWN,      // vector: the position; subject: the kind
    FO_EFFECT_DRESS,      // vector: cells for the entity just spawned; subject: their column, type
    FO_EFFECT_SET_SHARED, // vector: cells; subject: their column, type
    FO_EFFECT_ADD_SHARED, // the same
    FO_EFFECT_SLOW,       // target, value: the pace, extra: the duration, or -1
    FO_EFFECT_SLOW_ZONE,  // target: a zone's name, and the same
    FO_EFFECT_TRAVEL,     // target, value: a zone's name, vector
    FO_EFFECT_RESET,      // target: a zone's name
    FO_EFFECT_EMIT,       // vector, value; subject: the event's name
    FO_EFFECT_OUTCOME,    // value: its name, or 0
} fo_effect_type;

typedef struct fo_effect {
    fo_effect_type type;
    const fo_site *site;
    fo_id actor;
    fo_cell target, value, extra;
    fo_vec vector;
} fo_effect;
