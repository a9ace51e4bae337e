// A connection's life: it is accepted on the main loop, may move to another, and is dropped.
#include "server/net/connection.h"

#include "server/system/socket.h"

#include <unistd.h>

enum {
    // Left alone, the kernel holds megabytes for a slow client, which then plays in the past.
    KERNEL_UNSENT_BYTES = 64 * 1024,
    KEEPALIVE_SECONDS = 60,
};

uv_tcp_t *fo_stream_create(uv_loop_t *events) {
    uv_tcp_t *stream = calloc(1, sizeof *stream);
    FO_ASSERT(!stream || uv_tcp_init(events, stream) == 0);
    return stream;
}

// A connection's stream holds it, because closing calls back for the requests that it contains.
static void on_stream_closed(uv_handle_t *stream) {
    if (stream->data) {
        fo_connection_release(stream->data);
    }
    free(stream);
}

void fo_stream_close(uv_tcp_t *stream) {
    if (stream) {
        uv_close((uv_handle_t *)stream, on_stream_closed);
    }
}

// Leaving a loop ----------------------------------------------------------------------------------

static void leave_loop(fo_connection *connection) {
    fo_io_loop *loop = connection->loop;
    fo_connection *last = loop->connections.items[--loop->connections.count];
    loop->connections.items[connection->place] = last;
    last->place = connection->place;
    fo_stream_close(connection->stream);
    connection->stream = NULL;
}

static void report_closed(fo_connection *connection) {
    uv_mutex_lock(&connection->lock);
    connection->is_closing = true;
    fo_buffer_free(&connection->outbox);
    uv_mutex_unlock(&connection->lock);
    fo_net *net = connection->net;
    net->def.handler.closed(net->def.handler.context, connection);
    net->connection_count--; // Last, as the server may be destroyed once there are none.
}

void fo_connection_drop(fo_connection *connection) {
    if (connection->stream) {
        leave_loop(connection);
        report_closed(connection);
    }
}

void fo_connection_hand_over(fo_connection *connection) {
    connection->wants_handover = true;
}

// A stream cannot change loops, so the socket is duplicated and opened as a new stream there.
static void move_to_io_thread(fo_connection *connection) {
    fo_net *net = connection->net;
    connection->wants_handover = false;
    int socket = fo_duplicate_socket(connection->stream);
    if (socket < 0) {
        return;
    }
    leave_loop(connection);
    connection->moving_socket = socket;
    uv_mutex_lock(&connection->lock);
    connection->loop = net->io_loops.items[net->handovers++ % net->io_loops.count];
    fo_io_loop_schedule(connection);
    uv_mutex_unlock(&connection->lock);
}

// Joining a loop ----------------------------------------------------------------------------------

static void lend_block(uv_handle_t *stream, size_t suggested, uv_buf_t *block) {
    (void)suggested;
    fo_io_loop *loop = ((fo_connection *)stream->data)->loop;
    *block = uv_buf_init(loop->block, sizeof loop->block);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *block) {
    fo_connection *connection = stream->data;
    if (size < 0) {
        fo_connection_flush(connection); // A peer that has only stopped sending awaits its answer.
        fo_connection_drop(connection);
    } else if (size > 0) {
        fo_count(connection->net->def.metrics, FO_BYTES_RECEIVED, (uint64_t)size);
        fo_connection_take(connection, block->base, (size_t)size);
        if (connection->wants_handover && !connection->is_blocked && !connection->is_closing) {
            move_to_io_thread(connection);
        }
    }
}

// Makes a stream, and a place in the loop's list for its connection.
static uv_tcp_t *prepare_to_join(fo_io_loop *loop) {
    return FO_RESERVE(loop->connections, loop->connections.count + 1)
               ? fo_stream_create(loop->events)
               : NULL;
}

static void join_loop(fo_connection *connection, uv_tcp_t *stream) {
    fo_io_loop *loop = connection->loop;
    connection->place = loop->connections.count;
    loop->connections.items[loop->connections.count++] = connection;
    connection->stream = stream;
    stream->data = fo_connection_hold(connection);
    if (uv_read_start((uv_stream_t *)stream, lend_block, on_read) != 0) {
        fo_connection_drop(connection);
    }
}

static void finish_moving(fo_connection *connection) {
    int socket = connection->moving_socket;
    connection->moving_socket = -1;
    uv_tcp_t *stream = prepare_to_join(connection->loop);
    if (stream && uv_tcp_open(stream, socket) == 0) {
        join_loop(connection, stream);
    } else {
        fo_stream_close(stream);
        (void)close(socket);
        report_closed(connection);
    }
}

