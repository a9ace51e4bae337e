#include "proto/wire/request.h"

#include "proto/inputs.h"
#include "sim/model/game.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static json_t *tree_of(const msgpack_object *value);

static json_t *list_of(msgpack_object_array items) {
    json_t *list = json_array();
    for (size_t i = 0; list && i < items.size; i++) {
        if (json_array_append_new(list, tree_of(&items.ptr[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *map_of(msgpack_object_map pairs) {
    json_t *map = json_object();
    for (size_t i = 0; map && i < pairs.size; i++) {
        const msgpack_object *key = &pairs.ptr[i].key;
        if (key->type == MSGPACK_OBJECT_STR &&
            json_object_setn_new_nocheck(map, key->via.str.ptr, key->via.str.size,
                                         tree_of(&pairs.ptr[i].val)) != 0) {
            json_decref(map);
            return NULL;
        }
    }
    return map;
}

// NULL if memory runs out.
static json_t *tree_of(const msgpack_object *value) {
    int64_t whole;
    if (fo_as_integer(value, INT64_MIN, INT64_MAX, &whole)) {
        return json_integer(whole);
    }
    switch (value->type) {
    case MSGPACK_OBJECT_NIL:
        return json_null();
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(value->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return json_real((double)value->via.u64);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return isfinite(value->via.f64) ? json_real(value->via.f64) : json_array();
    case MSGPACK_OBJECT_STR:
        return json_stringn_nocheck(value->via.str.ptr, value->via.str.size);
    case MSGPACK_OBJECT_ARRAY:
        return list_of(value->via.array);
    case MSGPACK_OBJECT_MAP:
        return map_of(value->via.map);
    default:
        return json_array();
    }
}

static bool unpack(fo_request *request, fo_bytes bytes, fo_error *error) {
    if (request->is_json) {
        return fo_unpack_json(&request->unpacked, bytes, error);
    }
    fo_buffer *copy = &request->unpacked.converted;
    fo_buffer_add(copy, bytes.data, bytes.size);
    return copy->failed ? fo_fail_memory(error)
                        : fo_unpack(&request->unpacked, (fo_bytes){copy->bytes, copy->size}, error);
}

static bool read_type(fo_request *request, fo_error *error) {
    static const char *const names[FO_REQUEST_OTHER] = {
        [FO_REQUEST_HELLO] = "hello", [FO_REQUEST_INPUT] = "input", [FO_REQUEST_PING] = "ping"};
    request->body = tree_of(&request->unpacked.root);
    if (!request->body) {
        return fo_fail_memory(error);
    }
    if (!fo_request_text(request, "type", FO_MAX_WORD, &request->name, NULL) || !request->name) {
        return fo_fail(error, FO_BAD_INPUT,
                       "a message is a map with a \"type\", such as \"hello\"");
    }
    while (request->type < FO_REQUEST_OTHER && strcmp(names[request->type], request->name) != 0) {
        request->type++;
    }
    return true;
}

bool fo_request_read(fo_request *request, const void *bytes, size_t size, fo_error *error) {
    *request = (fo_request){.is_json = size && *(const char *)bytes == '{'};
    if (unpack(request, (fo_bytes){bytes, size}, error) && read_type(request, error)) {
        return true;
    }
    fo_request_free(request);
    return false;
}

void fo_request_free(fo_request *request) {
    json_decref(request->body);
    fo_unpacked_free(&request->unpacked);
    *request = (fo_request){.is_json = request->is_json};
}

bool fo_request_integer(const fo_request *request, const char *key, int64_t least, int64_t most,
                        int64_t *value, fo_error *error) {
    const msgpack_object *found = fo_map_get(&request->unpacked.root, key);
    return !found || found->type == MSGPACK_OBJECT_NIL ||
           fo_as_integer(found, least, most, value) ||
           fo_fail(error, FO_BAD_INPUT,
                   "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, key, least, most);
}

bool fo_request_text(const fo_request *request, const char *key, size_t most_bytes,
                     const char **value, fo_error *error) {
    const json_t *found = json_object_get(request->body, key);
    if (!found || json_is_null(found)) {
        return true;
    }
    const char *text = json_string_value(found);
    if (!text || json_string_length(found) > most_bytes ||
        json_string_length(found) != strlen(text)) {
        return fo_fail(error, FO_BAD_INPUT,
                       "\"%s\" must be text of at most %zu bytes, with no zero", key, most_bytes);
    }
    *value = text;
    return true;
}

static bool take_inputs(fo_play *play, fo_inputs *inputs, const fo_game *game, fo_error *error) {
    if (inputs->count > FO_MAX_MESSAGE_INPUTS) {
        return fo_fail(error, FO_BAD_INPUT, "one message may hold %d inputs, and this has %zu",
                       FO_MAX_MESSAGE_INPUTS, inputs->count);
    }
    FO_EACH (input, *inputs) {
        fo_input *taken = &play->inputs[play->count++];
        *taken = *input;
        taken->tick = 0;
        taken->name = game->symbols.texts.items[fo_find_symbol(game, input->name)];
    }
    return true;
}

bool fo_read_play(const fo_request *request, const fo_game *game, int64_t player, fo_play *play,
                  fo_error *error) {
    play->seq = -1;
    play->tick = 0;
    play->count = 0;
    if (!fo_request_integer(request, "seq", 0, FO_INTEGER_MAX, &play->seq, error) ||
        !fo_request_integer(request, "tick", 0, FO_TICK_MAX, &play->tick, error)) {
        return false;
    }
    // Without a sender the message would be read as a log's line, which may spawn and edit.
    if (player <= 0) {
        return fo_fail(error, FO_BAD_INPUT, "only a player can send inputs");
    }
    fo_inputs inputs = {0};
    fo_input_source source = {.game = game, .tick = 1, .player = player};
    bool is_read = fo_read_input(&inputs, &request->unpacked.root, source, error) &&
                   take_inputs(play, &inputs, game, error);
    fo_inputs_free(&inputs);
    return is_read;
}
