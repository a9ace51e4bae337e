#include "proto/wire/request.h"

#include "proto/inputs.h"
#include "sim/model/game.h"

#include <inttypes.h>
#include <string.h>

// Ends each text of a msgpack message with a zero, where it lies. The byte after a text is the tag
// of the next value, which has been parsed already.
static void terminate_texts(const msgpack_object *value) {
    if (value->type == MSGPACK_OBJECT_STR && value->via.str.size) {
        ((char *)value->via.str.ptr)[value->via.str.size] = '\0';
    }
    for (size_t i = 0; value->type == MSGPACK_OBJECT_ARRAY && i < value->via.array.size; i++) {
        terminate_texts(&value->via.array.ptr[i]);
    }
    for (size_t i = 0; value->type == MSGPACK_OBJECT_MAP && i < value->via.map.size; i++) {
        terminate_texts(&value->via.map.ptr[i].key);
        terminate_texts(&value->via.map.ptr[i].val);
    }
}

static bool parse(fo_request *request, fo_bytes bytes, fo_error *error) {
    if (request->is_json) {
        return fo_unpack_json(&request->unpacked, bytes, error);
    }
    request->bytes = malloc(bytes.size + 1);
    if (!request->bytes) {
        return fo_fail_memory(error);
    }
    memcpy(request->bytes, bytes.size ? bytes.data : "", bytes.size);
    return fo_unpack(&request->unpacked, (fo_bytes){request->bytes, bytes.size}, error);
}

static bool read_type(fo_request *request, fo_error *error) {
    static const char *const names[FO_REQUEST_OTHER] = {[FO_REQUEST_HELLO] = "hello",
                                                        [FO_REQUEST_INPUT] = "input",
                                                        [FO_REQUEST_PING] = "ping",
                                                        [FO_REQUEST_RECEIPT] = "receipt"};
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
    if (parse(request, (fo_bytes){bytes, size}, error)) {
        terminate_texts(&request->unpacked.root);
        if (read_type(request, error)) {
            return true;
        }
    }
    fo_request_free(request);
    return false;
}

void fo_request_free(fo_request *request) {
    fo_unpacked_free(&request->unpacked);
    free(request->bytes);
    *request = (fo_request){.is_json = request->is_json};
}

const msgpack_object *fo_request_get(const fo_request *request, const char *key) {
    return fo_map_given(&request->unpacked.root, key);
}

bool fo_request_integer(const fo_request *request, const char *key, int64_t least, int64_t most,
                        int64_t *value, fo_error *error) {
    const msgpack_object *found = fo_request_get(request, key);
    return !found || fo_as_integer(found, least, most, value) ||
           fo_fail(error, FO_BAD_INPUT,
                   "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, key, least, most);
}

bool fo_request_text(const fo_request *request, const char *key, size_t most_bytes,
                     const char **value, fo_error *error) {
    const msgpack_object *found = fo_request_get(request, key);
    if (!found) {
        return true;
    }
    if (found->type != MSGPACK_OBJECT_STR || found->via.str.size > most_bytes ||
        found->via.str.size != strlen(found->via.str.ptr)) {
        return fo_fail(error, FO_BAD_INPUT,
                       "\"%s\" must be text of at most %zu bytes, with no zero", key, most_bytes);
    }
    *value = found->via.str.ptr;
    return true;
}

bool fo_request_is_true(const fo_request *request, const char *key) {
    bool truth = false;
    return fo_as_bool(fo_request_get(request, key), &truth) && truth;
}

bool fo_is_link_ping(const fo_request *request) {
    return request->type == FO_REQUEST_PING && fo_request_is_true(request, "link");
}

bool fo_read_receipt(const fo_request *request, int64_t *frames, fo_error *error) {
    return fo_as_integer(fo_request_get(request, "frames"), 0, FO_INTEGER_MAX, frames) ||
           fo_fail(error, FO_BAD_INPUT, "\"frames\" must be given, as a whole number from 0");
}

// The inputs outlive the message, so they borrow their names and labels from the game.
static const char *games_own_text(const fo_game *game, const char *name) {
    return name ? fo_game_spell(game, fo_find_symbol(game, name)) : NULL;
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
        taken->name = games_own_text(game, input->name);
        taken->text = games_own_text(game, input->text);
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
