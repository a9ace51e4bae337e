// A follower: which feed serves it, and the keys of a frame that are its own.

#include "proto/wire/feed_inside.h"
#include "proto/wire/reply.h"
#include "sim/predict/baseline.h"

#include <string.h>

// Choosing a feed --------------------------------------------------------------------------------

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

static bool can_serve(const fo_feed *source, const fo_follower *follower) {
    const fo_view_filter *a = &source->stream.filter, *b = &follower->filter;
    return !source->is_closed && fo_hidden_equal(&source->hidden, &follower->hidden) &&
           source->stream.encoding == follower->def.encoding && source->rate == rate_of(follower) &&
           a->space == b->space && a->zone == b->zone && a->radius == b->radius &&
           a->player == b->player &&
           (a->player || memcmp(a->center.axis, b->center.axis, sizeof a->center.axis) == 0);
}

static void destroy_feed(fo_feed *source) {
    fo_stream_free(&source->stream);
    fo_hidden_free(&source->hidden);
    free(source);
}

static fo_feed *open_feed(const fo_follower *follower, uint64_t first_event) {
    fo_feeds *feeds = follower->feeds;
    fo_feed *source = feeds->has_log ? malloc(sizeof *source) : NULL;
    if (!source) {
        return NULL;
    }
    *source = (fo_feed){
        .stream = {.encoding = follower->def.encoding,
                   .epoch = feeds->epoch,
                   .filter = follower->filter},
        .rate = rate_of(follower),
        .next_event = first_event,
    };
    source->stream.filter.hidden = &source->hidden;
    if (fo_hidden_copy(&source->hidden, &follower->hidden) &&
        fo_stream_open(&source->stream, fo_world_game(feeds->world))) {
        fo_feed_advance(feeds, source);
        if (!source->is_closed && FO_PUSH(feeds->feeds, source)) {
            return source;
        }
    }
    destroy_feed(source);
    return NULL;
}

static void leave_feed(fo_follower *follower) {
    fo_feeds *feeds = follower->feeds;
    fo_feed *source = follower->feed;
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
static fo_feed *largest_feed_for(const fo_follower *follower, uint64_t first_event) {
    const fo_feeds *feeds = follower->feeds;
    bool has_secrets = feeds->hides_entities || feeds->has_personal_vars;
    fo_feed *largest = NULL;
    FO_EACH (each, feeds->feeds) {
        // What the follower may see is known only for this tick, and for events from `first_event`.
        bool is_known = fo_feed_is_current(feeds, *each) && (*each)->first_event >= first_event;
        if ((is_known || !has_secrets) && can_serve(*each, follower) &&
            (!largest || (*each)->follower_count > largest->follower_count)) {
            largest = *each;
        }
    }
    return largest;
}

// Clients part when they see different things, and should share again when they see the same. A
// move costs a full frame, so it is considered only once a second.
static bool may_merge(const fo_feeds *feeds, const fo_feed *source) {
    int64_t tick_rate = fo_game_tick_rate(fo_world_game(feeds->world));
    return feeds->hides_entities &&
           feeds->tick / tick_rate != source->stream.before.state.tick / tick_rate;
}

// Puts a follower on the feed that can serve it now. NULL if memory runs out.
static fo_feed *find_feed(fo_follower *follower) {
    fo_feeds *feeds = follower->feeds;
    update_filter(follower);
    fo_feed *old = follower->feed;
    bool can_stay = old && can_serve(old, follower);
    if (can_stay && !may_merge(feeds, old)) {
        return old;
    }
    uint64_t first_event = old && !old->is_closed ? old->first_event : feeds->tick_events;
    fo_feed *found = largest_feed_for(follower, first_event);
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
    fo_follower_update_hidden(follower);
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
    if (follower->def.predicts && fo_game_excerpt(fo_world_game(follower->feeds->world)).text) {
        write_baseline(follower, ack, writer);
    }
    // A newcomer's first frame may be a few ticks old, and then not show what `ack` has done.
    if (ack >= 0 && (full || ack != follower->ack) &&
        fo_feed_is_current(follower->feeds, follower->feed)) {
        fo_write_integer(fo_key(writer, "ack"), ack);
        follower->ack = ack;
    }
}

static bool has_previous_scene(const fo_follower *follower) {
    return follower->serial && follower->serial + 1 == follower->feed->stream.serial;
}

bool fo_follower_write(fo_follower *follower, int64_t ack, fo_buffer *out) {
    const fo_feed *old = follower->feed;
    if (old && !old->is_closed &&
        (!fo_feed_is_current(follower->feeds, old) || follower->serial == old->stream.serial)) {
        return false;
    }
    fo_writer writer = fo_wire_writer(out, follower->def.encoding);
    fo_write_map(&writer);
    fo_write_text(fo_key(&writer, "type"), "frame");
    // This comes from the feed that sent the client its last frame, even if it now changes feeds.
    if (old && !old->is_closed && has_previous_scene(follower)) {
        fo_stream_write_died(&old->stream, &writer);
    }
    fo_feed *source = follower->has_failed ? NULL : find_feed(follower);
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
