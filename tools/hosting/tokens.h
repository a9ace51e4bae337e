// Where commands get their tokens. None is ever a flag's value, which any user could read with ps.
#pragma once

#include "server/admission/ticket.h"
#include "server/system/disk.h"
#include "server/system/socket.h"
#include "tools/cli/command.h"

#define FO_DEFAULT_PORT "7777"

#define FO_OPERATOR_TOKEN_FLAG                                                       \
    {                                                                                \
        "operator-token-file", FO_FLAG_TEXT, "FILE",                                 \
            "The operator token; or set FOLIOT_OPERATOR_TOKEN.", .environment = true \
    }

// Reads the file that `flag` names, else the environment's `variable`. If there is neither, the
// token is empty.
bool fo_find_token(const fo_args *args, const char *flag, const char *variable, fo_word *token,
                   fo_error *error);
bool fo_read_token_file(const char *path, fo_word *token, fo_error *error);
bool fo_read_operator_token(const fo_args *args, fo_word *token, fo_error *error);

// PORT`ending` in the folder where a server leaves a token that it made, which this makes private.
bool fo_token_path(unsigned port, const char *ending, fo_file_path *path, fo_error *error);

// The viewer's address, for a room unless that is NULL. With a token, it is the debugger's.
fo_file_path fo_page_address(const fo_address *address, const char *room, const char *token);