void fo_connection_attend(fo_connection *connection, fo_io_loop *loop) {
    uv_mutex_lock(&connection->lock);
    connection->is_scheduled = false;
    bool has_moved = connection->loop != loop;
    if (has_moved) {
        fo_io_loop_schedule(connection);
    }
    uv_mutex_unlock(&connection->lock);
    if (has_moved) {
        return;
    }
    if (connection->moving_socket >= 0) {
        finish_moving(connection);
    }
    fo_connection_flush(connection);
}

static void set_options(uv_tcp_t *stream) {
    (void)uv_tcp_nodelay(stream, true);
    (void)uv_tcp_keepalive(stream, true, KEEPALIVE_SECONDS);
#ifdef TCP_NOTSENT_LOWAT
    uv_os_fd_t socket;
    if (uv_fileno((uv_handle_t *)stream, &socket) == 0) {
        int bytes = KERNEL_UNSENT_BYTES;
        (void)setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &bytes, sizeof bytes);
    }
#endif
}

fo_connection *fo_connection_create(fo_io_loop *loop) {
    fo_connection *connection = malloc(sizeof *connection);
    if (connection) {
        fo_nanos now = fo_clock_now();
        *connection = (fo_connection){
            .net = loop->net,
            .holders = 1,
            .moving_socket = -1,
            .hello_deadline = now + loop->net->def.hello_time,
            .credited_at = now,
            .credits = FO_MAX_CREDITS,
            .stall_deadline = FO_NEVER,
            .close_deadline = FO_NEVER,
            .loop = loop,
        };
        FO_ASSERT(uv_mutex_init(&connection->lock) == 0);
    }
    return connection;
}

bool fo_connection_accept(fo_net *net) {
    fo_connection *connection = fo_connection_create(net->main_loop);
    if (!connection) {
        return false;
    }
    uv_tcp_t *stream = prepare_to_join(net->main_loop);
    if (stream) {
        // This fails only for a stream that is in use, or when no client waits.
        FO_ASSERT(uv_accept((uv_stream_t *)net->listener, (uv_stream_t *)stream) == 0);
        set_options(stream);
        connection->peer = fo_peer_address(stream);
        connection->is_over_limit = net->connection_count++ >= net->def.max_connections;
        join_loop(connection, stream);
    }
    fo_connection_release(connection);
    return stream != NULL;
}

// While it lasts ----------------------------------------------------------------------------------

void fo_connection_fault(fo_connection *connection, const char *code, const char *message) {
    const fo_handler *handler = &connection->net->def.handler;
    if (!connection->is_closing && connection->framing != FO_HTTP) {
        handler->fault(handler->context, connection, code, message);
    }
    fo_connection_close(connection);
}

void fo_connection_check_time(fo_connection *connection, fo_nanos now) {
    size_t unwritten = uv_stream_get_write_queue_size((uv_stream_t *)connection->stream);
    if (connection->is_blocked && unwritten != connection->unwritten) {
        connection->unwritten = unwritten;
        connection->stall_deadline = now + connection->net->def.stall_time;
    }
    if (now > FO_MIN(connection->stall_deadline, connection->close_deadline)) {
        fo_connection_drop(connection);
    } else if (now > connection->hello_deadline) {
        fo_connection_fault(connection, "timeout", "no hello came in time");
    }
}

fo_connection *fo_connection_hold(fo_connection *connection) {
    connection->holders++;
    return connection;
}

void fo_connection_release(fo_connection *connection) {
    if (--connection->holders == 0) {
        fo_websocket_destroy(connection->websocket);
        fo_buffer_free(&connection->inbox);
        fo_buffer_free(&connection->outbox);
        fo_buffer_free(&connection->writing);
        uv_mutex_destroy(&connection->lock);
        free(connection);
    }
}

const char *fo_connection_peer(const fo_connection *connection) {
    return connection->peer.text;
}

void **fo_connection_owner(fo_connection *connection) {
    return &connection->owner;
}

bool fo_connection_is_over_limit(const fo_connection *connection) {
    return connection->is_over_limit;
}

void fo_connection_trust(fo_connection *connection) {
    uv_mutex_lock(&connection->lock);
    connection->is_trusted = true;
    uv_mutex_unlock(&connection->lock);
}
