// A world, its feeds, and viewers that decode them with the C client.
#pragma once

#include "foliot_client.h"
#include "proto/wire/feed.h"

typedef struct show {
    fo_game *game;
    fo_world *world;
    fo_feeds *feeds;
} show;

typedef struct viewer {
    fo_follower *follower;
    fo_decoder *decoder; // NULL unless the encoding is packed.
    fo_buffer frame;     // The last one.
    bool was_full;
} viewer;

show open_show(const char *text, uint64_t seed); // NULL stands for fair.yaml.
void close_show(show *stage);
void step_show(show *stage, const fo_input *input); // `input` is optional.

viewer seat_viewer(const show *stage, fo_follower_def def);
void unseat_viewer(viewer *seat);
bool watch(viewer *seat); // Takes the frame that is due, if any.

static inline const fo_client_world *seen_by(const viewer *seat) {
    return fo_decoder_world(seat->decoder);
}

// Every streamed field of what the viewer holds is the world's, with motion rounded to `step`.
void assert_true_to(const show *stage, const viewer *seat, fo_number step);
size_t count_entities(const fo_world *world);
