// An operator's requests, one on each line. They go to a live room, and then to a room that plays
// the first one's history. Every answer must be well formed, a refusal must change nothing, and the
// history must always replay to the room's latest world.
#include "proto/json.h"
#include "server/room/commands.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_REQUESTS = 24, MAX_TICKS = 120 };

void __wrap_fo_log_write(fo_log *log, fo_log_level level, const char *room, const char *format,
                         ...);
void __wrap_fo_log_write(fo_log *log, fo_log_level level, const char *room, const char *format,
                         ...) {
    (void)log, (void)level, (void)room, (void)format;
}

void __wrap_fo_log_error(fo_log *log, fo_log_level level, const char *room, const char *what,
                         const fo_error *error);
void __wrap_fo_log_error(fo_log *log, fo_log_level level, const char *room, const char *what,
                         const fo_error *error) {
    (void)log, (void)level, (void)room, (void)what;
    fuzz_check_error(error);
}

static uint64_t latest_hash(const fo_match *match) {
    return match->session.timeline ? fo_world_hash(fo_room_session_present(&match->session)) : 0;
}

static void ask(fo_operator_state *state, const fo_request *request) {
    fo_match *match = state->match;
    uint64_t hash = latest_hash(match);
    fo_buffer answer = {0};
    fo_writer writer = fo_json_writer(&answer);
    fo_command_call call = {state, match, request, &writer};
    if (fo_run_operator_command(&call)) {
        size_t flags = JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL;
        json_t *tree = fo_parse_json((fo_bytes){answer.bytes, answer.size}, flags, NULL);
        FO_ASSERT(json_is_object(tree));
        json_decref(tree);
    } else {
        fuzz_check_error(&call.error);
        FO_ASSERT(match->phase == FO_MATCH_CLOSED || latest_hash(match) == hash);
    }
    fo_buffer_free(&answer);
}

static void check_history(fo_match *match, fo_buffer *history) {
    fo_tick_range range = fo_room_session_range(&match->session);
    FO_ASSERT(fo_timeline_write_history(match->session.timeline, range.first, range.last,
                                        fo_buffer_sink(history), NULL));
    fo_file file = {history->bytes, history->size};
    fo_world *end = fo_world_replay(&(fo_world_def){0}, &file, NULL);
    FO_ASSERT(end && fo_world_hash(end) == latest_hash(match));
    fo_world_destroy(end);
}

// Plays `recording` if it has bytes. Leaves the room's history in `history`, if it ends up live.
static void run_room(fo_bytes requests, fo_bytes recording, fo_buffer *history) {
    static fo_metrics metrics;
    static const fo_room_services services = {.max_players = 4, .metrics = &metrics};
    static const fo_room_context room = {&services, "main"};
    fo_source source = fuzz_stage_source();
    fo_game_def stage = {.sources = &source, .source_count = 1};
    fo_match_def def = {
        .session = {.game = fo_shared_game_create(fo_game_create(&stage, NULL), NULL),
                    .keeps_file_game = recording.size > 0,
                    .file = recording,
                    .is_playback = recording.size > 0,
                    .history_bytes = 1 << 18},
        .has_tick_limit = true,
        .tick_limit = MAX_TICKS};
    fo_mailbox mailbox;
    fo_match match;
    fo_mailbox_init(&mailbox, NULL, NULL);
    fo_match_init(&match, &room, &mailbox);
    FO_ASSERT(fo_match_open(&match, &def, false, NULL));
    fo_shared_game_release(def.session.game);

    fo_operator_state state = {&match, &mailbox};
    fo_bytes line;
    for (int i = 0; i < MAX_REQUESTS && fuzz_next_line(&requests, &line); i++) {
        fo_request request;
        if (fo_request_read(&request, line.data, line.size, NULL)) {
            ask(&state, &request);
            fo_request_free(&request);
        }
        if (match.session.scout) {
            fo_room_session_scout(&match.session);
        }
    }
    if (match.session.timeline) {
        check_history(&match, history);
    }
    fo_match_close(&match, false, "closing", "");
    fo_mailbox_destroy(&mailbox);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_bytes requests = {(const char *)data, size};
    fo_buffer first = {0}, second = {0};
    run_room(requests, (fo_bytes){0}, &first);
    run_room(requests, (fo_bytes){first.bytes, first.size}, &second);
    fo_buffer_free(&first);
    fo_buffer_free(&second);
    return 0;
}
