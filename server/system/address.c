#include "server/system/address.h"

#include <stdio.h>

enum { LOOPBACK_NETWORK = 127 };

typedef int address_getter(const uv_tcp_t *stream, struct sockaddr *address, int *size);

static fo_address describe(const uv_tcp_t *stream, address_getter *get) {
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } raw = {.six = {0}};
    (void)get(stream, &raw.any, &(int){sizeof raw});
    fo_address address = {0};
    char host[INET6_ADDRSTRLEN] = "";
    if (raw.any.sa_family == AF_INET6) {
        (void)uv_ip6_name(&raw.six, host, sizeof host);
        address.port = ntohs(raw.six.sin6_port);
        address.is_loopback = IN6_IS_ADDR_LOOPBACK(&raw.six.sin6_addr);
        address.is_any = IN6_IS_ADDR_UNSPECIFIED(&raw.six.sin6_addr);
        (void)snprintf(address.text, sizeof address.text, "[%s]:%u", host, address.port);
    } else {
        (void)uv_ip4_name(&raw.four, host, sizeof host);
        address.port = ntohs(raw.four.sin_port);
        address.is_loopback = ntohl(raw.four.sin_addr.s_addr) >> 24 == LOOPBACK_NETWORK;
        address.is_any = raw.four.sin_addr.s_addr == htonl(INADDR_ANY);
        (void)snprintf(address.text, sizeof address.text, "%s:%u", host, address.port);
    }
    return address;
}

fo_address fo_local_address(const uv_tcp_t *stream) {
    return describe(stream, uv_tcp_getsockname);
}

fo_address fo_peer_address(const uv_tcp_t *stream) {
    return describe(stream, uv_tcp_getpeername);
}

int fo_try_addresses(uv_loop_t *loop, const char *host, unsigned port,
                     int (*attempt)(void *context, const struct sockaddr *address), void *context) {
    char service[16];
    (void)snprintf(service, sizeof service, "%u", port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    uv_getaddrinfo_t lookup;
    int status = uv_getaddrinfo(loop, &lookup, NULL, host, service, &hints);
    if (status != 0) {
        return status;
    }
    status = UV_EAI_NODATA;
    for (const struct addrinfo *each = lookup.addrinfo; each && status != 0; each = each->ai_next) {
        status = attempt(context, each->ai_addr);
    }
    uv_freeaddrinfo(lookup.addrinfo);
    return status;
}
