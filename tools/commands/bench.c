#include "tools/bench/bench.h"
#include "tools/cli/cli.h"
#include "tools/play/session.h"

#include <string.h>

static int print_workload(const fo_args *args) {
    fo_workload *workload =
        strcmp(fo_flag_text(args, "print"), "moths") == 0 ? fo_moths : fo_skirmish;
    fo_buffer text = {0};
    fo_error error;
    workload(&text, (size_t)fo_flag_whole(args, "size"));
    bool ok = !text.failed || fo_fail_memory(&error);
    if (ok) {
        (void)fwrite(text.bytes, 1, text.size, stdout);
    }
    fo_buffer_free(&text);
    return ok ? FO_EXIT_FINE : fo_complain(NULL, &error);
}

static int run(const fo_args *args) {
    static const char *const profile_flags[] = {"ticks", "inputs", "seed", "load"};
    static const char *const suite_flags[] = {"filter", "rounds", "json", "print"};
    bool is_profile = args->operand_count > 0;
    for (size_t i = 0; i < FO_COUNT(profile_flags); i++) {
        is_profile |= fo_flag_given(args, profile_flags[i]);
    }
    for (size_t i = 0; is_profile && i < FO_COUNT(suite_flags); i++) {
        if (fo_flag_given(args, suite_flags[i])) {
            return fo_misuse(args, "--%s is for the engine's measurements, not a game's profile",
                             suite_flags[i]);
        }
    }
    if (fo_flag_given(args, "print")) {
        return print_workload(args);
    }
    return is_profile ? fo_run_profile(args) : fo_run_benchmarks(args);
}

const fo_command fo_command_bench = {
    .name = "bench",
    .operands = {"[GAME]"},
    .help = "Measure the engine, or show where a game's ticks go.",
    .details =
        "Alone, it times the engine against hand-written C and against itself. With a game or\n"
        "a save, it profiles that by phase, machine and state.\n",
    .flags = FO_FLAGS(
        {"ticks", FO_FLAG_TIME, "N", "How long to profile.", .fallback = "30s"}, FO_SESSION_FLAGS,
        {"filter", FO_FLAG_TEXT, "NAME", "Take only the measures with this in their names."},
        {"rounds", FO_FLAG_WHOLE, "N", "Times to run each side; the fastest counts.",
         .fallback = "7", .least = 1, .most = 1000},
        {"json", FO_FLAG_SWITCH, NULL, "Print a line of JSON a measure."},
        {"print", FO_FLAG_TEXT, "WORKLOAD", "Print a workload as a game.",
         .choices = "moths|skirmish"},
        {"size", FO_FLAG_WHOLE, "N", "Creatures in the printed workload.", .fallback = "10000",
         .least = 1, .most = 999990}),
    .run = run,
};
