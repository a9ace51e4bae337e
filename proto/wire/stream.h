// A stream turns one feed's scenes into encoded frames. It keeps the last two scenes, and encodes
// the frame of changes and the full frame at most once each, however many clients are sent them.
#pragma once

#include "proto/wire/packed.h"
#include "proto/wire/wire.h"
#include "sim/state/writer.h"

// Some encoded keys and values of a frame, ready to be copied into each client's message.
typedef struct fo_encoded_pairs {
    fo_buffer bytes;
    size_t count; // Keys and values. 0 until they have been encoded.
} fo_encoded_pairs;

typedef struct fo_stream {
    fo_encoding encoding;
    int64_t epoch;
    fo_view_filter filter;
    uint64_t serial; // Counts its scenes.
    fo_scene scene, before;
    fo_packer *packer; // Only for the packed encoding.
    fo_buffer data;    // Scratch space for the packer's bits.
    fo_encoded_pairs changes, whole;
    fo_encoded_pairs died; // The entities of `before` that the world no longer has, if any.
} fo_stream;

// Set `encoding`, `epoch` and `filter` in a zeroed stream first. These two are false if memory runs
// out, after which the stream can only be freed.
bool fo_stream_open(fo_stream *stream, const fo_game *game);
// Takes the next scene, with the events in `log` from row `first_event` on.
bool fo_stream_advance(fo_stream *stream, const fo_world *world, const fo_scene *log,
                       size_t first_event);
void fo_stream_free(fo_stream *stream);
size_t fo_stream_size(const fo_stream *stream); // The memory that it holds, in bytes.

// Each writes its part of the latest frame into an open map.
void fo_stream_write(fo_stream *stream, bool full, fo_writer *writer);
void fo_stream_write_died(const fo_stream *stream, fo_writer *writer);

// A player's entity in the latest scene, even if it is out of view; FO_NONE if it has none.
fo_id fo_stream_entity(const fo_stream *stream, int64_t player);
