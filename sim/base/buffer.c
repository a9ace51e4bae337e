#include "sim/base/buffer.h"

#include "sim/base/list.h"

#include <stdio.h>
#include <string.h>

char *fo_buffer_extend(fo_buffer *buffer, size_t size) {
    if (!buffer->failed && size >= buffer->capacity - buffer->size) {
        buffer->failed = size > SIZE_MAX / 2 ||
                         !fo_grow(&buffer->bytes, &buffer->capacity, buffer->size + size + 1, 1);
    }
    if (buffer->failed) {
        return NULL;
    }
    char *room = buffer->bytes + buffer->size;
    buffer->size += size;
    room[size] = '\0';
    return room;
}

void fo_buffer_add(fo_buffer *buffer, const void *bytes, size_t size) {
    char *room = fo_buffer_extend(buffer, size);
    if (room && size) {
        memcpy(room, bytes, size);
    }
}

void fo_buffer_text(fo_buffer *buffer, const char *text) {
    fo_buffer_add(buffer, text, strlen(text));
}

void fo_buffer_format(fo_buffer *buffer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int size = vsnprintf(NULL, 0, format, values);
    va_end(values);
    FO_ASSERT(size >= 0);
    char *room = fo_buffer_extend(buffer, (size_t)size);
    if (room) {
        va_start(values, format);
        (void)vsnprintf(room, (size_t)size + 1, format, values);
        va_end(values);
    }
}

void fo_buffer_clear(fo_buffer *buffer) {
    buffer->size = 0;
    buffer->failed = false;
    if (buffer->bytes) {
        buffer->bytes[0] = '\0';
    }
}

void fo_buffer_free(fo_buffer *buffer) {
    free(buffer->bytes);
    *buffer = (fo_buffer){0};
}
