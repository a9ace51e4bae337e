// Short ways to make and read worlds. Each fails the test if it cannot do its job.
#pragma once

#include "sim/base/buffer.h"
#include "sim/world.h"

fo_game *play_game(const char *text, bool explain);
fo_world *play_world(fo_world_def def);
void play_ticks(fo_world *world, unsigned count);

// An entity's field, such as "position" or "vars.target". A value of one cell is in `x`.
fo_vec play_field(const fo_world *world, fo_id id, const char *path);

static inline bool play_same(fo_vec a, fo_vec b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Appends `[x, y]` or `[x, y, z]`.
void play_write_vec(fo_buffer *text, fo_vec v, unsigned dimensions);
