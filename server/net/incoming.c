// Turning received bytes into messages and requests. Memory grows with the bytes that have come,
// and never with a size that the peer only claims.
#include "server/net/connection.h"

#include <string.h>

enum { LENGTH_BYTES = 4 };

static size_t max_message(const fo_connection *connection) {
    return connection->is_trusted ? FO_MAX_TRUSTED_MESSAGE : FO_MAX_MESSAGE;
}

static void refuse_size(fo_connection *connection) {
    fo_connection_fault(connection, "too_large",
                        connection->is_trusted ? "a request may be at most 64 MiB"
                                               : "a message may be at most 64 KiB");
}

// Charges for one message. If the peer cannot pay, the connection closes.
static bool charge(fo_connection *connection, size_t size) {
    const fo_nanos credit_time = FO_SECOND / FO_CREDITS_A_SECOND;
    uint64_t earned = (fo_clock_now() - connection->credited_at) / credit_time;
    connection->credited_at += earned * credit_time;
    connection->credits = FO_MIN(connection->credits + earned, FO_MAX_CREDITS);
    uint64_t cost = connection->is_trusted ? 0 : 1 + size / FO_CREDIT_BYTES;
    if (cost > connection->credits) {
        fo_connection_fault(connection, "too_fast", "send at most 1,000 messages a second");
        return false;
    }
    connection->credits -= cost;
    return true;
}

static void deliver(fo_connection *connection, const char *bytes, size_t size) {
    const fo_net_def *def = &connection->net->def;
    connection->hello_deadline = FO_NEVER;
    if (charge(connection, size)) {
        def->handler.message(def->handler.context, connection, bytes, size);
    }
}

static void take_websocket(fo_connection *connection, const char *bytes, size_t size) {
    fo_websocket_feed(connection->websocket, bytes, size);
    while (!connection->is_closing) {
        fo_websocket_event event =
            fo_websocket_next(connection->websocket, max_message(connection));
        if (event.type == FO_WS_NOTHING) {
            break;
        }
        if (event.type == FO_WS_TOO_LARGE) {
            refuse_size(connection);
        } else if (event.type == FO_WS_BROKEN) {
            fo_connection_fault(connection, "bad_message", "not a valid WebSocket frame");
        } else if (event.opcode == FO_WS_TEXT || event.opcode == FO_WS_BINARY) {
            deliver(connection, event.bytes, event.size);
        } else if (event.opcode == FO_WS_CLOSE) {
            fo_connection_close_with(connection, FO_CLOSE_NORMAL, "");
        } else if (charge(connection, 0) && event.opcode == FO_WS_PING) {
            fo_connection_send_pong(connection, event.bytes, event.size);
        }
    }
}

static void drop_from_inbox(fo_connection *connection, size_t size) {
    fo_buffer *inbox = &connection->inbox;
    if (size == inbox->size && inbox->capacity > FO_MAX_MESSAGE) {
        fo_buffer_free(inbox);
    } else if (size > 0) {
        inbox->size -= size;
        memmove(inbox->bytes, inbox->bytes + size, inbox->size);
    }
}

static void take_tcp(fo_connection *connection) {
    const fo_buffer *inbox = &connection->inbox;
    size_t used = 0;
    while (!connection->is_closing && inbox->size - used >= LENGTH_BYTES) {
        const uint8_t *head = (const uint8_t *)inbox->bytes + used;
        size_t size =
            (size_t)head[0] << 24 | (size_t)head[1] << 16 | (size_t)head[2] << 8 | head[3];
        if (size > max_message(connection)) {
            refuse_size(connection);
        } else if (size <= inbox->size - used - LENGTH_BYTES) {
            deliver(connection, inbox->bytes + used + LENGTH_BYTES, size);
            used += LENGTH_BYTES + size;
        } else {
            break;
        }
    }
    drop_from_inbox(connection, used);
}

// Writes the response to the head in the inbox. True if it starts a WebSocket.
static bool answer(fo_connection *connection, size_t head_size, fo_buffer *out) {
    const fo_handler *handler = &connection->net->def.handler;
    fo_http_request request = {0};
    fo_http_response response;
    if (head_size == 0) {
        response = fo_http_text(431, "The headers may be at most 16 KiB.\n");
    } else if (!fo_http_parse(connection->inbox.bytes, head_size, &request)) {
        response = fo_http_text(400, "That is not a valid request.\n");
    } else {
        request.peer = connection->peer.text;
        response = handler->request(handler->context, &request);
    }
    if (response.status == 101) {
        if (fo_http_write_upgrade(out, &request)) {
            return true;
        }
        response = fo_http_text(400, "That is not a valid WebSocket handshake.\n");
        response.headers = "Sec-WebSocket-Version: 13\r\n";
    }
    fo_http_write(out, &response, !request.is_head);
    return false;
}

// Only the last `fresh` bytes are new, so only they are searched for the end of the head.
static void take_http(fo_connection *connection, size_t fresh) {
    fo_buffer *inbox = &connection->inbox;
    size_t old = inbox->size - fresh, from = old - FO_MIN(old, 2);
    size_t found =
        fo_http_measure(inbox->bytes + from, FO_MIN(inbox->size, FO_HTTP_MAX_HEAD) - from);
    if (found == 0 && inbox->size < FO_HTTP_MAX_HEAD) {
        return;
    }
    size_t head_size = found ? from + found : 0;
    fo_buffer out = {0};
    if (answer(connection, head_size, &out)) {
        connection->websocket = fo_websocket_create();
    }
    fo_connection_respond(connection, &out, connection->websocket != NULL);
    if (connection->websocket && !out.failed) {
        take_websocket(connection, inbox->bytes + head_size, inbox->size - head_size);
    } else {
        fo_connection_close(connection);
    }
    fo_buffer_free(&out);
    fo_buffer_free(inbox);
}

void fo_connection_take(fo_connection *connection, const char *bytes, size_t size) {
    if (connection->is_closing) {
        return;
    }
    if (connection->framing == FO_WEBSOCKET) {
        take_websocket(connection, bytes, size);
        return;
    }
    if (connection->framing == FO_UNKNOWN_FRAMING) {
        // An HTTP method starts with a capital letter. The first byte of an allowed length is 0
        // to 4.
        uv_mutex_lock(&connection->lock);
        connection->framing = bytes[0] >= 'A' && bytes[0] <= 'Z' ? FO_HTTP : FO_TCP;
        uv_mutex_unlock(&connection->lock);
    }
    fo_buffer_add(&connection->inbox, bytes, size);
    if (connection->inbox.failed) {
        fo_connection_close(connection);
    } else if (connection->framing == FO_TCP) {
        take_tcp(connection);
    } else {
        take_http(connection, size);
    }
}
