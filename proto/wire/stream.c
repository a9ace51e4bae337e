#include "proto/wire/stream.h"

#include "proto/wire/plain.h"
#include "proto/wire/reply.h"
#include "sim/model/fields.h"

bool fo_stream_open(fo_stream *stream, const fo_game *game) {
    if (!fo_scene_init(&stream->scene, game) || !fo_scene_init(&stream->before, game)) {
        return false;
    }
    if (stream->encoding == FO_WIRE_PACKED) {
        stream->packer = fo_packer_create(&stream->scene);
        return stream->packer;
    }
    return true;
}

void fo_stream_free(fo_stream *stream) {
    fo_scene_free(&stream->scene);
    fo_scene_free(&stream->before);
    fo_packer_destroy(stream->packer);
    fo_buffer_free(&stream->data);
    fo_buffer_free(&stream->changes.bytes);
    fo_buffer_free(&stream->whole.bytes);
}

static bool take_scene(fo_scene *scene, const fo_state *state, const fo_sight *sight,
                       const fo_table *events, size_t first_event) {
    scene->state.tick = state->tick;
    for (size_t i = 0; i < state->table_count; i++) {
        scene->tables[i].row_count = 0;
        bool is_done =
            i == FO_SIGNAL_TABLE ||
            (i == FO_EVENT_TABLE ? fo_scene_add(scene, i, events, first_event, sight)
                                 : fo_scene_add(scene, i, &state->tables[i], 0,
                                                i >= FO_FIRST_KIND_TABLE ? sight : NULL));
        if (!is_done) {
            return false;
        }
    }
    return true;
}

static void encode(fo_stream *stream, bool full, fo_pairs *pairs) {
    const fo_scene *scene = &stream->scene;
    fo_buffer_clear(&pairs->bytes);
    fo_writer writer = fo_wire_writer(&pairs->bytes, stream->encoding);
    writer.levels[0].is_map = true;
    fo_write_integer(fo_key(&writer, "epoch"), stream->epoch);
    fo_write_integer(fo_key(&writer, "tick"), scene->state.tick);
    fo_write_bool(fo_key(&writer, "full"), full);
    if (stream->packer) {
        fo_buffer_clear(&stream->data);
        if (full) {
            fo_pack_whole(stream->packer, scene, &stream->data);
        } else {
            fo_pack_changes(stream->packer, scene, &stream->before, &stream->data);
        }
        fo_write_bytes(fo_key(&writer, "data"), stream->data.bytes, stream->data.size);
        pairs->bytes.failed |= stream->data.failed;
    } else {
        fo_write_plain(&writer, scene, full ? NULL : &stream->before);
    }
    pairs->count = writer.levels[0].count;
}

bool fo_stream_advance(fo_stream *stream, const fo_world *world, const fo_table *events,
                       size_t first_event) {
    fo_scene spare = stream->before;
    stream->before = stream->scene;
    stream->scene = spare;
    stream->serial++;
    stream->changes.count = stream->whole.count = 0;
    if (stream->sight.player) {
        uint32_t space;
        fo_locate_player(world, stream->sight.player, &space, &stream->sight.center);
    }
    fo_state state = fo_world_state(world);
    if (!take_scene(&stream->scene, &state, &stream->sight, events, first_event) ||
        !fo_scene_match(&stream->scene, &stream->before)) {
        return false;
    }
    // Other encodings can wait until someone asks, but a predictor must see every scene.
    if (stream->packer) {
        encode(stream, false, &stream->changes);
        return !stream->changes.bytes.failed;
    }
    return true;
}

void fo_stream_write(fo_stream *stream, bool full, fo_writer *writer) {
    fo_pairs *pairs = full ? &stream->whole : &stream->changes;
    if (!pairs->count) {
        encode(stream, full, pairs);
    }
    writer->out->failed |= pairs->bytes.failed;
    fo_write_encoded(writer, pairs->bytes.bytes, pairs->bytes.size, pairs->count);
}

fo_id fo_stream_entity(const fo_stream *stream, int64_t player) {
    const fo_table *players = &stream->scene.tables[FO_PLAYER_TABLE];
    size_t low = 0, high = players->row_count;
    while (low < high) {
        size_t row = low + (high - low) / 2;
        int64_t found = players->columns[FO_PLAYER_NUMBER][row];
        if (found == player) {
            return players->columns[FO_PLAYER_ENTITY][row];
        }
        if (found < player) {
            low = row + 1;
        } else {
            high = row;
        }
    }
    return FO_NONE;
}
