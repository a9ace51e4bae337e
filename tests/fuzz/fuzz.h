// What the fuzz targets share. A target states what must hold with FO_ASSERT.
#pragma once

#include "proto/replay.h"
#include "proto/wire/feed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// play.c
fo_source fuzz_stage_source(void);
const fo_game *fuzz_stage(void);
// A game may ask for seconds of work a tick, which is no finding. Accepts NULL.
void fuzz_lower_limits(fo_game *game);
void fuzz_check_error(const fo_error *error); // It can be shown to a person, and put into JSON.
fo_listener fuzz_listener(void);              // Checks each problem in that way.
// Adds what a player does on a tick: join, or use each of the game's inputs.
void fuzz_add_inputs(fo_inputs *inputs, const fo_game *game, int64_t tick);
// The world can be described, and comes back from a save with the same hash.
void fuzz_check_world(const fo_world *world);
// Plays a few ticks, streamed to the C client. `twin`, if there is one, must keep the same hash.
void fuzz_play(fo_world *world, fo_world *twin);
// Loads a game. If it is good, so is the copy that a save carries, and the two play alike.
void fuzz_game(fo_game_def def);

// files.c
bool fuzz_next_value(fo_bytes *rest, fo_bytes *value); // Takes a msgpack value off the front.
bool fuzz_next_line(fo_bytes *rest, fo_bytes *line);
// A copy with no byte to spare, so that the sanitizer sees a read past its end. The caller frees
// it.
char *fuzz_copy(fo_bytes bytes);
// The corpus holds saves and recordings without their checksums. These take them out, and put
// them back; the second result is such a copy.
void fuzz_unseal(fo_bytes file, fo_buffer *out);
fo_bytes fuzz_seal(fo_bytes values);
