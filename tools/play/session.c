#include "tools/play/session.h"

#include "tools/cli/cli.h"

#include <inttypes.h>

static void complain_of_file(void *context, const fo_error *problem) {
    const fo_session *session = context;
    fo_complain(session->loaded.path, problem);
}

static int open_timeline(fo_session *session, const fo_args *args, fo_world_def world) {
    const char *name = args->operands[0], *load = fo_flag_text(args, "load");
    fo_error error;
    if (name || !load) {
        fo_opening opening = {.listener = fo_error_complainer(), .files = &session->files};
        session->game = fo_open_game(name, opening, &error);
        if (!session->game) {
            return FO_EXIT_BAD;
        }
    }
    if (load && !(fo_archive_map(&session->loaded, load, &error) &&
                  fo_paths_add(&session->files, load, &error))) {
        return fo_complain(load, &error);
    }
    world.game = session->game;
    world.seed = fo_flag_whole(args, "seed");
    session->def = (fo_timeline_def){
        .start = {session->loaded.bytes, .world = world, .listener = {complain_of_file, session}},
        .is_bare = true,
    };
    session->timeline = fo_timeline_create(&session->def, &error);
    session->def.start.listener = (fo_listener){0};
    if (session->timeline) {
        return FO_EXIT_FINE;
    }
    if (error.code == FO_LOST) { // The listener has had the whole list.
        fo_fail(&error, FO_LOST,
                "not loaded, since that would lose state; a game can list what "
                "has a new name under `renames`");
    }
    return fo_complain(load, &error);
}

static bool read_inputs(fo_session *session, const char *path, fo_error *error) {
    const fo_world *world = fo_timeline_world(session->timeline);
    fo_buffer text = {0};
    bool ok = fo_read_file(path, FO_MAX_TEXT_FILE, &text, error) &&
              fo_paths_add(&session->files, path, error);
    fo_bytes bytes = {text.bytes, text.size};
    if (ok && fo_file_type_of(bytes) != FO_OTHER_FILE) {
        ok = fo_fail(error, FO_BAD_INPUT,
                     "this is not an input log; `foliot inputs` prints the log of a recording");
    }
    ok = ok && fo_read_input_log(&session->inputs, bytes, fo_world_game(world), error);
    session->next_input = fo_inputs_after(&session->inputs, fo_world_tick(world));
    fo_buffer_free(&text);
    return ok;
}

int fo_session_open(fo_session *session, const fo_args *args, fo_world_def world) {
    *session = (fo_session){0};
    int status = open_timeline(session, args, world);
    if (status != FO_EXIT_FINE) {
        return status;
    }
    const fo_world *first = fo_timeline_world(session->timeline);
    unsigned tick_rate = fo_game_tick_rate(fo_world_game(first));
    session->last_tick = fo_world_tick(first) + fo_flag_ticks(args, "ticks", tick_rate);
    if (session->last_tick > FO_TICK_MAX) {
        return fo_misuse(args, "a world cannot go past tick %" PRId64, FO_TICK_MAX);
    }
    const char *log = fo_flag_text(args, "inputs");
    fo_error error;
    return !log || read_inputs(session, log, &error) ? FO_EXIT_FINE : fo_complain(log, &error);
}

void fo_session_close(fo_session *session) {
    fo_timeline_destroy(session->timeline);
    fo_game_destroy(session->game);
    fo_inputs_free(&session->inputs);
    fo_paths_free(&session->files);
    fo_archive_close(&session->loaded);
}

const fo_input *fo_session_inputs(fo_session *session, size_t *count) {
    int64_t tick = fo_world_tick(fo_timeline_world(session->timeline)) + 1;
    const fo_inputs *inputs = &session->inputs;
    size_t first = session->next_input;
    while (session->next_input < inputs->count && inputs->items[session->next_input].tick == tick) {
        session->next_input++;
    }
    *count = session->next_input - first;
    return *count ? &inputs->items[first] : NULL;
}

bool fo_session_restore_tick(fo_session *session, fo_error *error) {
    int64_t whole = fo_timeline_about(session->timeline).tick;
    fo_timeline_destroy(session->timeline);
    session->timeline = fo_timeline_create(&session->def, error);
    if (!session->timeline) {
        return false;
    }
    int64_t tick = fo_timeline_about(session->timeline).tick;
    session->next_input = fo_inputs_after(&session->inputs, tick);
    bool ok = true;
    for (; ok && tick < whole; tick++) {
        size_t count;
        const fo_input *inputs = fo_session_inputs(session, &count);
        ok = fo_timeline_step(session->timeline, inputs, count, error);
    }
    return ok;
}
