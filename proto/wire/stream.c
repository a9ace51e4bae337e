#include "proto/wire/stream.h"

#include "proto/wire/plain.h"
#include "proto/wire/reply.h"
#include "sim/model/fields.h"
#include "sim/state/describe.h"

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
    fo_buffer_free(&stream->died.bytes);
}

size_t fo_stream_size(const fo_stream *stream) {
    return fo_scene_size(&stream->scene) + fo_scene_size(&stream->before) +
           fo_packer_size(stream->packer) + stream->data.capacity + stream->changes.bytes.capacity +
           stream->whole.bytes.capacity + stream->died.bytes.capacity;
}

static fo_writer begin_pairs(const fo_stream *stream, fo_encoded_pairs *pairs) {
    fo_buffer_clear(&pairs->bytes);
    fo_writer writer = fo_wire_writer(&pairs->bytes, stream->encoding);
    writer.levels[0].is_map = true;
    return writer;
}

static void write_pairs(fo_writer *writer, const fo_encoded_pairs *pairs) {
    writer->out->failed |= pairs->bytes.failed;
    fo_write_encoded(writer, pairs->bytes.bytes, pairs->bytes.size, pairs->count);
}

static void encode_died(fo_stream *stream, const fo_world *world) {
    fo_writer writer = begin_pairs(stream, &stream->died);
    fo_write_list(fo_key(&writer, "died"));
    for (size_t i = FO_FIRST_KIND_TABLE; i < stream->scene.state.table_count; i++) {
        FO_EACH (row, stream->scene.extras[i].removed) {
            fo_id id = stream->before.tables[i].columns[FO_ID][*row];
            size_t found_table, found_row;
            if (!fo_world_find(world, id, &found_table, &found_row)) {
                fo_write_integer(&writer, id);
            }
        }
    }
    stream->died.count = writer.levels[1].count ? 2 : 0;
    fo_write_end(&writer);
}

static void encode(fo_stream *stream, bool full, fo_encoded_pairs *pairs) {
    const fo_scene *scene = &stream->scene;
    fo_writer writer = begin_pairs(stream, pairs);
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

bool fo_stream_advance(fo_stream *stream, const fo_world *world, const fo_scene *log,
                       size_t first_event) {
    fo_scene spare = stream->before;
    stream->before = stream->scene;
    stream->scene = spare;
    stream->serial++;
    stream->changes.count = stream->whole.count = 0;
    if (stream->filter.player) {
        uint32_t space;
        fo_locate_player(world, stream->filter.player, &space, &stream->filter.center);
    }
    fo_state state = fo_world_state(world);
    if (!fo_scene_take(&stream->scene, &state, &stream->filter, log, first_event) ||
        !fo_scene_match(&stream->scene, &stream->before)) {
        return false;
    }
    encode_died(stream, world);
    // The other encodings wait until a client asks, but the packer must follow every scene.
    if (stream->packer) {
        encode(stream, false, &stream->changes);
        return !stream->changes.bytes.failed;
    }
    return true;
}

void fo_stream_write(fo_stream *stream, bool full, fo_writer *writer) {
    fo_encoded_pairs *pairs = full ? &stream->whole : &stream->changes;
    if (!pairs->count) {
        encode(stream, full, pairs);
    }
    write_pairs(writer, pairs);
}

void fo_stream_write_died(const fo_stream *stream, fo_writer *writer) {
    write_pairs(writer, &stream->died);
}

fo_id fo_stream_entity(const fo_stream *stream, int64_t player) {
    const fo_table *players = &stream->scene.tables[FO_PLAYER_TABLE];
    size_t row;
    return fo_find_player_row(players, player, &row) ? players->columns[FO_PLAYER_ENTITY][row]
                                                     : FO_NONE;
}
