#include "proto/file/keyframe.h"

#include "proto/file/columns.h"
#include "proto/file/records.h"
#include "proto/plugins.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <string.h>

const char *fo_mark_name(fo_mark_type type) {
    static const char *const names[] = {
        [FO_MARK_START] = "start",       [FO_MARK_RESUME] = "resume",   [FO_MARK_LOAD] = "load",
        [FO_MARK_REWIND] = "rewind",     [FO_MARK_RELOAD] = "reload",   [FO_MARK_GAP] = "gap",
        [FO_MARK_BOOKMARK] = "bookmark", [FO_MARK_FAILURE] = "failure",
    };
    return names[type];
}

static void write_source_text(fo_writer *writer, const char *text, size_t size) {
    if (fo_utf8_prefix(text, size) == size) {
        fo_write_sized_text(writer, text, size);
    } else {
        fo_write_bytes(writer, text, size);
    }
}

static void write_game(fo_writer *writer, const fo_game *game) {
    size_t count;
    const fo_source *sources = fo_game_sources(game, &count);
    fo_write_list(writer);
    for (size_t i = 0; i < count; i++) {
        fo_write_map(writer);
        write_source_text(fo_key(writer, "name"), sources[i].name, strlen(sources[i].name));
        write_source_text(fo_key(writer, "text"), sources[i].text, sources[i].size);
        fo_write_end(writer);
    }
    fo_write_end(writer);
}

void fo_write_keyframe(fo_buffer *out, const fo_world *world, const fo_keyframe *frame,
                       unsigned game_copies, uint32_t *chain) {
    size_t start = out->size;
    fo_state state = fo_world_state(world);
    fo_writer writer = fo_msgpack_writer(out);
    fo_write_map(&writer);
    fo_write_map(fo_key(&writer, "keyframe"));
    fo_write_integer(fo_key(&writer, "tick"), state.tick);
    fo_write_unsigned(fo_key(&writer, "hash"), frame->hash);
    fo_write_unsigned(fo_key(&writer, "seed"), state.seed);
    if (frame->has_cause) {
        fo_write_text(fo_key(&writer, "cause"), fo_mark_name(frame->cause));
    }
    if (frame->has_cause && frame->cause == FO_MARK_GAP) {
        fo_write_integer(fo_key(&writer, "kept"), frame->kept);
    }
    fo_write_end(&writer);
    if (game_copies < FO_GAME_COPIES) {
        write_game(fo_key(&writer, game_copies ? "spare_game" : "game"), fo_world_game(world));
    }
    fo_write_columns(fo_key(&writer, "state"), &state);
    fo_write_end(&writer);
    fo_seal_record(out, start, chain);
}

static bool read_cause(const msgpack_object *cause, fo_keyframe *frame) {
    for (unsigned type = FO_MARK_START; type <= FO_MARK_GAP; type++) {
        if (fo_is_text(cause, fo_mark_name((fo_mark_type)type))) {
            frame->has_cause = true;
            frame->cause = (fo_mark_type)type;
        }
    }
    return frame->has_cause || !cause;
}

bool fo_read_keyframe(fo_bytes record, fo_unpacked *scratch, fo_keyframe *frame, fo_error *error) {
    *frame = (fo_keyframe){.game = fo_record_part(record, "game"),
                           .spare_game = fo_record_part(record, "spare_game"),
                           .state = fo_record_part(record, "state")};
    const msgpack_object *head = &scratch->root;
    if (!fo_unpack(scratch, fo_record_part(record, "keyframe"), error) ||
        !fo_as_integer(fo_map_get(head, "tick"), 0, FO_TICK_MAX, &frame->tick)) {
        return false;
    }
    frame->kept = frame->tick;
    const msgpack_object *kept = fo_map_get(head, "kept");
    return frame->state.size > 0 && fo_as_unsigned(fo_map_get(head, "hash"), &frame->hash) &&
           fo_as_unsigned(fo_map_get(head, "seed"), &frame->seed) &&
           read_cause(fo_map_get(head, "cause"), frame) &&
           (!kept || fo_as_integer(kept, 0, frame->tick, &frame->kept));
}

