#include "proto/replay.h"

#include "proto/file/index.h"
#include "proto/file/recorder.h"
#include "proto/plugins.h"

#include <inttypes.h>

struct fo_replay {
    fo_replay_def def;
    const fo_game *trial; // The other game that the inputs are tried on, if any.
    const fo_span *span;
    fo_cursor records;
    fo_world *world;
    bool can_play_on; // The world is a whole tick that the records go on from.

    // The recording's own game. An observer may still hold texts of the one that the last step
    // began with, so if that has been replaced it is kept as `retired`.
    fo_game *game, *retired;
    const fo_game *observed;
    const char *game_bytes;

    fo_inputs inputs;
    fo_unpacked scratch;
    fo_observer observer;
    uint64_t epoch, game_epoch;
    int64_t first_change;

    fo_recorder recorder;
    int64_t next_bookmark; // No bookmark before this tick is left to copy.
};

// Spans ------------------------------------------------------------------------------------------

static int64_t span_end(const fo_replay *replay) {
    return replay->def.abandoned ? replay->span->played : replay->span->kept;
}

static const fo_span *next_span(const fo_replay *replay) {
    const fo_recording *recording = replay->def.recording;
    const fo_span *end = recording->spans.items + recording->spans.count;
    const fo_span *next = replay->span + 1;
    while (next < end && next->is_abandoned && !replay->def.abandoned) {
        next++;
    }
    return next < end ? next : NULL;
}

static void move_to(fo_replay *replay, const fo_span *span) {
    replay->span = span;
    replay->records = span->records;
}

static void replace_world(fo_replay *replay, fo_world *world) {
    fo_world_destroy(replay->world);
    replay->world = world;
    replay->epoch++;
}

static bool restore(fo_replay *replay, const fo_span *span, fo_error *error) {
    bool is_new_game = replay->game_bytes != span->frame.game.data;
    fo_game *game =
        is_new_game ? fo_keyframe_game(&span->frame, replay->def.explain, error) : replay->game;
    fo_world_def def = replay->def.world;
    def.game = game;
    fo_world *world = game ? fo_keyframe_world(&span->frame, &def, error) : NULL;
    if (!world) {
        fo_game_destroy(is_new_game ? game : NULL);
        return false;
    }
    replace_world(replay, world);
    move_to(replay, span);
    if (is_new_game) {
        bool is_observed = replay->game == replay->observed;
        fo_game_destroy(is_observed ? replay->retired : replay->game);
        replay->retired = is_observed ? replay->game : replay->retired;
        replay->game = game;
        replay->game_bytes = span->frame.game.data;
        replay->game_epoch += !replay->trial;
    }
    return true;
}

// Trying another game ----------------------------------------------------------------------------

static bool is_on_trial(const fo_replay *replay) {
    return replay->trial && fo_world_game(replay->world) == replay->trial;
}

static void note_change(fo_replay *replay, uint64_t recorded) {
    if (replay->first_change < 0 && fo_world_hash(replay->world) != recorded) {
        replay->first_change = fo_world_tick(replay->world);
    }
}

static bool is_at_creation(const fo_replay *replay) {
    const fo_keyframe *frame = &replay->span->frame;
    return frame->has_cause && frame->cause == FO_MARK_START && fo_world_tick(replay->world) == 0;
}

// Moves the recorded world over to the other game. At tick 0 the other game makes its own world
// instead, so that edits to its placements and waves count.
static bool begin_trial(fo_replay *replay, fo_error *error) {
    bool is_new = is_at_creation(replay);
    uint64_t recorded = fo_world_hash(replay->world);
    fo_world_def def = replay->def.world;
    def.seed = replay->span->frame.seed;
    fo_world *world = is_new ? fo_create_world_with_plugins(&def, error)
                             : fo_carry_world(&def, replay->world, replay->def.listener, error);
    if (world) {
        replace_world(replay, world);
        note_change(replay, recorded);
    }
    return world;
}

