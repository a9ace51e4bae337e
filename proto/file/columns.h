// A state in a file: tables of columns, by name, so that neither this machine's byte order nor this
// release's layout reaches it.
#pragma once

#include "proto/msgpack.h"
#include "sim/world.h"

// A small file must not unpack to more memory than there is. A state with hundreds of vars that
// are all alike could pass this, so the writer pads one that would.
#define FO_FREE_CELLS (UINT64_C(1) << 26)
#define FO_CELLS_PER_BYTE 32

// As msgpack. The bytes depend on the names and values alone.
void fo_write_columns(fo_writer *writer, const fo_state *state);

fo_world *fo_read_columns(fo_bytes bytes, const fo_world_def *def, fo_error *error);
