// Feeds: the log of events that they share, and moving each on to a new tick.

#include "proto/wire/feed_inside.h"

enum { MAX_FRAME_EVENTS = 65536 };

// Events -----------------------------------------------------------------------------------------

static uint64_t end_of_log(const fo_feeds *feeds) {
    return feeds->dropped_events + feeds->log.tables[FO_EVENT_TABLE].row_count;
}

static void trim_log(fo_feeds *feeds) {
    uint64_t end = end_of_log(feeds), first = end;
    FO_EACH (each, feeds->feeds) {
        first = (*each)->is_closed ? first : FO_MIN(first, (*each)->next_event);
    }
    first = FO_MAX(FO_MAX(first, feeds->dropped_events), end - FO_MIN(end, MAX_FRAME_EVENTS));
    fo_scene_drop_events(&feeds->log, (size_t)(first - feeds->dropped_events));
    feeds->dropped_events = first;
}

// Without memory the tick's events are lost, which clients see as a gap in their numbers.
static void log_events(fo_feeds *feeds) {
    if (!feeds->has_log) {
        fo_scene_free(&feeds->log);
        feeds->has_log = fo_scene_init(&feeds->log, fo_world_game(feeds->world));
    }
    if (feeds->has_log) {
        trim_log(feeds);
        feeds->tick_events = end_of_log(feeds);
        fo_state state = fo_world_state(feeds->world);
        (void)fo_scene_log_events(&feeds->log, &state);
    }
}

// What is hidden ---------------------------------------------------------------------------------

void fo_follower_update_hidden(fo_follower *follower) {
    fo_feeds *feeds = follower->feeds;
    const fo_follower_def *def = &follower->def;
    if (feeds->hides_entities && (def->player || !def->sees_hidden)) {
        follower->has_failed |= !fo_hidden_update(&follower->hidden, feeds->world, def->player);
    } else {
        follower->hidden.entities.count = 0;
    }
}

// A feed's frame leaves out what is hidden from its first follower. Any other follower for whom
// that is not right moves to another feed when it is next asked.
static bool choose_hidden(const fo_feeds *feeds, fo_feed *source) {
    FO_EACH (each, feeds->followers) {
        if ((*each)->feed == source && !(*each)->has_failed) {
            return fo_hidden_copy(&source->hidden, &(*each)->hidden);
        }
    }
    return false;
}

// Feeds ------------------------------------------------------------------------------------------

void fo_feed_advance(fo_feeds *feeds, fo_feed *source) {
    uint64_t end = end_of_log(feeds);
    uint64_t oldest = FO_MAX(feeds->dropped_events, end - FO_MIN(end, MAX_FRAME_EVENTS));
    source->first_event = FO_MAX(source->next_event, oldest);
    source->next_event = end;
    source->is_closed = !fo_stream_advance(&source->stream, feeds->world, &feeds->log,
                                           (size_t)(source->first_event - feeds->dropped_events));
}

bool fo_feed_is_current(const fo_feeds *feeds, const fo_feed *source) {
    return source->stream.scene.state.tick == feeds->tick;
}

// The schedule depends on the tick alone, so a client that changes feeds misses no event.
static bool is_due(const fo_feeds *feeds, const fo_feed *source) {
    int64_t tick_rate = fo_game_tick_rate(fo_world_game(feeds->world));
    return feeds->tick * source->rate / tick_rate !=
           source->stream.scene.state.tick * source->rate / tick_rate;
}

static void begin_tick(fo_feeds *feeds) {
    FO_EACH (each, feeds->followers) {
        const fo_feed *source = (*each)->feed;
        if (!source || source->is_closed || fo_feed_is_current(feeds, source)) {
            (*each)->hidden.events.count = 0; // No later frame has these events.
        }
        fo_follower_update_hidden(*each);
    }
    feeds->tick = fo_world_tick(feeds->world);
    log_events(feeds);
}

void fo_feeds_publish(fo_feeds *feeds, const fo_world *world, bool flush) {
    feeds->world = world;
    if (fo_world_tick(world) != feeds->tick) {
        begin_tick(feeds);
    }
    FO_EACH (each, feeds->feeds) {
        fo_feed *source = *each;
        if (source->is_closed || fo_feed_is_current(feeds, source) ||
            !(flush || is_due(feeds, source))) {
            continue;
        }
        source->is_closed = feeds->hides_entities && !choose_hidden(feeds, source);
        if (!source->is_closed) {
            fo_feed_advance(feeds, source);
        }
    }
}

static void begin_epoch(fo_feeds *feeds, const fo_world *world) {
    FO_EACH (each, feeds->feeds) {
        (*each)->is_closed = true;
    }
    feeds->world = world;
    feeds->hides_entities = fo_game_hides_entities(fo_world_game(world));
    feeds->has_personal_vars = fo_has_personal_vars(fo_world_game(world));
    feeds->has_log = false;
    begin_tick(feeds);
}

void fo_feeds_cut(fo_feeds *feeds, const fo_world *world) {
    feeds->epoch++;
    begin_epoch(feeds, world);
}

fo_feeds *fo_feeds_create(const fo_world *world) {
    fo_feeds *feeds = calloc(1, sizeof *feeds);
    if (feeds) {
        begin_epoch(feeds, world);
    }
    return feeds;
}

void fo_feeds_destroy(fo_feeds *feeds) {
    if (feeds) {
        FO_ASSERT(feeds->feeds.count == 0);
        FO_FREE(feeds->feeds);
        FO_FREE(feeds->followers);
        fo_scene_free(&feeds->log);
        free(feeds);
    }
}

int64_t fo_feeds_epoch(const fo_feeds *feeds) {
    return feeds->epoch;
}

size_t fo_feeds_count(const fo_feeds *feeds) {
    return feeds->feeds.count;
}

size_t fo_feeds_size(const fo_feeds *feeds) {
    size_t size = fo_scene_size(&feeds->log);
    FO_EACH (each, feeds->feeds) {
        size += sizeof **each + fo_stream_size(&(*each)->stream);
    }
    FO_EACH (each, feeds->followers) {
        size +=
            ((*each)->hidden.entities.capacity + (*each)->hidden.events.capacity) * sizeof(fo_id);
    }
    return size;
}
