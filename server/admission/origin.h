// Which HTTP requests to answer, by their Host and Origin headers.
//
// Any web page can make a browser call loopback or a private network, and with a DNS name of its
// own can read the answer. So a Host must be an IP address, localhost, or listed; and an Origin
// must be that same host, or listed.
//
// A list ends with NULL. Each entry is [SCHEME://]HOST[:PORT][/], in any letter case, and in each
// part `*` stands for any text. A lone `*` allows everything.
#pragma once

#include <stdbool.h>

enum { FO_MAX_HOST_NAME = 256 };

// The parts of a Host, an Origin or an entry of a list, in lower case. An absent part is empty.
typedef struct fo_authority {
    char scheme[FO_MAX_HOST_NAME];
    char host[FO_MAX_HOST_NAME]; // Without an IPv6 address's brackets or a name's final dot.
    char port[FO_MAX_HOST_NAME];
} fo_authority;

fo_authority fo_authority_of(const char *text);

// An entry's scheme is ignored, and one without a port allows any.
bool fo_is_host_allowed(const char *host, const char *const *allowed);
// An entry without a scheme allows any, and one without a port allows the scheme's usual port.
bool fo_is_origin_allowed(const char *origin, const char *host, const char *const *allowed);
