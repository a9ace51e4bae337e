#include "proto/wire/feed.h"

#include "proto/wire/reply.h"
#include "proto/wire/stream.h"
#include "sim/base/text.h"

#include <string.h>

enum { MAX_FRAME_EVENTS = 65536 };

typedef struct feed {
    fo_stream stream;
    unsigned rate;
    uint64_t first_event, next_event; // Those of its latest frame, as places in the log.
    size_t follower_count;
    bool is_closed; // It has been cut off or ran out of memory, and waits for its followers to
                    // leave.
} feed;

struct fo_feeds {
    const fo_world *world;
    int64_t epoch, tick;
    FO_LIST(feed *) feeds;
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
    feed *feed;
    uint64_t serial; // Of the last scene that it was sent; 0 if none of this feed's.
    int64_t ack;
    fo_id you;
};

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

// Feeds ------------------------------------------------------------------------------------------

static void advance(fo_feeds *feeds, feed *source) {
    uint64_t end = end_of_log(feeds);
    uint64_t oldest = FO_MAX(feeds->dropped_events, end - FO_MIN(end, MAX_FRAME_EVENTS));
    source->first_event = FO_MAX(source->next_event, oldest);
    source->next_event = end;
    source->is_closed = !fo_stream_advance(&source->stream, feeds->world, &feeds->log,
                                           (size_t)(source->first_event - feeds->dropped_events));
}

static bool is_current(const fo_feeds *feeds, const feed *source) {
    return source->stream.scene.state.tick == feeds->tick;
}

// The schedule depends on the tick alone, so a client that changes feeds misses no event.
static bool is_due(const fo_feeds *feeds, const feed *source) {
    int64_t tick_rate = fo_game_tick_rate(fo_world_game(feeds->world));
    return feeds->tick * source->rate / tick_rate !=
           source->stream.scene.state.tick * source->rate / tick_rate;
}

void fo_feeds_publish(fo_feeds *feeds, const fo_world *world, bool flush) {
    feeds->world = world;
    if (fo_world_tick(world) != feeds->tick) {
        feeds->tick = fo_world_tick(world);
        log_events(feeds);
    }
    FO_EACH (each, feeds->feeds) {
        if (!(*each)->is_closed && !is_current(feeds, *each) && (flush || is_due(feeds, *each))) {
            advance(feeds, *each);
        }
    }
}

static void begin_epoch(fo_feeds *feeds, const fo_world *world) {
    FO_EACH (each, feeds->feeds) {
        (*each)->is_closed = true;
    }
    feeds->world = world;
    feeds->tick = fo_world_tick(world);
    feeds->has_log = false;
    log_events(feeds);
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
    return size;
}

// Followers --------------------------------------------------------------------------------------

static bool stays_with_player(const fo_follower_def *def) {
    return def->player && (def->view.scope == FO_SEE_DEFAULT || def->view.scope == FO_SEE_ROOM);
}

// What a view shows until its player has an entity: where that entity will appear.
static fo_view_filter first_filter(const fo_game *game, const fo_follower_def *def) {
    const fo_view *view = &def->view;
    fo_view_filter filter = {.space = FO_NO_INDEX, .radius = view->radius, .center = view->center};
    if (def->player && view->radius && !view->has_center) {
        filter.player = def->player;
        filter.center = game->player.at;
    }
    if (view->scope == FO_SEE_ZONE) {
        // After a reload that took the zone away, it sees a space that nothing is in.
        const fo_zone *zone = fo_find_zone(game, view->zone);
        filter.space = zone ? zone->space : (uint32_t)game->spaces.count;
        filter.zone = filter.space == 0 ? zone : NULL;
    } else if (stays_with_player(def) && game->has_player && game->spaces.count > 1) {
        fo_symbol start = game->player.extras->zone;
        filter.space = start ? fo_find_zone(game, game->symbols.texts.items[start])->space : 0;
    }
    return filter;
}

static void update_filter(fo_follower *follower) {
    const fo_world *world = follower->feeds->world;
    fo_view_filter *filter = &follower->filter;
    if (!follower->feed || follower->feed->is_closed) {
        *filter = first_filter(fo_world_game(world), &follower->def);
    }
    bool changes_rooms = stays_with_player(&follower->def) && filter->space != FO_NO_INDEX;
    uint32_t space;
    fo_vec position;
    if ((changes_rooms || filter->player) &&
        fo_locate_player(world, follower->def.player, &space, &position)) {
        filter->space = changes_rooms ? space : filter->space;
        filter->center = filter->player ? position : filter->center;
    }
}

static unsigned rate_of(const fo_follower *follower) {
    unsigned tick_rate = fo_game_tick_rate(fo_world_game(follower->feeds->world));
    return follower->def.rate ? FO_MIN(follower->def.rate, tick_rate) : tick_rate;
}

static bool can_serve(const feed *source, const fo_follower *follower) {
    const fo_view_filter *a = &source->stream.filter, *b = &follower->filter;
    return !source->is_closed && source->stream.encoding == follower->def.encoding &&
           source->rate == rate_of(follower) && a->space == b->space && a->zone == b->zone &&
           a->radius == b->radius && a->player == b->player &&
           (a->player || memcmp(a->center.axis, b->center.axis, sizeof a->center.axis) == 0);
}

