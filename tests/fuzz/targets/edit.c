// Edits of the stage's world: a JSON state, or lines that each begin with the letter of a flag.
// Whatever is accepted must play on, and must come back from its own JSON with the same hash.
#include "proto/edit/edit.h"
#include "sim/state/describe.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static bool apply_flags(fo_state_draft *draft, fo_bytes rest, fo_error *error) {
    bool ok = true;
    fo_bytes line;
    while (ok && fuzz_next_line(&rest, &line)) {
        char *text = strndup(line.data + 1, line.size - 1);
        FO_ASSERT(text);
        text[strcspn(text, "\n")] = '\0';
        char flag = line.data[0];
        ok = (flag == 'a'   ? fo_edit_add
              : flag == 'r' ? fo_edit_remove
                            : fo_edit_set)(draft, text, fuzz_listener(), error);
        free(text);
    }
    return ok;
}

static fo_world *edit(const fo_world *world, fo_bytes text, fo_error *error) {
    fo_state_draft draft;
    FO_ASSERT(fo_draft_open(&draft, world, NULL));
    bool is_json = text.size == 0 || !strchr("ars", text.data[0]);
    bool ok = is_json ? fo_edit_from_json(&draft, text, fuzz_listener(), error)
                      : apply_flags(&draft, text, error);
    fo_world *edited = ok ? fo_draft_world(&draft, error) : NULL;
    fo_draft_close(&draft);
    return edited;
}

static void check_round_trip(const fo_world *world) {
    fo_buffer json = {0};
    fo_writer writer = fo_json_writer(&json);
    fo_state state = fo_world_state(world);
    fo_write_state(&writer, &state, FO_NONE);
    fo_error error;
    fo_world *again = edit(world, (fo_bytes){json.bytes, json.size}, &error);
    FO_ASSERT(again);
    fo_state copy = fo_world_state(again);
    FO_ASSERT(fo_state_hash(&copy) == fo_state_hash(&state));
    fo_world_destroy(again);
    fo_buffer_free(&json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_world *world = fo_world_create(&(fo_world_def){fuzz_stage()}, NULL);
    fo_input join = {FO_JOIN, .player = 1, .name = "ann"};
    FO_ASSERT(world && fo_world_step(world, &join, 1, NULL));
    fo_error error;
    fo_world *edited = edit(world, (fo_bytes){size ? (const char *)data : "", size}, &error);
    if (edited) {
        check_round_trip(edited);
        fuzz_play(edited, NULL);
    } else {
        fuzz_check_error(&error);
    }
    fo_world_destroy(edited);
    fo_world_destroy(world);
    return 0;
}
