// Network addresses: looking a host up, and describing either end of a socket.
#pragma once

#include <stdbool.h>
#include <uv.h>

typedef struct fo_address {
    char text[64]; // HOST:PORT, with an IPv6 host in brackets.
    unsigned port;
    bool is_loopback, is_any;
} fo_address;

fo_address fo_local_address(const uv_tcp_t *stream);
fo_address fo_peer_address(const uv_tcp_t *stream);

// Looks `host` up, which may block, and calls `attempt` with each of its addresses until one
// returns 0. Returns 0, or the libuv error of the last attempt.
int fo_try_addresses(uv_loop_t *loop, const char *host, unsigned port,
                     int (*attempt)(void *context, const struct sockaddr *address), void *context);
