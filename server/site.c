// What the port answers over HTTP: the viewer's files, health, metrics, and the way to a WebSocket.
#include "server/inside.h"

#include "server/admission/origin.h"

#include <string.h>

// The page may run only its own files, talk only to this server, and sit in no other page.
#define PAGE_HEADERS                                                                        \
    "Content-Security-Policy: default-src 'none'; style-src 'self'; "                       \
    "script-src 'self' 'wasm-unsafe-eval'; "                                                \
    "connect-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; " \
    "frame-ancestors 'none'\r\nReferrer-Policy: no-referrer\r\n"                            \
    "Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Resource-Policy: same-origin\r\n"

static const char *type_of(const char *name) {
    static const struct {
        const char *ending, *type;
    } types[] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".wasm", "application/wasm"},
    };
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < FO_COUNT(types); i++) {
        if (strcmp(ending, types[i].ending) == 0) {
            return types[i].type;
        }
    }
    return "application/octet-stream";
}

void fo_server_set_site(fo_server *server, const fo_source *files, size_t count) {
    server->site = files;
    server->site_count = count;
}

static fo_http_response serve_file(const fo_server *server, const char *path) {
    const char *name = strcmp(path, "/") == 0 ? "index.html" : path + (path[0] == '/');
    for (size_t i = 0; i < server->site_count; i++) {
        const fo_source *file = &server->site[i];
        if (strcmp(file->name, name) == 0) {
            return (fo_http_response){200, type_of(name), PAGE_HEADERS, file->text, file->size};
        }
    }
    return fo_http_text(404, "There is no such page.\n");
}

static fo_http_response serve_health(fo_server *server) {
    fo_vitals vitals = fo_server_vitals(server);
    return vitals.is_healthy ? fo_http_text(200, vitals.is_stopping ? "draining\n" : "ok\n")
                             : fo_http_text(503, "ticks are not advancing\n");
}

static fo_http_response serve_metrics(fo_server *server) {
    (void)fo_server_vitals(server); // Which brings the gauges up to date.
    fo_buffer_clear(&server->page);
    fo_metrics_write(&server->metrics, &server->page);
    if (server->page.failed) {
        return fo_http_text(503, "The server is out of memory.\n");
    }
    return (fo_http_response){200, "text/plain; version=0.0.4; charset=utf-8",
                              .body = server->page.bytes, .size = server->page.size};
}

static bool is_host_known(const fo_server *server, const char *host) {
    fo_authority parts = fo_authority_of(host);
    for (size_t i = 0; i < server->hook_count; i++) {
        const fo_server_hook *hook = &server->hooks[i];
        if (hook->knows_host && hook->knows_host(hook->context, parts.host)) {
            return true;
        }
    }
    return fo_is_host_allowed(host, server->def.allowed_hosts);
}

// A browser shows a page nothing of why its WebSocket failed, so the log must say.
static fo_http_response forbid(fo_server *server, const fo_http_request *request,
                               const char *header, const char *value, const char *advice) {
    fo_count(&server->metrics, FO_CLIENTS_REFUSED, 1);
    fo_log_write(fo_server_log(server), FO_WARNING, NULL, "refused %s with %s \"%s\": %.*s",
                 request->peer, header, value, (int)strcspn(advice, "\n"), advice);
    return fo_http_text(403, advice);
}

fo_http_response fo_serve_http(void *context, const fo_http_request *request) {
    fo_server *server = context;
    if (!request->is_get && !request->is_head) {
        fo_http_response response = fo_http_text(405, "Only GET and HEAD are allowed.\n");
        response.headers = "Allow: GET, HEAD\r\n";
        return response;
    }
    // Load balancers probe by any name, or none, and this gives nothing away.
    if (strcmp(request->path, "/healthz") == 0) {
        return serve_health(server);
    }
    if (!is_host_known(server, request->host)) {
        return forbid(server, request, "Host", request->host,
                      "That Host is not allowed; see --allow-host.\n");
    }
    if (!fo_is_origin_allowed(request->origin, request->host, server->def.allowed_origins)) {
        return forbid(server, request, "Origin", request->origin,
                      "That Origin is not allowed; see --allow-origin.\n");
    }
    if (request->is_upgrade && request->is_get && strcmp(request->path, "/") == 0) {
        return (fo_http_response){.status = 101};
    }
    return strcmp(request->path, "/metrics") == 0 ? serve_metrics(server)
                                                  : serve_file(server, request->path);
}
