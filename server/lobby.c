// Where each message goes: a hello through the gate and to its room, and all else after it.
//
// Hellos and operators are handled on the main loop, where the set of rooms may be used. Any other
// client is handed over to an I/O thread once it is in, and there only posts to its own room.
#include "server/inside.h"

#include "proto/wire/reply.h"

#include <stdio.h>
#include <string.h>

// A connection whose hello was accepted.
typedef struct client {
    fo_caller caller;
    fo_pass pass;
    fo_room_client *in_room; // NULL for an operator who is in no room.
} client;

// The lobby reads a message only to route it. Its room gets the bytes.
typedef struct message {
    fo_bytes bytes;
    fo_request request;
} message;

static void refuse(fo_server *server, fo_caller caller, const char *code, const char *reason) {
    fo_count(&server->metrics, FO_CLIENTS_REFUSED, 1);
    fo_log_write(server->services.log, FO_WARNING, NULL, "refused %s: %s",
                 fo_connection_peer(caller.connection), reason);
    fo_send_away(caller, code, reason);
}

// Each of these returns the error's code, or NULL.

static const char *greet_operator(fo_server *server, client *who, const fo_hello *hello,
                                  fo_error *error) {
    if (!fo_gate_is_operator(&server->def.gate, hello->token)) {
        fo_fail(error, FO_BAD_INPUT, "that is not the operator token");
        return "bad_token";
    }
    who->pass = (fo_pass){.is_operator = true, .room = FO_MAIN_ROOM};
    json_t *welcome =
        json_pack("{s:s, s:i, s:b}", "type", "welcome", "protocol", FO_PROTOCOL, "operator", true);
    fo_buffer out = {.failed = !welcome};
    if (welcome) {
        fo_write_message(&out, who->caller.encoding, welcome);
    }
    (void)fo_say(who->caller, &out);
    fo_buffer_free(&out);
    json_decref(welcome);
    return NULL;
}

static const char *find_or_create(fo_server *server, const fo_hello *hello, const char *name,
                                  fo_room **room, fo_error *error) {
    if ((*room = fo_find_room(server, name))) {
        return NULL;
    }
    if (hello->is_player && hello->resume) {
        fo_fail(error, FO_BAD_INPUT, FO_BAD_RESUME);
        return "bad_resume";
    }
    if (!name[0] || !server->def.creates_rooms) {
        fo_fail(error, FO_BAD_INPUT, "%s", name[0] ? "there is no such room" : FO_ROOM_NAME_RULE);
        return "no_room";
    }
    const char *code;
    fo_room_def def = fo_usual_room(server, name);
    return (*room = fo_add_room(server, &def, &code, error)) ? NULL : code;
}

static const char *judge_hello(fo_server *server, client *who, const message *sent,
                               fo_error *error) {
    fo_hello hello;
    bool is_valid = fo_read_hello(&sent->request, &hello, error);
    who->caller.encoding = hello.encoding;
    if (!is_valid) {
        return hello.protocol == FO_PROTOCOL ? "bad_hello" : "bad_protocol";
    }
    if (hello.is_operator) {
        return greet_operator(server, who, &hello, error);
    }
    if (!fo_gate_admit(&server->def.gate, &hello, fo_clock_unix_ms() / 1000, &who->pass, error)) {
        return "bad_token";
    }
    if (fo_connection_is_over_limit(who->caller.connection) && !who->pass.is_operator) {
        fo_count(&server->metrics, FO_CONNECTIONS_REFUSED, 1);
        fo_fail(error, FO_BAD_INPUT, "the server has no place for another connection");
        return "full";
    }
    fo_room *room;
    const char *code = find_or_create(server, &hello, who->pass.room, &room, error);
    if (!code && !(who->in_room = fo_room_admit(room, who->caller, &who->pass, sent->bytes))) {
        fo_fail(error, FO_BAD_INPUT, "the room is closing");
        return "closing";
    }
    return code;
}

