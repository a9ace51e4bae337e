// A stretch of a recording as the messages that a spectator would get, so that a page can show it
// without simulating. tools/viewer/export/player.js reads them.
//
// Each message follows its length, as over TCP. A packed welcome is followed by the game as an
// operator gets it. Frames come in clips: a full frame, then one for each of the next ticks, so a
// seek decodes at most one clip. The last message is the table of contents, in JSON:
//
//     {"file": "fight.replay", "marks": [...],
//      "clips": [{"tick": 0, "count": 240, "welcome": 0, "frame": 2}]}
//
// `welcome` and `frame` count messages from 0.
#pragma once

#include "proto/recording.h"
#include "tools/art/art.h"

#define FO_MAX_EXPORT ((size_t)128 << 20) // Bytes of messages. A browser holds them all at once.

typedef struct fo_export_def {
    const fo_recording *recording;
    const char *file; // The name that the page shows.
    int64_t first, last;
    fo_art *art;            // Gets the images of each game that the stretch has.
    const char *art_folder; // Optional.
} fo_export_def;

// Plays the stretch, and fails as a replay does if it diverges.
bool fo_export_frames(const fo_export_def *def, fo_buffer *out, fo_error *error);
