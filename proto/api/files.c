// Saves and recordings, as a host sees them.
#include "foliot.h"

#include "proto/replay.h"
#include "sim/state/describe.h"

const char *fo_version(void) {
    return FO_RELEASE;
}

static bool pour(fo_buffer *bytes, fo_sink sink, fo_error *error) {
    bool ok = bytes->failed ? fo_fail_memory(error)
                            : sink.write(sink.context, bytes->bytes, bytes->size) ||
                                  fo_fail(error, FO_IO, "the sink refused the bytes");
    fo_buffer_free(bytes);
    return ok;
}

bool fo_world_save(const fo_world *world, fo_sink sink, fo_error *error) {
    fo_buffer bytes = {0};
    bytes.failed = !fo_save_write(world, &bytes, NULL);
    return pour(&bytes, sink, error);
}

bool fo_world_json(const fo_world *world, fo_sink sink, fo_error *error) {
    fo_buffer text = {0};
    fo_writer writer = fo_json_writer(&text);
    fo_state state = fo_world_state(world);
    fo_write_state(&writer, &state, FO_NONE);
    fo_buffer_text(&text, "\n");
    return pour(&text, sink, error);
}

static fo_load_def load_def(const fo_world_def *def, const fo_file *file) {
    // An empty file is still a file, and is refused as one.
    fo_bytes bytes = {file->bytes ? file->bytes : "", file->size};
    return (fo_load_def){.file = bytes, .world = *def, .listener = file->listener};
}

static fo_world *with_its_game(fo_loaded loaded) {
    if (loaded.world) {
        fo_world_keep_game(loaded.world, loaded.game);
    }
    return loaded.world;
}

fo_world *fo_world_load(const fo_world_def *def, const fo_file *file, fo_error *error) {
    fo_load_def loading = load_def(def, file);
    fo_loaded loaded;
    fo_load(&loading, &loaded, error);
    return with_its_game(loaded);
}

static bool play_to_end(fo_replay *replay, fo_listener listener, fo_error *error) {
    while (!fo_replay_is_over(replay)) {
        fo_error cause;
        if (fo_replay_step(replay, &cause)) {
            continue;
        }
        if (cause.code != FO_INVARIANT) {
            return fo_pass_on(error, &cause);
        }
        fo_hear(listener, &cause);
    }
    return true;
}

fo_world *fo_world_replay(const fo_world_def *def, const fo_file *file, fo_error *error) {
    fo_recording *recording = fo_recording_open(load_def(def, file).file, error);
    if (!recording) {
        return NULL;
    }
    fo_recording_warn(recording, file->listener);
    fo_replay_def playing = {.recording = recording, .world = *def};
    playing.world.game = NULL;
    fo_replay *replay = fo_replay_create(&playing, FO_FIRST_TICK, error);
    fo_world *world = NULL;
    if (replay && play_to_end(replay, file->listener, error)) {
        world = with_its_game(fo_replay_take(replay));
    } else {
        fo_replay_destroy(replay);
    }
    fo_recording_close(recording);
    return world;
}

fo_timeline *fo_timeline_begin(const fo_world_def *def, const fo_file *file, size_t history_bytes,
                               fo_sink recording, fo_error *error) {
    fo_timeline_def whole = {.start = file ? load_def(def, file) : (fo_load_def){.world = *def},
                             .sink = recording,
                             .history_bytes = history_bytes};
    return fo_timeline_create(&whole, error);
}
