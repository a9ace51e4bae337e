// A connection's insides, for the files of net/. connection.c has its life on a loop, incoming.c
// turns bytes into messages, and outgoing.c queues and writes what is sent.
#pragma once

#include "server/net/io_loop.h"
#include "server/net/websocket.h"

struct fo_net {
    fo_net_def def;
    atomic_size_t connection_count; // On all the loops, and on the way between them.

    // Only the main loop's thread uses these.
    fo_address address;
    uv_tcp_t *listener; // NULL once it has stopped listening.
    bool has_pending;   // libuv has a socket for us to accept, and takes no other until we do.
    bool is_starved;    // It has been logged that clients cannot be accepted.
    fo_io_loop *main_loop;
    FO_LIST(fo_io_loop *) io_loops;
    size_t handovers;
};

struct fo_connection {
    fo_net *net;
    fo_address peer;
    bool is_over_limit;
    atomic_uint holders;
    atomic_bool is_behind, is_closing; // Written under the lock, and read with or without it.
    fo_connection *next_scheduled;

    // Only its loop's thread uses these.
    uv_tcp_t *stream;  // NULL while it moves between loops, and once it is dropped.
    int moving_socket; // Its descriptor while it moves; otherwise -1.
    size_t place;      // In the loop's list.
    bool wants_handover;
    fo_nanos hello_deadline, credited_at;
    uint64_t credits;
    fo_buffer inbox; // The start of a message or of an HTTP request.
    fo_websocket *websocket;
    void *owner;
    fo_buffer writing; // What was taken from the outbox, until the socket has all of it.
    uv_write_t write;
    uv_shutdown_t shutdown;
    bool is_blocked;  // `write` is pending.
    bool is_finished; // The peer has been told that nothing more will come.
    size_t unwritten; // What libuv had left to write at the last look.
    fo_nanos stall_deadline, close_deadline;

    uv_mutex_t lock; // Guards the rest. Its loop's thread may read the first three without it.
    fo_io_loop *loop;
    enum { FO_UNKNOWN_FRAMING, FO_TCP, FO_HTTP, FO_WEBSOCKET } framing;
    bool is_trusted;
    bool is_scheduled;
    fo_buffer outbox;
    size_t unsent;  // The bytes of `outbox` and `writing`.
    size_t largest; // Of the messages among them, or a little more.
};

// All that follows is for the thread of the connection's loop.

// A stream lives on the heap, since libuv needs its memory until some time after it is closed.
uv_tcp_t *fo_stream_create(uv_loop_t *events); // NULL without memory.
void fo_stream_close(uv_tcp_t *stream);        // Accepts NULL.

// A connection with no stream yet, which its caller holds. NULL without memory.
fo_connection *fo_connection_create(fo_io_loop *loop);
// Accepts the client that waits at the listener. False, and it goes on waiting, without memory.
bool fo_connection_accept(fo_net *net);
// Takes in a connection that has been handed over, and writes what is queued.
void fo_connection_attend(fo_connection *connection, fo_io_loop *loop);
void fo_connection_drop(fo_connection *connection); // Closes the socket now, and tells the handler.
void fo_connection_check_time(fo_connection *connection, fo_nanos now);
void fo_connection_fault(fo_connection *connection, const char *code, const char *message);

// Sends an HTTP response, after which the connection speaks WebSocket if `is_upgrade`.
void fo_connection_respond(fo_connection *connection, const fo_buffer *response, bool is_upgrade);
void fo_connection_send_pong(fo_connection *connection, const char *bytes, size_t size);
void fo_connection_flush(
    fo_connection *connection); // Writes the outbox. It may drop the connection.

void fo_connection_take(fo_connection *connection, const char *bytes, size_t size);
