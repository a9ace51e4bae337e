// Turns a world into frames for a room's clients. A feed is one stream of frames, shared by all the
// clients who have the same encoding, rate and view, and the same things hidden from them (see
// secrets.h), so that each frame is encoded once. A follower is one client's place on a feed. Feeds
// open and close as followers need them, so a room deals only with its set of feeds and with one
// follower for each client.
//
//     after every tick:        fo_feeds_publish(feeds, world, false);
//     then for each client that is not behind with its reading:
//                              if (fo_follower_write(follower, ack, out)) { send it }
//
// A follower that is passed over queues nothing, and gets a full frame when it is next asked.
// One thread at a time may use a set and its followers.
#pragma once

#include "proto/wire/wire.h"
#include "sim/base/buffer.h"
#include "sim/world.h"

typedef struct fo_feeds fo_feeds;
typedef struct fo_follower fo_follower;

// `world` is borrowed until the next publish or cut. The epoch starts at 0. NULL without memory.
fo_feeds *fo_feeds_create(const fo_world *world);
void fo_feeds_destroy(fo_feeds *feeds); // Accepts NULL. Destroy its followers first.

// Call after every tick, even with no client, and before any follower is asked. With `flush`,
// feeds at lower rates get this tick too: use it for the last tick and whenever the world is
// paused. A tick may be published twice.
void fo_feeds_publish(fo_feeds *feeds, const fo_world *world, bool flush);

// Call instead after a load, rewind or reload. The epoch rises, and everyone's next frame is full.
// If the game is another, send each client a new welcome before that frame. The old world and game
// may already be gone.
void fo_feeds_cut(fo_feeds *feeds, const fo_world *world);

int64_t fo_feeds_epoch(const fo_feeds *feeds);
size_t fo_feeds_count(const fo_feeds *feeds); // How many streams are being encoded.
size_t fo_feeds_size(const fo_feeds *feeds);  // The memory that they hold, in bytes.

typedef struct fo_follower_def {
    fo_encoding encoding;
    unsigned rate;    // Frames a second; 0 for every tick.
    fo_view view;     // Copied.
    int64_t player;   // 0 for a spectator.
    bool sees_hidden; // For a spectator: it also gets the kinds that have a `seen_by`.
    bool predicts;    // For a player: if the game is predicted, its frames carry baselines.
} fo_follower_def;

// Fails as FO_BAD_INPUT if the view names a zone that the game lacks.
fo_follower *fo_follower_create(fo_feeds *feeds, const fo_follower_def *def, fo_error *error);
void fo_follower_destroy(fo_follower *follower); // Accepts NULL.

// Appends the frame that this client is due, without its length, or returns false if it is due
// none. May be called at any time between ticks: right after the welcome, it gives the first frame.
// `ack` is the last `seq` applied, or -1. Running out of memory sets `out->failed`.
bool fo_follower_write(fo_follower *follower, int64_t ack, fo_buffer *out);
