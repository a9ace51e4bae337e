// The flags that commands have without listing them: --plugin on all, and --set on each that takes
// a game. Both hold for the whole process, so a command has nothing to do about either.
#pragma once

#include "tools/cli/command.h"

// Acts on those flags, and then runs the command. Returns the exit status.
int fo_run_with_common_flags(const fo_args *args);
