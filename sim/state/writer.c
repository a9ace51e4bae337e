#include "sim/state/writer.h"

#include <math.h>
#include <string.h>

static fo_buffer *next_value(fo_writer *writer) {
    fo_nesting *level = &writer->levels[writer->depth];
    if (writer->notation->separate) {
        writer->notation->separate(writer->out, level);
    }
    level->count++;
    return writer->out;
}

static void open_level(fo_writer *writer, bool is_map) {
    FO_ASSERT(writer->depth < FO_WRITER_DEPTH);
    fo_buffer *out = next_value(writer);
    fo_nesting *level = &writer->levels[++writer->depth];
    *level = (fo_nesting){.is_map = is_map, .start = out->size};
    writer->notation->open(out, level);
}

void fo_write_map(fo_writer *writer) {
    open_level(writer, true);
}

void fo_write_list(fo_writer *writer) {
    open_level(writer, false);
}

void fo_write_end(fo_writer *writer) {
    FO_ASSERT(writer->depth > 0);
    const fo_nesting *level = &writer->levels[writer->depth--];
    FO_ASSERT(!level->is_map || level->count % 2 == 0);
    writer->notation->close(writer->out, level);
}

fo_writer *fo_key(fo_writer *writer, const char *key) {
    fo_write_sized_text(writer, key, strlen(key));
    return writer;
}

void fo_write_null(fo_writer *writer) {
    writer->notation->null(next_value(writer));
}

void fo_write_bool(fo_writer *writer, bool value) {
    writer->notation->boolean(next_value(writer), value);
}

void fo_write_integer(fo_writer *writer, int64_t value) {
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    writer->notation->integer(next_value(writer), value < 0, magnitude);
}

void fo_write_unsigned(fo_writer *writer, uint64_t value) {
    writer->notation->integer(next_value(writer), false, value);
}

void fo_write_number(fo_writer *writer, fo_number value) {
    if (value % FO_ONE == 0) {
        fo_write_integer(writer, value / FO_ONE);
    } else {
        writer->notation->fraction(next_value(writer), value);
    }
}

void fo_write_real(fo_writer *writer, double value) {
    if (isfinite(value)) {
        writer->notation->real(next_value(writer), value);
    } else {
        fo_write_null(writer);
    }
}

void fo_write_vec(fo_writer *writer, fo_vec value, unsigned dimensions) {
    fo_write_list(writer);
    for (unsigned axis = 0; axis < dimensions; axis++) {
        fo_write_number(writer, value.axis[axis]);
    }
    fo_write_end(writer);
}

void fo_write_hex(fo_writer *writer, uint64_t bits) {
    char digits[16];
    for (size_t i = sizeof digits; i-- > 0; bits >>= 4) {
        digits[i] = "0123456789abcdef"[bits & 15];
    }
    fo_write_sized_text(writer, digits, sizeof digits);
}

void fo_write_text(fo_writer *writer, const char *text) {
    if (text) {
        fo_write_sized_text(writer, text, strlen(text));
    } else {
        fo_write_null(writer);
    }
}

void fo_write_sized_text(fo_writer *writer, const char *text, size_t size) {
    writer->notation->text(next_value(writer), text, size);
}

void fo_write_bytes(fo_writer *writer, const void *bytes, size_t size) {
    writer->notation->bytes(next_value(writer), bytes, size);
}

void fo_write_encoded(fo_writer *writer, const void *bytes, size_t size, size_t count) {
    if (count > 0) {
        fo_buffer_add(next_value(writer), bytes, size);
        writer->levels[writer->depth].count += count - 1;
    }
}
