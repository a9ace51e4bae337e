// The listener, and the set of connections.
#include "server/net/connection.h"

#include <string.h>

enum {
    ACCEPTS_A_TURN = 64, // So that a rush of new clients does not hold up the others' inputs.
    SURPLUS = 64,        // Connections over the limit, to be refused in words or to probe health.
};

static void on_listener(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    fo_net *net = poll->data;
    int problem = 0;
    for (int i = 0; i < ACCEPTS_A_TURN; i++) {
        fo_address peer;
        int socket = fo_socket_accept(net->listener, &peer, &problem);
        if (socket < 0) {
            break;
        }
        net->is_starved = false;
        if (net->connections.count < net->def.max_connections + SURPLUS) {
            fo_connection_open(net, socket, &peer);
        } else {
            fo_count(net->def.metrics, FO_CONNECTIONS_REFUSED, 1);
            fo_socket_close(socket);
        }
    }
    if (problem != 0) {
        // The listener stays readable, so polling it would spin. The next sweep tries again.
        (void)uv_poll_stop(poll);
        if (!net->is_starved) {
            fo_log_write(net->def.log, FO_ALARM, NULL, "cannot accept clients: %s",
                         strerror(problem));
        }
        net->is_starved = true;
    }
}

static void on_doorbell(uv_async_t *doorbell) {
    fo_net *net = doorbell->data;
    FO_EACH (connection, net->connections) {
        fo_connection_watch(*connection);
    }
}

fo_net *fo_net_create(const fo_net_def *def, fo_error *error) {
    fo_net *net = calloc(1, sizeof *net);
    if (!net) {
        fo_fail_memory(error);
        return NULL;
    }
    net->def = *def;
    net->listener = fo_socket_listen(def->host, def->port, &net->address, error);
    if (net->listener < 0) {
        free(net);
        return NULL;
    }
    FO_ASSERT(uv_poll_init_socket(def->loop, &net->poll, net->listener) == 0);
    FO_ASSERT(uv_async_init(def->loop, &net->doorbell, on_doorbell) == 0);
    net->poll.data = net->doorbell.data = net;
    net->open_handles = 2;
    (void)uv_poll_start(&net->poll, UV_READABLE, on_listener);
    return net;
}

const fo_address *fo_net_address(const fo_net *net) {
    return &net->address;
}

size_t fo_net_count(const fo_net *net) {
    return net->connections.count;
}

void fo_net_sweep(fo_net *net) {
    if (net->is_starved && net->listener >= 0) {
        (void)uv_poll_start(&net->poll, UV_READABLE, on_listener);
    }
    fo_nanos now = fo_clock_now();
    for (size_t i = net->connections.count; i-- > 0;) { // One that ends is replaced by the last.
        fo_connection_check_time(net->connections.items[i], now);
    }
}

static void stop_listening(fo_net *net) {
    if (net->listener >= 0) {
        (void)uv_poll_stop(&net->poll);
        fo_socket_close(net->listener);
        net->listener = -1;
    }
}

void fo_net_stop(fo_net *net) {
    stop_listening(net);
    FO_EACH (connection, net->connections) {
        net->def.handler.stop(net->def.handler.context, *connection);
    }
}

static void on_handle_closed(uv_handle_t *handle) {
    fo_net *net = handle->data;
    if (--net->open_handles == 0) {
        FO_FREE(net->connections);
        free(net);
    }
}

void fo_net_destroy(fo_net *net) {
    if (!net) {
        return;
    }
    while (net->connections.count > 0) {
        fo_connection_destroy(net->connections.items[0]);
    }
    uv_close((uv_handle_t *)&net->poll, on_handle_closed);
    uv_close((uv_handle_t *)&net->doorbell, on_handle_closed);
    fo_socket_close(net->listener);
}
