#include "tools/cli/cli.h"

typedef struct tally {
    size_t errors, warnings;
} tally;

static void hear(void *context, const fo_error *problem) {
    tally *count = context;
    *(problem->code == FO_OK ? &count->warnings : &count->errors) += 1;
    fo_complain(NULL, problem);
}

static int check(const char *name, bool is_strict) {
    tally count = {0};
    fo_error error;
    fo_game *game = fo_open_game(name, (fo_opening){.listener = {hear, &count}}, &error);
    if (!game) {
        if (!count.errors) {
            fo_complain(name, &error);
        }
        return FO_EXIT_BAD;
    }
    fo_game_destroy(game);
    if (!count.warnings) {
        fo_paint(stdout, FO_GREEN, "%s: no mistakes\n", name);
        return FO_EXIT_FINE;
    }
    fo_paint(stdout, FO_YELLOW, "%s: no errors, %zu warning%s\n", name, count.warnings,
             count.warnings == 1 ? "" : "s");
    return is_strict ? FO_EXIT_FINDING : FO_EXIT_FINE;
}

static int run(const fo_args *args) {
    int worst = FO_EXIT_FINE;
    for (size_t i = 0; i < args->operand_count; i++) {
        int status = check(args->operands[i], fo_flag_given(args, "strict"));
        worst = FO_MAX(worst, status);
    }
    return worst;
}

const fo_command fo_command_check = {
    .name = "check",
    .operands = {"GAME..."},
    .help = "Find a game's mistakes.",
    .details = "Reports every error as file:line:column: message. Warns of unreachable states,\n"
               "signals that are never sent, an at() that cannot fire, and placements that start\n"
               "inside a solid.",
    .flags = FO_FLAGS({"strict", FO_FLAG_SWITCH, NULL, "Exit with 1 if there is a warning."}),
    .run = run,
};
