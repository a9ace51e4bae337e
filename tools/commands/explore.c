#include "tools/explore/explore.h"
#include "tools/cli/cli.h"
#include "tools/cli/values.h"

#include <inttypes.h>
#include <string.h>

enum { SHRINKING_BUDGET = 10, LEAST_SHRINKING = 1000000, MOVES_SHOWN = 20 };

static const char *const goal_names[FO_GOAL_TYPES] = {"kinds", "states", "transitions"};

typedef struct report {
    const fo_game *game;
    fo_writer *json; // NULL for people.
    size_t reached[FO_GOAL_TYPES], total[FO_GOAL_TYPES];
} report;

static void print_goal(const fo_goal *goal) {
    fo_paint(stdout, FO_BOLD, "%s:%" PRIu32 ": ", goal->where.file, goal->where.line);
    if (goal->type == FO_GOAL_KIND) {
        fo_print(stdout, "never made: %s\n", goal->name);
    } else if (goal->type == FO_GOAL_STATE) {
        fo_print(stdout, "never entered: %s: %s\n", goal->name, goal->state);
    } else {
        fo_print(stdout, "never taken: %s: %s%s%s%s%s\n", goal->name, goal->state,
                 goal->signal ? " on " : "", goal->signal ? goal->signal : "",
                 goal->target ? " -> " : "", goal->target ? goal->target : "");
    }
}

static void write_goal(const fo_goal *goal, fo_writer *json) {
    static const char *const types[] = {"kind", "state", "transition"};
    fo_write_map(json);
    fo_write_text(fo_key(json, "type"), types[goal->type]);
    fo_write_text(fo_key(json, goal->type == FO_GOAL_KIND ? "kind" : "machine"), goal->name);
    if (goal->type != FO_GOAL_KIND) {
        fo_write_text(fo_key(json, "state"), goal->state);
    }
    if (goal->type == FO_GOAL_TRANSITION) {
        fo_write_text(fo_key(json, "signal"), goal->signal);
        fo_write_text(fo_key(json, "to"), goal->target);
    }
    fo_write_text(fo_key(json, "file"), goal->where.file);
    fo_write_integer(fo_key(json, "line"), goal->where.line);
    fo_write_end(json);
}

static void tell_goal(void *context, const fo_goal *goal) {
    report *to = context;
    to->total[goal->type]++;
    to->reached[goal->type] += goal->is_reached;
    if (!goal->is_reached && to->json) {
        write_goal(goal, to->json);
    } else if (!goal->is_reached && !goal->is_beyond) {
        print_goal(goal);
    }
}

static void print_coverage(report *to, const fo_search_result *result) {
    fo_list_goals(&result->coverage, tell_goal, to);
    fo_print(stdout, "Played %" PRId64 " ticks, as far as %s, and reached", result->ticks,
             fo_show_tick(to->game, result->deepest_tick).text);
    for (size_t i = 0; i < FO_GOAL_TYPES; i++) {
        fo_print(stdout, " %zu of %zu %s%s", to->reached[i], to->total[i], goal_names[i],
                 i + 1 < FO_GOAL_TYPES ? "," : ".\n");
    }
}

static void write_coverage(report *to, const fo_search_result *result) {
    fo_write_integer(fo_key(to->json, "ticks"), result->ticks);
    fo_write_integer(fo_key(to->json, "deepest_tick"), result->deepest_tick);
    fo_write_list(fo_key(to->json, "unreached"));
    fo_list_goals(&result->coverage, tell_goal, to);
    fo_write_end(to->json);
    for (size_t i = 0; i < FO_GOAL_TYPES; i++) {
        fo_write_map(fo_key(to->json, goal_names[i]));
        fo_write_unsigned(fo_key(to->json, "reached"), to->reached[i]);
        fo_write_unsigned(fo_key(to->json, "total"), to->total[i]);
        fo_write_end(to->json);
    }
}

static void print_finding(const report *to, const fo_finding *finding, const char *path) {
    fo_paint(stdout, FO_RED, "\nFound: ");
    fo_print(stdout, "%s\n%s fails at %s with %zu input%s, shrunk from %zu%s\n",
             finding->error.message, path, fo_show_tick(to->game, finding->tick).text,
             finding->moves.count, fo_plural(finding->moves.count), finding->first_move_count,
             finding->is_smallest ? "." : "; more --ticks may shrink it further.");
    fo_buffer line = {0};
    for (size_t i = 0; finding->moves.count <= MOVES_SHOWN && i < finding->moves.count; i++) {
        fo_buffer_clear(&line);
        fo_writer writer = fo_json_writer(&line);
        fo_write_input(&writer, &finding->moves.items[i], to->game->dimensions);
        fo_print(stdout, "  %s\n", fo_text_to_print(&line));
    }
    fo_buffer_free(&line);
}

static void write_finding(const report *to, const fo_finding *finding, const char *path) {
    fo_writer *json = to->json;
    fo_write_map(json);
    fo_write_text(fo_key(json, finding->error.code == FO_LIMIT ? "limit" : "invariant"),
                  fo_failure_name(to->game, &finding->error));
    fo_write_text(fo_key(json, "message"), finding->error.message);
    fo_write_integer(fo_key(json, "tick"), finding->tick);
    fo_write_text(fo_key(json, "file"), path);
    fo_write_unsigned(fo_key(json, "shrunk_from"), finding->first_move_count);
    fo_write_list(fo_key(json, "inputs"));
    FO_EACH (move, finding->moves) {
        fo_write_input(json, move, to->game->dimensions);
    }
    fo_write_end(json);
    fo_write_end(json);
}

