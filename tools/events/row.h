// One thing that happened in a recording, as a row of a table. docs/events.md says what each type
// of row has in each column.
#pragma once

#include "foliot/value.h"
#include "sim/base/buffer.h"

// clang-format off
#define FO_ROW_TYPES(X)                                                                       \
    X(JOIN, "join") X(LEAVE, "leave") X(PRESS, "press") X(SPAWN, "spawn") X(BECOME, "become") \
    X(REMOVE, "remove") X(DAMAGE, "damage") X(DEATH, "death") X(ENTER, "enter")               \
    X(EVENT, "event") X(WAVE, "wave") X(OUTCOME, "outcome") X(RESTART, "restart")             \
    X(BOOKMARK, "bookmark") X(FAILURE, "failure") X(LOAD, "load") X(RELOAD, "reload")         \
    X(GAP, "gap")
// clang-format on

#define FO_ROW_CONSTANT(constant, name) FO_ROW_##constant,
typedef enum fo_row_type { FO_ROW_TYPES(FO_ROW_CONSTANT) FO_ROW_TYPE_COUNT } fo_row_type;

extern const char *const fo_row_type_names[FO_ROW_TYPE_COUNT];

// An entity that a row is about, which may be gone by then. Zeroed, it is nobody.
typedef struct fo_party {
    fo_id id;
    const char *kind; // NULL if it was gone before the first tick that was played.
    int64_t player;
} fo_party;

// What a type of row does not have is zero, and is written as null.
typedef struct fo_event_row {
    fo_row_type type;
    int64_t tick;
    fo_party entity, by, origin;
    const char *name, *label, *machine, *zone;
    fo_vec position;
    fo_number value;
    bool has_position, has_value;
} fo_event_row;

// Writes the rows of one file, as JSON Lines or as CSV. Start with `{.path = path, .is_csv = csv}`.
typedef struct fo_row_format {
    const char *path;
    bool is_csv;
    unsigned tick_rate, dimensions;
    fo_buffer start; // The cells that every row of `start_tick` begins with.
    int64_t start_tick;
} fo_row_format;

extern const char fo_csv_header[];

void fo_add_row(fo_buffer *out, fo_row_format *format, const fo_event_row *row);
void fo_row_format_free(fo_row_format *format);
