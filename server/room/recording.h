// A room's recording: the file that its timeline writes to. This starts the file, replaces it when
// it is large or can no longer be reached, watches the disk's health, and keeps the room's note up
// to date. The bytes themselves go through the disk writer, so nothing here waits for the disk.
#pragma once

#include "server/room/note.h"

// Zero it, and set the first two.
typedef struct fo_room_recording {
    const fo_room_context *room;
    const char *path; // Optional; otherwise its files get fresh names in the folder.

    fo_disk_queue *queue; // NULL while nothing is recorded.
    bool is_failing;
    uint64_t counted_gaps;

    bool is_note_current; // A note for this file was left, and the next two are what it said.
    fo_room_note note;
    uint64_t seats_version;
} fo_room_recording;

// Begins a new file, unless the server records nothing. With `opens_now`, the file is created on
// this thread, and this fails if that does.
bool fo_room_recording_start(fo_room_recording *recording, fo_timeline *timeline, bool opens_now,
                             fo_error *error);
// Call after the timeline has written its last bytes. Without `keeps_note`, the room's note goes.
void fo_room_recording_stop(fo_room_recording *recording, bool keeps_note);

// Call on every turn of the room. True if a gap has begun since the last call.
bool fo_room_recording_check(fo_room_recording *recording, fo_timeline *timeline, bool is_paused,
                             fo_nanos now);
// Leaves a new note if the server keeps them and this one says anything new.
void fo_room_recording_note(fo_room_recording *recording, fo_room_note note, const fo_seats *seats);
