// What feed.c and follower.c share. feed.h says what feeds and followers are.
#pragma once

#include "proto/wire/feed.h"
#include "proto/wire/stream.h"

typedef struct fo_feed {
    fo_stream stream;
    unsigned rate;
    fo_hidden hidden; // What its latest frame leaves out. The stream's filter points here.
    uint64_t first_event, next_event; // Those of its latest frame, as places in the log.
    size_t follower_count;
    bool is_closed; // It was cut off or ran out of memory, and waits for its followers to go.
} fo_feed;

struct fo_feeds {
    const fo_world *world;
    int64_t epoch, tick;
    bool hides_entities, has_personal_vars; // Whether the game has `seen_by`, and `personal`.
    FO_LIST(fo_follower *) followers;
    FO_LIST(fo_feed *) feeds;
    // Events wait in the log's table until the feed with the lowest rate has had them.
    fo_scene log;
    uint64_t dropped_events; // The place of the log's first row.
    uint64_t tick_events;    // The place of this tick's first event.
    bool has_log;
};

struct fo_follower {
    fo_feeds *feeds;
    fo_follower_def def;
    fo_view_filter filter;
    fo_feed *feed;
    uint64_t serial; // Of the last scene that it was sent; 0 if none of this feed's.
    int64_t ack;
    fo_id you;
    fo_hidden hidden;
    bool has_failed;           // What is hidden from it is not known, so it may be sent nothing.
    fo_buffer personal, draft; // Its personal vars, encoded: as last sent, and as they are now.
};

void fo_feed_advance(fo_feeds *feeds, fo_feed *source); // Takes its scene of the present tick.
bool fo_feed_is_current(const fo_feeds *feeds, const fo_feed *source); // It has that scene.
void fo_follower_update_hidden(fo_follower *follower);
