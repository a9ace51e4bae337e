// An event loop that reads and writes a share of the connections.
//
// A libuv handle may be used only on its loop's thread. So another thread that has something for a
// connection schedules it here, and the loop attends to it before it next sleeps.
#pragma once

#include "server/net/net.h"
#include "sim/base/list.h"

typedef struct fo_io_loop {
    fo_net *net;

    // Only the loop's thread uses these.
    uv_loop_t *events; // The main loop, or `own_events`.
    uv_loop_t own_events;
    uv_prepare_t before_sleep;
    uv_timer_t sweep_timer, batch_timer;
    size_t open_handles;
    FO_LIST(fo_connection *) connections;
    size_t busy_rounds;    // How often it has found connections scheduled since the last sweep.
    char block[64 * 1024]; // Every read lands here first.

    bool has_thread;
    uv_thread_t thread;
    uv_async_t wakeup;
    atomic_bool is_stopping;

    uv_mutex_t lock;          // Guards the rest. Take it after a connection's lock, never before.
    fo_connection *scheduled; // A list through `next_scheduled`. It holds each of them.
    bool is_batching;         // The loop wakes every millisecond, and need not be woken.
} fo_io_loop;

// It runs on `events`, whose owner must sweep it, or with NULL on a new thread that sweeps itself.
// Returns NULL for want of memory, descriptors or threads.
fo_io_loop *fo_io_loop_create(fo_net *net, uv_loop_t *events);
// Drops its connections. On another's `events`, it is freed as they next run. Accepts NULL.
void fo_io_loop_destroy(fo_io_loop *loop);

void fo_io_loop_sweep(fo_io_loop *loop); // Ends the connections that have run out of time.

// Has the connection's loop call fo_connection_attend soon. Any thread may call this, while it has
// the connection's lock.
void fo_io_loop_schedule(fo_connection *connection);
