// One port that speaks length-prefixed TCP, WebSocket and HTTP. Sockets are read on the loop's
// thread, which is where the handler is called. Any thread may send.
#pragma once

#include "server/net/http.h"
#include "server/system/socket.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

enum {
    FO_MAX_MESSAGE = 64 * 1024,
    FO_MAX_TRUSTED_MESSAGE = 64 * 1024 * 1024,
    // Each message costs one credit, and another for every FO_CREDIT_BYTES of it.
    FO_CREDITS_A_SECOND = 1000,
    FO_MAX_CREDITS = 2000,
    FO_CREDIT_BYTES = 256,
};

typedef struct fo_net fo_net;
typedef struct fo_connection fo_connection;

typedef struct fo_handler {
    void *context;
    void (*message)(void *context, fo_connection *connection, const char *bytes, size_t size);
    // The peer broke a limit, or the framing. The connection closes once this has told it why.
    void (*fault)(void *context, fo_connection *connection, const char *code, const char *message);
    // Status 101 lets a WebSocket start. A body is borrowed until the next request.
    fo_http_response (*request)(void *context, const fo_http_request *request);
    void (*stop)(void *context, fo_connection *connection); // It should be closed, now or soon.
    void (*closed)(void *context, fo_connection *connection);
} fo_handler;

typedef struct fo_net_def {
    uv_loop_t *loop;
    const char *host;
    unsigned port;
    size_t max_connections;
    fo_nanos hello_time; // For the first message to come.
    fo_nanos stall_time; // For a peer to take any of what waits for it.
    fo_handler handler;
    fo_log *log;
    fo_metrics *metrics;
} fo_net_def;

fo_net *fo_net_create(const fo_net_def *def, fo_error *error);
const fo_address *fo_net_address(const fo_net *net);
size_t fo_net_count(const fo_net *net);
// Call often. Ends the connections that have run out of time.
void fo_net_sweep(fo_net *net);
// Stops listening, and tells the handler of each connection that is left.
void fo_net_stop(fo_net *net);
// No other thread may be sending. The memory is freed as the loop next runs. Accepts NULL.
void fo_net_destroy(fo_net *net);

// From any thread ---------------------------------------------------------------------------------

// A connection's memory lasts while it is held. One that has closed ignores all calls.
fo_connection *fo_connection_hold(fo_connection *connection);
void fo_connection_release(fo_connection *connection);

// Never waits. Returns false, and sends nothing, if the peer has too much unread or has gone.
bool fo_connection_send(fo_connection *connection, const char *bytes, size_t size, bool is_text);
// Whether bytes are waiting that the system would not take.
bool fo_connection_is_behind(const fo_connection *connection);
// Reads no more, and closes when what was sent has gone, or after a moment.
void fo_connection_close(fo_connection *connection);
const char *fo_connection_peer(const fo_connection *connection);

// From the loop's thread --------------------------------------------------------------------------

void **fo_connection_owner(fo_connection *connection); // A place for the handler's own pointer.
// Lifts the rate limit, and raises those on a message's size and on unread replies.
void fo_connection_trust(fo_connection *connection);