static void destroy_feed(feed *source) {
    fo_stream_free(&source->stream);
    free(source);
}

static feed *open_feed(const fo_follower *follower, uint64_t first_event) {
    fo_feeds *feeds = follower->feeds;
    feed *source = feeds->has_log ? malloc(sizeof *source) : NULL;
    if (!source) {
        return NULL;
    }
    *source = (feed){
        .stream = {.encoding = follower->def.encoding,
                   .epoch = feeds->epoch,
                   .filter = follower->filter},
        .rate = rate_of(follower),
        .next_event = first_event,
    };
    if (fo_stream_open(&source->stream, fo_world_game(feeds->world))) {
        advance(feeds, source);
        if (!source->is_closed && FO_PUSH(feeds->feeds, source)) {
            return source;
        }
    }
    destroy_feed(source);
    return NULL;
}

static void leave_feed(fo_follower *follower) {
    fo_feeds *feeds = follower->feeds;
    feed *source = follower->feed;
    follower->feed = NULL;
    follower->serial = 0;
    if (!source || --source->follower_count) {
        return;
    }
    size_t index = 0;
    while (feeds->feeds.items[index] != source) {
        index++;
    }
    feeds->feeds.items[index] = feeds->feeds.items[--feeds->feeds.count];
    destroy_feed(source);
}

// Puts a follower on the feed that suits it now. NULL if memory runs out.
static feed *find_feed(fo_follower *follower) {
    fo_feeds *feeds = follower->feeds;
    update_filter(follower);
    feed *old = follower->feed;
    if (old && can_serve(old, follower)) {
        return old;
    }
    uint64_t first_event = old && !old->is_closed ? old->first_event : feeds->tick_events;
    leave_feed(follower);
    for (size_t i = 0; !follower->feed && i < feeds->feeds.count; i++) {
        follower->feed = can_serve(feeds->feeds.items[i], follower) ? feeds->feeds.items[i] : NULL;
    }
    follower->feed = follower->feed ? follower->feed : open_feed(follower, first_event);
    if (follower->feed) {
        follower->feed->follower_count++;
    }
    return follower->feed;
}

static bool check_view(const fo_game *game, const fo_view *view, fo_error *error) {
    if (view->scope != FO_SEE_ZONE || fo_find_zone(game, view->zone)) {
        return true;
    }
    fo_guess guess = {.wrong = view->zone};
    for (size_t i = 0; i < game->zones.count; i++) {
        fo_guess_consider(&guess, game->zones.items[i].name);
    }
    return fo_fail(error, FO_BAD_INPUT, "the game has no zone \"%s\"%s", view->zone,
                   fo_guess_hint(&guess));
}

fo_follower *fo_follower_create(fo_feeds *feeds, const fo_follower_def *def, fo_error *error) {
    if (!check_view(fo_world_game(feeds->world), &def->view, error)) {
        return NULL;
    }
    fo_follower *follower = malloc(sizeof *follower);
    if (!follower) {
        fo_fail_memory(error);
        return NULL;
    }
    *follower = (fo_follower){.feeds = feeds, .def = *def, .ack = -1};
    return follower;
}

void fo_follower_destroy(fo_follower *follower) {
    if (follower) {
        leave_feed(follower);
        free(follower);
    }
}

static void write_own_keys(fo_follower *follower, int64_t ack, bool full, fo_writer *writer) {
    fo_id you = fo_stream_entity(&follower->feed->stream, follower->def.player);
    if (follower->def.player && (full || you != follower->you)) {
        fo_key(writer, "you");
        if (you == FO_NONE) {
            fo_write_null(writer);
        } else {
            fo_write_integer(writer, you);
        }
        follower->you = you;
    }
    // A newcomer's first frame may be a few ticks old, and then not show what `ack` has done.
    if (ack >= 0 && (full || ack != follower->ack) && is_current(follower->feeds, follower->feed)) {
        fo_write_integer(fo_key(writer, "ack"), ack);
        follower->ack = ack;
    }
}

static bool has_previous_scene(const fo_follower *follower) {
    return follower->serial && follower->serial + 1 == follower->feed->stream.serial;
}

bool fo_follower_write(fo_follower *follower, int64_t ack, fo_buffer *out) {
    const feed *old = follower->feed;
    if (old && !old->is_closed &&
        (!is_current(follower->feeds, old) || follower->serial == old->stream.serial)) {
        return false;
    }
    fo_writer writer = fo_wire_writer(out, follower->def.encoding);
    fo_write_map(&writer);
    fo_write_text(fo_key(&writer, "type"), "frame");
    // This comes from the feed that sent the client its last frame, even if it now changes feeds.
    if (old && !old->is_closed && has_previous_scene(follower)) {
        fo_stream_write_died(&old->stream, &writer);
    }
    feed *source = find_feed(follower);
    if (!source) {
        out->failed = true;
        return true;
    }
    bool full = !has_previous_scene(follower);
    follower->serial = source->stream.serial;
    write_own_keys(follower, ack, full, &writer);
    fo_stream_write(&source->stream, full, &writer);
    fo_write_end(&writer);
    return true;
}
