#include "proto/file/recorder.h"

#include "proto/file/keyframe.h"
#include "proto/file/records.h"

// A seek costs the ticks since the last keyframe, and a keyframe costs its size. So a small world
// has one every ten seconds, and a large one every minute: under 2% of an hour either way.
enum { LEAST_SECONDS = 10, MOST_SECONDS = 60, KEYFRAME_BYTES_A_SECOND = 2048 };
enum { BUFFER_KEPT = 1 << 16 };

static bool take_into_buffer(void *context, const void *bytes, size_t size) {
    fo_buffer *buffer = context;
    fo_buffer_add(buffer, bytes, size);
    return !buffer->failed;
}

fo_sink fo_buffer_sink(fo_buffer *buffer) {
    return (fo_sink){take_into_buffer, buffer};
}

static bool is_writing(const fo_recorder *recorder) {
    return recorder->sink.write && !recorder->is_in_gap;
}

// Offers the records in the buffer, whose last checksum is `chain`.
static bool offer(fo_recorder *recorder, uint32_t chain) {
    fo_buffer *out = &recorder->out;
    bool is_taken =
        !out->failed && recorder->sink.write(recorder->sink.context, out->bytes, out->size);
    if (out->failed && recorder->sink.write == take_into_buffer) {
        ((fo_buffer *)recorder->sink.context)->failed = true;
    }
    if (is_taken) {
        recorder->chain = chain;
        recorder->byte_count += out->size;
    } else if (!recorder->is_in_gap) {
        recorder->gap_count++;
        recorder->next_keyframe = 0;
    }
    recorder->is_in_gap = !is_taken;
    (out->capacity > BUFFER_KEPT ? fo_buffer_free : fo_buffer_clear)(out);
    return is_taken;
}

static void offer_keyframe(fo_recorder *recorder, const fo_world *world, fo_keyframe frame) {
    int64_t tick = fo_world_tick(world);
    uint32_t chain = recorder->chain;
    recorder->kept = FO_MIN(recorder->kept, tick);
    if (recorder->is_in_gap) {
        frame.has_cause = true;
        frame.cause = recorder->byte_count ? FO_MARK_GAP : FO_MARK_RESUME;
        frame.kept = recorder->kept;
    }
    if (recorder->byte_count == 0) {
        fo_write_header(&recorder->out, FO_RECORDING_FILE, &chain);
    }
    frame.hash = fo_world_hash(world);
    fo_write_keyframe(&recorder->out, world, &frame, recorder->game_copies, &chain);
    size_t seconds = FO_MAX(recorder->out.size / KEYFRAME_BYTES_A_SECOND, LEAST_SECONDS);
    if (offer(recorder, chain)) {
        recorder->game_copies = FO_MIN(recorder->game_copies + 1, FO_GAME_COPIES);
        recorder->has_begun_tick = false;
        recorder->kept = tick;
    } else {
        seconds = 1;
    }
    recorder->next_keyframe =
        tick + (int64_t)FO_MIN(seconds, MOST_SECONDS) * fo_game_tick_rate(fo_world_game(world));
}

void fo_recorder_start(fo_recorder *recorder, fo_sink sink, const fo_world *world, bool is_new) {
    *recorder = (fo_recorder){.sink = sink};
    fo_record_cut(recorder, world, is_new ? FO_MARK_START : FO_MARK_RESUME, true);
}

void fo_recorder_end(fo_recorder *recorder, const fo_world *world) {
    if (recorder->is_in_gap && world) {
        offer_keyframe(recorder, world, (fo_keyframe){0});
    }
    if (is_writing(recorder)) {
        uint32_t chain = recorder->chain;
        fo_write_ending(&recorder->out, &chain);
        offer(recorder, chain);
    }
    fo_buffer_free(&recorder->out);
    *recorder = (fo_recorder){0};
}

static void offer_value(fo_recorder *recorder) {
    uint32_t chain = recorder->chain;
    fo_seal_record(&recorder->out, 0, &chain);
    offer(recorder, chain);
}

static void record_inputs(fo_recorder *recorder, const fo_world *world, const fo_input *inputs,
                          size_t count) {
    // When a tick is tried again, even an empty list must take the place of the first attempt's.
    if (!is_writing(recorder) || (count == 0 && !recorder->has_begun_tick)) {
        return;
    }
    fo_writer writer = fo_msgpack_writer(&recorder->out);
    fo_write_list(&writer);
    for (size_t i = 0; i < count; i++) {
        fo_input unstamped = inputs[i];
        unstamped.tick = 0;
        fo_write_input(&writer, &unstamped, fo_game_dimensions(fo_world_game(world)));
    }
    fo_write_end(&writer);
    offer_value(recorder);
    recorder->has_begun_tick = true;
}

static void record_tick(fo_recorder *recorder, const fo_world *world) {
    if (is_writing(recorder)) {
        uint32_t chain = recorder->chain;
        fo_write_hash(&recorder->out, fo_world_hash(world), &chain);
        recorder->kept += offer(recorder, chain);
        recorder->has_begun_tick = false;
    }
    if (recorder->sink.write && fo_world_tick(world) >= recorder->next_keyframe) {
        offer_keyframe(recorder, world, (fo_keyframe){0});
    }
}

fo_status fo_record_step(fo_recorder *recorder, fo_world *world, const fo_input *inputs,
                         size_t count, fo_error *error) {
    int64_t tick = fo_world_tick(world) + 1;
    record_inputs(recorder, world, inputs, count);
    fo_status status = fo_world_step(world, inputs, count, error) ? FO_OK : error->code;
    if (status == FO_OK || status == FO_INVARIANT) {
        record_tick(recorder, world);
    }
    if (status == FO_INVARIANT || status == FO_LIMIT) {
        fo_record_mark(recorder, (fo_mark){FO_MARK_FAILURE, tick, error->message});
    } else if (status == FO_INTERRUPTED) {
        // It is marked on the last whole tick, so that a replay does not expect it to fail again.
        fo_record_mark(recorder, (fo_mark){FO_MARK_FAILURE, tick - 1, error->message});
    }
    return status;
}

void fo_record_cut(fo_recorder *recorder, const fo_world *world, fo_mark_type cause,
                   bool is_new_game) {
    if (recorder->sink.write) {
        recorder->game_copies = is_new_game ? 0 : recorder->game_copies;
        offer_keyframe(recorder, world, (fo_keyframe){.has_cause = true, .cause = cause});
    }
}

void fo_record_mark(fo_recorder *recorder, fo_mark mark) {
    if (is_writing(recorder)) {
        fo_writer writer = fo_msgpack_writer(&recorder->out);
        fo_write_map(&writer);
        fo_write_text(fo_key(&writer, fo_mark_name(mark.type)), mark.text);
        fo_write_integer(fo_key(&writer, "tick"), mark.tick);
        fo_write_end(&writer);
        offer_value(recorder);
    }
}
