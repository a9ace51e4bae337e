// A draft is a copy of a world's state that can be changed in any way, even to something that is
// impossible. It is checked only when it is made into a world again, as a save is when it is
// loaded.
//
// It has the tables of sim/state.h, but stores them by row, so that rows are easy to add and
// remove.
#pragma once

#include "proto/msgpack.h"
#include "sim/base/list.h"
#include "sim/world.h"

typedef struct fo_draft_table {
    fo_table about;   // Its name, and its fields with columns that count from 0. It has no cells.
    size_t row_width; // In cells.
    FO_LIST(fo_cell) cells;
} fo_draft_table;

typedef struct fo_state_draft {
    const fo_game *game; // Borrowed.
    uint64_t seed;
    int64_t tick;
    fo_draft_table *tables;
    size_t table_count;
} fo_state_draft;

// It stays valid until a row is removed from its table. A NULL table stands for no row.
typedef struct fo_draft_row {
    fo_draft_table *table;
    size_t index;
} fo_draft_row;

// Close it whether or not this fails.
bool fo_draft_open(fo_state_draft *draft, const fo_world *world, fo_error *error);
void fo_draft_close(fo_state_draft *draft);

// Refuses an impossible state, with its path, as FO_BAD_FILE.
fo_world *fo_draft_world(const fo_state_draft *draft, fo_error *error);

size_t fo_draft_row_count(const fo_draft_table *table);
fo_cell *fo_draft_cells(fo_draft_row row, const fo_field *field); // As many as the field is wide.
fo_cell *fo_draft_cell_at(fo_draft_row row, const char *path);    // NULL if it has no such field.
fo_cell fo_draft_number(fo_draft_row row); // Its first field: an id, or a player's number.
fo_draft_row fo_draft_world_row(const fo_state_draft *draft);
fo_draft_table *fo_draft_kind(const fo_state_draft *draft, const char *name); // Or NULL.

// Appends a row whose fields are all at their defaults. Gives no row if memory runs out.
fo_draft_row fo_draft_add_row(fo_draft_table *table, fo_error *error);
// Sets each field whose path is `path`, or lies below it, to its default.
void fo_draft_blank(fo_draft_row row, const char *path);

// Adds an entity and its parts as an operator's spawn would, but runs none of its scripts. It gets
// the next id, unless `id` is given. Gives no row if it fails.
fo_draft_row fo_draft_spawn(fo_state_draft *draft, const fo_input *spawn, fo_id id,
                            fo_error *error);

// To remove entities, doom each one and then sweep. Their parts and queued signals go with them,
// and their players are left to respawn.
void fo_draft_doom(fo_draft_row entity);
void fo_draft_sweep(fo_state_draft *draft);