// Playing ----------------------------------------------------------------------------------------

static bool plays_on_into(const fo_replay *replay, const fo_span *span) {
    const fo_keyframe *frame = &span->frame;
    if (frame->tick != fo_world_tick(replay->world)) {
        return false;
    }
    if (!frame->has_cause) {
        return true;
    }
    if (is_on_trial(replay)) {
        return frame->cause == FO_MARK_REWIND || frame->cause == FO_MARK_RELOAD;
    }
    return frame->game.data == replay->game_bytes && frame->hash == fo_world_hash(replay->world);
}

static bool enter(fo_replay *replay, const fo_span *span, fo_error *error) {
    if (plays_on_into(replay, span)) {
        move_to(replay, span);
        return true;
    }
    bool was_on_trial = is_on_trial(replay);
    uint64_t game_epoch = replay->game_epoch;
    if (!restore(replay, span, error) || (was_on_trial && !begin_trial(replay, error))) {
        return false;
    }
    bool is_reload = span->frame.cause == FO_MARK_RELOAD;
    fo_record_cut(&replay->recorder, replay->world, is_reload ? FO_MARK_RELOAD : FO_MARK_LOAD,
                  game_epoch != replay->game_epoch);
    return true;
}

// A bookmark may have been made long after its tick, so marks are not in the order of their ticks.
static void copy_bookmarks(fo_replay *replay) {
    int64_t tick = fo_world_tick(replay->world);
    if (!replay->recorder.sink.write || tick < replay->next_bookmark) {
        return;
    }
    replay->next_bookmark = INT64_MAX;
    FO_EACH (mark, replay->def.recording->marks) {
        if (mark->type != FO_MARK_BOOKMARK || mark->is_abandoned) {
            continue;
        }
        if (mark->tick == tick) {
            fo_record_mark(&replay->recorder, *mark);
        } else if (mark->tick > tick) {
            replay->next_bookmark = FO_MIN(replay->next_bookmark, mark->tick);
        }
    }
}

// Passes the keyframes that stand at the present tick, so that stepping and seeking agree.
static bool pass_keyframes_here(fo_replay *replay, fo_error *error) {
    while (fo_world_tick(replay->world) == span_end(replay)) {
        const fo_span *next = next_span(replay);
        if (!next || next->frame.tick != span_end(replay)) {
            break;
        }
        if (!enter(replay, next, error)) {
            return false;
        }
    }
    return true;
}

static bool check_hash(fo_replay *replay, uint64_t recorded, fo_error *error) {
    if (is_on_trial(replay)) {
        note_change(replay, recorded);
        return true;
    }
    uint64_t hash = fo_world_hash(replay->world);
    if (hash == recorded) {
        return true;
    }
    replay->first_change = fo_world_tick(replay->world);
    return fo_fail(error, FO_DIVERGED,
                   "the replay diverges at tick %" PRId64 ": the recorded hash is %016" PRIx64
                   ", and this one is %016" PRIx64,
                   replay->first_change, recorded, hash);
}

// False if play cannot go on. A failed invariant is only noted in `error`.
static bool play_tick(fo_replay *replay, fo_observer observer, fo_error *error) {
    fo_world *world = replay->world;
    fo_tick_records tick = fo_next_tick(&replay->records);
    if (!fo_read_tick_inputs(tick.inputs, fo_world_game(world), fo_world_tick(world) + 1,
                             &replay->scratch, &replay->inputs, error)) {
        if (error->code == FO_BAD_INPUT && !is_on_trial(replay)) {
            error->code = FO_BAD_FILE;
        }
        return false;
    }
    if (observer.note) {
        fo_world_observe(world, observer);
    }
    fo_status status =
        fo_record_step(&replay->recorder, world, replay->inputs.items, replay->inputs.count, error);
    if (observer.note) {
        fo_world_observe(world, (fo_observer){0});
    }
    return (status == FO_OK || status == FO_INVARIANT) &&
           (!tick.is_whole || check_hash(replay, tick.hash, error));
}

