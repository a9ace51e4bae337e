// One feed's stream of frames: the last two scenes, and the frames made from them.
#pragma once

#include "proto/wire/packed.h"
#include "proto/wire/wire.h"
#include "sim/state/writer.h"

// The pairs of a frame that are the same for every client, ready to be spliced into a map.
typedef struct fo_pairs {
    fo_buffer bytes;
    size_t count; // Keys and values. 0 until someone needs them.
} fo_pairs;

typedef struct fo_stream {
    fo_encoding encoding;
    int64_t epoch;
    fo_sight sight;
    uint64_t serial; // Counts its scenes.
    fo_scene scene, before;
    fo_packer *packer;
    fo_buffer data; // Packed bits, on their way into a frame.
    fo_pairs changes, whole;
} fo_stream;

// Set `encoding`, `epoch` and `sight` in a zeroed stream first. These two are false if memory runs
// out, after which the stream can only be freed.
bool fo_stream_open(fo_stream *stream, const fo_game *game);
// Takes the next scene, with the rows of `events` from `first_event` on.
bool fo_stream_advance(fo_stream *stream, const fo_world *world, const fo_table *events,
                       size_t first_event);
void fo_stream_free(fo_stream *stream);

// Writes the latest frame into an open map.
void fo_stream_write(fo_stream *stream, bool full, fo_writer *writer);

// A player's entity in the latest scene, even if out of sight; FO_NONE if it has none.
fo_id fo_stream_entity(const fo_stream *stream, int64_t player);
