// Indexing a file takes one pass, which checks every checksum. It unpacks as little as it can,
// because this pass is the whole cost of the ticks that a seek skips.
#include "proto/file/index.h"

#include "proto/file/recovery.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct scanner {
    fo_recording *recording;
    fo_cursor cursor;
    fo_unpacked scratch;
    fo_error unpacking;         // Why the last record could not be unpacked.
    FO_LIST(size_t) live_marks; // Those not abandoned so far, in the order of their ticks.
    uint64_t last_hash;
    size_t bad_records;
    bool has_inputs; // The tick after the last whole one has begun.
    bool has_ended, is_out_of_memory;
} scanner;

static const msgpack_object_str no_text = {0, ""};

static fo_span *last_span(const fo_recording *recording) {
    return recording->spans.count ? &recording->spans.items[recording->spans.count - 1] : NULL;
}

static bool add_mark(scanner *s, fo_mark_type type, int64_t tick, msgpack_object_str text) {
    fo_recording *recording = s->recording;
    char *copy = strndup(text.ptr, text.size);
    if (!copy || !FO_RESERVE(s->live_marks, s->live_marks.count + 1) ||
        !FO_PUSH(recording->marks, (fo_mark){type, tick, copy, false})) {
        free(copy);
        s->is_out_of_memory = true;
        return false;
    }
    if (type == FO_MARK_GAP && recording->survivors.count > 0) {
        size_t before = recording->survivors.items[recording->survivors.count - 1];
        recording->marks.items[recording->marks.count - 1].first_lost =
            FO_MIN(recording->spans.items[before].kept + 1, tick);
    }
    size_t place = s->live_marks.count++, *live = s->live_marks.items;
    for (; place > 0 && recording->marks.items[live[place - 1]].tick > tick; place--) {
        live[place] = live[place - 1];
    }
    live[place] = recording->marks.count - 1;
    return true;
}

static void abandon_after(scanner *s, int64_t tick) {
    fo_recording *recording = s->recording;
    for (; recording->survivors.count > 0; recording->survivors.count--) {
        size_t last = recording->survivors.items[recording->survivors.count - 1];
        fo_span *span = &recording->spans.items[last];
        recording->info.has_abandoned_ticks |= span->kept > tick;
        span->kept = FO_MIN(span->kept, tick);
        if (span->frame.tick <= tick) {
            break;
        }
        span->is_abandoned = true;
    }
    for (; s->live_marks.count > 0; s->live_marks.count--) {
        fo_mark *mark = &recording->marks.items[s->live_marks.items[s->live_marks.count - 1]];
        if (mark->tick <= tick) {
            break;
        }
        mark->is_abandoned = true;
    }
}

static bool can_follow(const scanner *s, const fo_span *before, const fo_keyframe *frame) {
    bool opens_file = fo_opens_file(frame);
    if (!before) {
        return opens_file && frame->game.size > 0 &&
               (frame->cause != FO_MARK_START || frame->tick == 0);
    }
    if (!frame->has_cause) {
        return frame->tick == before->played && frame->hash == s->last_hash &&
               frame->seed == before->frame.seed && frame->game.size == 0;
    }
    return !opens_file;
}

// Begins a span at the keyframe that the cursor has just passed.
static bool open_span(scanner *s, const fo_keyframe *frame) {
    fo_recording *recording = s->recording;
    fo_span span = {*frame, s->cursor, .played = frame->tick, .kept = frame->tick};
    span.records.file.size = s->cursor.at;
    s->last_hash = frame->hash;
    s->has_inputs = recording->info.hit_limit = false;
    s->is_out_of_memory |=
        !FO_PUSH(recording->survivors, recording->spans.count) || !FO_PUSH(recording->spans, span);
    return !s->is_out_of_memory;
}

static bool take_keyframe(scanner *s, fo_bytes record) {
    const fo_span *before = last_span(s->recording);
    fo_keyframe frame;
    if (!fo_read_keyframe(record, &s->scratch, &frame, &s->unpacking) ||
        !can_follow(s, before, &frame)) {
        return false;
    }
    if (before && frame.game.size == 0) {
        frame.game = before->frame.game;
    }
    if (frame.has_cause) {
        abandon_after(s, frame.kept);
        add_mark(s, frame.cause, frame.tick, no_text);
    }
    return open_span(s, &frame);
}

