// Loading the shared libraries that --plugin names. foliot/plugin.h says what one holds.
#pragma once

#include "tools/cli/command.h"

enum { FO_MOST_PLUGIN_FUNCTIONS = 1024 }; // In all plugins together.

// Lends their functions to every world that the process makes from now on. They are never unloaded.
bool fo_load_plugins(const fo_args *args, fo_error *error);
