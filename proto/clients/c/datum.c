// Reads msgpack in place, with no allocation and no recursion.
#include "internal.h"

#include <string.h>

typedef enum sort { ABSENT, NIL, NUMBER, TEXT, BINARY, LIST, MAP } sort;

typedef struct head {
    sort sort;
    double number;
    uint64_t size;       // Bytes, items or pairs.
    const uint8_t *body; // What follows the head.
} head;

static double number_of(unsigned tag, uint64_t bits, unsigned width) {
    if (tag == 0xca) {
        float real;
        memcpy(&real, &(uint32_t){(uint32_t)bits}, sizeof real);
        return real;
    }
    if (tag == 0xcb) {
        double real;
        memcpy(&real, &bits, sizeof real);
        return real;
    }
    uint64_t sign = UINT64_C(1) << (8 * width - 1);
    return tag >= 0xd0 && (bits & sign) ? -(double)(sign - (bits ^ sign)) : (double)bits;
}

// The tags from 0xc4 to 0xdf are followed by a length or a number. Extensions are not read.
static head read_long_head(unsigned tag, fo_datum value) {
    static const uint8_t widths[] = {1, 2, 4, 0, 0, 0, 4, 8, 1, 2, 4, 8, 1, 2,
                                     4, 8, 0, 0, 0, 0, 0, 1, 2, 4, 2, 4, 2, 4};
    unsigned width = widths[tag - 0xc4];
    if (!width || width >= (size_t)(value.end - value.at)) {
        return (head){ABSENT};
    }
    uint64_t bits = 0;
    for (unsigned i = 1; i <= width; i++) {
        bits = bits << 8 | value.at[i];
    }
    const uint8_t *body = value.at + 1 + width;
    if (tag >= 0xca && tag <= 0xd3) {
        return (head){NUMBER, number_of(tag, bits, width), 0, body};
    }
    return (head){tag < 0xca ? BINARY : tag < 0xdc ? TEXT : tag < 0xde ? LIST : MAP, 0, bits, body};
}

static head read_head(fo_datum value) {
    if (!value.at || value.at >= value.end || *value.at == 0xc1) {
        return (head){ABSENT};
    }
    unsigned tag = *value.at;
    head found = {NUMBER, tag < 0x80 ? tag : tag - 256.0, 0, value.at + 1};
    if (tag >= 0x80 && tag < 0xc0) {
        found.sort = tag < 0x90 ? MAP : tag < 0xa0 ? LIST : TEXT;
        found.size = tag & (found.sort == TEXT ? 31 : 15);
    } else if (tag >= 0xc0 && tag < 0xc4) {
        found.sort = tag == 0xc0 ? NIL : NUMBER;
        found.number = tag == 0xc3;
    } else if (tag >= 0xc4 && tag < 0xe0) {
        found = read_long_head(tag, value);
    }
    // Whatever is counted takes at least a byte.
    return found.sort && found.size <= (uint64_t)(value.end - found.body) ? found : (head){ABSENT};
}

fo_datum fo_datum_next(fo_datum item) {
    for (uint64_t unread = 1; unread > 0; unread--) {
        head found = read_head(item);
        if (!found.sort) {
            return (fo_datum){0};
        }
        item.at = found.body + (found.sort == TEXT || found.sort == BINARY ? found.size : 0);
        unread += found.sort == LIST ? found.size : found.sort == MAP ? 2 * found.size : 0;
    }
    return item;
}

fo_datum fo_datum_open(const void *bytes, size_t size) {
    fo_datum whole = {bytes, size ? (const uint8_t *)bytes + size : bytes};
    return fo_datum_next(whole).at == whole.end ? whole : (fo_datum){0};
}

size_t fo_datum_count(fo_datum list_or_map) {
    head found = read_head(list_or_map);
    return found.sort == LIST || found.sort == MAP ? (size_t)found.size : 0;
}

static fo_datum skip_within(fo_datum parent, size_t count) {
    fo_datum item = {read_head(parent).body, parent.end};
    while (count--) {
        item = fo_datum_next(item);
    }
    return item;
}

fo_datum fo_datum_key(fo_datum map, size_t index) {
    bool exists = read_head(map).sort == MAP && index < fo_datum_count(map);
    return exists ? skip_within(map, 2 * index) : (fo_datum){0};
}

fo_datum fo_datum_at(fo_datum list_or_map, size_t index) {
    if (read_head(list_or_map).sort == MAP) {
        return fo_datum_next(fo_datum_key(list_or_map, index));
    }
    return index < fo_datum_count(list_or_map) ? skip_within(list_or_map, index) : (fo_datum){0};
}

fo_datum fo_datum_get(fo_datum map, const char *key) {
    fo_datum item = fo_datum_key(map, 0);
    for (size_t left = fo_datum_count(map); item.at && left > 0; left--) {
        if (fo_datum_is(item, key)) {
            return fo_datum_next(item);
        }
        item = fo_datum_next(fo_datum_next(item));
    }
    return (fo_datum){0};
}

double fo_datum_number(fo_datum value, double otherwise) {
    head found = read_head(value);
    return found.sort == NUMBER ? found.number : otherwise;
}

const uint8_t *fo_datum_bytes(fo_datum text_or_binary, size_t *size) {
    head found = read_head(text_or_binary);
    bool has_bytes = found.sort == TEXT || found.sort == BINARY;
    *size = has_bytes ? (size_t)found.size : 0;
    return has_bytes ? found.body : NULL;
}

bool fo_datum_is(fo_datum value, const char *text) {
    head found = read_head(value);
    return found.sort == TEXT && text && found.size == strlen(text) &&
           memcmp(found.body, text, (size_t)found.size) == 0;
}

bool fo_datum_text(fo_datum value, char *text, size_t capacity) {
    head found = read_head(value);
    bool fits = found.sort == TEXT && found.size < capacity;
    if (fits) {
        memcpy(text, found.body, (size_t)found.size);
    }
    if (capacity) {
        text[fits ? found.size : 0] = '\0';
    }
    return fits;
}

int64_t fo_client_whole(fo_datum value) {
    double number = fo_datum_number(value, 0);
    return number >= 0 && number <= (double)(INT64_C(1) << 53) ? (int64_t)number : 0;
}
