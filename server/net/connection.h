// What the files of net/ share.
#pragma once

#include "server/net/net.h"
#include "server/net/websocket.h"
#include "sim/base/list.h"

struct fo_connection {
    fo_net *net;
    fo_address peer;
    atomic_uint holders;
    atomic_bool is_behind, is_closing;

    // The loop's thread alone uses these.
    uv_poll_t poll;
    bool wants_to_send; // What `poll` is set for.
    size_t place;       // In the net's list.
    bool is_surplus;    // It is over the limit on connections, and is here only to be told so.
    fo_nanos hello_deadline, credited_at;
    uint64_t credits;
    fo_buffer inbox; // The start of a message or of an HTTP request.
    fo_websocket *websocket;
    void *owner;

    uv_mutex_t lock; // Guards the rest. The loop's thread may read the first three without it.
    int socket;      // -1 once it is closed.
    enum { FO_UNKNOWN_FRAMING, FO_TCP, FO_HTTP, FO_WEBSOCKET } framing;
    bool is_trusted;
    fo_buffer backlog;
    size_t backlog_sent;
    fo_nanos deadline; // When to give up on the backlog, or on a polite close.
    bool is_finished;  // The peer has been told that nothing more will come.
};

struct fo_net {
    fo_net_def def;
    fo_address address;
    int listener;
    uv_poll_t poll;
    bool is_starved; // Accepting failed for want of descriptors or memory.
    FO_LIST(fo_connection *) connections;
    uv_async_t doorbell; // Rung when a connection falls behind.
    unsigned open_handles;
    char block[64 * 1024]; // Every read lands here first.
};

// connection.c
void fo_connection_open(fo_net *net, int socket, const fo_address *peer);
void fo_connection_destroy(fo_connection *connection);
void fo_connection_watch(fo_connection *connection); // Polls for writing if it is behind.
void fo_connection_check_time(fo_connection *connection, fo_nanos now);
void fo_connection_fault(fo_connection *connection, const char *code, const char *message);

// outgoing.c
// Sends an HTTP response, after which the connection has the given framing.
void fo_connection_respond(fo_connection *connection, const fo_buffer *response, bool is_upgrade);
void fo_connection_send_pong(fo_connection *connection, const char *bytes, size_t size);
void fo_connection_flush(fo_connection *connection);

// incoming.c
void fo_connection_take(fo_connection *connection, const char *bytes, size_t size);
