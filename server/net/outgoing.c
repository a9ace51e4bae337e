// Sending. A room's thread writes straight to the socket, which costs one system call and no copy.
// Only what the system will not take is kept, for the loop's thread to send when it can.
#include "server/net/connection.h"

#include <string.h>

enum { MAX_BACKLOG = 256 * 1024 }; // A message is refused behind more than this, whatever its size.

#define FLUSH_TIME (2 * FO_SECOND) // For a closing connection's backlog to go.
// Closing a socket with unread input resets it, and the peer may then lose our last message. So we
// say that we have finished, and give it this long to close first.
#define LINGER_TIME (300 * FO_MILLISECOND)

// These need the lock.

static size_t unsent(const fo_connection *connection) {
    return connection->backlog.size - connection->backlog_sent;
}

static void finish(fo_connection *connection, fo_nanos linger) {
    fo_buffer_free(&connection->backlog);
    connection->backlog_sent = 0;
    connection->is_behind = false;
    connection->is_closing = connection->is_finished = true;
    connection->deadline = fo_clock_now() + linger;
    fo_socket_finish_sending(connection->socket);
}

static size_t send_parts(fo_connection *connection, struct iovec *parts, int count) {
    ptrdiff_t sent = fo_socket_send(connection->socket, parts, count);
    if (sent == FO_SOCKET_CLOSED) {
        finish(connection, 0);
        return 0;
    }
    fo_count(connection->net->def.metrics, FO_BYTES_SENT, (uint64_t)sent);
    return (size_t)sent;
}

static void keep_unsent(fo_connection *connection, const struct iovec parts[2], size_t sent) {
    fo_buffer *backlog = &connection->backlog;
    if (connection->backlog_sent > unsent(connection)) { // Or one that never empties would grow.
        memmove(backlog->bytes, backlog->bytes + connection->backlog_sent, unsent(connection));
        backlog->size -= connection->backlog_sent;
        connection->backlog_sent = 0;
    }
    for (int i = 0; i < 2; i++) {
        size_t skipped = FO_MIN(sent, parts[i].iov_len);
        fo_buffer_add(backlog, (char *)parts[i].iov_base + skipped, parts[i].iov_len - skipped);
        sent -= skipped;
    }
    if (backlog->failed) {
        finish(connection, 0);
    } else if (!connection->is_behind) {
        connection->deadline = fo_clock_now() + connection->net->def.stall_time;
        connection->is_behind = true;
        (void)uv_async_send(&connection->net->doorbell);
    }
}

static bool transmit(fo_connection *connection, const void *head, size_t head_size,
                     const void *body, size_t size) {
    size_t allowed = connection->is_trusted ? FO_MAX_TRUSTED_MESSAGE : MAX_BACKLOG;
    if (connection->is_closing || unsent(connection) > allowed) {
        return false;
    }
    struct iovec parts[2] = {{(void *)head, head_size}, {(void *)body, size}};
    size_t sent = unsent(connection) == 0 ? send_parts(connection, parts, 2) : 0;
    if (sent < head_size + size && !connection->is_finished) {
        keep_unsent(connection, parts, sent);
    }
    return !connection->is_finished;
}

static bool transmit_message(fo_connection *connection, fo_opcode opcode, const void *body,
                             size_t size) {
    uint8_t head[FO_WS_HEADER_MAX] = {(uint8_t)(size >> 24), (uint8_t)(size >> 16),
                                      (uint8_t)(size >> 8), (uint8_t)size};
    size_t head_size =
        connection->framing == FO_WEBSOCKET ? fo_websocket_header(head, opcode, size) : 4;
    return transmit(connection, head, head_size, body, size);
}

// These take it.

static bool send_message(fo_connection *connection, fo_opcode opcode, const char *bytes,
                         size_t size) {
    uv_mutex_lock(&connection->lock);
    bool is_sent = transmit_message(connection, opcode, bytes, size);
    uv_mutex_unlock(&connection->lock);
    return is_sent;
}

bool fo_connection_send(fo_connection *connection, const char *bytes, size_t size, bool is_text) {
    return send_message(connection, is_text ? FO_WS_TEXT : FO_WS_BINARY, bytes, size);
}

void fo_connection_send_pong(fo_connection *connection, const char *bytes, size_t size) {
    (void)send_message(connection, FO_WS_PONG, bytes, size);
}

void fo_connection_respond(fo_connection *connection, const fo_buffer *response, bool is_upgrade) {
    uv_mutex_lock(&connection->lock);
    (void)transmit(connection, "", 0, response->bytes, response->size);
    connection->framing = is_upgrade ? FO_WEBSOCKET : FO_HTTP;
    uv_mutex_unlock(&connection->lock);
}

bool fo_connection_is_behind(const fo_connection *connection) {
    return connection->is_behind;
}

void fo_connection_flush(fo_connection *connection) {
    uv_mutex_lock(&connection->lock);
    if (unsent(connection) > 0) {
        struct iovec rest = {connection->backlog.bytes + connection->backlog_sent,
                             unsent(connection)};
        size_t sent = send_parts(connection, &rest, 1);
        connection->backlog_sent += sent;
        if (sent > 0 && !connection->is_closing) {
            connection->deadline = fo_clock_now() + connection->net->def.stall_time;
        }
        if (sent == rest.iov_len && connection->is_closing) {
            finish(connection, LINGER_TIME);
        } else if (sent == rest.iov_len) {
            fo_buffer_free(&connection->backlog);
            connection->backlog_sent = 0;
            connection->is_behind = false;
        }
    }
    uv_mutex_unlock(&connection->lock);
}

void fo_connection_close(fo_connection *connection) {
    static const uint8_t normal_closure[] = {1000 >> 8, 1000 & 0xff};
    uv_mutex_lock(&connection->lock);
    if (connection->framing == FO_WEBSOCKET) {
        (void)transmit_message(connection, FO_WS_CLOSE, normal_closure, sizeof normal_closure);
    }
    if (!connection->is_closing && unsent(connection) == 0) {
        finish(connection, LINGER_TIME);
    } else if (!connection->is_closing) {
        connection->is_closing = true;
        connection->deadline = fo_clock_now() + FLUSH_TIME;
    }
    uv_mutex_unlock(&connection->lock);
}
