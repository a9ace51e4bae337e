// Writing msgpack, and reading untrusted msgpack or JSON. Both are read into the same kind of tree,
// msgpack-c's msgpack_object, so that one reader of a message, an input or a file serves both.
#pragma once

#include "sim/state/writer.h"

#include <msgpack.h>

enum {
    FO_UNPACK_DEPTH = 24,       // Maps and lists within each other.
    FO_UNPACK_VALUES = 1 << 23, // Each takes 24 bytes once it is read.
    FO_UNPACK_BLOCK = 1024,     // The least memory that a tree takes, in bytes.
};

typedef struct fo_bytes {
    const char *data;
    size_t size;
} fo_bytes;

// Every value takes its shortest form, and a number that is not whole is a float64.
fo_writer fo_msgpack_writer(fo_buffer *out);

// The size of the first value; 0 if it is cut short or not msgpack. It allocates nothing.
size_t fo_measure(fo_bytes bytes);

// A value that has been read. A zeroed one is empty and ready, and can be read into many times.
typedef struct fo_unpacked {
    msgpack_object root; // Its texts have a size, and need not end in a zero.
    msgpack_zone *zone;  // The memory of the tree.
} fo_unpacked;

// Reads `bytes`, which must be exactly one value, and which the tree's texts point into. Refuses as
// FO_BAD_INPUT a count that the bytes cannot hold, deep nesting, invalid UTF-8 and a repeated key.
bool fo_unpack(fo_unpacked *value, fo_bytes bytes, fo_error *error);
// The same for JSON. The tree has its own copies of the texts, and each ends in a zero.
bool fo_unpack_json(fo_unpacked *value, fo_bytes text, fo_error *error);
void fo_unpacked_free(fo_unpacked *value);

// What those two readers share. The first empties a tree, and is false if memory runs out. The
// second is asked before each value is taken, with the number of maps and lists around it.
bool fo_unpacked_reset(fo_unpacked *value);
bool fo_check_unpack_limits(size_t values_before, size_t depth, bool has_items, fo_error *error);

void fo_write_object(fo_writer *writer, const msgpack_object *value); // Null for an extension.

// All of these accept NULL, and answer NULL or false for a value of another type.
const msgpack_object *fo_map_get(const msgpack_object *map, const char *key);
const msgpack_object *fo_map_given(const msgpack_object *map, const char *key); // NULL for nil.
bool fo_is_text(const msgpack_object *value, const char *text);
bool fo_as_bool(const msgpack_object *value, bool *result);
bool fo_as_unsigned(const msgpack_object *value, uint64_t *result);
// A seed has 64 bits, which is more than a JSON number carries, so it may be a text of digits.
bool fo_as_seed(const msgpack_object *value, uint64_t *seed);
// A whole float will do, as some languages have nothing else.
bool fo_as_integer(const msgpack_object *value, int64_t least, int64_t most, int64_t *result);
bool fo_as_number(const msgpack_object *value, fo_number *result); // False if out of range.
bool fo_as_vec(const msgpack_object *value, unsigned dimensions, fo_vec *result);
// Copies it and adds a zero. False if it does not fit, or holds a zero itself.
bool fo_as_text(const msgpack_object *value, char *result, size_t capacity);
