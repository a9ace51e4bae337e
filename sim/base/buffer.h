// Bytes that grow as they are written. Running out of memory is remembered, so that a writer
// checks once, at the end. A zeroed buffer is empty and ready.
#pragma once

#include "sim/base/fail.h"

typedef struct fo_buffer {
    char *bytes; // Once anything is written, followed by a zero that `size` leaves out.
    size_t size, capacity;
    bool failed;
} fo_buffer;

// Adds `size` bytes for the caller to fill. NULL if the buffer has failed.
char *fo_buffer_extend(fo_buffer *buffer, size_t size);
void fo_buffer_add(fo_buffer *buffer, const void *bytes, size_t size);
void fo_buffer_text(fo_buffer *buffer, const char *text);
void fo_buffer_format(fo_buffer *buffer, const char *format, ...) FO_PRINTF(2, 3);
void fo_buffer_clear(fo_buffer *buffer); // Keeps the memory, and forgets a failure.
void fo_buffer_free(fo_buffer *buffer);

static inline void fo_buffer_swap(fo_buffer *a, fo_buffer *b) {
    fo_buffer held = *a;
    *a = *b;
    *b = held;
}
