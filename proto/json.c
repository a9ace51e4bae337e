#include "proto/json.h"

#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// When Jansson cannot grow a token it drops a byte and reads on, so "1000" may become "100", or a
// string lose the quote that ends it. Its allocator is the only place where that can be seen.
static _Thread_local bool is_parsing, has_run_out;

// After one failure the rest of the parse gets nothing, which keeps it from using a broken token.
static void *allocate(size_t size) {
    void *block = has_run_out ? NULL : malloc(size);
    has_run_out = is_parsing && !block;
    return block;
}

void fo_watch_json_memory(void) {
    json_set_alloc_funcs(allocate, free);
}

json_t *fo_parse_json(fo_bytes text, size_t flags, fo_error *error) {
    json_error_t problem;
    is_parsing = true;
    json_t *json = json_loadb(text.size ? text.data : "", text.size, flags, &problem);
    bool is_sound = !has_run_out;
    is_parsing = has_run_out = false;
    if (!is_sound) {
        json_decref(json);
        fo_fail_memory(error);
        return NULL;
    }
    if (!json) {
        problem.text[fo_utf8_prefix(problem.text, strlen(problem.text))] = '\0';
        fo_fail(error, FO_BAD_INPUT, "this is not valid JSON: %s", problem.text);
    }
    return json;
}

// From JSON to a tree ----------------------------------------------------------------------------

typedef struct tree_builder {
    msgpack_zone *zone;
    size_t value_count;
    fo_error *error;
} tree_builder;

static bool build_value(tree_builder *builder, json_t *json, size_t depth, msgpack_object *value);

static bool build_text(tree_builder *builder, const char *text, msgpack_object *value) {
    size_t size = strlen(text);
    char *copy = msgpack_zone_malloc(builder->zone, size + 1);
    if (!copy) {
        return fo_fail_memory(builder->error);
    }
    *value = (msgpack_object){MSGPACK_OBJECT_STR,
                              .via.str = {(uint32_t)size, memcpy(copy, text, size + 1)}};
    return true;
}

static bool build_list(tree_builder *builder, json_t *json, size_t depth, msgpack_object *value) {
    size_t count = json_array_size(json);
    msgpack_object *items = msgpack_zone_malloc(builder->zone, count * sizeof *items);
    *value = (msgpack_object){MSGPACK_OBJECT_ARRAY, .via.array = {(uint32_t)count, items}};
    bool ok = items || fo_fail_memory(builder->error);
    for (size_t i = 0; items && ok && i < count; i++) {
        ok = build_value(builder, json_array_get(json, i), depth + 1, &items[i]);
    }
    return ok;
}

static bool build_map(tree_builder *builder, json_t *json, size_t depth, msgpack_object *value) {
    size_t count = json_object_size(json);
    msgpack_object_kv *pair = msgpack_zone_malloc(builder->zone, count * sizeof *pair);
    *value = (msgpack_object){MSGPACK_OBJECT_MAP, .via.map = {(uint32_t)count, pair}};
    bool ok = pair || fo_fail_memory(builder->error);
    for (void *i = json_object_iter(json); pair && ok && i; i = json_object_iter_next(json, i)) {
        ok = build_text(builder, json_object_iter_key(i), &pair->key) &&
             build_value(builder, json_object_iter_value(i), depth + 1, &pair->val);
        pair++;
    }
    return ok;
}

static bool build_value(tree_builder *builder, json_t *json, size_t depth, msgpack_object *value) {
    bool has_items = json_array_size(json) || json_object_size(json);
    if (!fo_check_unpack_limits(builder->value_count++, depth, has_items, builder->error)) {
        return false;
    }
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        return build_map(builder, json, depth, value);
    case JSON_ARRAY:
        return build_list(builder, json, depth, value);
    case JSON_STRING:
        return build_text(builder, json_string_value(json), value);
    case JSON_INTEGER:
        value->via.i64 = json_integer_value(json);
        value->type =
            value->via.i64 < 0 ? MSGPACK_OBJECT_NEGATIVE_INTEGER : MSGPACK_OBJECT_POSITIVE_INTEGER;
        return true;
    case JSON_REAL:
        *value = (msgpack_object){MSGPACK_OBJECT_FLOAT64, .via.f64 = json_real_value(json)};
        return true;
    case JSON_NULL:
        *value = (msgpack_object){MSGPACK_OBJECT_NIL};
        return true;
    default:
        *value = (msgpack_object){MSGPACK_OBJECT_BOOLEAN, .via.boolean = json_is_true(json)};
        return true;
    }
}

// Jansson is only the parser here. Its own nodes, which are several times larger, are not kept.
bool fo_unpack_json(fo_unpacked *value, fo_bytes text, fo_error *error) {
    if (!fo_unpacked_reset(value)) {
        return fo_fail_memory(error);
    }
    json_t *json = fo_parse_json(text, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, error);
    tree_builder builder = {.zone = value->zone, .error = error};
    msgpack_object root;
    bool ok = json && build_value(&builder, json, 0, &root);
    json_decref(json);
    if (ok) {
        value->root = root;
    }
    return ok;
}

// From a tree to Jansson -------------------------------------------------------------------------

static json_t *list_to_json(msgpack_object_array items) {
    json_t *list = json_array();
    for (size_t i = 0; list && i < items.size; i++) {
        if (json_array_append_new(list, fo_object_to_json(&items.ptr[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *map_to_json(msgpack_object_map pairs) {
    json_t *map = json_object();
    for (size_t i = 0; map && i < pairs.size; i++) {
        const msgpack_object *key = &pairs.ptr[i].key;
        if (key->type == MSGPACK_OBJECT_STR &&
            json_object_setn_new_nocheck(map, key->via.str.ptr, key->via.str.size,
                                         fo_object_to_json(&pairs.ptr[i].val)) != 0) {
            json_decref(map);
            return NULL;
        }
    }
    return map;
}

json_t *fo_object_to_json(const msgpack_object *value) {
    int64_t whole;
    if (!value) {
        return NULL;
    }
    if (fo_as_integer(value, INT64_MIN, INT64_MAX, &whole)) {
        return json_integer(whole);
    }
    switch (value->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(value->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return json_real((double)value->via.u64);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return isfinite(value->via.f64) ? json_real(value->via.f64) : json_null();
    case MSGPACK_OBJECT_STR:
        return json_stringn_nocheck(value->via.str.ptr, value->via.str.size);
    case MSGPACK_OBJECT_ARRAY:
        return list_to_json(value->via.array);
    case MSGPACK_OBJECT_MAP:
        return map_to_json(value->via.map);
    default:
        return json_null();
    }
}
