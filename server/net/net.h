// One port that speaks length-prefixed TCP, WebSocket and HTTP, over libuv streams.
//
// A connection starts on the server's main loop, and the handler may then hand it over to one of
// the I/O threads. The handler is called on whichever thread has the connection. Any thread may
// send: the bytes are queued, and the connection's own thread writes them.
#pragma once

#include "server/net/http.h"
#include "server/system/address.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

enum {
    FO_MAX_MESSAGE = 64 * 1024,
    FO_MAX_TRUSTED_MESSAGE = 64 * 1024 * 1024,
    FO_MAX_UNSENT = 256 * 1024, // For one connection, apart from its largest unsent message.
    // Each message costs one credit, and another for every FO_CREDIT_BYTES of it.
    FO_CREDITS_A_SECOND = 1000,
    FO_MAX_CREDITS = 2000,
    FO_CREDIT_BYTES = 256,
};

// The status with which a WebSocket closes, from RFC 6455 and its registry.
typedef enum fo_close_status {
    FO_CLOSE_NORMAL = 1000,
    FO_CLOSE_GOING_AWAY = 1001,
    FO_CLOSE_PROTOCOL_ERROR = 1002,
    FO_CLOSE_POLICY_VIOLATION = 1008,
    FO_CLOSE_TOO_BIG = 1009,
    FO_CLOSE_INTERNAL_ERROR = 1011,
    FO_CLOSE_TRY_LATER = 1013,
} fo_close_status;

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
    uv_loop_t *loop; // The main loop.
    const char *host;
    unsigned port;
    size_t max_connections;
    size_t io_threads;   // 0 for one to every two cores.
    fo_nanos hello_time; // For the first message to come.
    fo_nanos stall_time; // For a peer to take any of what waits for it.
    fo_handler handler;
    fo_log *log;
    fo_metrics *metrics;
} fo_net_def;

// From the main loop's thread ---------------------------------------------------------------------

fo_net *fo_net_create(const fo_net_def *def, fo_error *error);
const fo_address *fo_net_address(const fo_net *net);
size_t fo_net_count(const fo_net *net);
// Call it about ten times a second. Ends the main loop's connections that have run out of time,
// and starts accepting again once descriptors are free.
void fo_net_sweep(fo_net *net);
// Stops listening, and calls the handler's `stop` for each connection that was not handed over.
void fo_net_stop(fo_net *net);
// No other thread may be sending. The main loop must run once more, to close handles.
// Accepts NULL.
void fo_net_destroy(fo_net *net);

// From any thread ---------------------------------------------------------------------------------

// A connection's memory lasts while it is held. One that has closed ignores all calls.
fo_connection *fo_connection_hold(fo_connection *connection);
void fo_connection_release(fo_connection *connection);

// Never waits. Returns false, and sends nothing, if too much is unsent or the peer has gone.
bool fo_connection_send(fo_connection *connection, const char *bytes, size_t size, bool is_text);
// Whether the socket will take no more for now, or half of FO_MAX_UNSENT is queued for it.
bool fo_connection_is_behind(const fo_connection *connection);
// Reads no more, and closes when what was sent has gone, or after a moment. Only a WebSocket is
// told the status and the reason. The first call decides them.
void fo_connection_close_with(fo_connection *connection, fo_close_status status,
                              const char *reason);
void fo_connection_close(fo_connection *connection); // As an internal error, with no reason.
const char *fo_connection_peer(const fo_connection *connection);

// From the handler --------------------------------------------------------------------------------

void **fo_connection_owner(fo_connection *connection); // A place for the handler's own pointer.
// Whether it came when `max_connections` were open. A few such are accepted, so that an operator
// or a health probe gets through and anybody else can be refused in words.
bool fo_connection_is_over_limit(const fo_connection *connection);
// Lifts the rate limit, and raises those on a message's size and on unsent bytes.
void fo_connection_trust(fo_connection *connection);
// Moves it from the main loop to an I/O thread, once the bytes that have come are handled. It stays
// where it is if no descriptor is free for the move.
void fo_connection_hand_over(fo_connection *connection);
