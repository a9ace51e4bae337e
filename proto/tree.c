// Taking values out of a tree that was read from msgpack or JSON.

#include "proto/msgpack.h"
#include "sim/number/decimal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool fo_is_text(const msgpack_object *value, const char *text) {
    return value && value->type == MSGPACK_OBJECT_STR && value->via.str.size == strlen(text) &&
           memcmp(value->via.str.ptr, text, value->via.str.size) == 0;
}

const msgpack_object *fo_map_get(const msgpack_object *map, const char *key) {
    for (size_t i = 0; map && map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        if (fo_is_text(&map->via.map.ptr[i].key, key)) {
            return &map->via.map.ptr[i].val;
        }
    }
    return NULL;
}

const msgpack_object *fo_map_given(const msgpack_object *map, const char *key) {
    const msgpack_object *value = fo_map_get(map, key);
    return value && value->type != MSGPACK_OBJECT_NIL ? value : NULL;
}

bool fo_as_bool(const msgpack_object *value, bool *result) {
    if (!value || value->type != MSGPACK_OBJECT_BOOLEAN) {
        return false;
    }
    *result = value->via.boolean;
    return true;
}

bool fo_as_unsigned(const msgpack_object *value, uint64_t *result) {
    if (!value || value->type != MSGPACK_OBJECT_POSITIVE_INTEGER) {
        return false;
    }
    *result = value->via.u64;
    return true;
}

static bool is_float(const msgpack_object *value) {
    return value &&
           (value->type == MSGPACK_OBJECT_FLOAT32 || value->type == MSGPACK_OBJECT_FLOAT64);
}

static bool as_whole(const msgpack_object *value, int64_t *whole) {
    if (is_float(value)) {
        double real = value->via.f64;
        bool is_exact = real >= -(double)FO_INTEGER_MAX && real <= (double)FO_INTEGER_MAX;
        *whole = is_exact ? (int64_t)real : 0;
        return is_exact && (double)*whole == real;
    }
    if (value && (value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
                  (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.i64 >= 0))) {
        *whole = value->via.i64;
        return true;
    }
    return false;
}

bool fo_as_integer(const msgpack_object *value, int64_t least, int64_t most, int64_t *result) {
    int64_t whole;
    if (!as_whole(value, &whole) || whole < least || whole > most) {
        return false;
    }
    *result = whole;
    return true;
}

bool fo_as_number(const msgpack_object *value, fo_number *result) {
    if (is_float(value)) {
        return fo_number_from_double(value->via.f64, result) == FO_PARSED;
    }
    int64_t whole;
    if (!fo_as_integer(value, -INT32_MAX, INT32_MAX, &whole)) {
        return false;
    }
    *result = whole * FO_ONE;
    return true;
}

bool fo_as_vec(const msgpack_object *value, unsigned dimensions, fo_vec *result) {
    fo_vec vec = {0};
    bool ok = value && value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == dimensions;
    for (unsigned axis = 0; ok && axis < dimensions; axis++) {
        ok = fo_as_number(&value->via.array.ptr[axis], &vec.axis[axis]);
    }
    if (ok) {
        *result = vec;
    }
    return ok;
}

bool fo_as_text(const msgpack_object *value, char *result, size_t capacity) {
    if (!value || value->type != MSGPACK_OBJECT_STR || value->via.str.size >= capacity ||
        memchr(value->via.str.ptr, 0, value->via.str.size)) {
        return false;
    }
    memcpy(result, value->via.str.ptr, value->via.str.size);
    result[value->via.str.size] = '\0';
    return true;
}

bool fo_as_seed(const msgpack_object *value, uint64_t *seed) {
    char text[257];
    if (!fo_as_text(value, text, sizeof text) || !text[0] || text[strspn(text, "0123456789")]) {
        return fo_as_unsigned(value, seed);
    }
    errno = 0;
    *seed = strtoull(text, NULL, 10);
    return errno == 0;
}