static bool advance(fo_replay *replay, fo_observer observer, fo_error *error) {
    replay->inputs.count = 0;
    if (replay->inputs.texts.count > 64) { // The list keeps its copies of names for reuse.
        fo_inputs_clear(&replay->inputs);
    }
    const fo_span *next =
        fo_world_tick(replay->world) == span_end(replay) ? next_span(replay) : NULL;
    replay->can_play_on =
        (next ? enter(replay, next, error) : play_tick(replay, observer, error)) &&
        pass_keyframes_here(replay, error);
    if (replay->can_play_on) {
        copy_bookmarks(replay);
    }
    return replay->can_play_on;
}

bool fo_replay_is_over(const fo_replay *replay) {
    return fo_world_tick(replay->world) >= span_end(replay) && !next_span(replay);
}

bool fo_replay_step(fo_replay *replay, fo_error *error) {
    const fo_recording_info *info = &replay->def.recording->info;
    if (!replay->can_play_on) {
        return fo_fail(error, FO_BAD_INPUT, "the replay has failed, and cannot go on from here");
    }
    if (fo_replay_is_over(replay) &&
        fo_world_tick(replay->world) >= info->last_tick + info->has_unfinished_tick) {
        return fo_fail(error, FO_BAD_INPUT, "the recording ends at tick %" PRId64, info->last_tick);
    }
    fo_error outcome;
    outcome.code = FO_OK;
    replay->observed = replay->game;
    advance(replay, replay->observer, &outcome);
    return outcome.code == FO_OK || fo_pass_on(error, &outcome);
}

static bool play_unchecked(fo_world *world, fo_cursor records, int64_t last, fo_error *error) {
    fo_inputs inputs = {0};
    fo_unpacked scratch = {0};
    bool ok = true;
    while (ok && fo_world_tick(world) < last) {
        fo_inputs_clear(&inputs);
        ok = fo_read_tick_inputs(fo_next_tick(&records).inputs, fo_world_game(world),
                                 fo_world_tick(world) + 1, &scratch, &inputs, error) &&
             (fo_world_step(world, inputs.items, inputs.count, error) ||
              error->code == FO_INVARIANT);
    }
    fo_inputs_free(&inputs);
    fo_unpacked_free(&scratch);
    return ok;
}

bool fo_replay_next_keyframe(const fo_replay *replay, fo_world **computed, fo_world **recorded,
                             fo_error *error) {
    const fo_recording *recording = replay->def.recording;
    const fo_span *next = replay->span + 1;
    *computed = *recorded = NULL;
    if (next == recording->spans.items + recording->spans.count || next->frame.has_cause) {
        return fo_fail(
            error, FO_BAD_INPUT, "the recording holds no state between this tick and its %s",
            next == recording->spans.items + recording->spans.count ? "end" : "next cut");
    }
    fo_world_def def = replay->def.world;
    def.game = replay->game;
    fo_error cause;
    *computed = fo_carry_world(&def, replay->world, (fo_listener){0}, &cause);
    if (*computed && play_unchecked(*computed, replay->records, next->frame.tick, &cause)) {
        *recorded = fo_keyframe_world(&next->frame, &def, &cause);
    }
    if (!*recorded) {
        fo_world_destroy(*computed);
        *computed = NULL;
    }
    return *recorded || fo_pass_on(error, &cause);
}

// Seeking ----------------------------------------------------------------------------------------

