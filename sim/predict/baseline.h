// A baseline is what the server tells a predicting client with each frame, and what the client
// predicts from. It has the whole state of the player's own entity, and only the public fields of
// the few entities near it that could affect it. The seed and hidden entities are never in it.
//
// All its numbers are varints. Tables, fields and names go by 32 bits of their digests, because the
// client's game is an excerpt (see sim/load/excerpt.h) and numbers them differently.
//
//     baseline:  tick, ack + 1, player, then tables to the end
//     table:     label, rows, then fields up to a 0
//     field:     width, label, then each axis's cell for each row, with the sign in the lowest bit
#pragma once

#include "sim/base/buffer.h"
#include "sim/world.h"

enum {
    FO_BASELINE_SOLIDS = 16, // The nearest solid entities that it carries,
    FO_BASELINE_OTHERS = 8,  // and the nearest others that the player's scripts mention.
    FO_BASELINE_SIGNALS = 256,
};

// `hidden` is in order. `ack` is the last `seq` applied, or -1.
void fo_write_baseline(fo_buffer *out, const fo_world *world, int64_t player, int64_t ack,
                       const fo_ids *hidden);

typedef struct fo_baseline {
    fo_world *world; // The caller's to destroy.
    int64_t player, ack;
} fo_baseline;

// Fails as FO_BAD_FILE if the bytes are damaged, or give a state that no play could reach.
bool fo_read_baseline(const fo_game *excerpt, const void *bytes, size_t size, fo_baseline *baseline,
                      fo_error *error);

static inline uint32_t fo_table_label(const char *name, size_t table) {
    return (uint32_t)fo_field_label(name, table >= FO_FIRST_KIND_TABLE, "");
}

static inline uint32_t fo_name_label(const char *text) {
    return text ? (uint32_t)fo_field_label("", false, text) : 0;
}
