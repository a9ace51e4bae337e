// Sockets and the time. To port the client to another platform, this is the file to replace.
#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>
#endif

#include "internal.h"

// What differs between systems -------------------------------------------------------------------

#ifdef _WIN32

// Windows keeps a socket's handle within 32 bits, so it survives being stored as an int.
typedef SOCKET handle;
typedef int byte_count;
enum { SEND_FLAGS = 0 };

double fo_client_now(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

static bool start_sockets(void) {
    WSADATA unused;
    return WSAStartup(MAKEWORD(2, 2), &unused) == 0;
}

static void stop_sockets(void) {
    WSACleanup();
}

static int last_error(void) {
    return WSAGetLastError();
}

static bool would_wait(int error) {
    return error == WSAEWOULDBLOCK;
}

static const char *describe(int error) {
    return error == WSAECONNREFUSED ? "the connection was refused"
           : error == WSAETIMEDOUT  ? "the connection timed out"
           : error == WSAECONNRESET ? "the connection was reset"
                                    : "the network failed";
}

static const char *describe_lookup(int error) {
    return error == EAI_NONAME ? "there is no such host" : "the host could not be looked up";
}

static bool make_nonblocking(handle socket) {
    return ioctlsocket(socket, (long)FIONBIO, &(u_long){1}) == 0;
}

// WSAPoll does not report a failed connect before Windows 10 2004, and select does.
static bool wait_for(int socket, bool to_read, bool to_write, int milliseconds) {
    if (socket < 0) {
        Sleep((DWORD)milliseconds);
        return false;
    }
    fd_set reading = {to_read, {(handle)socket}}, writing = {to_write, {(handle)socket}};
    fd_set failing = {1, {(handle)socket}};
    struct timeval time = {milliseconds / 1000, milliseconds % 1000 * 1000};
    return select(0, &reading, &writing, &failing, &time) > 0;
}

void fo_client_socket_close(int socket) {
    closesocket((handle)socket);
}

#else

typedef int handle;
typedef size_t byte_count;
enum { SEND_FLAGS = MSG_NOSIGNAL };

double fo_client_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool start_sockets(void) {
    return true;
}

static void stop_sockets(void) {
}

static int last_error(void) {
    return errno;
}

static bool would_wait(int error) {
    return error == EAGAIN || error == EINTR || error == EINPROGRESS;
}

static const char *describe(int error) {
    return strerror(error);
}

static const char *describe_lookup(int error) {
    return gai_strerror(error);
}

static bool make_nonblocking(handle socket) {
    return fcntl(socket, F_SETFL, O_NONBLOCK) == 0 && fcntl(socket, F_SETFD, FD_CLOEXEC) == 0;
}

static bool wait_for(int socket, bool to_read, bool to_write, int milliseconds) {
    short events = (short)((to_read ? POLLIN : 0) | (to_write ? POLLOUT : 0));
    return poll(&(struct pollfd){.fd = socket, .events = events}, 1, milliseconds) > 0;
}

void fo_client_socket_close(int socket) {
    close(socket);
}

#endif

// What is the same everywhere --------------------------------------------------------------------

struct addrinfo *fo_client_socket_resolve(const char *host, const char *port,
                                          const char **problem) {
    if (!start_sockets()) {
        *problem = "the system has no sockets";
        return NULL;
    }
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM}, *addresses = NULL;
    int status = getaddrinfo(host, port, &wanted, &addresses);
    if (status != 0) {
        *problem = describe_lookup(status);
        stop_sockets();
        return NULL;
    }
    return addresses;
}

void fo_client_socket_forget(struct addrinfo *addresses) {
    if (addresses) {
        freeaddrinfo(addresses);
        stop_sockets();
    }
}

int fo_client_socket_connect(struct addrinfo **address, const char **problem) {
    const struct addrinfo *to = *address;
    *address = to->ai_next;
    int opened = (int)socket(to->ai_family, SOCK_STREAM, 0), yes = 1;
    if (opened >= 0 && make_nonblocking((handle)opened) &&
        setsockopt((handle)opened, IPPROTO_TCP, TCP_NODELAY, (const char *)&yes, sizeof yes) == 0 &&
        (connect((handle)opened, to->ai_addr, (socklen_t)to->ai_addrlen) == 0 ||
         would_wait(last_error()))) {
        return opened;
    }
    *problem = describe(last_error());
    if (opened >= 0) {
        fo_client_socket_close(opened);
    }
    return -1;
}

int fo_client_socket_check_connected(int socket, const char **problem) {
    if (!wait_for(socket, false, true, 0)) {
        return 0;
    }
    int error = 0;
    socklen_t size = sizeof error;
    if (getsockopt((handle)socket, SOL_SOCKET, SO_ERROR, (char *)&error, &size) != 0) {
        error = last_error();
    }
    *problem = error ? describe(error) : *problem;
    return error ? -1 : 1;
}

size_t fo_client_socket_send(int socket, const void *bytes, size_t size) {
    long long sent = send((handle)socket, bytes, (byte_count)size, SEND_FLAGS);
    return sent > 0 ? (size_t)sent : 0;
}

int fo_client_socket_receive(int socket, void *bytes, int capacity, const char **problem) {
    int size = (int)recv((handle)socket, bytes, (byte_count)capacity, 0);
    if (size < 0 && would_wait(last_error())) {
        return FO_CLIENT_WOULD_WAIT;
    }
    if (size <= 0) {
        *problem = size ? describe(last_error()) : "the server closed the connection";
        return -1;
    }
    return size;
}

void fo_client_socket_wait(int socket, bool wants_to_send, double seconds) {
    (void)wait_for(socket, true, wants_to_send, (int)(seconds * 1000) + 1);
}