static bool tell_findings(const report *to, const fo_search_result *result, const fo_args *args,
                          fo_error *error) {
    int64_t budget = FO_MAX(result->ticks * SHRINKING_BUDGET, LEAST_SHRINKING);
    fo_paths written = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < result->findings.count; i++) {
        fo_finding *finding = &result->findings.items[i];
        fo_buffer recording = {0};
        ok = fo_shrink(finding, budget, error) && fo_record_finding(finding, &recording, error) &&
             fo_write_named(fo_flag_text(args, "record-dir"),
                            fo_failure_name(to->game, &finding->error), ".replay", &recording,
                            fo_flag_given(args, "force"), &written, error);
        if (ok) {
            (to->json ? write_finding : print_finding)(to, finding, written.items[i]);
        }
        fo_buffer_free(&recording);
    }
    fo_paths_free(&written);
    return ok;
}

static bool tell(const fo_args *args, const fo_game *game, const fo_search_result *result,
                 fo_error *error) {
    report to = {game};
    if (!fo_flag_given(args, "json")) {
        print_coverage(&to, result);
        if (!result->findings.count) {
            fo_print(stdout, "No invariant or limit failed.%s\n",
                     game->invariants.count ? "" : " The game has no invariants.");
        }
        return tell_findings(&to, result, args, error);
    }
    fo_buffer out = {0};
    fo_writer json = fo_json_writer(&out);
    to.json = &json;
    fo_write_map(&json);
    write_coverage(&to, result);
    fo_write_list(fo_key(&json, "findings"));
    bool ok = tell_findings(&to, result, args, error);
    fo_write_end(&json);
    fo_write_end(&json);
    ok = ok && fo_print_line(&out, error);
    fo_buffer_free(&out);
    return ok;
}

static int explore(const fo_args *args, fo_load_def start) {
    const fo_game *game = start.world.game;
    bool is_timed = fo_flag_given(args, "for");
    fo_search_def def = {
        .start = start,
        .seed_count = start.file.size ? 1 : (size_t)fo_flag_whole(args, "seeds"),
        .bot_count = (size_t)fo_flag_whole(args, "bots"),
        .ticks = is_timed ? INT64_MAX / 2 : fo_flag_ticks(args, "ticks", game->tick_rate),
        .milliseconds = is_timed ? FO_MAX(fo_flag_milliseconds(args, "for"), 1) : 0,
        .snapshot_bytes = (size_t)fo_flag_whole(args, "memory"),
    };
    fo_search_result result;
    fo_error error;
    int status = !fo_search(&def, &result, &error) || !tell(args, game, &result, &error)
                     ? fo_complain(NULL, &error)
                 : result.findings.count ? FO_EXIT_FINDING
                                         : FO_EXIT_FINE;
    fo_search_result_free(&result);
    return status;
}

static int run_explore(const fo_args *args) {
    const char *name = args->operands[0], *save = fo_flag_text(args, "load");
    fo_game *game = name || !save ? fo_open_game_or_complain(name) : NULL;
    if (!game && (name || !save)) {
        return FO_EXIT_BAD;
    }
    fo_buffer file = {0};
    fo_loaded loaded = {0};
    fo_error error;
    bool ok = !save || fo_read_file(save, FO_MAX_DATA_FILE, &file, &error);
    fo_load_def start = {.file = {file.bytes, file.size},
                         .world = {game, fo_flag_whole(args, "seed")}};
    ok = ok && (!save || fo_load(&start, &loaded, &error));
    start.world.game = game ? game : loaded.game;
    int status = ok ? explore(args, start) : fo_complain(save, &error);
    fo_loaded_free(&loaded);
    fo_buffer_free(&file);
    fo_game_destroy(game);
    return status;
}

const fo_command fo_command_explore = {
    .name = "explore",
    .operands = {"[GAME]"},
    .help = "Let bots look for failed invariants and limits, and list what they never reach.",
    .flags = FO_FLAGS(
        {"ticks", FO_FLAG_TIME, "N", "How many ticks to play in all.", .fallback = "500000"},
        {"for", FO_FLAG_SPAN, "TIME", "Play for this much real time instead.", .excludes = "ticks"},
        {"seed", FO_FLAG_WHOLE, "S", "Seed the bots and the first world.", .fallback = "0"},
        {"seeds", FO_FLAG_WHOLE, "N", "How many worlds to play, each with the next seed.",
         .fallback = "4", .least = 1, .most = 4096, .excludes = "load"},
        {"bots", FO_FLAG_WHOLE, "N", "How many bots may join.", .fallback = "1",
         .most = FO_MAX_BOTS},
        {"load", FO_FLAG_TEXT, "SAVE", "Start from a save."},
        {"record-dir", FO_FLAG_TEXT, "FOLDER", "Where to write a recording of each failure.",
         .fallback = "findings"},
        {"force", FO_FLAG_SWITCH, NULL, "Overwrite earlier findings, rather than number the new."},
        {"memory", FO_FLAG_BYTES, "BYTES", "How much to spend on snapshots.", .fallback = "256M",
         .most = SIZE_MAX},
        {"json", FO_FLAG_SWITCH, NULL, "Print the report as JSON."}),
    .run = run_explore,
};
