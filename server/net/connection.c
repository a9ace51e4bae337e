// A connection's life, on the loop's thread.
#include "server/net/connection.h"

static void on_ready(uv_poll_t *poll, int status, int events) {
    fo_connection *connection = poll->data;
    if (events & UV_WRITABLE) {
        fo_connection_flush(connection);
        fo_connection_watch(connection);
    }
    fo_net *net = connection->net;
    ptrdiff_t size = status < 0 ? FO_SOCKET_CLOSED : 0;
    if (events & UV_READABLE) {
        size = fo_socket_receive(connection->socket, net->block, sizeof net->block);
    }
    if (size == FO_SOCKET_CLOSED) {
        fo_connection_destroy(connection);
    } else if (size > 0) {
        fo_count(net->def.metrics, FO_BYTES_RECEIVED, (uint64_t)size);
        fo_connection_take(connection, net->block, (size_t)size);
    }
}

void fo_connection_open(fo_net *net, int socket, const fo_address *peer) {
    fo_connection *connection = calloc(1, sizeof *connection);
    if (!connection || !FO_RESERVE(net->connections, net->connections.count + 1) ||
        uv_poll_init_socket(net->def.loop, &connection->poll, socket) != 0) {
        free(connection);
        fo_socket_close(socket);
        return;
    }
    FO_ASSERT(uv_mutex_init(&connection->lock) == 0);
    connection->net = net;
    connection->peer = *peer;
    connection->holders = 1;
    connection->socket = socket;
    connection->is_surplus = net->connections.count >= net->def.max_connections;
    connection->credits = FO_MAX_CREDITS;
    connection->credited_at = fo_clock_now();
    connection->hello_deadline = connection->credited_at + net->def.hello_time;
    connection->place = net->connections.count;
    net->connections.items[net->connections.count++] = connection;
    connection->poll.data = connection;
    (void)uv_poll_start(&connection->poll, UV_READABLE, on_ready);
}

void fo_connection_watch(fo_connection *connection) {
    bool is_behind = connection->is_behind;
    if (is_behind != connection->wants_to_send) {
        connection->wants_to_send = is_behind;
        (void)uv_poll_start(&connection->poll, UV_READABLE | (is_behind ? UV_WRITABLE : 0),
                            on_ready);
    }
}

static void on_poll_closed(uv_handle_t *poll) {
    fo_connection_release(poll->data);
}

void fo_connection_destroy(fo_connection *connection) {
    fo_net *net = connection->net;
    fo_connection *last = net->connections.items[--net->connections.count];
    net->connections.items[connection->place] = last;
    last->place = connection->place;

    uv_close((uv_handle_t *)&connection->poll, on_poll_closed);
    uv_mutex_lock(&connection->lock);
    fo_socket_close(connection->socket);
    connection->socket = -1;
    connection->is_closing = true;
    uv_mutex_unlock(&connection->lock);
    net->def.handler.closed(net->def.handler.context, connection);
}

void fo_connection_fault(fo_connection *connection, const char *code, const char *message) {
    const fo_handler *handler = &connection->net->def.handler;
    if (!connection->is_closing && connection->framing != FO_HTTP) {
        handler->fault(handler->context, connection, code, message);
    }
    fo_connection_close(connection);
}

void fo_connection_check_time(fo_connection *connection, fo_nanos now) {
    if (connection->is_behind || connection->is_closing) {
        uv_mutex_lock(&connection->lock);
        bool is_overdue = now > connection->deadline;
        uv_mutex_unlock(&connection->lock);
        if (is_overdue) {
            fo_connection_destroy(connection);
        }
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
        fo_buffer_free(&connection->backlog);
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

void fo_connection_trust(fo_connection *connection) {
    uv_mutex_lock(&connection->lock);
    connection->is_trusted = true;
    uv_mutex_unlock(&connection->lock);
}
