// Reads untrusted msgpack. msgpack-c allocates whatever a count asks for, and accepts invalid UTF-8
// and repeated keys, so we check the bytes before it parses them and its tree afterwards.
#include "proto/msgpack.h"
#include "sim/base/sort.h"
#include "sim/base/text.h"

#include <string.h>
#include <xxhash.h>

// Walking the bytes ------------------------------------------------------------------------------

// What follows each first byte from 0xc0 to 0xdf: a count, then fixed bytes, then what is counted.
enum { BYTES, VALUES, PAIRS, UNUSED };
static const struct {
    uint8_t count_size, fixed_size, counts;
} layouts[32] = {
    {0, 0},         {0, 0, UNUSED}, {0, 0},        {0, 0},                 // nil, -, false, true
    {1, 0},         {2, 0},         {4, 0},                                // bin
    {1, 1},         {2, 1},         {4, 1},                                // ext
    {0, 4},         {0, 8},                                                // float
    {0, 1},         {0, 2},         {0, 4},        {0, 8},                 // uint
    {0, 1},         {0, 2},         {0, 4},        {0, 8},                 // int
    {0, 2},         {0, 3},         {0, 5},        {0, 9},        {0, 17}, // fixext
    {1, 0},         {2, 0},         {4, 0},                                // str
    {2, 0, VALUES}, {4, 0, VALUES}, {2, 0, PAIRS}, {4, 0, PAIRS},
};

// Skips a scalar, or the head of a map or list, and gives the number of values within it.
static inline bool skip_head(fo_bytes bytes, size_t *at, uint64_t *within) {
    if (*at >= bytes.size) {
        return false;
    }
    const unsigned char *data = (const unsigned char *)bytes.data;
    unsigned first = data[(*at)++];
    uint64_t count = 0, fixed = 0;
    unsigned counts = BYTES;
    if (first >= 0x80 && first < 0xc0) {
        counts = first < 0x90 ? PAIRS : first < 0xa0 ? VALUES : BYTES;
        count = first & (counts == BYTES ? 31 : 15);
    } else if (first >= 0xc0 && first < 0xe0) {
        size_t count_size = layouts[first - 0xc0].count_size;
        counts = layouts[first - 0xc0].counts;
        fixed = layouts[first - 0xc0].fixed_size;
        if (counts == UNUSED || count_size > bytes.size - *at) {
            return false;
        }
        for (size_t i = 0; i < count_size; i++) {
            count = count << 8 | data[(*at)++];
        }
    }
    *within = counts == BYTES ? 0 : counts == PAIRS ? 2 * count : count;
    uint64_t size = counts == BYTES ? fixed + count : 0;
    if (size + *within > bytes.size - *at) {
        return false;
    }
    *at += (size_t)size;
    return true;
}

size_t fo_measure(fo_bytes bytes) {
    size_t at = 0;
    for (uint64_t unread = 1; unread > 0; unread--) {
        uint64_t within;
        if (!skip_head(bytes, &at, &within) || unread > bytes.size) {
            return 0;
        }
        unread += within;
    }
    return at;
}

bool fo_check_unpack_limits(size_t values_before, size_t depth, bool has_items, fo_error *error) {
    if (values_before == FO_UNPACK_VALUES) {
        return fo_fail(error, FO_BAD_INPUT, "there are more than %d values", FO_UNPACK_VALUES);
    }
    return !has_items || depth < FO_UNPACK_DEPTH ||
           fo_fail(error, FO_BAD_INPUT, "maps and lists are nested more than %d deep",
                   FO_UNPACK_DEPTH);
}

static bool check_shape(fo_bytes bytes, fo_error *error) {
    uint64_t unread[FO_UNPACK_DEPTH + 1] = {1};
    size_t depth = 0, at = 0;
    for (size_t seen = 0; unread[depth] > 0; seen++) {
        uint64_t within;
        if (!skip_head(bytes, &at, &within)) {
            return fo_fail(error, FO_BAD_INPUT, "this is not msgpack, or it is cut short");
        }
        if (!fo_check_unpack_limits(seen, depth, within > 0, error)) {
            return false;
        }
        unread[depth]--;
        if (within > 0) {
            unread[++depth] = within;
        }
        while (depth > 0 && unread[depth] == 0) {
            depth--;
        }
    }
    return at == bytes.size ||
           fo_fail(error, FO_BAD_INPUT, "%zu more bytes follow the msgpack value", bytes.size - at);
}

