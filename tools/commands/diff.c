#include "sim/state/diff.h"
#include "sim/state/writer.h"
#include "tools/cli/cli.h"
#include "tools/play/archive.h"
#include "tools/play/diff_report.h"

#include <inttypes.h>
#include <string.h>

typedef struct comparison {
    const fo_args *args;
    fo_archive files[2];
    const char *at_fault; // The path that an error is about.
    FO_LIST(const char *) ignored;

    bool wants_json;
    fo_buffer json;
    fo_writer writer;
    int64_t tick;
    unsigned tick_rate;
    size_t change_count;
    fo_diff_report report;
    const char *shorter; // The recording that merely ends sooner, if that is the difference.
} comparison;

// Printing ---------------------------------------------------------------------------------------

static void begin_json(comparison *c) {
    c->writer = fo_json_writer(&c->json);
    fo_write_map(&c->writer);
    fo_write_integer(fo_key(&c->writer, "tick"), c->tick);
    fo_write_list(fo_key(&c->writer, "changes"));
}

static void write_change(fo_writer *writer, const fo_change *change) {
    fo_write_map(writer);
    fo_write_text(fo_key(writer, "path"), change->path);
    fo_write_encoded(fo_key(writer, "a"), change->a, strlen(change->a), 1);
    fo_write_encoded(fo_key(writer, "b"), change->b, strlen(change->b), 1);
    fo_write_end(writer);
}

static bool hear_change(void *context, const fo_change *change) {
    comparison *c = context;
    bool is_first = c->change_count++ == 0;
    if (c->wants_json) {
        if (is_first) {
            begin_json(c);
        }
        write_change(&c->writer, change);
        return true;
    }
    if (is_first) {
        fo_print(stdout, "%s -> %s, at tick %" PRId64 " (%s)\n", c->files[0].path, c->files[1].path,
                 c->tick, fo_time_label(c->tick, c->tick_rate).text);
    }
    return fo_diff_report_add(&c->report, change);
}

static bool finish(comparison *c, fo_error *error) {
    if (!c->wants_json) {
        bool ok = fo_diff_report_end(&c->report, error);
        if (c->change_count == 0) {
            fo_print(stdout, "no differences\n");
        } else if (c->shorter) {
            fo_print(stdout, "\n%s ends before this tick\n", c->shorter);
        }
        return ok;
    }
    if (c->change_count == 0) {
        begin_json(c);
    }
    fo_write_end(&c->writer);
    fo_write_end(&c->writer);
    return fo_print_line(&c->json, error);
}

// Comparing --------------------------------------------------------------------------------------

static bool compare_worlds(comparison *c, const fo_world *a, const fo_world *b, fo_error *error) {
    fo_state left = fo_world_state(a), right = fo_world_state(b);
    fo_diff_def def = {hear_change, c, fo_flag_number(c->args, "tolerance"), c->ignored.items,
                       c->ignored.count};
    const char *match = fo_flag_text(c->args, "match");
    def.matches_by_key = match ? strcmp(match, "key") == 0 : !c->wants_json;
    c->tick = right.tick;
    c->tick_rate = fo_game_tick_rate(fo_world_game(b));
    return fo_state_diff(&left, &right, &def) || fo_fail_memory(error);
}

// A recording is taken at --at, or else at the tick of the save that it is compared with.
static bool compare_states(comparison *c, fo_error *error) {
    fo_loaded sides[2] = {0};
    const char *at = fo_flag_text(c->args, "at");
    char tick[24];
    bool ok = true;
    for (size_t i = 0; ok && i < 2; i++) {
        size_t side = c->files[0].recording ? 1 - i : i;
        c->at_fault = c->files[side].path;
        ok = fo_archive_load(&c->files[side], at, &sides[side], error);
        if (ok && !at) {
            (void)snprintf(tick, sizeof tick, "%" PRId64, fo_world_tick(sides[side].world));
            at = tick;
        }
    }
    ok = ok && compare_worlds(c, sides[0].world, sides[1].world, error);
    fo_loaded_free(&sides[0]);
    fo_loaded_free(&sides[1]);
    return ok;
}

// Brings one side to `tick`, or past it if a gap is in the way.
static bool catch_up(comparison *c, size_t side, fo_replay *replay, int64_t tick, fo_error *error) {
    c->at_fault = c->files[side].path;
    while (fo_world_tick(fo_replay_world(replay)) < tick && !fo_replay_is_over(replay)) {
        if (!fo_replay_step(replay, error) && error->code != FO_INVARIANT) {
            return false;
        }
    }
    return true;
}

// Goes on from the first tick whose hashes differ, for as long as every difference is ignored.
static bool compare_from(comparison *c, int64_t tick, int64_t last, fo_error *error) {
    fo_replay *replays[2] = {0};
    bool ok = true;
    for (size_t side = 0; ok && side < 2; side++) {
        c->at_fault = c->files[side].path;
        replays[side] =
            fo_replay_create(&(fo_replay_def){.recording = c->files[side].recording}, tick, error);
        ok = replays[side];
    }
    fo_progress bar = {.label = "comparing", .total = (uint64_t)last};
    for (; ok && tick <= last && c->change_count == 0; tick++) {
        fo_progress_update(&bar, (uint64_t)tick);
        ok = catch_up(c, 0, replays[0], tick, error) && catch_up(c, 1, replays[1], tick, error);
        const fo_world *a = fo_replay_world(replays[0]), *b = fo_replay_world(replays[1]);
        if (ok && fo_world_tick(a) == tick && fo_world_tick(b) == tick) {
            ok = compare_worlds(c, a, b, error);
        } else if (ok) {
            tick = FO_MAX(fo_world_tick(a), fo_world_tick(b)) - 1;
        }
    }
    fo_progress_clear(&bar);
    fo_replay_destroy(replays[0]);
    fo_replay_destroy(replays[1]);
    return ok;
}

