// A recording, without its checksums. It is listed, played, recorded anew and sought through.
#include "tests/fuzz/fuzz.h"

enum { MOST_STEPS = 40 };

static void play(fo_replay *replay) {
    fo_buffer copy = {0};
    fo_replay_record(replay, fo_buffer_sink(&copy));
    fo_error error;
    for (int left = MOST_STEPS; left > 0 && fo_replay_step(replay, &error); left--) {
    }
    if (fo_replay_seek(replay, FO_LAST_TICK, &error)) {
        FO_ASSERT(fo_replay_is_over(replay));
    } else {
        fuzz_check_error(&error);
    }
    fo_replay_destroy(replay);
    fo_recording *again = fo_recording_open((fo_bytes){copy.bytes, copy.size}, &error);
    FO_ASSERT(again && !fo_recording_about(again)->warning);
    fo_recording_close(again);
    fo_buffer_free(&copy);
}

static void use(const fo_recording *recording, size_t manner) {
    const fo_recording_info *info = fo_recording_about(recording);
    FO_ASSERT(info->first_tick <= info->last_tick);
    FO_ASSERT(fo_first_difference(recording, recording, 0) == -1);
    fo_error error;
    fo_replay_def def = {recording, .abandoned = manner == 1};
    def.world.game = manner == 2 ? fuzz_stage() : NULL;
    fo_replay *replay = fo_replay_create(&def, FO_FIRST_TICK, &error);
    if (replay) {
        play(replay);
    } else {
        fuzz_check_error(&error);
    }
    fo_inputs inputs = {0};
    if (manner == 3 && !fo_recording_inputs(recording, 0, info->last_tick + 1, &inputs, &error)) {
        fuzz_check_error(&error);
    }
    fo_inputs_free(&inputs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_bytes file = fuzz_seal((fo_bytes){(const char *)data, size});
    fo_error error;
    fo_recording *recording = fo_recording_open(file, &error);
    if (recording) {
        use(recording, size % 4);
    } else {
        fuzz_check_error(&error);
    }
    fo_recording_close(recording);
    free((void *)file.data);
    return 0;
}