static bool as_bytes(const msgpack_object *value, fo_bytes *bytes) {
    if (value && value->type == MSGPACK_OBJECT_STR) {
        *bytes = (fo_bytes){value->via.str.ptr, value->via.str.size};
    } else if (value && value->type == MSGPACK_OBJECT_BIN) {
        *bytes = (fo_bytes){value->via.bin.ptr, value->via.bin.size};
    } else {
        return false;
    }
    return true;
}

static bool read_source(const msgpack_object *from, fo_source *source, fo_error *error) {
    fo_bytes name, text;
    if (!as_bytes(fo_map_get(from, "name"), &name) || !as_bytes(fo_map_get(from, "text"), &text)) {
        return fo_fail(error, FO_BAD_FILE, "the game in the file is malformed");
    }
    *source = (fo_source){strndup(name.data, name.size), text.data, text.size};
    return source->name || fo_fail_memory(error);
}

static fo_game *compile(const fo_source *sources, size_t count, bool explain, fo_error *error) {
    fo_error cause;
    fo_game_def def = {.sources = sources, .source_count = count};
    fo_game *game = fo_game_compile(&def, explain, &cause);
    if (!game) {
        fo_fail_part(error, &cause,
                     "the game in the file does not load: %s:%" PRIu32 ":%" PRIu32 ": %s",
                     cause.file, cause.line, cause.column, cause.message);
    }
    return game;
}

static fo_game *read_game(msgpack_object_array list, bool explain, fo_error *error) {
    fo_source *sources = calloc(list.size, sizeof *sources);
    if (!sources) {
        fo_fail_memory(error);
        return NULL;
    }
    size_t count = 0;
    while (count < list.size && read_source(&list.ptr[count], &sources[count], error)) {
        count++;
    }
    fo_game *game = count == list.size ? compile(sources, count, explain, error) : NULL;
    for (size_t i = 0; i < count; i++) {
        free((void *)sources[i].name);
    }
    free(sources);
    return game;
}

fo_game *fo_keyframe_game(const fo_keyframe *frame, bool explain, fo_error *error) {
    fo_unpacked value = {0};
    fo_game *game = NULL;
    fo_error cause = {0};
    if (fo_unpack(&value, frame->game, &cause) && value.root.type == MSGPACK_OBJECT_ARRAY &&
        value.root.via.array.size > 0) {
        game = read_game(value.root.via.array, explain, error);
    } else {
        fo_fail_part(error, &cause, "the game in the file is malformed");
    }
    fo_unpacked_free(&value);
    return game;
}

fo_world *fo_keyframe_world(const fo_keyframe *frame, const fo_world_def *def, fo_error *error) {
    fo_world_def whole = fo_with_plugins(*def);
    fo_world *world = fo_read_columns(frame->state, &whole, error);
    if (world &&
        (fo_world_tick(world) != frame->tick || fo_world_state(world).seed != frame->seed ||
         fo_world_hash(world) != frame->hash)) {
        fo_fail(error, FO_BAD_FILE,
                "the state of tick %" PRId64 " does not match its own hash or seed", frame->tick);
        fo_world_destroy(world);
        return NULL;
    }
    return world;
}

bool fo_is_same_game(const fo_game *a, const fo_game *b) {
    size_t count, other_count;
    const fo_source *left = fo_game_sources(a, &count), *right = fo_game_sources(b, &other_count);
    bool is_same = count == other_count;
    for (size_t i = 0; is_same && a != b && i < count; i++) {
        is_same = left[i].size == right[i].size &&
                  (left[i].size == 0 || memcmp(left[i].text, right[i].text, left[i].size) == 0);
    }
    return is_same;
}

fo_world *fo_carry_world(const fo_world_def *def, const fo_world *from, fo_listener losses,
                         fo_error *error) {
    fo_world_def whole = fo_with_plugins(*def);
    // A game's `renames` are for the saves of its earlier versions, and must not apply to its own.
    if (fo_is_same_game(def->game, fo_world_game(from))) {
        fo_state state = fo_world_state(from);
        return fo_world_restore(&whole, &state, error);
    }
    return fo_world_migrate(&whole, from, losses, error);
}
