#include "proto/wire/feed.h"

#include "proto/wire/reply.h"
#include "proto/wire/stream.h"
#include "sim/predict/baseline.h"

#include <string.h>

enum { MAX_FRAME_EVENTS = 65536 };

typedef struct feed {
    fo_stream stream;
    unsigned rate;
    fo_hidden hidden; // What its latest frame leaves out. The stream's filter points here.
    uint64_t first_event, next_event; // Those of its latest frame, as places in the log.
    size_t follower_count;
    bool is_closed; // It was cut off or ran out of memory, and waits for its followers to go.
} feed;

struct fo_feeds {
    const fo_world *world;
    int64_t epoch, tick;
    bool hides_entities, has_personal_vars; // Whether the game has `seen_by`, and `personal`.
    FO_LIST(fo_follower *) followers;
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
    fo_hidden hidden;
    bool has_failed;           // What is hidden from it is not known, so it may be sent nothing.
    fo_buffer personal, draft; // Its personal vars, encoded: as last sent, and as they are now.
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

// What is hidden ---------------------------------------------------------------------------------

static void update_hidden(fo_follower *follower) {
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
static bool choose_hidden(const fo_feeds *feeds, feed *source) {
    FO_EACH (each, feeds->followers) {
        if ((*each)->feed == source && !(*each)->has_failed) {
            return fo_hidden_copy(&source->hidden, &(*each)->hidden);
        }
    }
    return false;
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

static void begin_tick(fo_feeds *feeds) {
    FO_EACH (each, feeds->followers) {
        const feed *source = (*each)->feed;
        if (!source || source->is_closed || is_current(feeds, source)) {
            (*each)->hidden.events.count = 0; // No later frame has these events.
        }
        update_hidden(*each);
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
        feed *source = *each;
        if (source->is_closed || is_current(feeds, source) || !(flush || is_due(feeds, source))) {
            continue;
        }
        source->is_closed = feeds->hides_entities && !choose_hidden(feeds, source);
        if (!source->is_closed) {
            advance(feeds, source);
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

// Followers --------------------------------------------------------------------------------------

static void update_filter(fo_follower *follower) {
    const fo_world *world = follower->feeds->world;
    const fo_follower_def *def = &follower->def;
    if (!follower->feed || follower->feed->is_closed) {
        follower->filter = fo_first_view_filter(fo_world_game(world), &def->view, def->player);
    }
    fo_follow_player(&follower->filter, world, &def->view, def->player);
}

static unsigned rate_of(const fo_follower *follower) {
    unsigned tick_rate = fo_game_tick_rate(fo_world_game(follower->feeds->world));
    return follower->def.rate ? FO_MIN(follower->def.rate, tick_rate) : tick_rate;
}

static bool can_serve(const feed *source, const fo_follower *follower) {
    const fo_view_filter *a = &source->stream.filter, *b = &follower->filter;
    return !source->is_closed && fo_hidden_equal(&source->hidden, &follower->hidden) &&
           source->stream.encoding == follower->def.encoding && source->rate == rate_of(follower) &&
           a->space == b->space && a->zone == b->zone && a->radius == b->radius &&
           a->player == b->player &&
           (a->player || memcmp(a->center.axis, b->center.axis, sizeof a->center.axis) == 0);
}

static void destroy_feed(feed *source) {
    fo_stream_free(&source->stream);
    fo_hidden_free(&source->hidden);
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
    source->stream.filter.hidden = &source->hidden;
    if (fo_hidden_copy(&source->hidden, &follower->hidden) &&
        fo_stream_open(&source->stream, fo_world_game(feeds->world))) {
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

// The feed with the most followers, of those that can serve this one. NULL if there is none.
static feed *largest_feed_for(const fo_follower *follower, uint64_t first_event) {
    const fo_feeds *feeds = follower->feeds;
    bool has_secrets = feeds->hides_entities || feeds->has_personal_vars;
    feed *largest = NULL;
    FO_EACH (each, feeds->feeds) {
        // What the follower may see is known only for this tick, and for events from `first_event`.
        bool is_known = is_current(feeds, *each) && (*each)->first_event >= first_event;
        if ((is_known || !has_secrets) && can_serve(*each, follower) &&
            (!largest || (*each)->follower_count > largest->follower_count)) {
            largest = *each;
        }
    }
    return largest;
}

// Clients part when they see different things, and should share again when they see the same. A
// move costs a full frame, so it is considered only once a second.
static bool may_merge(const fo_feeds *feeds, const feed *source) {
    int64_t tick_rate = fo_game_tick_rate(fo_world_game(feeds->world));
    return feeds->hides_entities &&
           feeds->tick / tick_rate != source->stream.before.state.tick / tick_rate;
}

// Puts a follower on the feed that can serve it now. NULL if memory runs out.
static feed *find_feed(fo_follower *follower) {
    fo_feeds *feeds = follower->feeds;
    update_filter(follower);
    feed *old = follower->feed;
    bool can_stay = old && can_serve(old, follower);
    if (can_stay && !may_merge(feeds, old)) {
        return old;
    }
    uint64_t first_event = old && !old->is_closed ? old->first_event : feeds->tick_events;
    feed *found = largest_feed_for(follower, first_event);
    if (can_stay && (!found || found == old)) {
        return old;
    }
    leave_feed(follower);
    follower->feed = found ? found : open_feed(follower, first_event);
    if (follower->feed) {
        follower->feed->follower_count++;
    }
    return follower->feed;
}

fo_follower *fo_follower_create(fo_feeds *feeds, const fo_follower_def *def, fo_error *error) {
    if (!fo_check_view(fo_world_game(feeds->world), &def->view, error)) {
        return NULL;
    }
    fo_follower *follower = malloc(sizeof *follower);
    if (!follower || !FO_PUSH(feeds->followers, follower)) {
        free(follower);
        fo_fail_memory(error);
        return NULL;
    }
    *follower = (fo_follower){.feeds = feeds, .def = *def, .ack = -1};
    update_hidden(follower);
    return follower;
}

void fo_follower_destroy(fo_follower *follower) {
    if (!follower) {
        return;
    }
    fo_feeds *feeds = follower->feeds;
    size_t index = 0;
    while (feeds->followers.items[index] != follower) {
        index++;
    }
    feeds->followers.items[index] = feeds->followers.items[--feeds->followers.count];
    leave_feed(follower);
    fo_hidden_free(&follower->hidden);
    fo_buffer_free(&follower->personal);
    fo_buffer_free(&follower->draft);
    free(follower);
}

// Frames -----------------------------------------------------------------------------------------

static void write_personal(fo_follower *follower, bool full, fo_writer *writer) {
    fo_buffer_clear(&follower->draft);
    fo_writer draft = fo_wire_writer(&follower->draft, follower->def.encoding);
    fo_write_personal(&draft, follower->feeds->world, follower->def.player, &follower->hidden);
    fo_buffer now = follower->draft, sent = follower->personal;
    if (now.failed) {
        writer->out->failed = true;
    } else if (full || now.size != sent.size || memcmp(now.bytes, sent.bytes, now.size) != 0) {
        fo_write_encoded(fo_key(writer, "personal"), now.bytes, now.size, 1);
        follower->personal = now;
        follower->draft = sent;
    }
}

static void write_baseline(fo_follower *follower, int64_t ack, fo_writer *writer) {
    fo_buffer *draft = &follower->draft;
    fo_buffer_clear(draft);
    fo_write_baseline(draft, follower->feeds->world, follower->def.player, ack,
                      &follower->hidden.entities);
    fo_write_bytes(fo_key(writer, "predict"), draft->bytes, draft->size);
    writer->out->failed |= draft->failed;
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
    if (follower->def.player && follower->feeds->has_personal_vars) {
        write_personal(follower, full, writer);
    }
    if (follower->def.player && follower->def.predicts &&
        fo_game_excerpt(fo_world_game(follower->feeds->world)).text) {
        write_baseline(follower, ack, writer);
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
    feed *source = follower->has_failed ? NULL : find_feed(follower);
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
