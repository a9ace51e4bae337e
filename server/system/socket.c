#include "server/system/socket.h"

#include "sim/base/fail.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    // Left alone, the kernel holds megabytes for a slow client, which then plays in the past.
    UNSENT_BYTES = 64 * 1024,
    KEEPALIVE_SECONDS = 60,
};

static void set_option(int socket, int level, int name, int value) {
    (void)setsockopt(socket, level, name, &value, sizeof value);
}

static void prepare(int socket) {
    (void)fcntl(socket, F_SETFD, FD_CLOEXEC);
    (void)fcntl(socket, F_SETFL, O_NONBLOCK);
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
#ifdef TCP_KEEPIDLE
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_SECONDS);
#endif
#ifdef TCP_NOTSENT_LOWAT
    set_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_BYTES);
#endif
}

static fo_address describe(const void *raw) {
    fo_address address = {0};
    char host[INET6_ADDRSTRLEN] = "";
    if (((const struct sockaddr *)raw)->sa_family == AF_INET6) {
        const struct sockaddr_in6 *six = raw;
        (void)inet_ntop(AF_INET6, &six->sin6_addr, host, sizeof host);
        address.port = ntohs(six->sin6_port);
        address.is_loopback = IN6_IS_ADDR_LOOPBACK(&six->sin6_addr);
        address.is_any = IN6_IS_ADDR_UNSPECIFIED(&six->sin6_addr);
        (void)snprintf(address.text, sizeof address.text, "[%s]:%u", host, address.port);
    } else {
        const struct sockaddr_in *four = raw;
        (void)inet_ntop(AF_INET, &four->sin_addr, host, sizeof host);
        address.port = ntohs(four->sin_port);
        address.is_loopback = ntohl(four->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
        address.is_any = four->sin_addr.s_addr == htonl(INADDR_ANY);
        (void)snprintf(address.text, sizeof address.text, "%s:%u", host, address.port);
    }
    return address;
}

// Each returns 0 or an errno.
typedef int socket_opener(int socket, const struct addrinfo *address, int patience_ms);

static int start_listening(int socket, const struct addrinfo *address, int patience_ms) {
    (void)patience_ms;
    set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1); // So that a restart gets its port back.
    bool is_open =
        bind(socket, address->ai_addr, address->ai_addrlen) == 0 && listen(socket, SOMAXCONN) == 0;
    return is_open ? 0 : errno;
}

static int start_connecting(int socket, const struct addrinfo *address, int patience_ms) {
    if (connect(socket, address->ai_addr, address->ai_addrlen) != 0 && errno != EINPROGRESS) {
        return errno;
    }
    int problem = ETIMEDOUT;
    socklen_t size = sizeof problem;
    if (fo_socket_wait(socket, true, patience_ms)) {
        (void)getsockopt(socket, SOL_SOCKET, SO_ERROR, &problem, &size);
    }
    return problem;
}

// Tries each address that `host` has. Says why the last failed in `problem`.
static int open_socket(const char *host, unsigned port, socket_opener *opener, int patience_ms,
                       const char **problem) {
    char service[16];
    (void)snprintf(service, sizeof service, "%u", port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *addresses;
    int code = getaddrinfo(host, service, &hints, &addresses);
    if (code != 0) {
        *problem = gai_strerror(code);
        return -1;
    }
    int opened = -1;
    for (const struct addrinfo *each = addresses; each && opened < 0; each = each->ai_next) {
        opened = socket(each->ai_family, SOCK_STREAM, 0);
        if (opened < 0) {
            *problem = strerror(errno);
            continue;
        }
        prepare(opened);
        code = opener(opened, each, patience_ms);
        if (code != 0) {
            *problem = strerror(code);
            fo_socket_close(opened);
            opened = -1;
        }
    }
    freeaddrinfo(addresses);
    return opened;
}

int fo_socket_listen(const char *host, unsigned port, fo_address *bound, fo_error *error) {
    const char *problem = "";
    int socket = open_socket(host, port, start_listening, 0, &problem);
    if (socket < 0) {
        fo_fail(error, FO_IO, "cannot listen on %s port %u: %s", host, port, problem);
        return -1;
    }
    struct sockaddr_storage raw = {0};
    (void)getsockname(socket, (struct sockaddr *)&raw, &(socklen_t){sizeof raw});
    *bound = describe(&raw);
    return socket;
}

int fo_socket_connect(const char *host, unsigned port, int patience_ms, fo_address *peer,
                      fo_error *error) {
    const char *problem = "";
    int socket = open_socket(host, port, start_connecting, patience_ms, &problem);
    if (socket < 0) {
        fo_fail(error, FO_IO, "cannot connect to %s port %u: %s", host, port, problem);
        return -1;
    }
    struct sockaddr_storage raw = {0};
    (void)getpeername(socket, (struct sockaddr *)&raw, &(socklen_t){sizeof raw});
    *peer = describe(&raw);
    return socket;
}

static bool can_try_again(int problem) {
    return problem == EAGAIN || problem == EINTR;
}

int fo_socket_accept(int listener, fo_address *peer, int *problem) {
    struct sockaddr_storage raw = {0};
    int socket = accept(listener, (struct sockaddr *)&raw, &(socklen_t){sizeof raw});
    if (socket < 0) {
        *problem = can_try_again(errno) || errno == ECONNABORTED ? 0 : errno;
        return -1;
    }
    prepare(socket);
    *peer = describe(&raw);
    return socket;
}

bool fo_socket_wait(int socket, bool to_send, int patience_ms) {
    struct pollfd wanted = {.fd = socket, .events = to_send ? POLLOUT : POLLIN};
    return poll(&wanted, 1, patience_ms) > 0;
}

ptrdiff_t fo_socket_receive(int socket, void *bytes, size_t size) {
    ssize_t received = recv(socket, bytes, size, 0);
    if (received > 0) {
        return received;
    }
    return received < 0 && can_try_again(errno) ? 0 : FO_SOCKET_CLOSED;
}

ptrdiff_t fo_socket_send(int socket, struct iovec *parts, int count) {
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = (unsigned)count};
    ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
    if (sent >= 0) {
        return sent;
    }
    return can_try_again(errno) ? 0 : FO_SOCKET_CLOSED;
}

void fo_socket_finish_sending(int socket) {
    (void)shutdown(socket, SHUT_WR);
}

void fo_socket_close(int socket) {
    if (socket >= 0) {
        (void)close(socket);
    }
}
