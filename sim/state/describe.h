// A state as nested maps and lists: whole, or a row or a key at a time for those who send changes.
#pragma once

#include "sim/base/sort.h"
#include "sim/state.h"
#include "sim/state/paths.h"
#include "sim/state/writer.h"

// Which fields are written. Zeroed, it means private ones too, but only if they are FO_SHOWN or not
// at their default. A list is written whole or not at all.
typedef struct fo_filter {
    unsigned flags; // Only fields with all of these: FO_STREAMED for what clients may see.
    bool defaults;  // Fields at their default too, so that a return to it can be sent.
} fo_filter;

// The whole state with its hash, private fields included, as `run --json` prints it. If `only` is
// an id, other entities are left out.
void fo_write_state(fo_writer *writer, const fo_state *state, fo_id only);

// One entity, as a map. It always has id, kind, position, velocity, health, states and vars; and
// its queued `signals`, if it has any and the filter lets private fields through.
void fo_write_entity(fo_writer *writer, const fo_state *state, size_t table, size_t row,
                     fo_filter filter);

// A row of any table, such as an event or a player, as a map.
void fo_write_row(fo_writer *writer, const fo_table *table, size_t row, fo_filter filter);

// Writes the key and its value into an open map. False, with nothing written, if no field passes.
bool fo_write_branch(fo_writer *writer, const fo_table *table, fo_branch branch, size_t row,
                     fo_filter filter);

// Like fo_write_branch, without the key.
bool fo_write_branch_value(fo_writer *writer, const fo_table *table, fo_branch branch, size_t row,
                           fo_filter filter);

// One field's value.
void fo_write_field(fo_writer *writer, const fo_table *table, const fo_field *field, size_t row);
static inline fo_cell fo_cell_at(const fo_table *table, const fo_field *field, size_t axis,
                                 size_t row) {
    const fo_cell *column = axis < field->width ? table->columns[field->column + axis] : NULL;
    return column ? column[row] : field->blank;
}

static inline fo_vec fo_vec_at(const fo_table *table, const fo_field *field, size_t row) {
    return (fo_vec){{fo_cell_at(table, field, 0, row), fo_cell_at(table, field, 1, row),
                     fo_cell_at(table, field, 2, row)}};
}

// The text of an FO_NAME field; NULL for none.
static inline const char *fo_name_at(const fo_table *table, const fo_field *field, size_t row) {
    return field->names->texts[fo_cell_at(table, field, 0, row)];
}

typedef struct fo_short_text {
    char text[FO_TEXT_MAX + 1];
} fo_short_text;

// The text of an FO_TEXT field, such as a player's name.
fo_short_text fo_short_text_at(const fo_table *table, const fo_field *field, size_t row);

// Finds a player's row in FO_PLAYER_TABLE. False if the player has not joined.
bool fo_find_player_row(const fo_table *players, int64_t player, size_t *row);

// Lists every entity in id order: an item's key is the id. False if memory runs out.
bool fo_list_entities(const fo_state *state, fo_sorter *entities);

static inline size_t fo_listed_table(fo_sort_item entity) {
    return (size_t)(entity.value >> 32);
}

static inline size_t fo_listed_row(fo_sort_item entity) {
    return (size_t)(entity.value & UINT32_MAX);
}

// The rows of FO_SIGNAL_TABLE that are one entity's queue, and those rows as a list.
typedef struct fo_queue {
    size_t first, end;
} fo_queue;

fo_queue fo_find_queue(const fo_state *state, fo_id entity);
void fo_write_queue(fo_writer *writer, const fo_state *state, fo_queue queue);
