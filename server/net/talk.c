#include "server/net/talk.h"

#include "proto/msgpack.h"
#include "proto/wire/reply.h"
#include "sim/base/list.h"

#include <string.h>

bool fo_say(fo_caller caller, const fo_buffer *message) {
    if (message->failed) {
        fo_connection_close(caller.connection);
        return false;
    }
    return fo_connection_send(caller.connection, message->bytes, message->size,
                              caller.encoding == FO_WIRE_JSON);
}

void fo_say_pong(fo_caller caller, const fo_request *ping, int64_t tick) {
    fo_buffer out = {0};
    fo_write_ping_reply(&out, caller.encoding, ping, tick);
    (void)fo_say(caller, &out);
    fo_buffer_free(&out);
}

void fo_say_error(fo_caller caller, const char *code, const char *message,
                  const msgpack_object *id) {
    fo_buffer out = {0};
    fo_write_error(&out, caller.encoding, code, message, id);
    (void)fo_say(caller, &out);
    fo_buffer_free(&out);
}

static fo_close_status close_status_of(const char *code) {
    static const struct {
        const char *code;
        fo_close_status status;
    } rows[] = {
        {"closing", FO_CLOSE_GOING_AWAY},          {"bad_message", FO_CLOSE_PROTOCOL_ERROR},
        {"bad_protocol", FO_CLOSE_PROTOCOL_ERROR}, {"bad_hello", FO_CLOSE_PROTOCOL_ERROR},
        {"too_large", FO_CLOSE_TOO_BIG},           {"full", FO_CLOSE_TRY_LATER},
    };
    for (size_t i = 0; i < FO_COUNT(rows); i++) {
        if (strcmp(rows[i].code, code) == 0) {
            return rows[i].status;
        }
    }
    return FO_CLOSE_POLICY_VIOLATION;
}

void fo_send_away(fo_caller caller, const char *code, const char *message) {
    fo_say_error(caller, code, message, NULL);
    fo_connection_close_with(caller.connection, close_status_of(code), code);
}

void fo_answer_begin(fo_answer *answer, fo_caller caller, const fo_request *request) {
    *answer = (fo_answer){.caller = caller, .request = request};
    fo_writer *writer = &answer->result;
    *writer = fo_wire_writer(&answer->bytes, caller.encoding);
    fo_write_map(writer);
    fo_write_text(fo_key(writer, "type"), "reply");
    int64_t id;
    if (fo_as_integer(fo_request_get(request, "id"), INT64_MIN, INT64_MAX, &id)) {
        fo_write_integer(fo_key(writer, "id"), id);
    }
    fo_key(writer, "result");
}

void fo_answer_send(fo_answer *answer) {
    fo_write_end(&answer->result);
    if (!fo_say(answer->caller, &answer->bytes)) {
        fo_connection_close(answer->caller.connection); // Or it would wait for ever.
    }
    fo_buffer_free(&answer->bytes);
}

void fo_answer_refuse(fo_answer *answer, const char *code, const char *message) {
    fo_say_error(answer->caller, code, message, fo_request_get(answer->request, "id"));
    fo_buffer_free(&answer->bytes);
}

const char *fo_command_of(const fo_request *request) {
    const char *command = "";
    (void)fo_request_text(request, "command", FO_MAX_WORD, &command, NULL);
    return command;
}
