// A world's whole state, as tables that describe themselves. Hashing, saving, loading, diffing,
// JSON and streaming all walk this view, so none of them can leave a field out.
#pragma once

#include "foliot/value.h"

#include <stdbool.h>
#include <stddef.h>

// What the cells of an FO_NAME field mean. The first text may be NULL, which stands for none.
typedef struct fo_names {
    const char *const *texts;
    size_t count;
    const uint64_t *digests; // Optional; fo_digest of each text, and 0 for NULL.
} fo_names;

// A field's flags.
enum {
    FO_PRIVATE = 0,
    FO_STREAMED = 1,  // Clients may see it.
    FO_SHOWN = 2,     // JSON shows it even at its default.
    FO_EDITABLE = 4,  // An operator may set it.
    FO_DROPPABLE = 8, // A migration may drop it unasked, as it only serves rules that are gone.
    // These two say which kinds have a built-in field. With neither, a kind has it if its keys
    // call for it, or if a script or an action writes it.
    FO_EVERY_KIND = 16,
    FO_FROM_KEYS = 32, // Only its keys can call for it, as `health` does. Writers must check.
    FO_FOLLOWS_KIND =
        64,            // While play has not changed it, a migration gives it the kind's new value.
    FO_PERSONAL = 128, // Only the entity's own player may see it. It is not also FO_STREAMED.
    // It is the length of a list var, at the path PATH.length. The items follow, as PATH.0 and so
    // on up to the most that the list can hold. Those past the length are zero.
    FO_LIST_LENGTH = 256,
};

typedef struct fo_field {
    // Dots nest it in JSON, and a part that is a number makes a list: "position", "vars.target",
    // "entered.hunt.0". Fields whose paths begin alike are adjacent, with lists in order.
    const char *path;
    fo_type type;
    unsigned flags;
    uint32_t column, width; // Its cells are in `width` columns, from `column` on.
    fo_cell blank;          // Its default, which a table without this field implies.
    const fo_names *names;  // For FO_NAME.
    uint64_t label;         // fo_field_label, if that has been worked out; or 0.
} fo_field;

typedef struct fo_table {
    const char *name; // A kind's name, or what the fixed tables are called below.
    const fo_field *fields;
    size_t field_count;
    fo_cell **columns; // columns[field->column + axis][row]
    size_t row_count;
} fo_table;

// The fixed tables come first. After them is one table a kind, with "id" as its first field and
// rows in id order. sim/model/fields.h lists every field.
enum {
    FO_WORLD_TABLE,  // "world", one row: outcome, shared.NAME, zones.NAME.cleared, ...
    FO_PLAYER_TABLE, // "players", in the order of their first field, "player".
    FO_SIGNAL_TABLE, // "signals": every queue, by the first field, "to", then oldest first.
    FO_EVENT_TABLE,  // "events": what the last tick emitted for clients, by "number".
    FO_FIRST_KIND_TABLE,
};

typedef struct fo_state {
    uint64_t seed;
    int64_t tick;
    const fo_table *tables;
    size_t table_count;
} fo_state;

// Depends on names and values alone, not on the machine, the layout or the game's rules.
uint64_t fo_state_hash(const fo_state *state);
// What the names of a field and its table come to in that hash.
uint64_t fo_field_label(const char *table, bool is_kind, const char *path);

static inline bool fo_are_all(const fo_cell *cells, size_t count, fo_cell value) {
    fo_cell differences = 0;
    for (size_t i = 0; i < count; i++) {
        differences |= cells[i] ^ value;
    }
    return !differences;
}
