#include "server/admission/origin.h"

#include "sim/base/list.h"
#include "sim/base/text.h"

#include <fnmatch.h>
#include <string.h>
#include <uv.h>

// Copies up to the first of `stops` in lower case, whatever the locale, and returns what is left.
static const char *take_part(char part[FO_MAX_HOST_NAME], const char *text, const char *stops) {
    size_t size = strcspn(text, stops);
    for (size_t i = 0; i < FO_MIN(size, FO_MAX_HOST_NAME - 1); i++) {
        part[i] = fo_lower(text[i]);
    }
    return text + size;
}

fo_authority fo_authority_of(const char *text) {
    fo_authority parts = {0};
    if (strncmp(text + strcspn(text, ":/"), "://", 3) == 0) {
        text = take_part(parts.scheme, text, ":") + 3;
    }
    bool is_six = text[0] == '[';
    text = take_part(parts.host, text + is_six, is_six ? "]" : ":/");
    text += text[0] == ']';
    if (text[0] == ':') {
        (void)take_part(parts.port, text + 1, "/");
    }
    size_t size = strlen(parts.host);
    if (size > 0 && parts.host[size - 1] == '.') {
        parts.host[size - 1] = '\0';
    }
    return parts;
}

static bool fits(const char *pattern, const char *text) {
    return fnmatch(pattern, text, FNM_NOESCAPE) == 0;
}

static bool is_address(const char *host) {
    struct in6_addr address;
    return uv_inet_pton(AF_INET, host, &address) == 0 ||
           uv_inet_pton(AF_INET6, host, &address) == 0;
}

bool fo_is_host_allowed(const char *host, const char *const *allowed) {
    fo_authority given = fo_authority_of(host);
    for (; allowed && *allowed; allowed++) {
        fo_authority entry = fo_authority_of(*allowed);
        if (fits(entry.host, given.host) && (!entry.port[0] || fits(entry.port, given.port))) {
            return true;
        }
    }
    return is_address(given.host) || strcmp(given.host, "localhost") == 0;
}

static const char *port_or_usual(const char *port, const char *scheme) {
    return port[0]                        ? port
           : strcmp(scheme, "https") == 0 ? "443"
           : strcmp(scheme, "http") == 0  ? "80"
                                          : "";
}

bool fo_is_origin_allowed(const char *origin, const char *host, const char *const *allowed) {
    fo_authority given = fo_authority_of(origin), own = fo_authority_of(host);
    // A browser always sends an Origin, and no page has the scheme ws or wss. So these are from
    // programs, which could as well send any Origin that they liked.
    if (!origin[0] || strcmp(given.scheme, "ws") == 0 || strcmp(given.scheme, "wss") == 0) {
        return true;
    }
    const char *port = port_or_usual(given.port, given.scheme);
    for (; allowed && *allowed; allowed++) {
        fo_authority entry = fo_authority_of(*allowed);
        if (strcmp(*allowed, "*") == 0 ||
            ((!entry.scheme[0] || fits(entry.scheme, given.scheme)) &&
             fits(entry.host, given.host) && fits(port_or_usual(entry.port, given.scheme), port))) {
            return true;
        }
    }
    bool is_web = strcmp(given.scheme, "http") == 0 || strcmp(given.scheme, "https") == 0;
    return is_web && strcmp(given.host, own.host) == 0 &&
           strcmp(port, port_or_usual(own.port, given.scheme)) == 0;
}
