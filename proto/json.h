// Parsing JSON. Use this and not json_loads, which can misread a text when memory runs out.
#pragma once

#include "proto/msgpack.h"

#include <jansson.h>

// Lets fo_parse_json see every failed allocation. It sets Jansson's allocator for the whole
// process, so it is for main to call, before there are threads; the library never does.
void fo_watch_json_memory(void);

// `flags` are Jansson's. Fails as FO_BAD_INPUT or FO_NO_MEMORY.
json_t *fo_parse_json(fo_bytes text, size_t flags, fo_error *error);

// A new Jansson copy of a tree, for a caller that keeps part of a message. Whole numbers become
// integers, what JSON cannot hold becomes null, and a key that is not text is left out. NULL if
// `value` is NULL or memory runs out.
json_t *fo_object_to_json(const msgpack_object *value);
