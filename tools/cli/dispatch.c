// From the first word of a command line to the command that it names.
#include "sim/base/text.h"
#include "tools/cli/common_flags.h"
#include "tools/cli/help.h"
#include "tools/cli/output.h"

#include <string.h>

int fo_misuse(const fo_args *args, const char *format, ...) {
    fo_error error;
    va_list values;
    va_start(values, format);
    fo_vfail_at(&error, FO_BAD_INPUT, (fo_where){0}, format, values);
    va_end(values);
    fo_print(stderr, "foliot %s: %s\n", args->command->name, error.message);
    fo_print_usage(stderr, args->command);
    return FO_EXIT_BAD;
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const fo_command *find_command(const fo_command *const *commands, const char *name) {
    fo_guess guess = {.wrong = name};
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            return commands[i];
        }
        fo_guess_consider(&guess, commands[i]->name);
    }
    fo_print(stderr, "foliot: no command \"%s\"%s\n`foliot --help` lists them.\n", name,
             fo_guess_hint(&guess));
    return NULL;
}

static int run_command(const fo_command *command, size_t count, const char *const *words) {
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (is_help(words[i])) {
            fo_print_help(command);
            return FO_EXIT_FINE;
        }
    }
    fo_args args;
    fo_error error;
    int status = fo_parse_args(command, count, words, &args, &error)
                     ? fo_run_with_common_flags(&args)
                     : fo_misuse(&args, "%s", error.message);
    fo_args_free(&args);
    return status;
}

int fo_dispatch(const fo_command *const *commands, size_t count, const char *const *words) {
    if (count == 0) {
        fo_print_overview(stderr, commands);
        return FO_EXIT_BAD;
    }
    if (strcmp(words[0], "--version") == 0) {
        fo_print_version();
        return FO_EXIT_FINE;
    }
    bool wants_help = is_help(words[0]) || strcmp(words[0], "help") == 0;
    if (wants_help && count == 1) {
        fo_print_overview(stdout, commands);
        return FO_EXIT_FINE;
    }
    const fo_command *command = find_command(commands, words[wants_help]);
    if (!command) {
        return FO_EXIT_BAD;
    }
    if (wants_help) {
        fo_print_help(command);
        return FO_EXIT_FINE;
    }
    return run_command(command, count - 1, words + 1);
}
