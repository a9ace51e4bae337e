// The operator's `why` and `trace`, which play ticks of a room again to see what happens in them.
#include "proto/why/why.h"
#include "server/room/reports.h"

// Live ticks must be simulated again to be asked about, and the room waits for that.
enum { SECONDS_SEARCHED = 120, MAX_PATH = 1023 };

static bool read_question(fo_command_call *call, fo_why_def *def) {
    const fo_request *request = call->request;
    fo_error *error = &call->error;
    int64_t transition = 0;
    bool is_read = fo_call_tick(call, &def->tick) &&
                   fo_request_integer(request, "entity", 1, FO_INTEGER_MAX, &def->entity, error) &&
                   fo_request_text(request, "field", MAX_PATH, &def->field, error) &&
                   fo_request_text(request, "machine", MAX_PATH, &def->machine, error) &&
                   fo_request_text(request, "state", MAX_PATH, &def->state, error) &&
                   fo_request_integer(request, "transition", 0, UINT32_MAX, &transition, error);
    def->transition = (uint32_t)transition;
    return is_read;
}

// Writes the live ticks from `first` to `last` into `file`, and opens that as a recording.
static fo_recording *record_history(fo_command_call *call, int64_t first, int64_t last,
                                    fo_buffer *file) {
    const fo_room_session *session = &call->match->session;
    first = FO_MAX(first, fo_room_session_range(session).first);
    return fo_timeline_write_history(session->timeline, first, last, fo_buffer_sink(file),
                                     &call->error)
               ? fo_recording_open((fo_bytes){file->bytes, file->size}, &call->error)
               : NULL;
}

typedef bool answerer(const fo_why_def *def, fo_writer *out, fo_error *error);

// In live play, the answer can look back as far as the tick `first`.
static bool answer(fo_command_call *call, answerer *write, fo_why_def def, int64_t first) {
    const fo_room_session *session = &call->match->session;
    fo_buffer file = {0};
    fo_recording *history = NULL;
    def.world = session->def.world;
    def.recording = session->recording;
    if (session->timeline && def.tick >= fo_timeline_about(session->timeline).lead_up_end) {
        def.recording = history = record_history(call, first, def.tick, &file);
    }
    bool is_answered = def.recording && write(&def, call->result, &call->error);
    fo_recording_close(history);
    fo_buffer_free(&file);
    return is_answered || fo_call_refuse(call);
}

bool fo_report_why(fo_command_call *call) {
    fo_why_def def = {0};
    if (!read_question(call, &def)) {
        return false;
    }
    int64_t first =
        def.tick - (int64_t)SECONDS_SEARCHED * fo_game_tick_rate(fo_match_game(call->match));
    return fo_request_integer(call->request, "from", 0, def.tick, &first, &call->error) &&
           answer(call, fo_write_why, def, first);
}

bool fo_report_trace(fo_command_call *call) {
    fo_why_def def = {0};
    return fo_call_entity(call, &def.entity) && fo_call_tick(call, &def.tick) &&
           answer(call, fo_write_trace, def, def.tick - 1);
}
