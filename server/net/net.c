// The listener, and the loops among which connections are shared.
#include "server/net/connection.h"

#include "server/system/socket.h"

#include <unistd.h>

enum {
    SPARE_CONNECTIONS = 64, // Over the limit: see fo_connection_is_over_limit.
    MAX_USUAL_IO_THREADS = 16,
};

static void report_starving(fo_net *net, int problem) {
    if (!net->is_starved) {
        fo_log_write(net->def.log, FO_ALARM, NULL, "cannot accept clients: %s",
                     uv_strerror(problem));
    }
    net->is_starved = true;
}

// When libuv finds no descriptor for a new client, it hangs up on all who wait and tells nobody. So
// we look ahead, and stop accepting while the next client would find none.
static bool has_free_descriptor(fo_net *net) {
    int spare = fo_duplicate_socket(net->listener);
    if (spare < 0) {
        report_starving(net, spare);
        return false;
    }
    (void)close(spare);
    return true;
}

// Drops the spare connection that has been silent for longest, so that idle sockets cannot keep
// the operator out. If operators hold them all, it is the newest that goes.
static void free_a_spare(fo_net *net) {
    fo_connection *oldest = NULL;
    FO_EACH (each, net->main_loop->connections) {
        if ((*each)->is_over_limit && !(*each)->is_trusted &&
            (!oldest || (*each)->credited_at < oldest->credited_at)) {
            oldest = *each;
        }
    }
    if (oldest) {
        fo_count(net->def.metrics, FO_CONNECTIONS_REFUSED, oldest->hello_deadline != FO_NEVER);
        fo_connection_drop(oldest);
    }
}

static void accept_pending(fo_net *net) {
    if (!has_free_descriptor(net) || !net->has_pending) {
        return;
    }
    if (!fo_connection_accept(net)) {
        report_starving(net, UV_ENOMEM);
        return;
    }
    net->has_pending = net->is_starved = false;
    if (net->connection_count > net->def.max_connections + SPARE_CONNECTIONS) {
        free_a_spare(net);
    }
}

static void on_pending(uv_stream_t *listener, int status) {
    fo_net *net = listener->data;
    if (status == 0) {
        net->has_pending = true;
        accept_pending(net);
    } else {
        report_starving(net, status);
    }
}

static void stop_listening(fo_net *net) {
    if (net->listener) {
        net->listener->data = NULL; // It is no connection's stream.
        fo_stream_close(net->listener);
        net->listener = NULL;
    }
}

static int listen_at(void *context, const struct sockaddr *address) {
    fo_net *net = context;
    stop_listening(net);
    if (!(net->listener = fo_stream_create(net->def.loop))) {
        return UV_ENOMEM;
    }
    net->listener->data = net;
    int status = uv_tcp_bind(net->listener, address, 0);
    return status != 0 ? status : uv_listen((uv_stream_t *)net->listener, SOMAXCONN, on_pending);
}

static bool start_listening(fo_net *net, fo_error *error) {
    const fo_net_def *def = &net->def;
    int status = fo_try_addresses(def->loop, def->host, def->port, listen_at, net);
    if (status != 0) {
        return fo_fail(error, FO_IO, "cannot listen on %s port %u: %s", def->host, def->port,
                       uv_strerror(status));
    }
    net->address = fo_local_address(net->listener);
    return true;
}

static bool start_loops(fo_net *net, fo_error *error) {
    size_t usual = FO_MIN((uv_available_parallelism() + 1) / 2, MAX_USUAL_IO_THREADS);
    size_t count = net->def.io_threads ? net->def.io_threads : usual;
    bool is_fine = FO_RESERVE(net->io_loops, count) &&
                   (net->main_loop = fo_io_loop_create(net, net->def.loop));
    while (is_fine && net->io_loops.count < count) {
        fo_io_loop *loop = fo_io_loop_create(net, NULL);
        net->io_loops.items[net->io_loops.count++] = loop;
        is_fine = loop != NULL;
    }
    return is_fine ||
           fo_fail(error, FO_NO_MEMORY, "cannot start an I/O thread: out of memory or descriptors");
}

fo_net *fo_net_create(const fo_net_def *def, fo_error *error) {
    fo_net *net = calloc(1, sizeof *net);
    if (!net) {
        fo_fail_memory(error);
        return NULL;
    }
    net->def = *def;
    if (!start_listening(net, error) || !start_loops(net, error)) {
        fo_net_destroy(net);
        return NULL;
    }
    return net;
}

const fo_address *fo_net_address(const fo_net *net) {
    return &net->address;
}

size_t fo_net_count(const fo_net *net) {
    return net->connection_count;
}

void fo_net_sweep(fo_net *net) {
    fo_io_loop_sweep(net->main_loop);
    if (net->listener) {
        accept_pending(net); // This also notices when files have taken the last descriptors.
    }
}

void fo_net_stop(fo_net *net) {
    stop_listening(net);
    FO_EACH (connection, net->main_loop->connections) {
        net->def.handler.stop(net->def.handler.context, *connection);
    }
}

void fo_net_destroy(fo_net *net) {
    if (!net) {
        return;
    }
    stop_listening(net);
    fo_io_loop_destroy(net->main_loop); // First, as it may still pass connections on.
    FO_EACH (loop, net->io_loops) {
        fo_io_loop_destroy(*loop);
    }
    FO_FREE(net->io_loops);
    free(net);
}
