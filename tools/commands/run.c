#include "tools/cli/cli.h"
#include "tools/play/idle_inputs.h"
#include "tools/play/job_pool.h"
#include "tools/play/outputs.h"
#include "tools/play/print.h"
#include "tools/play/session.h"

#include <errno.h>
#include <string.h>

typedef struct runner {
    const fo_args *args;
    fo_session session;
    fo_file_sink recording;
    const char *save;
} runner;

static bool open_outputs(runner *r, fo_error *error) {
    const char *record = fo_flag_text(r->args, "record");
    const fo_paths *inputs = &r->session.files;
    bool force = fo_flag_given(r->args, "force");
    if (r->save && !fo_check_output(r->save, FO_SAVE_FILE, inputs, force, error)) {
        return false;
    }
    if (!record) {
        return true;
    }
    if (!fo_check_output(record, FO_RECORDING_FILE, inputs, force, error)) {
        return false;
    }
    // Two spellings of a path that does not exist yet can be told alike only once it does.
    bool is_shared = r->save && (strcmp(r->save, record) == 0 || fo_is_same_file(r->save, record));
    if (!is_shared && !fo_file_sink_open(&r->recording, record, error)) {
        return false;
    }
    if (is_shared || fo_is_same_file(r->save, record)) {
        return fo_fail(error, FO_BAD_INPUT, "--save and --record name the same file");
    }
    fo_timeline_record(r->session.timeline, fo_file_sink_of(&r->recording));
    return true;
}

// A server may leave a gap and go on, but a run's recording is whole or it fails.
static bool can_record(runner *r) {
    if (!r->recording.failure && fo_timeline_about(r->session.timeline).gap_count > 0) {
        r->recording.failure = ENOMEM;
    }
    return !r->recording.failure;
}

static bool play(runner *r, fo_error *error) {
    fo_timeline *timeline = r->session.timeline;
    const fo_world *world = fo_timeline_world(timeline);
    bool traces = fo_flag_given(r->args, "trace");
    int64_t first = fo_world_tick(world);
    fo_progress bar = {.label = "running", .total = (uint64_t)(r->session.last_tick - first)};
    fo_idle_inputs idle = {0};
    bool ok = !traces || fo_print_state_json(world, FO_NONE, error);
    for (int64_t tick = first; can_record(r) && ok && tick < r->session.last_tick; tick++) {
        size_t count;
        const fo_input *inputs = fo_session_inputs(&r->session, &count);
        fo_check_inputs_before(&idle, world, inputs, count);
        ok = fo_timeline_step(timeline, inputs, count, error);
        if (ok) {
            fo_check_inputs_after(&idle, world);
        }
        if (!traces) {
            fo_progress_update(&bar, (uint64_t)(tick - first));
        } else if (ok || error->code == FO_INVARIANT) {
            ok = fo_print_state_json(world, FO_NONE, error) && ok;
            if (fo_output_failed() && !r->save && !r->recording.path) {
                break; // Nobody is reading any more.
            }
        }
    }
    fo_progress_clear(&bar);
    fo_idle_inputs_end(&idle);
    return ok;
}

static bool print_summary(const fo_world *world, fo_error *error) {
    fo_buffer line = {0};
    fo_add_summary(&line, world);
    bool ok = fo_print_line(&line, error);
    fo_buffer_free(&line);
    return ok;
}

// After a finding too, since the last whole tick is what someone will want to look at.
static bool give_results(runner *r, fo_error *error) {
    bool wants_json = fo_flag_given(r->args, "json");
    if (fo_timeline_about(r->session.timeline).is_broken) {
        if (!wants_json && !r->save) {
            return true;
        }
        if (!fo_session_restore_tick(&r->session, error)) {
            return false;
        }
    }
    const fo_world *world = fo_timeline_world(r->session.timeline);
    if (r->save && !fo_write_save(r->save, world, error)) {
        return false;
    }
    return wants_json ? fo_print_state_json(world, FO_NONE, error)
                      : fo_flag_given(r->args, "trace") || print_summary(world, error);
}

static int run_session(runner *r) {
    fo_error error;
    bool is_open = open_outputs(r, &error);
    int status = is_open && play(r, &error) ? FO_EXIT_FINE : fo_complain(NULL, &error);
    fo_timeline_record(r->session.timeline, (fo_sink){0});
    if (!fo_file_sink_close(&r->recording, &error) ||
        (status != FO_EXIT_BAD && !give_results(r, &error))) {
        status = fo_complain(NULL, &error);
    }
    return status;
}

static int run(const fo_args *args) {
    fo_job_pool *pool = fo_job_pool_create((size_t)fo_flag_whole(args, "threads"));
    fo_world_def world = {.portable = fo_flag_given(args, "portable")};
    fo_job_pool_serve(pool, &world);
    runner r = {.args = args, .save = fo_flag_text(args, "save")};
    int status = fo_session_open(&r.session, args, world);
    if (status == FO_EXIT_FINE) {
        status = run_session(&r);
    }
    fo_session_close(&r.session);
    fo_job_pool_destroy(pool);
    return status;
}

const fo_command fo_command_run = {
    .name = "run",
    .operands = {"[GAME]"},
    .help = "Run a game as fast as possible, with no clients.",
    .flags = FO_FLAGS(
        {"ticks", FO_FLAG_TIME, "N", "How many more ticks, or how long.", .required = true},
        FO_SESSION_FLAGS,
        {"save", FO_FLAG_TEXT, "FILE", "Save the last state; an existing save is replaced."},
        {"record", FO_FLAG_TEXT, "FILE", "Write a recording."},
        {"force", FO_FLAG_SWITCH, NULL, "Let --save and --record overwrite any file but an input."},
        {"json", FO_FLAG_SWITCH, NULL, "Print the last state.", .excludes = "trace"},
        {"trace", FO_FLAG_SWITCH, NULL, "Print the first state and each one after, a line each."},
        {"threads", FO_FLAG_WHOLE, "N", "Threads for a large world; one a core unless given.",
         .least = 1, .most = FO_MAX_THREADS},
        {"portable", FO_FLAG_SWITCH, NULL, "Use no vector instructions. The result is the same."}),
    .run = run,
};
