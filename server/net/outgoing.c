// Sending. Any thread adds messages to a connection's outbox, so a tick makes no call on a socket.
// The connection's loop swaps the outbox for an empty one, and writes it.
#include "server/net/connection.h"

#include <string.h>

enum {
    LENGTH_BYTES = 4,
    KEPT_CAPACITY = 16 * 1024, // A larger buffer is freed once it is written.
    MAX_REASON = 64,
};

#define FLUSH_TIME (2 * FO_SECOND) // For what a closing connection has left to go.
// Closing a socket with unread input resets it, and the peer may then lose our last message. So we
// say that we have finished, and give it this long to close first.
#define LINGER_TIME (300 * FO_MILLISECOND)

// Queueing, with the lock held --------------------------------------------------------------------

// One message may be of any size, since a large world makes a large frame.
static bool has_space(const fo_connection *connection, size_t size) {
    size_t allowed = connection->is_trusted ? FO_MAX_TRUSTED_MESSAGE : FO_MAX_UNSENT;
    return connection->unsent + size <= allowed + FO_MAX(connection->largest, size);
}

static bool enqueue(fo_connection *connection, const void *head, size_t head_size, const void *body,
                    size_t size) {
    if (connection->is_closing) {
        return false;
    }
    char *space = fo_buffer_extend(&connection->outbox, head_size + size);
    if (space) {
        memcpy(space, head, head_size);
        memcpy(space + head_size, size ? body : "", size);
        connection->unsent += head_size + size;
        connection->largest = FO_MAX(connection->largest, head_size + size);
        if (connection->unsent > FO_MAX_UNSENT / 2) {
            connection->is_behind = true;
        }
    } else {
        connection->is_closing = true; // Later messages would make no sense without this one.
    }
    fo_io_loop_schedule(connection);
    return space != NULL;
}

static bool enqueue_message(fo_connection *connection, fo_opcode opcode, const void *body,
                            size_t size) {
    uint8_t head[FO_WS_HEADER_MAX] = {(uint8_t)(size >> 24), (uint8_t)(size >> 16),
                                      (uint8_t)(size >> 8), (uint8_t)size};
    size_t head_size = connection->framing == FO_WEBSOCKET ? fo_websocket_header(head, opcode, size)
                                                           : LENGTH_BYTES;
    return (opcode == FO_WS_CLOSE || has_space(connection, head_size + size)) &&
           enqueue(connection, head, head_size, body, size);
}

// Queueing, from any thread -----------------------------------------------------------------------

static bool send_message(fo_connection *connection, fo_opcode opcode, const char *bytes,
                         size_t size) {
    uv_mutex_lock(&connection->lock);
    bool is_queued = enqueue_message(connection, opcode, bytes, size);
    uv_mutex_unlock(&connection->lock);
    return is_queued;
}

bool fo_connection_send(fo_connection *connection, const char *bytes, size_t size, bool is_text) {
    return send_message(connection, is_text ? FO_WS_TEXT : FO_WS_BINARY, bytes, size);
}

void fo_connection_send_pong(fo_connection *connection, const char *bytes, size_t size) {
    (void)send_message(connection, FO_WS_PONG, bytes, size);
}

void fo_connection_respond(fo_connection *connection, const fo_buffer *response, bool is_upgrade) {
    uv_mutex_lock(&connection->lock);
    (void)enqueue(connection, "", 0, response->bytes, response->size);
    connection->framing = is_upgrade ? FO_WEBSOCKET : FO_HTTP;
    uv_mutex_unlock(&connection->lock);
}

bool fo_connection_is_behind(const fo_connection *connection) {
    return connection->is_behind;
}

void fo_connection_close_with(fo_connection *connection, fo_close_status status,
                              const char *reason) {
    uint8_t body[2 + MAX_REASON] = {(uint8_t)(status >> 8), (uint8_t)status};
    size_t reason_size = strnlen(reason, MAX_REASON);
    memcpy(body + 2, reason, reason_size);
    uv_mutex_lock(&connection->lock);
    if (connection->framing == FO_WEBSOCKET) {
        (void)enqueue_message(connection, FO_WS_CLOSE, body, 2 + reason_size);
    }
    if (!connection->is_closing) {
        connection->is_closing = true;
        fo_io_loop_schedule(connection);
    }
    uv_mutex_unlock(&connection->lock);
}

void fo_connection_close(fo_connection *connection) {
    fo_connection_close_with(connection, FO_CLOSE_INTERNAL_ERROR, "");
}

// Writing, on the connection's loop ---------------------------------------------------------------

// Returns whether more is to come once this is written.
static bool take_outbox(fo_connection *connection) {
    uv_mutex_lock(&connection->lock);
    fo_buffer empty = connection->writing;
    connection->writing = connection->outbox;
    connection->outbox = empty;
    bool is_open = !connection->is_closing;
    uv_mutex_unlock(&connection->lock);
    return is_open;
}

static void note_written(fo_connection *connection) {
    fo_count(connection->net->def.metrics, FO_BYTES_SENT, connection->writing.size);
    (connection->writing.capacity > KEPT_CAPACITY ? fo_buffer_free
                                                  : fo_buffer_clear)(&connection->writing);
    uv_mutex_lock(&connection->lock);
    connection->unsent = connection->outbox.size;
    connection->largest = FO_MIN(connection->largest, connection->unsent);
    connection->is_behind = connection->unsent > FO_MAX_UNSENT / 2;
    uv_mutex_unlock(&connection->lock);
}

static void on_written(uv_write_t *request, int status) {
    fo_connection *connection = request->handle->data;
    connection->is_blocked = false;
    connection->stall_deadline = FO_NEVER;
    if (status != 0 || !connection->stream) {
        fo_connection_drop(connection);
        return;
    }
    note_written(connection);
    fo_connection_flush(connection);
}

// Most writes go through at once. Only the rest needs a request, and puts the connection behind.
static int start_writing(fo_connection *connection) {
    uv_stream_t *stream = (uv_stream_t *)connection->stream;
    uv_buf_t rest = {.base = connection->writing.bytes, .len = connection->writing.size};
    int taken = uv_try_write(stream, &rest, 1);
    if (taken < 0 && taken != UV_EAGAIN) {
        return taken;
    }
    rest.base += FO_MAX(taken, 0);
    rest.len -= (size_t)FO_MAX(taken, 0);
    if (rest.len == 0) {
        note_written(connection);
        return 0;
    }
    uv_mutex_lock(&connection->lock);
    connection->is_behind = true;
    uv_mutex_unlock(&connection->lock);
    connection->is_blocked = true;
    connection->unwritten = SIZE_MAX; // So that the next sweep sets the stall's deadline.
    return uv_write(&connection->write, stream, &rest, 1, on_written);
}

static int finish_sending(fo_connection *connection) {
    connection->is_finished = true;
    connection->close_deadline = fo_clock_now() + LINGER_TIME;
    return uv_shutdown(&connection->shutdown, (uv_stream_t *)connection->stream, NULL);
}

void fo_connection_flush(fo_connection *connection) {
    if (!connection->stream || connection->is_finished) {
        return;
    }
    if (connection->is_closing && connection->close_deadline == FO_NEVER) {
        connection->close_deadline = fo_clock_now() + FLUSH_TIME;
    }
    if (connection->is_blocked) {
        return;
    }
    bool is_open = take_outbox(connection);
    int status = connection->writing.size > 0 ? start_writing(connection) : 0;
    if (status == 0 && !is_open && !connection->is_blocked) {
        status = finish_sending(connection);
    }
    if (status != 0) {
        fo_connection_drop(connection);
    }
}
