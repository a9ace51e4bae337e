// An operator's connection to a server, for commands: one request at a time, and it waits.
#pragma once

#include "server/system/socket.h"
#include "tools/hosting/tokens.h"

#include <jansson.h>

typedef struct fo_remote {
    fo_socket *socket;
    fo_address address;
    fo_word token;
    fo_buffer message; // The last that came, as JSON text.
} fo_remote;

// Reads --host, --port, --timeout and the token, connects, and says hello. Close it either way.
bool fo_remote_open(fo_remote *remote, const fo_args *args, fo_error *error);
void fo_remote_close(fo_remote *remote);

// Takes `request`, which may be NULL for want of memory. Returns the reply's result, or NULL.
json_t *fo_remote_ask(fo_remote *remote, json_t *request, fo_error *error);
// Prints the last result as the server wrote it, so that no number is rounded on the way.
void fo_remote_print_result(const fo_remote *remote);
