#include "proto/wire/reply.h"

#include "proto/json.h"
#include "proto/wire/layout.h"
#include "sim/base/text.h"
#include "sim/model/describe.h"

#include <string.h>

fo_writer fo_wire_writer(fo_buffer *out, fo_encoding encoding) {
    return encoding == FO_WIRE_JSON ? fo_json_writer(out) : fo_msgpack_writer(out);
}

static void write_tree(fo_writer *writer, const json_t *tree);

static void write_pairs(fo_writer *writer, const json_t *map) {
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)map, key, value) {
        write_tree(fo_key(writer, key), value);
    }
}

static void write_real(fo_writer *writer, double real) {
    bool is_small = real >= -(double)FO_INTEGER_MAX && real <= (double)FO_INTEGER_MAX;
    if (is_small && real == (double)(int64_t)real) {
        fo_write_integer(writer, (int64_t)real);
    } else {
        fo_write_real(writer, real);
    }
}

// What lies deeper than a writer can go is null.
static void write_tree(fo_writer *writer, const json_t *tree) {
    if (json_is_object(tree) && writer->depth < FO_WRITER_DEPTH) {
        fo_write_map(writer);
        write_pairs(writer, tree);
        fo_write_end(writer);
    } else if (json_is_array(tree) && writer->depth < FO_WRITER_DEPTH) {
        fo_write_list(writer);
        for (size_t i = 0; i < json_array_size(tree); i++) {
            write_tree(writer, json_array_get(tree, i));
        }
        fo_write_end(writer);
    } else if (json_is_string(tree)) {
        fo_write_sized_text(writer, json_string_value(tree), json_string_length(tree));
    } else if (json_is_integer(tree)) {
        fo_write_integer(writer, json_integer_value(tree));
    } else if (json_is_real(tree)) {
        write_real(writer, json_real_value(tree));
    } else if (json_is_boolean(tree)) {
        fo_write_bool(writer, json_is_true(tree));
    } else {
        fo_write_null(writer);
    }
}

static void write_game(fo_writer *writer, fo_encoding encoding, const fo_game *game) {
    fo_buffer text = {0};
    json_t *tree = NULL;
    bool is_described = fo_game_describe(game, false, &text);
    if (is_described && encoding == FO_WIRE_JSON) {
        fo_write_encoded(writer, text.bytes, text.size, 1);
    } else {
        size_t flags = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
        tree = is_described ? fo_parse_json((fo_bytes){text.bytes, text.size}, flags, NULL) : NULL;
        writer->out->failed |= !tree;
        write_tree(writer, tree);
    }
    json_decref(tree);
    fo_buffer_free(&text);
}

static fo_writer open_message(fo_buffer *out, fo_encoding encoding, const char *type) {
    fo_writer writer = fo_wire_writer(out, encoding);
    fo_write_map(&writer);
    fo_write_text(fo_key(&writer, "type"), type);
    return writer;
}

void fo_write_welcome(fo_buffer *out, fo_encoding encoding, const fo_welcome *welcome) {
    fo_writer writer = open_message(out, encoding, "welcome");
    fo_write_integer(fo_key(&writer, "protocol"), FO_PROTOCOL);
    fo_write_integer(fo_key(&writer, "tick"), welcome->tick);
    fo_write_integer(fo_key(&writer, "tick_rate"), fo_game_tick_rate(welcome->game));
    if (welcome->player) {
        fo_write_integer(fo_key(&writer, "player"), welcome->player);
    }
    if (welcome->resume) {
        fo_write_text(fo_key(&writer, "resume"), welcome->resume);
    }
    if (welcome->wants_receipts) {
        fo_write_bool(fo_key(&writer, "receipts"), true);
    }
    fo_source excerpt = fo_game_excerpt(welcome->game);
    if (welcome->predicts && excerpt.text) {
        fo_write_bytes(fo_key(&writer, "predict"), excerpt.text, excerpt.size);
    }
    write_pairs(&writer, welcome->more);
    write_game(fo_key(&writer, "game"), encoding, welcome->game);
    if (encoding == FO_WIRE_PACKED) {
        fo_write_layout(fo_key(&writer, "layout"), welcome->game);
    }
    fo_write_end(&writer);
}

void fo_write_ping_reply(fo_buffer *out, fo_encoding encoding, const fo_request *ping,
                         int64_t tick) {
    static const msgpack_object nil = {MSGPACK_OBJECT_NIL};
    const msgpack_object *id = fo_request_get(ping, "id");
    fo_writer writer = open_message(out, encoding, "pong");
    fo_write_object(fo_key(&writer, "id"), id ? id : &nil);
    fo_write_integer(fo_key(&writer, "tick"), tick);
    fo_write_end(&writer);
}

void fo_write_error(fo_buffer *out, fo_encoding encoding, const char *code, const char *message,
                    const msgpack_object *id) {
    fo_writer writer = open_message(out, encoding, "error");
    fo_write_text(fo_key(&writer, "code"), code);
    // A message that was cut to fit may end in half a character.
    fo_write_sized_text(fo_key(&writer, "message"), message,
                        fo_utf8_prefix(message, strlen(message)));
    if (id) {
        fo_write_object(fo_key(&writer, "id"), id);
    }
    fo_write_end(&writer);
}

void fo_write_message(fo_buffer *out, fo_encoding encoding, const json_t *message) {
    fo_writer writer = fo_wire_writer(out, encoding);
    write_tree(&writer, message);
}