// {"bookmark": NAME, "tick": T} or {"failure": MESSAGE, "tick": T}
static bool take_mark(scanner *s, fo_bytes record, fo_mark_type type) {
    int64_t played = last_span(s->recording)->played, tick;
    if (!fo_unpack(&s->scratch, record, &s->unpacking)) {
        return false;
    }
    const msgpack_object *text = fo_map_get(&s->scratch.root, fo_mark_name(type));
    // A bookmark may name any tick so far. A failure is of this tick, or of the unfinished one.
    int64_t earliest = type == FO_MARK_BOOKMARK ? 0 : played;
    int64_t latest = played + (type == FO_MARK_FAILURE);
    if (!text || text->type != MSGPACK_OBJECT_STR ||
        !fo_as_integer(fo_map_get(&s->scratch.root, "tick"), earliest, latest, &tick)) {
        return false;
    }
    s->recording->info.hit_limit |= tick > played;
    return add_mark(s, type, tick, text->via.str);
}

// False if the record has no place here.
static bool take_record(scanner *s, fo_bytes record) {
    fo_span *span = last_span(s->recording);
    if (span && fo_record_is(record, "end")) {
        s->has_ended = true;
        return true;
    }
    if (span && s->recording->type == FO_SAVE_FILE) {
        return false;
    }
    if (span && span->played < FO_TICK_MAX && fo_read_hash(record, &s->last_hash)) {
        span->kept = ++span->played;
        s->has_inputs = s->recording->info.hit_limit = false;
        return true;
    }
    if (span && fo_holds_inputs(record)) {
        s->has_inputs = true;
        return true;
    }
    if (fo_record_is(record, "keyframe")) {
        return take_keyframe(s, record);
    }
    for (unsigned type = FO_MARK_BOOKMARK; span && type <= FO_MARK_FAILURE; type++) {
        if (fo_record_is(record, fo_mark_name((fo_mark_type)type))) {
            return take_mark(s, record, (fo_mark_type)type);
        }
    }
    return false;
}

// Returns what is wrong at the cursor, or NULL if the file ended as it should.
static const char *scan(scanner *s) {
    fo_span *span = last_span(s->recording);
    while (!s->has_ended) {
        if (span) {
            span->records.file.size = s->cursor.at;
        }
        fo_bytes record;
        size_t start = s->cursor.at;
        fo_reading reading = fo_next_record(&s->cursor, &record);
        if (reading == FO_RECORD_DAMAGED) {
            return "is damaged: a checksum fails";
        }
        if (reading == FO_RECORD_CUT) {
            return start == s->cursor.file.size ? "is cut short, or was never closed,"
                                                : "is cut short or damaged";
        }
        if (!take_record(s, record)) {
            s->cursor.at = start;
            return "holds an impossible record";
        }
        span = last_span(s->recording);
    }
    return s->cursor.at < s->cursor.file.size ? "is damaged: it goes on past its end" : NULL;
}

// Recovering -------------------------------------------------------------------------------------

static void describe_loss(fo_buffer *text, const scanner *s, const fo_recovery *recovery) {
    const fo_span *before = last_span(s->recording);
    int64_t next = recovery->frame.tick, first = before ? before->played + 1 : 0;
    fo_buffer_format(text, "the recording is damaged at byte %zu; ", s->cursor.at);
    if (!before) {
        fo_buffer_format(text, "the ticks before %" PRId64 " are lost, and ", next);
    } else if (first < next - 1) {
        fo_buffer_format(text, "ticks %" PRId64 " to %" PRId64 " are lost, and ", first, next - 1);
    } else if (first == next - 1) {
        fo_buffer_format(text, "tick %" PRId64 " is lost, and ", first);
    }
    fo_buffer_format(text, "it goes on from the keyframe of tick %" PRId64 "%s", next,
                     recovery->is_game_doubtful ? ", with a game that may be damaged too" : "");
}

static void mark_damage(scanner *s, const fo_recovery *recovery) {
    fo_recording *recording = s->recording;
    fo_buffer text = {0};
    describe_loss(&text, s, recovery);
    s->is_out_of_memory |= text.failed;
    if (!text.failed && add_mark(s, FO_MARK_GAP, recovery->frame.tick,
                                 (msgpack_object_str){(uint32_t)text.size, text.bytes})) {
        fo_mark *mark = &recording->marks.items[recording->marks.count - 1];
        mark->is_damage = true;
        recording->info.warning = recording->info.is_damaged ? recording->info.warning : mark->text;
        recording->info.is_damaged = true;
    }
    fo_buffer_free(&text);
}

