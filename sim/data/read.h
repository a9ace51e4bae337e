// Reading nodes as the things that they should be. Each function reports what is wrong and lets
// the caller go on, so that one run finds every mistake. Each takes NULL, which fo_child gives for
// an absent key, and then reports nothing and leaves its result alone:
//
//     static const fo_form door = {"a door", .required = 1, .keys = {"to", "delay", "locked"}};
//     fo_read_form(reader, node, &door);
//     fo_read_bool(reader, fo_child(node, "locked"), &is_locked);
#pragma once

#include "foliot/value.h"
#include "sim/base/text.h"
#include "sim/data/data.h"
#include "sim/data/script.h"

// A map with fixed keys.
typedef struct fo_form {
    const char *what;  // "a kind"
    unsigned required; // This many of the first keys must have values.
    const char *keys[32];
} fo_form;

// Each returns whether the node is there, and good. An empty node passes for an empty map or list.
bool fo_read_form(fo_reader *reader, const fo_node *node, const fo_form *form);
bool fo_read_bool(fo_reader *reader, const fo_node *node, bool *value);
bool fo_read_number(fo_reader *reader, const fo_node *node, fo_number *value);
bool fo_read_whole(fo_reader *reader, const fo_node *node, int64_t least, int64_t most,
                   int64_t *value);
bool fo_read_duration(fo_reader *reader, const fo_node *node, unsigned tick_rate, fo_number *ticks);
// `words` ends in NULL.
bool fo_read_word(fo_reader *reader, const fo_node *node, const char *const *words,
                  unsigned *index);

// Whether it is true or false, in any of the ways that YAML spells them. It reports nothing.
bool fo_is_bool(const fo_node *node, bool *value);

// Each returns the node, or NULL if it has another shape. `what` is plural: "placements".
const fo_node *fo_read_list(fo_reader *reader, const fo_node *node, const char *what);
const fo_node *fo_read_map(fo_reader *reader, const fo_node *node, const char *what);

// The results are in the reader's `keep`, and NULL or zero where there is none.
const char *fo_read_text(fo_reader *reader, const fo_node *node);
fo_script fo_read_script(fo_reader *reader, const fo_node *node);
// Any data as JSON. Here alone quotes matter: 1 is a number, and "1" is text.
const char *fo_read_json(fo_reader *reader, const fo_node *node);

// Reports `expected WHAT, not ...`, and returns false.
bool fo_refuse_shape(fo_reader *reader, const fo_node *node, const char *what);

// Looking for the nearest spelling is slow, and pointless once no more errors will be shown.
static inline bool fo_has_said_enough(const fo_reader *reader) {
    return reader->report->error_count >= FO_COUNT(reader->report->heard);
}
