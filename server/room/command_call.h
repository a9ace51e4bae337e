// What the operator's commands work with: the state that they keep in a room, and one call.
#pragma once

#include "server/room/ghost.h"
#include "server/room/match.h"

// Zero it, and set the first three.
typedef struct fo_operator_state {
    fo_match *match;
    fo_mailbox *mailbox;   // Only to learn that the room is closing.
    const char *file_name; // Optional; of the save or recording that is being viewed.
    fo_ghost ghost;
    bool is_attended; // An operator has steered or changed the room.

    // The latest thing that would otherwise be said only in the log, such as a refused reload.
    fo_sentence notice; // Empty if there is none.
    uint64_t notice_number;
} fo_operator_state;

// One request, while it is being answered.
typedef struct fo_command_call {
    fo_operator_state *state;
    fo_match *match;
    const fo_request *request;
    fo_writer *result;
    const char *code; // Of a refusal; "bad_request" unless the command says otherwise.
    fo_error error;
    fo_error warning; // Unless its code is FO_OK, it goes into the status that answers the call.
} fo_command_call;

// Files the call's error as the rules' refusal, and not as a malformed request. Returns false.
bool fo_call_refuse(fo_command_call *call);
// Refuses, as "no_history", a tick that is not in the range.
bool fo_call_check_tick(fo_command_call *call, int64_t tick, fo_tick_range range);
// Reads the `tick` argument, which defaults to the tick shown and must be in the session's range.
bool fo_call_tick(fo_command_call *call, int64_t *tick);
bool fo_call_entity(fo_command_call *call, fo_id *entity); // Reads `entity`, which must be there.
// An argument that must be there, with this type. `what` describes it, as in "a map".
const msgpack_object *fo_call_argument(fo_command_call *call, const char *key,
                                       msgpack_object_type type, const char *what);

// Compiles a request's `sources`: a list of maps, each with a file's `name` and `text`.
fo_shared_game *fo_compile_sources(const msgpack_object *list, fo_error *error);
