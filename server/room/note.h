// A room's note: the small JSON file beside its recording that lets a restarted server reopen the
// room and know its players again. It holds the digests of their tokens, and never a token.
#pragma once

#include "server/room/seats.h"

#include <jansson.h>

// What a note says of its room, beside the seats and the name of the recording.
typedef struct fo_room_note {
    bool is_paused;
    bool has_own_game; // It does not follow the server's game.
} fo_room_note;

void fo_write_room_note(fo_buffer *out, const char *recording_path, fo_room_note note,
                        const fo_seats *seats);
// Adds the note's seats, all vacant. What is missing or damaged is left out. Accepts NULL.
fo_room_note fo_read_room_note(const json_t *note, fo_seats *seats);
