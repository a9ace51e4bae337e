#include "server/agones/sidecar.h"

#include "server/system/socket.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATIENCE FO_SECOND

enum { MAX_RESPONSE = 1024 * 1024 }; // Kubernetes allows 256 KiB of annotations.

fo_sidecar_reply fo_sidecar_parse(const char *response) {
    static const char opening[] = "HTTP/1.1 ";
    const char *gap = strstr(response, "\r\n\r\n");
    if (!gap || strncmp(response, opening, strlen("HTTP/1.")) != 0) {
        return (fo_sidecar_reply){.problem = "no answer"};
    }
    const char *body = gap + 4;
    fo_sidecar_reply reply = {.status = (int)strtol(response + strlen(opening), NULL, 10)};
    if (reply.status == 200) {
        reply.body = fo_parse_json((fo_bytes){body, strlen(body)}, 0, NULL);
    }
    if (!json_is_object(reply.body)) {
        json_decref(reply.body);
        reply.body = NULL;
        (void)snprintf(reply.problem, sizeof reply.problem, "status %d %.200s", reply.status, body);
    }
    return reply;
}

// With HTTP/1.0 the body comes as it is, and ends where the connection does.
static bool exchange(fo_socket *socket, unsigned port, const fo_sidecar_request *request,
                     fo_buffer *response) {
    char text[512];
    int size = snprintf(text, sizeof text,
                        "%s %s HTTP/1.0\r\nHost: localhost:%u\r\nContent-Type: application/json\r\n"
                        "Content-Length: %zu\r\n\r\n%s",
                        request->method, request->path, port, strlen(request->body), request->body);
    FO_ASSERT(size > 0 && (size_t)size < sizeof text);
    fo_nanos deadline = fo_clock_now() + PATIENCE;
    int status = fo_socket_send(socket, text, (size_t)size);
    while (status == 0 && response->size < MAX_RESPONSE && fo_clock_now() < deadline) {
        status = fo_socket_receive(socket, response, MAX_RESPONSE - response->size);
    }
    return response->size > 0;
}

fo_sidecar_reply fo_sidecar_ask(unsigned port, const fo_sidecar_request *request) {
    fo_error error;
    fo_socket *socket = fo_socket_connect("localhost", port, PATIENCE, &error);
    fo_sidecar_reply reply = {0};
    if (!socket) {
        (void)snprintf(reply.problem, sizeof reply.problem, "%.200s", error.message);
        return reply;
    }
    fo_buffer response = {0};
    reply = fo_sidecar_parse(exchange(socket, port, request, &response) ? response.bytes : "");
    fo_buffer_free(&response);
    fo_socket_close(socket);
    return reply;
}
