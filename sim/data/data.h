// YAML and JSON, read into a tree of small nodes that never changes. All of it allocates from
// arenas, so it runs within fo_arena_try:
//
//     fo_reader reader = fo_reader_make(&arena, &report);
//     const fo_node *root = fo_read_data(&reader, source);
//     ...
//     fo_reader_free(&reader); // After fo_arena_try has returned.
#pragma once

#include "sim/base/arena.h"
#include "sim/base/buffer.h"
#include "sim/game.h"

enum {
    FO_MAX_DATA_SIZE = 128 << 20, // Bytes, in all the files of one reader.
    FO_MAX_DATA_NODES = 32 << 20, // Likewise.
    FO_MAX_DATA_DEPTH = 64,
    FO_MAX_CSV_SIZE = 8 << 20, // Bytes in one file.
    FO_MAX_CSV_COLUMNS = 256,
    FO_MAX_ANCHORS = 1024,
    FO_MAX_ALIASED = 4 << 20, // Nodes and bytes of text that a file's aliases may add.
};

#define FO_COUNT_BITS 0x1fffffffU // The limits above keep every count within these.

typedef enum fo_shape {
    FO_EMPTY,  // Nothing, `null` or `~`.
    FO_SCALAR, // Always text, so `no` and `010` hold no surprises.
    FO_SEQUENCE,
    FO_MAP, // Its keys are scalars, in name order, and none is there twice.
} fo_shape;

// Sixteen bytes, because a game may hold millions.
typedef struct fo_node {
    union {
        const char *text;
        const struct fo_node *items;
        const struct fo_pair *pairs;
    };
    uint32_t offset;     // Into the reader's files, laid end to end.
    unsigned count : 29; // Bytes, items or pairs.
    unsigned shape : 2;
    unsigned is_quoted : 1;
} fo_node;

typedef struct fo_pair {
    fo_node key, value;
} fo_pair;

typedef struct fo_data_file {
    fo_source source; // As UTF-8, with plain newlines.
    uint32_t start;   // Its first offset.
    const fo_where *milestones;
} fo_data_file;

typedef struct fo_reader {
    fo_arena *keep;   // The files, and all that fo_read_* return except nodes.
    fo_arena scratch; // The nodes.
    fo_report *report;
    FO_LIST(fo_data_file) files;
    size_t node_count;
    fo_buffer text; // For building texts in.
} fo_reader;

fo_reader fo_reader_make(fo_arena *keep, fo_report *report); // Within fo_arena_try on `keep`.
void fo_reader_free(fo_reader *reader);                      // Accepts a zeroed reader.

// Copies the source. NULL, with the cause reported, if it is not well formed.
const fo_node *fo_read_data(fo_reader *reader, fo_source source);

// The same for a CSV file, as spreadsheets save it. It gives a list with a map for each row, whose
// keys are the names of the columns, in lower case. Empty cells are left out.
const fo_node *fo_read_csv(fo_reader *reader, fo_source source);

// Nodes that were not read from a file. Each borrows what it is given.
fo_node fo_make_scalar(const char *text, uint32_t offset);
fo_node fo_make_list(const fo_node *items, size_t count, uint32_t offset);
// The keys must all differ. It puts them in name order.
fo_node fo_make_map(fo_pair *pairs, size_t count, uint32_t offset);

fo_where fo_node_where(const fo_reader *reader, const fo_node *node);
// Reports an error at a node, and returns false.
bool fo_refuse(fo_reader *reader, const fo_node *node, const char *format, ...) FO_PRINTF(3, 4);

// Each takes NULL, or a node of another shape, as empty.
const fo_pair *fo_find_pair(const fo_node *map, const char *key);
const fo_node *fo_child(const fo_node *map, const char *key); // NULL also if the value is empty.

static inline size_t fo_count_of(const fo_node *node, fo_shape shape) {
    return node && node->shape == shape ? node->count : 0;
}

// clang-format off
#define FO_EACH_ITEM(item, sequence)                                                            \
    for (const fo_node *item##_of = (sequence),                                                 \
                       *item = fo_count_of(item##_of, FO_SEQUENCE) ? item##_of->items : NULL;   \
         item && item < item##_of->items + item##_of->count; item++)

#define FO_EACH_PAIR(pair, map)                                                                 \
    for (const fo_node *pair##_of = (map); pair##_of && pair##_of->shape == FO_MAP;             \
         pair##_of = NULL)                                                                      \
        for (const fo_pair *pair = pair##_of->pairs;                                            \
             pair < pair##_of->pairs + pair##_of->count; pair++)
// clang-format on