// Walking the result -----------------------------------------------------------------------------

static bool check_distinct(const msgpack_object *a, const msgpack_object *b, fo_error *error) {
    if (a->type != MSGPACK_OBJECT_STR || b->type != MSGPACK_OBJECT_STR ||
        a->via.str.size != b->via.str.size ||
        memcmp(a->via.str.ptr, b->via.str.ptr, a->via.str.size) != 0) {
        return true;
    }
    return fo_fail(error, FO_BAD_INPUT, "the key \"%.*s\" is repeated",
                   (int)FO_MIN(a->via.str.size, 100), a->via.str.ptr);
}

static bool check_many_keys(msgpack_object_map map, fo_error *error) {
    fo_sorter keys = {0};
    bool ok = FO_RESERVE(keys, map.size);
    for (size_t i = 0; ok && i < map.size; i++) {
        if (map.ptr[i].key.type == MSGPACK_OBJECT_STR) {
            msgpack_object_str key = map.ptr[i].key.via.str;
            keys.items[keys.count++] = (fo_sort_item){XXH3_64bits(key.ptr, key.size), i};
        }
    }
    ok = (ok && fo_sort(&keys)) || fo_fail_memory(error);
    for (size_t i = 1; ok && i < keys.count; i++) {
        ok = check_distinct(&map.ptr[keys.items[i - 1].value].key,
                            &map.ptr[keys.items[i].value].key, error);
    }
    fo_sorter_free(&keys);
    return ok;
}

static bool check_keys(msgpack_object_map map, fo_error *error) {
    if (map.size > 16) {
        return check_many_keys(map, error);
    }
    for (size_t i = 1; i < map.size; i++) {
        for (size_t j = 0; j < i; j++) {
            if (!check_distinct(&map.ptr[i].key, &map.ptr[j].key, error)) {
                return false;
            }
        }
    }
    return true;
}

// It also replaces the NULL that the library may leave in an empty text, which even a memcpy of no
// bytes must not be given.
static bool check_content(msgpack_object *value, fo_error *error) {
    bool ok = true;
    if (value->type == MSGPACK_OBJECT_BIN) {
        value->via.bin.ptr = value->via.bin.size ? value->via.bin.ptr : "";
    } else if (value->type == MSGPACK_OBJECT_STR) {
        value->via.str.ptr = value->via.str.size ? value->via.str.ptr : "";
        msgpack_object_str text = value->via.str;
        ok = fo_utf8_prefix(text.ptr, text.size) == text.size ||
             fo_fail(error, FO_BAD_INPUT, "a text is not valid UTF-8");
    } else if (value->type == MSGPACK_OBJECT_ARRAY) {
        for (size_t i = 0; ok && i < value->via.array.size; i++) {
            ok = check_content(&value->via.array.ptr[i], error);
        }
    } else if (value->type == MSGPACK_OBJECT_MAP) {
        msgpack_object_map map = value->via.map;
        for (size_t i = 0; ok && i < map.size; i++) {
            ok = check_content(&map.ptr[i].key, error) && check_content(&map.ptr[i].val, error);
        }
        ok = ok && check_keys(map, error);
    }
    return ok;
}

bool fo_unpacked_reset(fo_unpacked *value) {
    value->root = (msgpack_object){.type = MSGPACK_OBJECT_NIL};
    if (value->zone) {
        msgpack_zone_clear(value->zone);
    } else {
        value->zone = msgpack_zone_new(FO_UNPACK_BLOCK);
    }
    return value->zone;
}

bool fo_unpack(fo_unpacked *value, fo_bytes bytes, fo_error *error) {
    if (!fo_unpacked_reset(value)) {
        return fo_fail_memory(error);
    }
    if (!check_shape(bytes, error)) {
        return false;
    }
    if (msgpack_unpack(bytes.data, bytes.size, NULL, value->zone, &value->root) !=
        MSGPACK_UNPACK_SUCCESS) {
        return fo_fail_memory(error);
    }
    return check_content(&value->root, error);
}

void fo_unpacked_free(fo_unpacked *value) {
    msgpack_zone_free(value->zone);
    *value = (fo_unpacked){0};
}
