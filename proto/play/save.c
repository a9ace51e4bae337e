#include "proto/save.h"

#include "proto/file/index.h"
#include "proto/replay.h"

bool fo_save_write(const fo_world *world, fo_buffer *out, fo_error *error) {
    uint32_t chain = 0;
    fo_keyframe frame = {.hash = fo_world_hash(world), .has_cause = true, .cause = FO_MARK_RESUME};
    fo_write_header(out, FO_SAVE_FILE, &chain);
    fo_write_keyframe(out, world, &frame, 0, &chain);
    fo_write_ending(out, &chain);
    return !out->failed || fo_fail_memory(error);
}

static fo_loaded load_own(const fo_load_def *def, fo_error *error) {
    fo_recording *recording = fo_index_file(def->file, error);
    if (!recording) {
        return (fo_loaded){0};
    }
    fo_recording_warn(recording, def->listener);
    fo_replay_def playing = {.recording = recording, .world = def->world};
    playing.world.game = NULL;
    fo_replay *replay = fo_replay_create(&playing, def->has_tick ? def->tick : FO_LAST_TICK, error);
    fo_loaded loaded = replay ? fo_replay_take(replay) : (fo_loaded){0};
    fo_recording_close(recording);
    return loaded;
}

bool fo_load(const fo_load_def *def, fo_loaded *loaded, fo_error *error) {
    *loaded = load_own(def, error);
    if (loaded->world && def->world.game) {
        fo_world *carried = fo_carry_world(&def->world, loaded->world, def->listener, error);
        fo_loaded_free(loaded);
        loaded->world = carried;
    }
    return loaded->world;
}

void fo_loaded_free(fo_loaded *loaded) {
    fo_world_destroy(loaded->world);
    fo_game_destroy(loaded->game);
    *loaded = (fo_loaded){0};
}
