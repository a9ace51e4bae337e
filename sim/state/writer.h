// Writes maps, lists and scalars into a buffer, without knowing as what. JSON is here and msgpack
// is in proto/msgpack.h, so one walk of the state serves files, terminals and the wire.
// Nothing here fails: look at the buffer's `failed` at the end.
#pragma once

#include "foliot/value.h"
#include "sim/base/buffer.h"

enum { FO_WRITER_DEPTH = 64 };

typedef struct fo_nesting {
    bool is_map;
    size_t start; // Where it begins in the buffer.
    size_t count; // Values so far; a map's keys count too.
} fo_nesting;

typedef struct fo_writer {
    const struct fo_notation *notation;
    fo_buffer *out;
    size_t depth;
    fo_nesting levels[FO_WRITER_DEPTH + 1]; // Level 0 holds the outermost values.
} fo_writer;

fo_writer fo_json_writer(fo_buffer *out); // One line, with no spaces and no final newline.

// In a map, write a key (any text) and its value by turns. No count is needed ahead.
void fo_write_map(fo_writer *writer);
void fo_write_list(fo_writer *writer);
void fo_write_end(fo_writer *writer);
// Returns `writer`, so that a pair is one line: fo_write_integer(fo_key(writer, "tick"), tick).
fo_writer *fo_key(fo_writer *writer, const char *key);

void fo_write_null(fo_writer *writer);
void fo_write_bool(fo_writer *writer, bool value);
void fo_write_integer(fo_writer *writer, int64_t value);
void fo_write_unsigned(fo_writer *writer, uint64_t value);
void fo_write_number(fo_writer *writer, fo_number value); // An integer if it is whole.
void fo_write_real(fo_writer *writer, double value);      // Null unless it is finite.
void fo_write_vec(fo_writer *writer, fo_vec value, unsigned dimensions);
void fo_write_hex(fo_writer *writer, uint64_t bits); // A text of 16 digits, as hashes are shown.
void fo_write_text(fo_writer *writer, const char *text); // UTF-8; null for NULL.
void fo_write_sized_text(fo_writer *writer, const char *text, size_t size);
void fo_write_bytes(fo_writer *writer, const void *bytes, size_t size); // Base64 in JSON.
// Splices in `count` values that a writer of the same notation made at its level 0.
void fo_write_encoded(fo_writer *writer, const void *bytes, size_t size, size_t count);

// What a notation supplies.
typedef struct fo_notation {
    void (*separate)(fo_buffer *out,
                     const fo_nesting *level); // Optional; called before each value.
    void (*open)(fo_buffer *out, const fo_nesting *level);
    void (*close)(fo_buffer *out, const fo_nesting *level);
    void (*null)(fo_buffer *out);
    void (*boolean)(fo_buffer *out, bool value);
    void (*integer)(fo_buffer *out, bool is_negative, uint64_t magnitude);
    void (*fraction)(fo_buffer *out, fo_number value);
    void (*real)(fo_buffer *out, double value);
    void (*text)(fo_buffer *out, const char *text, size_t size);
    void (*bytes)(fo_buffer *out, const void *bytes, size_t size);
} fo_notation;
