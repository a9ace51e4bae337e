#include "server/agones/sidecar.h"

#include "server/system/clock.h"
#include "server/system/socket.h"
#include "sim/base/fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A request fits an empty socket's buffer, so it goes whole or not at all.
static bool send_request(int socket, unsigned port, const fo_sidecar_request *request) {
    char text[512];
    int size = snprintf(text, sizeof text,
                        "%s %s HTTP/1.1\r\nHost: localhost:%u\r\nContent-Type: application/json\r\n"
                        "Content-Length: %zu\r\nConnection: close\r\n\r\n%s",
                        request->method, request->path, port, strlen(request->body), request->body);
    FO_ASSERT(size > 0 && (size_t)size < sizeof text);
    return fo_socket_send(socket, &(struct iovec){text, (size_t)size}, 1) == size;
}

// Reads until the sidecar hangs up, `text` is full, or the time is up.
static void read_answer(int socket, fo_nanos deadline, char *text, size_t capacity) {
    size_t size = 0;
    for (fo_nanos now = fo_clock_now(); now < deadline && size + 1 < capacity;
         now = fo_clock_now()) {
        (void)fo_socket_wait(socket, false, (int)((deadline - now) / FO_MILLISECOND) + 1);
        ptrdiff_t received = fo_socket_receive(socket, text + size, capacity - 1 - size);
        if (received == FO_SOCKET_CLOSED) {
            break;
        }
        size += (size_t)received;
    }
    text[size] = '\0';
}

static fo_sidecar_reply interpret(const char *answer) {
    static const char opening[] = "HTTP/1.1 ";
    if (strncmp(answer, opening, strlen("HTTP/1.")) != 0 || strlen(answer) < sizeof opening) {
        return (fo_sidecar_reply){.problem = "no answer"};
    }
    fo_sidecar_reply reply = {.status = (int)strtol(answer + strlen(opening), NULL, 10)};
    if (reply.status != 200) {
        const char *gap = strstr(answer, "\r\n\r\n");
        (void)snprintf(reply.problem, sizeof reply.problem, "status %d %.200s", reply.status,
                       gap ? gap + 4 : "");
    }
    return reply;
}

fo_sidecar_reply fo_sidecar_ask(unsigned port, const fo_sidecar_request *request) {
    fo_nanos deadline = fo_clock_now() + FO_SIDECAR_PATIENCE_MS * FO_MILLISECOND;
    fo_address peer;
    fo_error error;
    int socket = fo_socket_connect("localhost", port, FO_SIDECAR_PATIENCE_MS / 2, &peer, &error);
    if (socket < 0) {
        fo_sidecar_reply reply = {0};
        (void)snprintf(reply.problem, sizeof reply.problem, "%.200s", error.message);
        return reply;
    }
    char answer[2048] = "";
    if (send_request(socket, port, request)) {
        read_answer(socket, deadline, answer, sizeof answer);
    }
    fo_socket_close(socket);
    return interpret(answer);
}
