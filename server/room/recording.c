#include "server/room/recording.h"

bool fo_room_recording_start(fo_room_recording *recording, fo_timeline *timeline, bool opens_now,
                             fo_error *error) {
    const fo_room_context *room = recording->room;
    if (!room->services->disk_writer) {
        return true;
    }
    fo_disk_queue_def def = {.room = room->name, .path = recording->path, .opens_now = opens_now};
    fo_disk_queue *queue = fo_disk_queue_open(room->services->disk_writer, def, error);
    if (!queue) {
        return false;
    }
    fo_timeline_record(timeline, fo_disk_queue_sink(queue));
    fo_disk_queue_close(recording->queue, false);
    recording->queue = queue;
    recording->counted_gaps = 0;
    recording->is_note_current = false;
    FO_ROOM_LOG(room, FO_INFO, "recording to %s", fo_disk_queue_path(queue));
    return true;
}

void fo_room_recording_stop(fo_room_recording *recording, bool keeps_note) {
    fo_disk_queue_close(recording->queue, !keeps_note && recording->room->services->keeps_notes);
    recording->queue = NULL;
    recording->is_failing = false;
}

bool fo_room_recording_check(fo_room_recording *recording, fo_timeline *timeline, bool is_paused,
                             fo_nanos now) {
    if (!recording->queue) {
        return false;
    }
    fo_timeline_info about = fo_timeline_about(timeline);
    uint64_t new_gaps = about.gap_count - recording->counted_gaps;
    recording->counted_gaps = about.gap_count;
    if (new_gaps > 0) {
        fo_room_count(recording->room, FO_RECORDING_GAPS, new_gaps);
    }
    bool is_failing = about.is_in_gap || fo_disk_queue_is_failing(recording->queue, now);
    if (is_failing != recording->is_failing) {
        FO_ROOM_LOG(recording->room, is_failing ? FO_ALARM : FO_INFO, "%s",
                    is_failing ? "the disk is stalled or full; the recording may have a gap"
                               : "the recording has caught up");
    }
    recording->is_failing = is_failing;
    if (fo_disk_queue_is_unreachable(recording->queue) ||
        (!is_paused && fo_disk_queue_should_rotate(recording->queue, now))) {
        // Without memory, the old file goes on.
        (void)fo_room_recording_start(recording, timeline, false, NULL);
    }
    return new_gaps > 0;
}

void fo_room_recording_note(fo_room_recording *recording, fo_room_note note,
                            const fo_seats *seats) {
    bool is_same = recording->is_note_current && recording->seats_version == seats->version &&
                   recording->note.is_paused == note.is_paused;
    if (is_same || !recording->queue || !recording->room->services->keeps_notes) {
        return;
    }
    fo_buffer text = {0};
    fo_write_room_note(&text, fo_disk_queue_path(recording->queue), note, seats);
    recording->is_note_current = !text.failed;
    recording->note = note;
    recording->seats_version = seats->version;
    if (!text.failed) {
        fo_disk_queue_leave_note(recording->queue, &text);
    }
    fo_buffer_free(&text);
}
