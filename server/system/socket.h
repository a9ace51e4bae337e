// Every call on a socket goes through here. None blocks, and none raises SIGPIPE.
//
// libuv only says when a socket is ready. Its streams would queue without limit, drop clients in
// silence when descriptors run out, and let just one thread write.
#pragma once

#include "foliot/error.h"

#include <sys/uio.h>

typedef struct fo_address {
    char text[64]; // HOST:PORT, with an IPv6 host in brackets.
    unsigned port;
    bool is_loopback, is_any;
} fo_address;

// Each returns a socket, or -1.
int fo_socket_listen(const char *host, unsigned port, fo_address *bound, fo_error *error);
// `problem` is 0 if nobody is waiting, else an errno.
int fo_socket_accept(int listener, fo_address *peer, int *problem);
// For commands, which have nothing else to do: this one waits, up to `patience_ms`.
int fo_socket_connect(const char *host, unsigned port, int patience_ms, fo_address *peer,
                      fo_error *error);
bool fo_socket_wait(int socket, bool to_send, int patience_ms);

// Each returns how many bytes moved, which may be 0, or FO_SOCKET_CLOSED.
enum { FO_SOCKET_CLOSED = -1 };
ptrdiff_t fo_socket_receive(int socket, void *bytes, size_t size);
ptrdiff_t fo_socket_send(int socket, struct iovec *parts, int count);

void fo_socket_finish_sending(int socket);
void fo_socket_close(int socket);