// Goes on from the next whole keyframe, as if the recorder had left a gap. False if there is none.
static bool skip_damage(scanner *s) {
    const fo_span *before = last_span(s->recording);
    fo_recovery recovery = {s->cursor, before ? before->frame.game : (fo_bytes){0}, s->bad_records};
    if (!fo_recover(&recovery, &s->unpacking)) {
        return false;
    }
    fo_keyframe frame = recovery.frame;
    abandon_after(s, frame.kept);
    if (!before) {
        add_mark(s, FO_MARK_RESUME, frame.tick, no_text);
    }
    mark_damage(s, &recovery);
    if (frame.has_cause && frame.cause != FO_MARK_GAP) {
        add_mark(s, frame.cause, frame.tick, no_text);
    } else {
        frame.has_cause = true;
        frame.cause = FO_MARK_GAP;
    }
    s->cursor = recovery.cursor;
    s->bad_records = recovery.bad_records;
    return open_span(s, &frame);
}

static bool has_memory(const scanner *s) {
    return !s->is_out_of_memory && s->unpacking.code != FO_NO_MEMORY;
}

// Returns what is wrong at the place where the file can be read no further, or NULL.
static const char *scan_past_damage(scanner *s) {
    const char *fault = scan(s);
    while (fault && s->recording->type == FO_RECORDING_FILE && !s->has_ended && has_memory(s) &&
           skip_damage(s)) {
        fault = scan(s);
    }
    return fault;
}

// The whole file ---------------------------------------------------------------------------------

static bool sum_up(const scanner *s, const char *fault, fo_error *error) {
    fo_recording *recording = s->recording;
    fo_recording_info *info = &recording->info;
    bool is_save = recording->type == FO_SAVE_FILE;
    if (recording->spans.count == 0 || (is_save && fault)) {
        return fo_fail(error, FO_BAD_FILE, "the %s %s at byte %zu%s",
                       is_save ? "save" : "recording", fault, s->cursor.at,
                       is_save ? "" : ", before its first tick");
    }
    const fo_keyframe *first = &recording->spans.items[recording->survivors.items[0]].frame;
    info->seed = first->seed;
    info->first_tick = first->tick;
    info->last_tick = last_span(recording)->played;
    info->keyframe_count = recording->spans.count;
    info->marks = recording->marks.items;
    info->mark_count = recording->marks.count;
    info->has_unfinished_tick = s->has_inputs || info->hit_limit;
    if (fault) {
        (void)snprintf(recording->warning, sizeof recording->warning,
                       "the recording %s at byte %zu; it plays to tick %" PRId64
                       ", its last whole one",
                       fault, s->cursor.at, info->last_tick);
        info->warning = recording->warning;
        info->ends_early = true;
    }
    return true;
}

fo_recording *fo_index_file(fo_bytes file, fo_error *error) {
    scanner s = {.recording = calloc(1, sizeof *s.recording), .cursor.file = file};
    bool ok =
        s.recording ? fo_read_header(&s.cursor, &s.recording->type, error) : fo_fail_memory(error);
    if (ok && s.recording) {
        const char *fault = scan_past_damage(&s);
        ok = has_memory(&s) ? sum_up(&s, fault, error) : fo_fail_memory(error);
    }
    fo_unpacked_free(&s.scratch);
    FO_FREE(s.live_marks);
    if (!ok) {
        fo_recording_close(s.recording);
        return NULL;
    }
    return s.recording;
}

size_t fo_find_span(const fo_recording *recording, int64_t tick) {
    size_t found = 0;
    for (size_t end = recording->survivors.count; found + 1 < end;) {
        size_t middle = found + (end - found) / 2;
        if (recording->spans.items[recording->survivors.items[middle]].frame.tick <= tick) {
            found = middle;
        } else {
            end = middle;
        }
    }
    return recording->survivors.items[found];
}

// A tick that passed a limit is undone and may be tried again, so it is the last inputs that count.
fo_tick_records fo_next_tick(fo_cursor *records) {
    fo_tick_records tick = {0};
    fo_bytes record;
    while (!tick.is_whole && fo_next_record(records, &record) == FO_RECORD_READ) {
        tick.is_whole = fo_read_hash(record, &tick.hash);
        if (fo_holds_inputs(record)) {
            tick.inputs = record;
        }
    }
    return tick;
}

bool fo_read_tick_inputs(fo_bytes record, const fo_game *game, int64_t tick, fo_unpacked *scratch,
                         fo_inputs *inputs, fo_error *error) {
    fo_input_source source = {.game = game, .tick = tick, .is_strict = true};
    fo_error cause;
    bool ok = true;
    // One at a time, so that a tick may have any number.
    for (fo_bytes rest = fo_inputs_within(record); ok && rest.size > 0;) {
        fo_bytes input = {rest.data, fo_measure(rest)};
        ok = fo_unpack(scratch, input, &cause) &&
             fo_read_input(inputs, &scratch->root, source, &cause);
        rest = (fo_bytes){rest.data + input.size, rest.size - input.size};
    }
    return ok || fo_fail(error, cause.code, "an input of tick %" PRId64 " is refused: %s", tick,
                         cause.message);
}
