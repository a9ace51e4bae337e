// A keyframe: a whole world in one record, with its game if the file does not have that yet.
#pragma once

#include "proto/recording.h"

typedef struct fo_keyframe {
    int64_t tick;
    uint64_t hash, seed;
    bool has_cause; // Without one, it is there only to be sought to.
    fo_mark_type cause;
    int64_t kept; // For a cut, the last earlier tick that stays in the timeline.
    fo_bytes game, spare_game, state;
} fo_keyframe;

static inline bool fo_opens_file(const fo_keyframe *frame) {
    return frame->has_cause && (frame->cause == FO_MARK_START || frame->cause == FO_MARK_RESUME);
}

// A recording holds each game twice: in the first keyframe that needs it, and as a spare in the
// next one. So damage to one record never takes the game that all later ticks are played on.
enum { FO_GAME_COPIES = 2 };

// Appends the record. Of `frame`, only the hash, the cause and `kept` are read. `game_copies` is
// how many copies of the world's game the file holds already.
void fo_write_keyframe(fo_buffer *out, const fo_world *world, const fo_keyframe *frame,
                       unsigned game_copies, uint32_t *chain);

// Reads its head, and finds the rest without reading it. False if it is malformed.
// `error` is filled only if the record could not be unpacked.
bool fo_read_keyframe(fo_bytes record, fo_unpacked *scratch, fo_keyframe *frame, fo_error *error);

fo_game *fo_keyframe_game(const fo_keyframe *frame, bool explain, fo_error *error);
fo_world *fo_keyframe_world(const fo_keyframe *frame, const fo_world_def *def, fo_error *error);

bool fo_is_same_game(const fo_game *a, const fo_game *b); // Made from the same texts.

// Copies a world into the def's game, migrating it unless that is the same game.
fo_world *fo_carry_world(const fo_world_def *def, const fo_world *from, fo_listener losses,
                         fo_error *error);
