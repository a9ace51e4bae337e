// The flags that commands have without listing them. fo_dispatch acts on them.
#include "tools/cli/command.h"

static const fo_flag plugin = {"plugin", FO_FLAG_TEXT, "FILE",
                               "Load a shared library, for the host functions that it lends.",
                               .repeats = true};

const fo_flag *fo_next_flag(const fo_command *command, const fo_flag *flag) {
    if (flag == &plugin) {
        return NULL;
    }
    const fo_flag *own = flag ? flag + 1 : command->flags;
    return own && own->name ? own : &plugin;
}
