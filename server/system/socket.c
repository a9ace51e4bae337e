#include "server/system/socket.h"

#include "sim/base/list.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { PENDING = 1, BLOCK_BYTES = 64 * 1024 };

struct fo_socket {
    uv_loop_t loop;
    uv_timer_t timer;
    uv_tcp_t stream;
    bool has_stream;
    uint64_t patience_ms;

    // The call under way. A request that times out is pending until the stream closes.
    int status;
    uv_connect_t connect;
    uv_write_t write;
    fo_buffer *received;
    size_t wanted;
    char block[BLOCK_BYTES];
};

static void finish(uv_loop_t *loop, int status) {
    fo_socket *socket = loop->data;
    if (socket->status == PENDING) {
        socket->status = status;
        uv_stop(loop);
    }
}

static void on_timeout(uv_timer_t *timer) {
    finish(timer->loop, UV_ETIMEDOUT);
}

// Runs the loop until a call ends, given the status with which it began.
static int await(fo_socket *socket, int began) {
    socket->status = began == 0 ? PENDING : began;
    uv_update_time(&socket->loop);
    (void)uv_timer_start(&socket->timer, on_timeout, socket->patience_ms, 0);
    if (socket->status == PENDING) {
        (void)uv_run(&socket->loop, UV_RUN_DEFAULT);
    }
    (void)uv_timer_stop(&socket->timer);
    return socket->status;
}

static void close_stream(fo_socket *socket) {
    if (socket->has_stream) {
        uv_close((uv_handle_t *)&socket->stream, NULL);
    }
    socket->has_stream = false;
    (void)uv_run(&socket->loop, UV_RUN_DEFAULT);
}

static void on_connected(uv_connect_t *request, int status) {
    finish(request->handle->loop, status);
}

static int try_address(void *context, const struct sockaddr *address) {
    fo_socket *socket = context;
    close_stream(socket);
    FO_ASSERT(uv_tcp_init(&socket->loop, &socket->stream) == 0);
    socket->has_stream = true;
    (void)uv_tcp_nodelay(&socket->stream, true);
    return await(socket, uv_tcp_connect(&socket->connect, &socket->stream, address, on_connected));
}

fo_socket *fo_socket_connect(const char *host, unsigned port, fo_nanos patience, fo_error *error) {
    fo_socket *socket = calloc(1, sizeof *socket);
    int status = socket ? uv_loop_init(&socket->loop) : UV_ENOMEM;
    if (status != 0) {
        free(socket);
    } else {
        socket->loop.data = socket;
        socket->patience_ms = patience / FO_MILLISECOND;
        FO_ASSERT(uv_timer_init(&socket->loop, &socket->timer) == 0);
        if ((status = fo_try_addresses(&socket->loop, host, port, try_address, socket)) == 0) {
            return socket;
        }
        fo_socket_close(socket);
    }
    fo_fail(error, FO_IO, "cannot connect to %s port %u: %s", host, port, uv_strerror(status));
    return NULL;
}

void fo_socket_close(fo_socket *socket) {
    if (socket) {
        uv_close((uv_handle_t *)&socket->timer, NULL);
        close_stream(socket);
        FO_ASSERT(uv_loop_close(&socket->loop) == 0);
        free(socket);
    }
}

const uv_tcp_t *fo_socket_stream(const fo_socket *socket) {
    return &socket->stream;
}

static void on_written(uv_write_t *request, int status) {
    finish(request->handle->loop, status);
}

int fo_socket_send(fo_socket *socket, const void *bytes, size_t size) {
    int status = 0;
    for (size_t done = 0; done < size && status == 0; done += BLOCK_BYTES) {
        uv_buf_t part =
            uv_buf_init((char *)bytes + done, (unsigned)FO_MIN(size - done, BLOCK_BYTES));
        status = await(
            socket, uv_write(&socket->write, (uv_stream_t *)&socket->stream, &part, 1, on_written));
    }
    return status;
}

static void lend_block(uv_handle_t *stream, size_t suggested, uv_buf_t *block) {
    (void)suggested;
    fo_socket *socket = stream->loop->data;
    *block = uv_buf_init(socket->block, (unsigned)FO_MIN(socket->wanted, BLOCK_BYTES));
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *block) {
    fo_socket *socket = stream->loop->data;
    if (size > 0) {
        fo_buffer_add(socket->received, block->base, (size_t)size);
    }
    if (size != 0) {
        (void)uv_read_stop(stream);
        finish(stream->loop, size < 0 ? (int)size : socket->received->failed ? UV_ENOMEM : 0);
    }
}

int fo_socket_receive(fo_socket *socket, fo_buffer *received, size_t most) {
    socket->received = received;
    socket->wanted = most;
    return await(socket, uv_read_start((uv_stream_t *)&socket->stream, lend_block, on_read));
}

// libuv has no call for this.
int fo_duplicate_socket(const uv_tcp_t *stream) {
    uv_os_fd_t original;
    int status = uv_fileno((const uv_handle_t *)stream, &original);
    if (status != 0) {
        return status;
    }
    int copy = dup(original); // ThreadSanitizer follows this, but not F_DUPFD_CLOEXEC.
    if (copy < 0) {
        return uv_translate_sys_error(errno);
    }
    (void)fcntl(copy, F_SETFD, FD_CLOEXEC);
    return copy;
}

#ifdef __SANITIZE_THREAD__
// libuv closes descriptors by a raw system call, which ThreadSanitizer does not see. When dup then
// reuses a number that another thread had, it would report a race with that thread.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) {
    return "race:fo_duplicate_socket\n";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif
