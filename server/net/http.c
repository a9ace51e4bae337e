// The only user of http-parser, which is no longer maintained: it sees one size-capped head, whole.
#include "server/net/http.h"

#include "server/net/websocket.h"
#include "sim/base/list.h"

#include <http_parser.h>
#include <string.h>
#include <strings.h>

typedef struct reading {
    fo_http_request *request;
    char *value; // Where the current header's value goes; NULL if it is of no interest.
    bool is_complete;
} reading;

size_t fo_http_measure(const char *bytes, size_t size) {
    for (size_t end = 2; end <= size; end++) {
        if (memcmp(bytes + end - 2, "\n\n", 2) == 0 ||
            (end >= 3 && memcmp(bytes + end - 3, "\n\r\n", 3) == 0)) {
            return end;
        }
    }
    return 0;
}

// Refuses a second value, since a proxy might have judged the request by the other one.
static int keep(char *value, const char *text, size_t size) {
    if (value[0] || size >= FO_HTTP_MAX_VALUE) {
        return -1;
    }
    memcpy(value, text, size);
    return 0;
}

static int read_target(http_parser *parser, const char *text, size_t size) {
    const char *query = memchr(text, '?', size);
    return keep(((reading *)parser->data)->request->path, text,
                query ? (size_t)(query - text) : size);
}

static int read_name(http_parser *parser, const char *text, size_t size) {
    reading *state = parser->data;
    const struct {
        const char *name;
        char *value;
    } wanted[] = {
        {"Host", state->request->host},
        {"Origin", state->request->origin},
        {"Upgrade", state->request->upgrade},
        {"Sec-WebSocket-Key", state->request->key},
        {"Sec-WebSocket-Version", state->request->version},
    };
    state->value = NULL;
    for (size_t i = 0; i < FO_COUNT(wanted); i++) {
        if (strlen(wanted[i].name) == size && strncasecmp(wanted[i].name, text, size) == 0) {
            state->value = wanted[i].value;
        }
    }
    return 0;
}

static int read_value(http_parser *parser, const char *text, size_t size) {
    char *value = ((reading *)parser->data)->value;
    return value ? keep(value, text, size) : 0;
}

static int finish_head(http_parser *parser) {
    ((reading *)parser->data)->is_complete = true;
    return 0;
}

bool fo_http_parse(const char *head, size_t size, fo_http_request *request) {
    static const http_parser_settings settings = {
        .on_url = read_target,
        .on_header_field = read_name,
        .on_header_value = read_value,
        .on_headers_complete = finish_head,
    };
    *request = (fo_http_request){0};
    reading state = {.request = request};
    http_parser parser = {.data = &state};
    http_parser_init(&parser, HTTP_REQUEST);
    (void)http_parser_execute(&parser, &settings, head, size);
    request->is_get = parser.method == HTTP_GET;
    request->is_head = parser.method == HTTP_HEAD;
    request->is_upgrade = parser.upgrade && strcasecmp(request->upgrade, "websocket") == 0;
    return state.is_complete && parser.http_errno == HPE_OK;
}

fo_http_response fo_http_text(int status, const char *text) {
    return (fo_http_response){.status = status, .body = text, .size = strlen(text)};
}

void fo_http_write(fo_buffer *out, const fo_http_response *response, bool has_body) {
    fo_buffer_format(out,
                     "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
                     "Cache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\n"
                     "Connection: close\r\n%s\r\n",
                     response->status, http_status_str((enum http_status)response->status),
                     response->type ? response->type : "text/plain; charset=utf-8", response->size,
                     response->headers ? response->headers : "");
    fo_buffer_add(out, response->body, has_body ? response->size : 0);
}

bool fo_http_write_upgrade(fo_buffer *out, const fo_http_request *request) {
    char accept[FO_WS_ACCEPT_SIZE + 1];
    if (strcmp(request->version, "13") != 0 || !fo_websocket_accept(request->key, accept)) {
        return false;
    }
    fo_buffer_format(out,
                     "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                     "Connection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n",
                     accept);
    return true;
}
