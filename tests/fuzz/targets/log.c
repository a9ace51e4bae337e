// An input log for the stage. What is read must be playable, and must read again once written.
#include "tests/fuzz/fuzz.h"

enum { MOST_TICKS = 8 };

static void write_and_read(const fo_inputs *inputs) {
    fo_buffer text = {0};
    fo_buffer_text(&text, "\n");
    FO_EACH (input, *inputs) {
        fo_writer writer = fo_json_writer(&text);
        fo_write_input(&writer, input, fo_game_dimensions(fuzz_stage()));
        fo_buffer_text(&text, "\n");
    }
    fo_inputs again = {0};
    FO_ASSERT(fo_read_input_log(&again, (fo_bytes){text.bytes, text.size}, fuzz_stage(), NULL));
    FO_ASSERT(again.count == inputs->count);
    fo_inputs_free(&again);
    fo_buffer_free(&text);
}

// Ticks without an input are left out.
static void play(const fo_inputs *inputs) {
    fo_world *world = fo_world_create(&(fo_world_def){fuzz_stage()}, NULL);
    fo_error error = {0};
    for (size_t first = 0, end; first < inputs->count && !error.code; first = end) {
        end = fo_inputs_after(inputs, inputs->items[first].tick);
        end = fo_world_tick(world) < MOST_TICKS ? end : inputs->count;
        FO_ASSERT(fo_world_step(world, inputs->items + first, end - first, &error) ||
                  error.code == FO_LIMIT);
    }
    if (!error.code) {
        fuzz_check_world(world);
    }
    fo_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_inputs inputs = {0};
    fo_error error;
    if (fo_read_input_log(&inputs, (fo_bytes){(const char *)data, size}, fuzz_stage(), &error)) {
        write_and_read(&inputs);
        play(&inputs);
    } else {
        fuzz_check_error(&error);
    }
    fo_inputs_free(&inputs);
    return 0;
}
