// A TCP connection that carries messages, each after its length as four big-endian bytes.
#include "internal.h"

#include <stdlib.h>
#include <string.h>

enum { HEAD_SIZE = 4, MAX_UNSENT = 1 << 27 };

void fo_client_add(fo_client_bytes *bytes, const void *data, size_t size) {
    if (!bytes->failed && size > bytes->capacity - bytes->size) {
        size_t capacity = 2 * (bytes->size + size);
        uint8_t *grown = size <= FO_CLIENT_MAX_MESSAGE ? realloc(bytes->data, capacity) : NULL;
        bytes->failed = !grown;
        bytes->data = grown ? grown : bytes->data;
        bytes->capacity = grown ? capacity : bytes->capacity;
    }
    if (!bytes->failed && size) {
        memcpy(bytes->data + bytes->size, data, size);
        bytes->size += size;
    }
}

void fo_client_add_tagged(fo_client_bytes *bytes, uint8_t tag, uint64_t value, size_t size) {
    uint8_t all[9] = {tag};
    for (size_t i = size; i > 0; i--, value >>= 8) {
        all[i] = (uint8_t)value;
    }
    fo_client_add(bytes, all, 1 + size);
}

static void consume(fo_client_bytes *bytes, size_t size) {
    if (size) {
        bytes->size -= size;
        memmove(bytes->data, bytes->data + size, bytes->size);
    }
}

bool fo_client_link_resolve(fo_client_link *link, const char *host, const char *port) {
    *link = (fo_client_link){.socket = -1};
    link->addresses = fo_client_socket_resolve(host, port, &link->problem);
    return link->addresses;
}

static void close_socket(fo_client_link *link, const char *problem) {
    link->problem = problem;
    if (link->socket >= 0) {
        fo_client_socket_close(link->socket);
    }
    link->socket = -1;
    link->is_connected = false;
}

// A name such as localhost has several addresses, and the server may be on any one.
static void try_next_address(fo_client_link *link) {
    while (link->socket < 0 && link->untried) {
        link->socket = fo_client_socket_connect(&link->untried, &link->problem);
    }
}

void fo_client_link_hang_up(fo_client_link *link, const char *problem) {
    close_socket(link, problem);
    link->in.size = link->out.size = link->taken = 0;
    link->in.failed = link->out.failed = false;
}

void fo_client_link_dial(fo_client_link *link) {
    fo_client_link_hang_up(link, NULL);
    link->untried = link->addresses;
    try_next_address(link);
}

void fo_client_link_free(fo_client_link *link) {
    close_socket(link, NULL);
    fo_client_socket_forget(link->addresses);
    free(link->in.data);
    free(link->out.data);
}

static void finish_connecting(fo_client_link *link) {
    int status = fo_client_socket_check_connected(link->socket, &link->problem);
    link->is_connected = status > 0;
    if (status < 0) {
        close_socket(link, link->problem);
        try_next_address(link);
    }
}

// A failure to send is left for reading to find, since the server may have said why it hung up.
static void flush(fo_client_link *link) {
    if (link->is_connected && link->out.size) {
        consume(&link->out, fo_client_socket_send(link->socket, link->out.data, link->out.size));
    }
}

void fo_client_link_send(fo_client_link *link, const void *message, size_t size) {
    fo_client_add_tagged(&link->out, (uint8_t)(size >> 24), size, HEAD_SIZE - 1);
    fo_client_add(&link->out, message, size);
    if (link->out.failed || link->out.size > MAX_UNSENT) {
        fo_client_link_hang_up(link, "too much is waiting to be sent");
    }
    flush(link);
}

// The size of the next message, or 0 until its head has come.
static size_t next_size(const fo_client_link *link) {
    size_t size = 0;
    for (size_t i = 0; link->in.size - link->taken >= HEAD_SIZE && i < HEAD_SIZE; i++) {
        size = size << 8 | link->in.data[link->taken + i];
    }
    return size;
}

bool fo_client_link_has_message(const fo_client_link *link) {
    size_t left = link->in.size - link->taken;
    return left >= HEAD_SIZE && left - HEAD_SIZE >= next_size(link);
}

// Memory grows with the bytes that come, and not with the length that was announced.
static bool read_more(fo_client_link *link) {
    uint8_t chunk[16384];
    consume(&link->in, link->taken);
    link->taken = 0;
    int size = fo_client_socket_receive(link->socket, chunk, sizeof chunk, &link->problem);
    if (size == FO_CLIENT_WOULD_WAIT) {
        return false;
    }
    if (size < 0) {
        fo_client_link_hang_up(link, link->problem);
        return false;
    }
    link->has_heard = true;
    fo_client_add(&link->in, chunk, (size_t)size);
    if (link->in.failed ||
        (!fo_client_link_has_message(link) && next_size(link) > FO_CLIENT_MAX_MESSAGE)) {
        fo_client_link_hang_up(link, "a message is too large");
    }
    return link->is_connected;
}

const uint8_t *fo_client_link_receive(fo_client_link *link, size_t *size) {
    if (link->socket >= 0 && !link->is_connected) {
        finish_connecting(link);
    }
    flush(link);
    while (!fo_client_link_has_message(link)) {
        if (!link->is_connected || !read_more(link)) {
            return NULL;
        }
    }
    *size = next_size(link);
    link->taken += HEAD_SIZE + *size;
    return link->in.data + link->taken - *size;
}

void fo_client_link_wait(const fo_client_link *link, double seconds) {
    if (seconds > 0 && !fo_client_link_has_message(link)) {
        fo_client_socket_wait(link->socket, link->out.size > 0, seconds);
    }
}
