// A command is a row and a function. Dispatch, checking and --help all read the row, and the build
// finds it: tools/commands/NAME.c defines `const fo_command fo_command_NAME`.
//
//     const fo_command fo_command_run = {
//         .name = "run",
//         .operands = {"[GAME]"},
//         .help = "Run a game as fast as possible.",
//         .flags = FO_FLAGS({"ticks", FO_FLAG_TIME, "N", "How long to run.", .required = true},
//                           {"seed", FO_FLAG_WHOLE, "S", "Seed.", .fallback = "0"},
//                           {"json", FO_FLAG_SWITCH, NULL, "Print the last state."}),
//         .run = run,
//     };
#pragma once

#include "tools/cli/quantity.h"

enum {
    FO_EXIT_FINE = 0,
    FO_EXIT_FINDING = 1, // Files differ, a replay diverged, or a test, invariant or limit failed.
    FO_EXIT_BAD = 2,     // Bad usage or input.
};

typedef enum fo_flag_type {
    FO_FLAG_SWITCH, // Takes no value.
    FO_FLAG_TEXT,
    FO_FLAG_WHOLE,  // Up to 2^64 - 1, within `least` and `most`.
    FO_FLAG_NUMBER, // A decimal, as a game would read it.
    FO_FLAG_TIME,   // Ticks, or a time such as 39m30s.
    FO_FLAG_SPAN,   // Real time, which needs a unit: 30s, 250ms.
    FO_FLAG_BYTES,  // 4096, 64K, 256M, 2G; within `least` and `most`.
} fo_flag_type;

typedef struct fo_flag {
    const char *name; // Without its dashes.
    fo_flag_type type;
    const char *value; // What --help calls the value.
    const char *help;
    const char *fallback; // The default, written as a user would write it.
    uint64_t least, most; // A `most` of 0 sets no bound.
    const char *choices;  // For text: all that it may be, as "plain|packed".
    const char *excludes; // Flags that cannot be given with this one, as "json|trace".
    bool required;
    bool repeats;     // May be given many times; see fo_flag_nth.
    bool environment; // If it is not given, --max-rooms is read from FOLIOT_MAX_ROOMS.
} fo_flag;

#define FO_FLAGS(...) ((const fo_flag[]){__VA_ARGS__, {0}})

typedef struct fo_args fo_args;

enum { FO_MAX_OPERANDS = 4 };

typedef struct fo_command {
    const char *name;
    // "A" is required, "[A]" optional, "A..." one or more and "[A...]" any number.
    const char *operands[FO_MAX_OPERANDS];
    const char *help;     // One sentence.
    const char *details;  // Optional; printed as it is by `foliot NAME --help`.
    const fo_flag *flags; // Optional; ends with a zeroed row.
    int (*run)(const fo_args *args);
    // Optional, for completion: the nth word that the first operand may be, or NULL after the last.
    const char *(*action)(size_t n);
    bool opens_games; // It takes --set, though no operand or flag of it is a GAME.
} fo_command;

// A command's own flags, and then those that it has without listing them, such as --plugin.
const fo_flag *fo_next_flag(const fo_command *command,
                            const fo_flag *flag); // NULL gives the first.

struct fo_args {
    const fo_command *command;
    const char **operands; // Followed by NULL, so an optional one can be read without counting.
    size_t operand_count;
    struct fo_given *given;
    size_t given_count;
};

// Values were checked before the command ran. A flag that was not given has its fallback, else NULL
// or 0. To ask for a flag that the row lacks, or as another type, is a bug.
bool fo_flag_given(const fo_args *args, const char *name); // By the user; also, a switch is on.
const char *fo_flag_text(const fo_args *args, const char *name);          // Of any type of flag.
const char *fo_flag_nth(const fo_args *args, const char *name, size_t n); // NULL after the last.
uint64_t fo_flag_whole(const fo_args *args, const char *name);            // Also bytes.
fo_number fo_flag_number(const fo_args *args, const char *name);
uint64_t fo_flag_milliseconds(const fo_args *args, const char *name);
uint64_t fo_flag_nanoseconds(const fo_args *args, const char *name); // At most ten years.
// The first tick that reaches the time; at most FO_TICK_MAX.
int64_t fo_flag_ticks(const fo_args *args, const char *name, unsigned tick_rate);

// Reports bad usage that the row cannot describe, and returns FO_EXIT_BAD.
int fo_misuse(const fo_args *args, const char *format, ...) FO_PRINTF(2, 3);

// `words` are those after the command's name. Free the args whether or not this fails.
bool fo_parse_args(const fo_command *command, size_t count, const char *const *words, fo_args *args,
                   fo_error *error);
void fo_args_free(fo_args *args);

extern const fo_command *const fo_commands[]; // In name order, then NULL.

// Runs the command that `words` name, or prints help. Returns the exit status.
int fo_dispatch(const fo_command *const *commands, size_t count, const char *const *words);