static const fo_span *find_span(const fo_replay *replay, int64_t *tick, fo_error *error) {
    const fo_recording *recording = replay->def.recording;
    const fo_recording_info *info = &recording->info;
    if (*tick == FO_FIRST_TICK || *tick == info->first_tick) {
        bool takes_all = replay->def.abandoned && *tick == FO_FIRST_TICK;
        const fo_span *first =
            &recording->spans.items[takes_all ? 0 : recording->survivors.items[0]];
        *tick = first->frame.tick;
        return first;
    }
    *tick = *tick == FO_LAST_TICK ? info->last_tick : *tick;
    const fo_span *span = &recording->spans.items[fo_find_span(recording, *tick)];
    if (*tick < info->first_tick || *tick > info->last_tick) {
        fo_fail(error, FO_BAD_INPUT,
                "there is no tick %" PRId64 ": the recording runs from %" PRId64 " to %" PRId64,
                *tick, info->first_tick, info->last_tick);
        return NULL;
    }
    if (*tick > span->kept) {
        fo_fail(error, FO_BAD_INPUT,
                "there is no tick %" PRId64 ": the recording has a gap after tick %" PRId64, *tick,
                span->kept);
        return NULL;
    }
    return span;
}

bool fo_replay_seek(fo_replay *replay, int64_t tick, fo_error *error) {
    const fo_span *span = find_span(replay, &tick, error);
    if (!span) {
        return false;
    }
    fo_recorder_end(&replay->recorder, NULL);
    bool is_ahead = replay->can_play_on && !replay->trial && replay->span == span &&
                    fo_world_tick(replay->world) <= tick;
    fo_error cause = {0};
    bool ok = is_ahead || restore(replay, span, &cause);
    while (ok && fo_world_tick(replay->world) < tick) {
        ok = advance(replay, (fo_observer){0}, &cause);
    }
    replay->first_change = ok ? -1 : replay->first_change;
    replay->epoch += is_ahead;
    replay->can_play_on = ok && (!replay->trial || begin_trial(replay, &cause)) &&
                          pass_keyframes_here(replay, &cause);
    return replay->can_play_on || fo_pass_on(error, &cause);
}

// The rest ---------------------------------------------------------------------------------------

fo_replay *fo_replay_create(const fo_replay_def *def, int64_t tick, fo_error *error) {
    fo_replay *replay = malloc(sizeof *replay);
    if (!replay) {
        fo_fail_memory(error);
        return NULL;
    }
    *replay = (fo_replay){.def = *def, .trial = def->world.game, .first_change = -1};
    if (!fo_replay_seek(replay, tick, error)) {
        fo_replay_destroy(replay);
        return NULL;
    }
    return replay;
}

void fo_replay_record(fo_replay *replay, fo_sink sink) {
    fo_recorder_end(&replay->recorder, NULL);
    fo_recorder_start(&replay->recorder, sink, replay->world, is_at_creation(replay));
    replay->next_bookmark = 0;
    copy_bookmarks(replay);
}

void fo_replay_hand_over_recording(fo_replay *replay, fo_recorder *recorder) {
    *recorder = replay->recorder;
    replay->recorder = (fo_recorder){0};
}

fo_loaded fo_replay_take(fo_replay *replay) {
    fo_loaded taken = {replay->world, replay->trial ? NULL : replay->game};
    replay->world = NULL;
    replay->game = replay->trial ? replay->game : NULL;
    fo_replay_destroy(replay);
    return taken;
}

void fo_replay_destroy(fo_replay *replay) {
    if (!replay) {
        return;
    }
    fo_recorder_end(&replay->recorder, NULL);
    fo_world_destroy(replay->world);
    fo_game_destroy(replay->game);
    fo_game_destroy(replay->retired);
    fo_inputs_free(&replay->inputs);
    fo_unpacked_free(&replay->scratch);
    free(replay);
}

fo_world *fo_replay_world(const fo_replay *replay) {
    return replay->world;
}

const fo_inputs *fo_replay_inputs(const fo_replay *replay) {
    return &replay->inputs;
}

uint64_t fo_replay_epoch(const fo_replay *replay) {
    return replay->epoch;
}

uint64_t fo_replay_game_epoch(const fo_replay *replay) {
    return replay->game_epoch;
}

int64_t fo_replay_first_change(const fo_replay *replay) {
    return replay->first_change;
}

void fo_replay_observe(fo_replay *replay, fo_observer observer) {
    replay->observer = observer;
}