static const char *greet(fo_server *server, fo_caller *caller, const message *sent,
                         fo_error *error) {
    client *who = calloc(1, sizeof *who);
    if (!who) {
        fo_fail_memory(error);
        return "full";
    }
    who->caller = *caller;
    const char *code = judge_hello(server, who, sent, error);
    *caller = who->caller;
    if (code) {
        free(who);
        return code;
    }
    if (who->pass.is_operator) {
        fo_connection_trust(caller->connection);
    } else {
        fo_connection_hand_over(caller->connection);
    }
    *fo_connection_owner(caller->connection) = who;
    return NULL;
}

static const char *route(fo_server *server, fo_caller *caller, const message *sent,
                         fo_error *error) {
    client *who = *fo_connection_owner(caller->connection);
    const fo_request *request = &sent->request;
    bool is_command = strcmp(request->name, "request") == 0;
    bool is_for_room = request->type != FO_REQUEST_OTHER || strcmp(request->name, "leave") == 0;
    if (is_command && !(who && who->pass.is_operator)) {
        fo_fail(error, FO_BAD_INPUT, "a request needs the operator token, given in hello");
        return "bad_token";
    }
    if (!who && request->type == FO_REQUEST_HELLO) {
        return greet(server, caller, sent, error);
    }
    if (!who || request->type == FO_REQUEST_HELLO) {
        fo_fail(error, FO_BAD_INPUT, "%s",
                who ? "hello was already said" : "the first message must be a hello");
        return "bad_message";
    }
    if (is_command) {
        fo_route_request(server, *caller, who->pass.room, request, sent->bytes);
    } else if (request->type == FO_REQUEST_PING && (!who->in_room || fo_is_link_ping(request))) {
        fo_say_pong(*caller, request, 0);
    } else if (!is_for_room || !who->in_room) {
        fo_fail(error, FO_BAD_INPUT, "expected a message of type %s or ping",
                who->in_room ? "input" : "request");
        return "bad_message";
    } else if (!fo_room_client_post(who->in_room, request->type, sent->bytes)) {
        fo_fail(error, FO_BAD_INPUT, "the room cannot keep up with these messages");
        return "too_fast";
    }
    return NULL;
}

static fo_caller caller_of(fo_connection *connection, bool is_json) {
    const client *who = *fo_connection_owner(connection);
    return who ? who->caller : (fo_caller){connection, is_json ? FO_WIRE_JSON : FO_WIRE_PLAIN};
}

static void on_message(void *context, fo_connection *connection, const char *bytes, size_t size) {
    fo_caller caller = caller_of(connection, size > 0 && bytes[0] == '{');
    message sent = {{bytes, size}};
    fo_error error;
    const char *code = "bad_message";
    if (fo_request_read(&sent.request, bytes, size, &error)) {
        code = route(context, &caller, &sent, &error);
        fo_request_free(&sent.request);
    }
    if (code) {
        refuse(context, caller, code, error.message);
    }
}

static void on_fault(void *context, fo_connection *connection, const char *code,
                     const char *reason) {
    refuse(context, caller_of(connection, false), code, reason);
}

// Each room says goodbye to its own clients, after their last frame.
static void on_stop(void *context, fo_connection *connection) {
    (void)context;
    const client *who = *fo_connection_owner(connection);
    if (!who) {
        fo_connection_close_with(connection, FO_CLOSE_GOING_AWAY, "closing");
    } else if (!who->in_room) {
        fo_send_away(who->caller, "closing", "the server is stopping");
    }
}

static void on_closed(void *context, fo_connection *connection) {
    (void)context;
    client *who = *fo_connection_owner(connection);
    if (who && who->in_room) {
        fo_room_client_depart(who->in_room);
    }
    free(who);
}

fo_handler fo_lobby_handler(fo_server *server) {
    return (fo_handler){server, on_message, on_fault, fo_serve_http, on_stop, on_closed};
}
