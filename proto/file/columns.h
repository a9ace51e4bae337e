// A state in a file: tables of columns, by name, so that neither this machine's byte order nor this
// release's layout reaches it.
//
// A field's cells are little-endian signed integers of the fewest bytes that hold them all, stored
// in planes: for each of its columns, every row's lowest byte, then every row's next, and so on.
// Planes put like bytes side by side, which is what lets zstd's fastest level do well.
#pragma once

#include "proto/msgpack.h"
#include "sim/world.h"

// A small file must not unpack to more memory than there is. A state with hundreds of vars that
// are all alike could pass this, so the writer pads one that would.
#define FO_FREE_CELLS (UINT64_C(1) << 26)
#define FO_CELLS_PER_BYTE 32

static inline uint64_t fo_cells_allowed(size_t size) {
    return FO_FREE_CELLS + FO_CELLS_PER_BYTE * (uint64_t)size;
}

// What a file calls each type, and each table that is no kind's.
static const char *const fo_saved_types[] = {
    [FO_NUMBER] = "number", [FO_VEC] = "vec",         [FO_BOOL] = "bool", [FO_ENTITY] = "entity",
    [FO_NAME] = "name",     [FO_INTEGER] = "integer", [FO_KEY] = "key",   [FO_TEXT] = "text",
};

static const char *const fo_saved_tables[FO_FIRST_KIND_TABLE] = {
    [FO_WORLD_TABLE] = "world",
    [FO_PLAYER_TABLE] = "players",
    [FO_SIGNAL_TABLE] = "signals",
    [FO_EVENT_TABLE] = "events",
};

// As msgpack. The bytes depend on the names and values alone.
void fo_write_columns(fo_writer *writer, const fo_state *state);

fo_world *fo_read_columns(fo_bytes bytes, const fo_world_def *def, fo_error *error);
