// A small game, and short ways to play it through a timeline. Each fails the test if it cannot.
#pragma once

#include "proto/replay.h"
#include "tests/support/play.h"

#include <criterion/criterion.h>

// Ten ticks a second. The walker (entity 1) goes one unit a tick times its `speed`, and a signal
// `swarm` makes it pass the limit on entities. It must never be to the left of -1000.
extern const char story_game[];

typedef struct story {
    fo_game *game;
    fo_timeline *timeline;
    fo_buffer file;
    bool is_refusing; // The sink takes nothing while this is set.
} story;

void story_begin(story *s, const char *game, size_t history_bytes);
void story_stop(story *s); // Ends the timeline, and with it the recording.
void story_free(story *s);

void story_play(story *s, int64_t ticks);
void story_set_speed(story *s, int64_t speed); // In the next tick, which this plays.
int64_t story_tick(const story *s);
uint64_t story_hash(const story *s);
int64_t walker_x(const fo_world *world);

static inline fo_bytes bytes_of(const fo_buffer *buffer) {
    return (fo_bytes){buffer->bytes, buffer->size};
}

fo_recording *open_recording(const fo_buffer *file);
// Plays every tick in the file, abandoned or not, and returns the last hash.
uint64_t replay_all(const fo_recording *recording);
int64_t walker_x_at(const fo_recording *recording, int64_t tick);
