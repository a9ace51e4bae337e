// A script: asked as a question about the stage, and then run as one of its states' `tick`.
#include "sim/query.h"
#include "tests/fuzz/fuzz.h"

static void ask(const char *text) {
    fo_error error;
    fo_query *query = fo_query_create(fuzz_stage(), text, &error);
    fo_world *world = query ? fo_world_create(&(fo_world_def){fuzz_stage()}, &error) : NULL;
    fo_value answer;
    if (world && fo_query_ask(query, world, (fo_observer){0}, &answer, &error)) {
        FO_ASSERT(answer.type == fo_query_type(query));
        (void)fo_spell_value(fuzz_stage(), answer);
    } else {
        fuzz_check_error(&error);
    }
    fo_world_destroy(world);
    fo_query_destroy(query);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_buffer text = {0};
    fo_buffer_add(&text, data, size);
    ask(size ? text.bytes : "");

    fo_source stage = fuzz_stage_source();
    fo_buffer_clear(&text);
    fo_buffer_add(&text, stage.text, stage.size);
    fo_buffer_text(&text, "          ");
    fo_writer writer = fo_json_writer(&text);
    fo_write_sized_text(&writer, (const char *)data, size);
    fuzz_game((fo_game_def){&(fo_source){stage.name, text.bytes, text.size}, 1});
    fo_buffer_free(&text);
    return 0;
}
