#include "tools/cli/common_flags.h"

#include "tools/cli/games.h"
#include "tools/cli/output.h"
#include "tools/cli/plugins.h"

#include <string.h>

static const fo_flag set = {"set", FO_FLAG_TEXT, "NAME=VALUE",
                            "Replace one of the game's constants.", .repeats = true};
static const fo_flag plugin = {"plugin", FO_FLAG_TEXT, "FILE",
                               "Load a shared library, for the host functions that it lends.",
                               .repeats = true};

static bool has_game_operand(const fo_command *command) {
    return command->operands[0] && strstr(command->operands[0], "GAME");
}

static bool has_own_flag(const fo_command *command, const char *name) {
    for (const fo_flag *flag = command->flags; flag && flag->name; flag++) {
        if (strcmp(flag->name, name) == 0) {
            return true;
        }
    }
    return false;
}

// `new` names a game, but only copies its files.
static bool takes_set(const fo_command *command) {
    return (command->opens_games || has_game_operand(command) || has_own_flag(command, "game")) &&
           strcmp(command->name, "new") != 0 && !has_own_flag(command, "set");
}

const fo_flag *fo_next_flag(const fo_command *command, const fo_flag *flag) {
    if (flag == &set || flag == &plugin) {
        return flag == &set ? &plugin : NULL;
    }
    const fo_flag *own = flag ? flag + 1 : command->flags;
    return own && own->name ? own : takes_set(command) ? &set : &plugin;
}

static bool is_given(const fo_args *args, const char *name) {
    return has_own_flag(args->command, name) && fo_flag_given(args, name);
}

// The game in a save or a recording is the one that its state was played on, so it is not changed.
static bool plays_a_files_own_game(const fo_args *args) {
    if (has_game_operand(args->command)) {
        return !args->operands[0] && (is_given(args, "load") || is_given(args, "play"));
    }
    return has_own_flag(args->command, "game") && !is_given(args, "game");
}

static int read_constants(const fo_args *args) {
    const char *text;
    for (size_t i = 0; takes_set(args->command) && (text = fo_flag_nth(args, "set", i)); i++) {
        fo_error error;
        if (plays_a_files_own_game(args)) {
            return fo_misuse(args, "--set needs %s; `foliot extract` gives the one in a file",
                             has_game_operand(args->command) ? "a GAME" : "--game");
        }
        if (!fo_set_constant(text, &error)) {
            return fo_misuse(args, "%s", error.message);
        }
    }
    return FO_EXIT_FINE;
}

int fo_run_with_common_flags(const fo_args *args) {
    fo_error error;
    int status = read_constants(args);
    if (status == FO_EXIT_FINE) {
        status =
            fo_load_plugins(args, &error) ? args->command->run(args) : fo_complain(NULL, &error);
    }
    return status;
}
