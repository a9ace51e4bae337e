// An outgoing TCP connection whose calls wait, for a command or a thread with nothing else to do.
// It is a libuv stream on a loop of its own. The process must ignore SIGPIPE.
#pragma once

#include "foliot/error.h"
#include "server/system/address.h"
#include "server/system/clock.h"
#include "sim/base/buffer.h"

typedef struct fo_socket fo_socket;

// `patience` is how long any one call on the socket may wait without making progress.
fo_socket *fo_socket_connect(const char *host, unsigned port, fo_nanos patience, fo_error *error);
void fo_socket_close(fo_socket *socket); // Accepts NULL.
const uv_tcp_t *fo_socket_stream(const fo_socket *socket);

// Each returns 0 or a libuv error, such as UV_ETIMEDOUT or UV_EOF, after which only closing is
// left.
int fo_socket_send(fo_socket *socket, const void *bytes, size_t size);
// Waits for some bytes, and adds at most `most` of them to `received`.
int fo_socket_receive(fo_socket *socket, fo_buffer *received, size_t most);

// A second descriptor for a stream's socket, which outlives the stream. It is how a socket moves to
// another loop. Returns a libuv error, which is negative, when no descriptor is free.
int fo_duplicate_socket(const uv_tcp_t *stream);