static bool ignores_ticks(const comparison *c) {
    for (size_t i = 0; i < c->ignored.count; i++) {
        if (strcmp(c->ignored.items[i], "tick") == 0) {
            return true;
        }
    }
    return false;
}

// The first tick that only the longer one has is a change like any other that only one side has.
static bool compare_lengths(comparison *c, const fo_recording_info *a, const fo_recording_info *b,
                            fo_error *error) {
    c->tick = b->last_tick;
    if (a->last_tick == b->last_tick || ignores_ticks(c)) {
        return true;
    }
    bool a_is_longer = a->last_tick > b->last_tick;
    c->tick = FO_MAX(FO_MIN(a->last_tick, b->last_tick) + 1, (a_is_longer ? a : b)->first_tick);
    fo_game *game = fo_recording_game(c->files[1].recording, c->tick, false, error);
    if (!game) {
        return false;
    }
    c->tick_rate = fo_game_tick_rate(game);
    fo_game_destroy(game);
    char tick[24];
    (void)snprintf(tick, sizeof tick, "%" PRId64, c->tick);
    hear_change(c, &(fo_change){"tick", a_is_longer ? tick : "null", a_is_longer ? "null" : tick});
    c->shorter = c->files[a_is_longer].path;
    return true;
}

static bool compare_recordings(comparison *c, fo_error *error) {
    const fo_recording_info *a = fo_recording_about(c->files[0].recording);
    const fo_recording_info *b = fo_recording_about(c->files[1].recording);
    int64_t first = FO_MAX(a->first_tick, b->first_tick);
    if (a->first_tick != b->first_tick) {
        FO_WARN("the recordings begin at different ticks, and are compared from tick %" PRId64,
                first);
    }
    int64_t tick = fo_first_difference(c->files[0].recording, c->files[1].recording, first);
    return (tick < 0 || compare_from(c, tick, FO_MIN(a->last_tick, b->last_tick), error)) &&
           (c->change_count > 0 || compare_lengths(c, a, b, error));
}

static bool compare(comparison *c, fo_error *error) {
    for (const char *path; (path = fo_flag_nth(c->args, "ignore", c->ignored.count));) {
        if (!FO_PUSH(c->ignored, path)) {
            return fo_fail_memory(error);
        }
    }
    for (size_t side = 0; side < 2; side++) {
        c->at_fault = c->args->operands[side];
        if (!fo_archive_open(&c->files[side], c->at_fault, true, error)) {
            return false;
        }
        fo_archive_warn(&c->files[side]);
    }
    if (!c->files[0].recording && !c->files[1].recording && fo_flag_given(c->args, "at")) {
        return fo_fail(error, FO_BAD_INPUT, "--at needs a recording; a save holds only one tick");
    }
    bool searches = c->files[0].recording && c->files[1].recording && !fo_flag_given(c->args, "at");
    return (searches ? compare_recordings : compare_states)(c, error) && finish(c, error);
}

static int run(const fo_args *args) {
    if (fo_flag_number(args, "tolerance") < 0) {
        return fo_misuse(args, "--tolerance cannot be negative");
    }
    comparison c = {
        .args = args,
        .wants_json = fo_flag_given(args, "json"),
        .report = {{args->operands[0], args->operands[1]}, fo_flag_given(args, "full")}};
    fo_error error;
    int status = !compare(&c, &error) ? fo_complain(c.at_fault, &error)
                 : c.change_count > 0 ? FO_EXIT_FINDING
                                      : FO_EXIT_FINE;
    fo_archive_close(&c.files[0]);
    fo_archive_close(&c.files[1]);
    fo_buffer_free(&c.json);
    FO_FREE(c.ignored);
    return status;
}

const fo_command fo_command_diff = {
    .name = "diff",
    .operands = {"A", "B"},
    .help = "Compare two saves field by field, or two recordings where they first differ.",
    .details = "A recording is compared with a save at the save's tick.\n",
    .flags = FO_FLAGS(
        {"json", FO_FLAG_SWITCH, NULL, "Print the changes as JSON."},
        {"full", FO_FLAG_SWITCH, NULL, "List every change, and do not sum up a long diff."},
        {"match", FO_FLAG_TEXT, "BY",
         "How entities are paired: by key, or with --json by id, unless given.",
         .choices = "key|id"},
        {"ignore", FO_FLAG_TEXT, "PATH",
         "Pass over a path and all below it; * is any one part, as in entities.*.velocity.",
         .repeats = true},
        {"tolerance", FO_FLAG_NUMBER, "X", "Pass over numbers that differ by no more than this."},
        {"at", FO_FLAG_TEXT, "TICK", "Compare recordings at this tick, time or bookmark."}),
    .run = run,
};
