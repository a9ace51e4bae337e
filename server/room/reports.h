// The operator's commands that only read. Each writes one value to the call's result.
#pragma once

#include "server/room/command_call.h"

bool fo_report_status(fo_command_call *call);
bool fo_report_marks(fo_command_call *call);
bool fo_report_state(fo_command_call *call);
bool fo_report_entity(fo_command_call *call);
bool fo_report_game(fo_command_call *call);
bool fo_report_save(fo_command_call *call);
bool fo_report_history(fo_command_call *call);
bool fo_report_ghost(fo_command_call *call);

// In why_report.c.
bool fo_report_why(fo_command_call *call);
bool fo_report_trace(fo_command_call *call);
