// A room's recording: starting it, rotating it, watching its health, and the note beside it that
// lets a restarted server resume the room and know its players again.
#include "server/room/inside.h"

#include <sodium.h>
#include <string.h>

bool fo_tape_start(fo_room *room, bool opens_now, fo_error *error) {
    if (!room->house->spooler || !room->stage.timeline) {
        return true;
    }
    fo_spool_def def = {room->name, room->def.record_path, opens_now};
    fo_spool *spool = fo_spool_open(room->house->spooler, def, error);
    if (!spool) {
        return false;
    }
    fo_timeline_record(room->stage.timeline, fo_spool_sink(spool));
    fo_spool_close(room->spool, false);
    room->spool = spool;
    room->is_note_stale = true;
    fo_log_write(room->house->log, FO_INFO, room->name, "recording to %s", fo_spool_path(spool));
    return true;
}

static void write_seat(fo_writer *writer, const fo_seat *seat) {
    char digest[2 * FO_DIGEST_BYTES + 1];
    sodium_bin2hex(digest, sizeof digest, seat->resume.digest, FO_DIGEST_BYTES);
    fo_write_map(writer);
    fo_write_integer(fo_key(writer, "player"), seat->player);
    fo_write_text(fo_key(writer, "name"), seat->name);
    fo_write_text(fo_key(writer, "resume_digest"), digest);
    fo_write_bool(fo_key(writer, "ticket"), seat->has_ticket);
    fo_write_end(writer);
}

static void leave_note(fo_room *room) {
    fo_buffer_clear(&room->out);
    fo_writer writer = fo_json_writer(&room->out);
    fo_write_map(&writer);
    fo_write_text(fo_key(&writer, "recording"), strrchr(fo_spool_path(room->spool), '/') + 1);
    fo_write_bool(fo_key(&writer, "paused"), room->is_paused && room->failure.code == FO_OK);
    fo_write_bool(fo_key(&writer, "own_game"), !room->follows_server);
    fo_write_integer(fo_key(&writer, "last_player"), room->last_player);
    fo_write_list(fo_key(&writer, "seats"));
    FO_EACH (seat, room->seats) {
        if ((*seat)->resume.is_set) {
            write_seat(&writer, *seat);
        }
    }
    fo_write_end(&writer);
    fo_write_end(&writer);
    if (!room->out.failed) {
        fo_spool_leave_note(room->spool, &room->out);
        room->is_note_stale = false;
    }
}

static int64_t player_at(const json_t *map, const char *key) {
    int64_t player = json_integer_value(json_object_get(map, key));
    return player > 0 && player < FO_INTEGER_MAX ? player : 0;
}

static void restore_seat(fo_room *room, const json_t *entry) {
    const char *name = json_string_value(json_object_get(entry, "name"));
    const char *digest = json_string_value(json_object_get(entry, "resume_digest"));
    int64_t player = player_at(entry, "player");
    fo_seat *seat = name && digest && player ? fo_seat_add(room, player, name) : NULL;
    if (seat) {
        seat->resume.is_set = sodium_hex2bin(seat->resume.digest, FO_DIGEST_BYTES, digest,
                                             strlen(digest), NULL, NULL, NULL) == 0;
        seat->has_ticket = json_is_true(json_object_get(entry, "ticket"));
    }
}

void fo_restore_note(fo_room *room, const json_t *note) {
    room->is_paused |= json_is_true(json_object_get(note, "paused"));
    room->follows_server &= !json_is_true(json_object_get(note, "own_game"));
    room->last_player = player_at(note, "last_player");
    const json_t *seats = json_object_get(note, "seats");
    for (size_t i = 0; i < json_array_size(seats); i++) {
        restore_seat(room, json_array_get(seats, i));
    }
}

static void check_health(fo_room *room, fo_nanos now) {
    fo_timeline_info about = fo_timeline_about(room->stage.timeline);
    if (about.gap_count > room->counted_gaps) {
        fo_count(room->house->metrics, FO_RECORDING_GAPS, about.gap_count - room->counted_gaps);
    }
    room->counted_gaps = about.gap_count;
    bool is_failing = about.is_in_gap || fo_spool_is_failing(room->spool, now);
    if (is_failing != room->is_recorder_failing) {
        fo_log_write(room->house->log, is_failing ? FO_ALARM : FO_INFO, room->name, "%s",
                     is_failing ? "the disk is stalled or full; the recording may have a gap"
                                : "the recording has caught up");
    }
    room->is_recorder_failing = is_failing;
}

void fo_tape_tend(fo_room *room, fo_nanos now) {
    if (!room->spool) {
        return;
    }
    check_health(room, now);
    if (!room->is_paused && fo_spool_should_rotate(room->spool, now)) {
        (void)fo_tape_start(room, false, NULL); // Without memory, the old file goes on.
    }
    if (room->is_note_stale && room->house->keeps_notes) {
        leave_note(room);
    }
}
