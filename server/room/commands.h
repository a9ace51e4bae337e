// The operator's commands to one room, which docs/operator.md describes. A command is a row in the
// table in commands.c, and a function there or in reports.c.
#pragma once

#include "server/room/command_call.h"

// Carries out the call's request, and sends the frames that it causes. On success one value has
// been written to its result; otherwise its code and error say why not.
bool fo_run_operator_command(fo_command_call *call);

// Gives operators something to see in the room's status. NULL takes it away.
void fo_set_operator_notice(fo_operator_state *state, const char *text);
