// JSON, as a notation for fo_writer.
#include "sim/base/text.h"
#include "sim/number/decimal.h"
#include "sim/state/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put(fo_buffer *out, char byte) {
    char *room = fo_buffer_extend(out, 1);
    if (room) {
        *room = byte;
    }
}

static void separate(fo_buffer *out, const fo_nesting *level) {
    if (level->count > 0) {
        put(out, level->is_map && level->count % 2 ? ':' : ',');
    }
}

static void open_level(fo_buffer *out, const fo_nesting *level) {
    put(out, level->is_map ? '{' : '[');
}

static void close_level(fo_buffer *out, const fo_nesting *level) {
    put(out, level->is_map ? '}' : ']');
}

static void write_null(fo_buffer *out) {
    fo_buffer_text(out, "null");
}

static void write_bool(fo_buffer *out, bool value) {
    fo_buffer_text(out, value ? "true" : "false");
}

static void write_integer(fo_buffer *out, bool is_negative, uint64_t magnitude) {
    char digits[21];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    if (is_negative) {
        digits[--start] = '-';
    }
    fo_buffer_add(out, digits + start, sizeof digits - start);
}

static void write_fraction(fo_buffer *out, fo_number value) {
    fo_decimal decimal = fo_spell(value);
    fo_buffer_add(out, decimal.text, decimal.size);
}

static void write_real(fo_buffer *out, double value) {
    char text[40];
    (void)snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, NULL) != value) {
        (void)snprintf(text, sizeof text, "%.17g", value);
    }
    char *comma = strchr(text, ','); // A host may have set a locale.
    if (comma) {
        *comma = '.';
    }
    fo_buffer_text(out, text);
}

static void write_escaped(fo_buffer *out, const char *text, size_t size) {
    size_t plain = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte >= ' ' && byte != '"' && byte != '\\' && byte != 0x7f) {
            continue;
        }
        fo_buffer_add(out, text + plain, i - plain);
        plain = i + 1;
        if (byte == '"' || byte == '\\' || byte == '\n') {
            fo_buffer_format(out, "\\%c", byte == '\n' ? 'n' : byte);
        } else {
            fo_buffer_format(out, "\\u%04x", byte);
        }
    }
    fo_buffer_add(out, text + plain, size - plain);
}

// A path may hold any bytes, and one that is not UTF-8 would spoil the whole document.
static void write_text(fo_buffer *out, const char *text, size_t size) {
    put(out, '"');
    for (size_t done = 0; done < size; done++) {
        size_t valid = fo_utf8_prefix(text + done, size - done);
        write_escaped(out, text + done, valid);
        done += valid;
        if (done < size) {
            fo_buffer_text(out, "\\ufffd");
        }
    }
    put(out, '"');
}

static void write_base64(fo_buffer *out, const void *bytes, size_t size) {
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    const unsigned char *in = bytes;
    put(out, '"');
    for (size_t i = 0; i < size; i += 3) {
        uint32_t bits = 0;
        for (size_t j = 0; j < 3; j++) {
            bits = bits << 8 | (i + j < size ? in[i + j] : 0);
        }
        for (size_t j = 0; j < 4; j++) {
            put(out, digits[i + j <= size ? bits >> (18 - 6 * j) & 63 : 64]);
        }
    }
    put(out, '"');
}

fo_writer fo_json_writer(fo_buffer *out) {
    static const fo_notation json = {
        .separate = separate,
        .open = open_level,
        .close = close_level,
        .null = write_null,
        .boolean = write_bool,
        .integer = write_integer,
        .fraction = write_fraction,
        .real = write_real,
        .text = write_text,
        .bytes = write_base64,
    };
    return (fo_writer){.notation = &json, .out = out};
}
