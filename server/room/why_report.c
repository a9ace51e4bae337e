// The operator's `why`: what `foliot why --json` prints, for a tick of a room.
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

// Writes the live ticks that lead up to `tick` into `file`, and opens that as a recording.
static fo_recording *record_history(fo_command_call *call, int64_t tick, fo_buffer *file) {
    const fo_room_session *session = &call->match->session;
    int64_t first =
        tick - (int64_t)SECONDS_SEARCHED * fo_game_tick_rate(fo_match_game(call->match));
    if (!fo_request_integer(call->request, "from", 0, tick, &first, &call->error)) {
        return NULL;
    }
    first = FO_MAX(first, fo_room_session_range(session).first);
    return fo_timeline_write_history(session->timeline, first, tick, fo_buffer_sink(file),
                                     &call->error)
               ? fo_recording_open((fo_bytes){file->bytes, file->size}, &call->error)
               : NULL;
}

bool fo_report_why(fo_command_call *call) {
    const fo_room_session *session = &call->match->session;
    fo_why_def def = {.recording = session->recording, .world = session->def.world};
    if (!read_question(call, &def)) {
        return false;
    }
    fo_buffer file = {0};
    fo_recording *history = NULL;
    if (session->timeline && def.tick >= fo_timeline_about(session->timeline).lead_up_end) {
        def.recording = history = record_history(call, def.tick, &file);
    }
    bool is_answered = def.recording && fo_write_why(&def, call->result, &call->error);
    fo_recording_close(history);
    fo_buffer_free(&file);
    return is_answered || fo_call_refuse(call);
}
