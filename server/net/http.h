// Just enough HTTP for a page, two probes and the WebSocket handshake: one request a connection.
#pragma once

#include "sim/base/buffer.h"

enum { FO_HTTP_MAX_HEAD = 16 * 1024, FO_HTTP_MAX_VALUE = 256 };

// An absent header is empty.
typedef struct fo_http_request {
    const char *peer; // Who sent it, for the log.
    bool is_get, is_head, is_upgrade;
    char path[FO_HTTP_MAX_VALUE]; // Without its query.
    char host[FO_HTTP_MAX_VALUE], origin[FO_HTTP_MAX_VALUE];
    char upgrade[FO_HTTP_MAX_VALUE], key[FO_HTTP_MAX_VALUE], version[FO_HTTP_MAX_VALUE];
} fo_http_request;

typedef struct fo_http_response {
    int status;
    const char *type;    // Plain text if NULL.
    const char *headers; // Optional; further lines, each ending in CRLF.
    const char *body;
    size_t size;
} fo_http_response;

// The size of the request line and headers; 0 if they have not all come.
size_t fo_http_measure(const char *bytes, size_t size);
bool fo_http_parse(const char *head, size_t size, fo_http_request *request);

fo_http_response fo_http_text(int status, const char *text);
void fo_http_write(fo_buffer *out, const fo_http_response *response, bool has_body);
// Writes the response that starts a WebSocket. False if the request is not a proper handshake.
bool fo_http_write_upgrade(fo_buffer *out, const fo_http_request *request);
