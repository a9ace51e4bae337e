// Saying things to one client, from any thread.
#pragma once

#include "proto/wire/request.h"
#include "server/net/net.h"
#include "sim/state/writer.h"

// Whom to answer, and in which encoding.
typedef struct fo_caller {
    fo_connection *connection;
    fo_encoding encoding;
} fo_caller;

// False if it was not sent. A message that ran out of memory closes the connection.
bool fo_say(fo_caller caller, const fo_buffer *message);
void fo_say_pong(fo_caller caller, const fo_request *ping, int64_t tick);
// An error that leaves the connection open. `id` is optional.
void fo_say_error(fo_caller caller, const char *code, const char *message,
                  const msgpack_object *id);
// An error, and then the end of the connection.
void fo_send_away(fo_caller caller, const char *code, const char *message);

// The answer to an operator's request. Write one value to `result`, then send it or refuse.
typedef struct fo_answer {
    fo_caller caller;
    const fo_request *request;
    fo_buffer bytes;
    fo_writer result;
} fo_answer;

void fo_answer_begin(fo_answer *answer, fo_caller caller, const fo_request *request);
void fo_answer_send(fo_answer *answer);
void fo_answer_refuse(fo_answer *answer, const char *code, const char *message);

const char *fo_command_of(const fo_request *request); // Empty if it names none.
