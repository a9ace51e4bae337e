// All that a peer sends: HTTP and then WebSocket frames, or length-prefixed messages. It must have
// the same effect whole as in pieces.
#include "server/admission/origin.h"
#include "server/net/connection.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static fo_buffer sent;

fo_nanos __wrap_fo_clock_now(void);
fo_nanos __wrap_fo_clock_now(void) {
    return 0;
}

// With no loop to write it, what is sent stays in the outbox.
void __wrap_fo_io_loop_schedule(fo_connection *connection);
void __wrap_fo_io_loop_schedule(fo_connection *connection) {
    (void)connection;
}

static void echo(void *context, fo_connection *connection, const char *bytes, size_t size) {
    (void)context;
    FO_ASSERT(size <= FO_MAX_MESSAGE && fo_connection_send(connection, bytes, size, false));
}

static void tell(void *context, fo_connection *connection, const char *code, const char *message) {
    (void)message;
    echo(context, connection, code, strlen(code));
}

static fo_http_response answer(void *context, const fo_http_request *request) {
    (void)context;
    static const char *const allowed[] = {"*.game.example", "https://game.example:*", NULL};
    fo_buffer_text(&sent, request->path);
    bool is_allowed = fo_is_host_allowed(request->host, allowed) &&
                      fo_is_origin_allowed(request->origin, request->host, allowed);
    return fo_http_text(!is_allowed ? 403 : request->is_upgrade ? 101 : 200, "text");
}

static fo_buffer receive(const char *bytes, size_t size, size_t piece) {
    static fo_metrics metrics;
    static fo_net net = {.def = {.handler = {NULL, echo, tell, answer}, .metrics = &metrics}};
    static fo_io_loop loop = {&net};
    fo_connection *connection = fo_connection_create(&loop);
    FO_ASSERT(connection);
    sent = (fo_buffer){0};
    for (size_t at = 0; at < size; at += piece) {
        fo_bytes part = {bytes + at, FO_MIN(piece, size - at)};
        char *copy = fuzz_copy(part);
        fo_connection_take(connection, copy, part.size);
        free(copy);
    }
    fo_buffer_add(&sent, connection->outbox.bytes, connection->outbox.size);
    fo_buffer_text(&sent, connection->is_closing ? "closed" : "open");
    fo_connection_release(connection);
    return sent;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_buffer whole = receive((const char *)data, size, size);
    fo_buffer split = receive((const char *)data, size, 1 + size % 7 + size / 256);
    FO_ASSERT(whole.size == split.size);
    FO_ASSERT(whole.size == 0 || memcmp(whole.bytes, split.bytes, whole.size) == 0);
    fo_buffer_free(&whole);
    fo_buffer_free(&split);
    return 0;
}
