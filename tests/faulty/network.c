// The unreliable network. It stands between foliot and libuv's streams: reads come in pieces,
// writes are taken in part or not at all, and either can find the connection reset.
#include "tests/faults/heap.h"
#include "tests/faulty/faults.h"

#include <uv.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
static bool memory_fails(void) {
    return happens(faults.memory);
}

WRAP(int, uv_accept, uv_stream_t *listener, uv_stream_t *stream) {
    heap_refuses = memory_fails;
    return __real_uv_accept(listener, stream);
}

// All the streams of one thread are read by the same two functions.
static _Thread_local uv_alloc_cb real_lend;
static _Thread_local uv_read_cb real_read;

static void lend_a_part(uv_handle_t *stream, size_t suggested, uv_buf_t *block) {
    real_lend(stream, suggested, block);
    size_t part = portion(block->len);
    block->len = part > 0 ? part : 1;
}

static void read_or_reset(uv_stream_t *stream, ssize_t size, const uv_buf_t *block) {
    real_read(stream, happens(faults.reset) ? UV_ECONNRESET : size, block);
}

WRAP(int, uv_read_start, uv_stream_t *stream, uv_alloc_cb lend, uv_read_cb read) {
    real_lend = lend;
    real_read = read;
    return __real_uv_read_start(stream, lend_a_part, read_or_reset);
}

WRAP(int, uv_try_write, uv_stream_t *stream, const uv_buf_t parts[], unsigned count) {
    if (happens(faults.reset)) {
        return UV_EPIPE;
    }
    uv_buf_t first = {.base = parts[0].base, .len = portion(parts[0].len)};
    if (first.len == parts[0].len) {
        return __real_uv_try_write(stream, parts, count);
    }
    return first.len == 0 ? UV_EAGAIN : __real_uv_try_write(stream, &first, 1);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
