// Telling a world's observer what a tick does. sim/trace.h describes the notes.
#pragma once

#include "sim/world/world.h"

// Whether there is an observer, and it wants notes of this type.
static inline bool fo_is_observed(const fo_world *world, fo_note_type type) {
    return world->observer.note && !(world->observer.ignored & 1U << type);
}

// Whether it also wants them about this entity. FO_NONE stands for the world's own fields.
static inline bool fo_is_watched(const fo_world *world, fo_note_type type, fo_id id) {
    return fo_is_observed(world, type) &&
           (world->observer.entity == id || world->observer.entity == FO_EVERYONE);
}

// Fills in what the entity and the site say, either of which may be absent, and sends the note.
void fo_notify(const fo_world *world, fo_note note, fo_row entity, const fo_site *site);
