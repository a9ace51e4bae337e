#include "tools/export/frames.h"

#include "proto/replay.h"
#include "proto/wire/feed.h"
#include "proto/wire/reply.h"
#include "server/room/marks.h"
#include "sim/model/describe.h"

#include <inttypes.h>

enum { CLIP_TICKS = 240, LENGTH_BYTES = 4 };

typedef struct clip {
    int64_t tick;
    size_t count, welcome, frame;
} clip;

typedef struct exporter {
    const fo_export_def *def;
    fo_replay *replay;
    fo_feeds *feeds;
    fo_follower *follower;
    fo_marks marks;
    FO_LIST(clip) clips;
    fo_buffer *out;
    fo_buffer message; // The one being written.
    size_t message_count, welcome;
} exporter;

static void end_message(exporter *e) {
    for (int byte = LENGTH_BYTES - 1; byte >= 0; byte--) {
        fo_buffer_add(e->out, &(uint8_t){(uint8_t)(e->message.size >> 8 * byte)}, 1);
    }
    fo_buffer_add(e->out, e->message.bytes, e->message.size);
    e->out->failed |= e->message.failed;
    e->message_count++;
    fo_buffer_clear(&e->message);
}

static bool add_game(exporter *e, const fo_world *world, fo_error *error) {
    e->welcome = e->message_count;
    fo_welcome welcome = {.game = fo_world_game(world), .tick = fo_world_tick(world)};
    fo_write_welcome(&e->message, FO_WIRE_PACKED, &welcome);
    end_message(e);
    e->message.failed |= !fo_game_describe(welcome.game, true, &e->message);
    end_message(e);
    return fo_art_gather(e->def->art, welcome.game, e->def->art_folder, error);
}

// A new follower's first frame is full. It is written before the old follower goes, because a feed
// with no follower would end, and take this tick's events with it.
static bool add_frame(exporter *e, const fo_world *world, bool is_cut, fo_error *error) {
    fo_follower *old = NULL;
    if (is_cut || e->clips.items[e->clips.count - 1].count == CLIP_TICKS) {
        old = e->follower;
        fo_follower_def spectator = {
            .encoding = FO_WIRE_PACKED, .view.scope = FO_SEE_ALL, .sees_hidden = true};
        e->follower = fo_follower_create(e->feeds, &spectator, error);
        clip next = {fo_world_tick(world), .welcome = e->welcome, .frame = e->message_count};
        if (!e->follower || !FO_PUSH(e->clips, next)) {
            fo_follower_destroy(old);
            return fo_fail_memory(error);
        }
    }
    e->message.failed |= !fo_follower_write(e->follower, -1, &e->message);
    fo_follower_destroy(old);
    end_message(e);
    e->clips.items[e->clips.count - 1].count++;
    return e->out->size <= FO_MAX_EXPORT ||
           fo_fail(error, FO_BAD_INPUT,
                   "the frames pass %zu MiB at tick %" PRId64
                   "; choose a shorter stretch with --from and --to",
                   FO_MAX_EXPORT >> 20, fo_world_tick(world));
}

static bool add_next_tick(exporter *e, fo_error *error) {
    uint64_t epoch = fo_replay_epoch(e->replay), games = fo_replay_game_epoch(e->replay);
    if (!fo_replay_step(e->replay, error) && error->code != FO_INVARIANT) {
        return false;
    }
    const fo_world *world = fo_replay_world(e->replay);
    if (fo_world_tick(world) > e->def->last) { // A gap has led out of the stretch.
        return true;
    }
    bool is_cut = fo_replay_epoch(e->replay) != epoch;
    if (is_cut) {
        fo_feeds_cut(e->feeds, world);
        fo_marks_start(&e->marks, world, e->def->first);
    } else {
        fo_feeds_publish(e->feeds, world, true);
        fo_marks_note(&e->marks, world, e->def->first);
    }
    return (fo_replay_game_epoch(e->replay) == games || add_game(e, world, error)) &&
           add_frame(e, world, is_cut, error);
}

static void add_contents(exporter *e) {
    const fo_recording_info *about = fo_recording_about(e->def->recording);
    fo_writer writer = fo_json_writer(&e->message), *out = &writer;
    fo_write_map(out);
    fo_write_text(fo_key(out, "file"), e->def->file);
    fo_write_list(fo_key(out, "marks"));
    fo_write_play_marks(out, &e->marks, e->def->last);
    fo_write_recorded_marks(out, about->marks, about->mark_count, e->def->last);
    fo_write_end(out);
    fo_write_list(fo_key(out, "clips"));
    FO_EACH (each, e->clips) {
        fo_write_map(out);
        fo_write_integer(fo_key(out, "tick"), each->tick);
        fo_write_unsigned(fo_key(out, "count"), each->count);
        fo_write_unsigned(fo_key(out, "welcome"), each->welcome);
        fo_write_unsigned(fo_key(out, "frame"), each->frame);
        fo_write_end(out);
    }
    fo_write_end(out);
    fo_write_end(out);
    end_message(e);
}

static bool add_all(exporter *e, fo_error *error) {
    const fo_world *world = fo_replay_world(e->replay);
    e->feeds = fo_feeds_create(world);
    if (!e->feeds) {
        return fo_fail_memory(error);
    }
    fo_marks_start(&e->marks, world, e->def->first);
    bool ok = add_game(e, world, error) && add_frame(e, world, true, error);
    while (ok && fo_world_tick(fo_replay_world(e->replay)) < e->def->last) {
        ok = add_next_tick(e, error);
    }
    add_contents(e);
    return ok && (!e->out->failed || fo_fail_memory(error));
}

bool fo_export_frames(const fo_export_def *def, fo_buffer *out, fo_error *error) {
    exporter e = {def, .out = out};
    e.replay = fo_replay_create(&(fo_replay_def){.recording = def->recording}, def->first, error);
    bool ok = e.replay && add_all(&e, error);
    fo_follower_destroy(e.follower);
    fo_feeds_destroy(e.feeds);
    fo_replay_destroy(e.replay);
    fo_marks_free(&e.marks);
    fo_buffer_free(&e.message);
    FO_FREE(e.clips);
    return ok;
}
