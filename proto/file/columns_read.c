#include "proto/file/columns.h"

#include "proto/file/records.h"
#include "sim/base/arena.h"
#include "sim/state/describe.h"

#include <string.h>
#include <zstd.h>

enum { MAX_WIDTH = FO_TEXT_MAX / 8 };

typedef struct unpacker {
    fo_arena arena;
    fo_unpacked value;
    fo_buffer planes;
    ZSTD_DCtx *zstd;
    uint64_t cells_left;
    fo_state state;
    bool is_read;
    fo_error *error;
} unpacker;

static bool is_a(const msgpack_object *value, msgpack_object_type type) {
    return value && value->type == type;
}

static const char *copy_text(unpacker *u, const msgpack_object *value) {
    if (!is_a(value, MSGPACK_OBJECT_STR) || memchr(value->via.str.ptr, 0, value->via.str.size)) {
        return NULL;
    }
    return fo_arena_text(&u->arena, value->via.str.ptr, value->via.str.size);
}

static bool read_type(const msgpack_object *from, fo_field *field) {
    size_t type = 0;
    while (type < FO_COUNT(fo_saved_types) &&
           !fo_is_text(fo_map_get(from, "type"), fo_saved_types[type])) {
        type++;
    }
    int64_t width = 1;
    int64_t least = type == FO_VEC ? 2 : type == FO_TEXT ? MAX_WIDTH : 1;
    const msgpack_object *given = fo_map_get(from, "width");
    if (type == FO_COUNT(fo_saved_types) ||
        (given && !fo_as_integer(given, 1, type == FO_VEC ? 3 : least, &width))) {
        return false;
    }
    field->type = (fo_type)type;
    field->width = (uint32_t)width;
    return width >= least;
}

static const unsigned char *read_planes(unpacker *u, const msgpack_object *from, size_t size) {
    const msgpack_object *plain = fo_map_get(from, "cells"), *squeezed = fo_map_get(from, "zstd");
    if (is_a(plain, MSGPACK_OBJECT_BIN)) {
        return plain->via.bin.size == size ? (const unsigned char *)plain->via.bin.ptr : NULL;
    }
    if (!is_a(squeezed, MSGPACK_OBJECT_BIN)) {
        return NULL;
    }
    u->zstd = u->zstd ? u->zstd : ZSTD_createDCtx();
    fo_buffer_clear(&u->planes);
    char *room = fo_buffer_extend(&u->planes, size);
    if (!room || !u->zstd) {
        fo_arena_give_up(&u->arena);
    }
    msgpack_object_bin bin = squeezed->via.bin;
    bool fits = ZSTD_decompressDCtx(u->zstd, room, size, bin.ptr, bin.size) == size;
    return fits ? (const unsigned char *)room : NULL;
}

static void join_planes(fo_cell *column, size_t rows, const unsigned char *planes, size_t size) {
    for (size_t row = 0; row < rows; row++) {
        unsigned top = planes[(size - 1) * rows + row];
        column[row] = (fo_cell)(top ^ 0x80) - 0x80;
    }
    for (size_t plane = size - 1; plane-- > 0;) {
        for (size_t row = 0; row < rows; row++) {
            column[row] = column[row] * 256 + planes[plane * rows + row];
        }
    }
}

static bool read_cells(unpacker *u, const msgpack_object *from, fo_table *table,
                       const fo_field *field) {
    size_t rows = table->row_count;
    int64_t given = 0;
    if (fo_map_get(from, "bytes") && !fo_as_integer(fo_map_get(from, "bytes"), 1, 8, &given)) {
        return false;
    }
    size_t size = (size_t)given;
    const unsigned char *planes = size ? read_planes(u, from, rows * field->width * size) : NULL;
    for (size_t axis = 0; axis < field->width; axis++) {
        fo_cell *column = FO_NEW(&u->arena, fo_cell, rows);
        table->columns[field->column + axis] = column;
        if (planes) {
            join_planes(column, rows, planes + axis * size * rows, size);
        }
    }
    return planes || size == 0;
}

static bool read_names(unpacker *u, const msgpack_object *list, const fo_table *table,
                       fo_field *field) {
    if (!is_a(list, MSGPACK_OBJECT_ARRAY)) {
        return false;
    }
    size_t count = list->via.array.size;
    const char **texts = FO_NEW(&u->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        texts[i] = copy_text(u, &list->via.array.ptr[i]);
        if (!texts[i] && (i > 0 || !is_a(list->via.array.ptr, MSGPACK_OBJECT_NIL))) {
            return false;
        }
    }
    field->names = fo_arena_copy(&u->arena, &(fo_names){texts, count}, 1, sizeof(fo_names));
    for (size_t row = 0; row < table->row_count; row++) {
        if ((uint64_t)fo_cell_at(table, field, 0, row) >= count) {
            return false;
        }
    }
    return true;
}

static bool read_field(unpacker *u, const msgpack_object_kv *pair, fo_table *table,
                       fo_field *field) {
    field->path = copy_text(u, &pair->key);
    bool ok = field->path && read_type(&pair->val, field);
    uint64_t cells = (uint64_t)table->row_count * field->width;
    if (cells > u->cells_left) {
        return fo_fail(u->error, FO_BAD_FILE,
                       "the state claims more rows than a file of this size "
                       "can hold");
    }
    u->cells_left -= cells;
    ok = ok && read_cells(u, &pair->val, table, field) &&
         (field->type != FO_NAME || read_names(u, fo_map_get(&pair->val, "names"), table, field));
    return ok || fo_fail(u->error, FO_BAD_FILE, "the field \"%s\" of \"%s\" is malformed",
                         field->path ? field->path : "?", table->name);
}

static bool read_table(unpacker *u, const char *name, const msgpack_object *from, fo_table *table) {
    const msgpack_object *listed = fo_map_get(from, "fields");
    int64_t rows;
    if (!name || !fo_as_integer(fo_map_get(from, "rows"), 0, INT32_MAX, &rows) ||
        !is_a(listed, MSGPACK_OBJECT_MAP) || listed->via.map.size == 0) {
        return fo_fail(u->error, FO_BAD_FILE, "the table \"%s\" is missing or malformed",
                       name ? name : "?");
    }
    size_t count = listed->via.map.size;
    fo_field *fields = FO_NEW(&u->arena, fo_field, count);
    *table = (fo_table){name, fields, count, FO_NEW(&u->arena, fo_cell *, count * MAX_WIDTH),
                        (size_t)rows};
    for (size_t i = 0; i < count; i++) {
        fields[i].column = (uint32_t)(i * MAX_WIDTH);
        if (!read_field(u, &listed->via.map.ptr[i], table, &fields[i])) {
            return false;
        }
    }
    return true;
}

static void read_state(void *context) {
    unpacker *u = context;
    const msgpack_object *root = &u->value.root, *kinds = fo_map_get(root, "kinds");
    if (!fo_as_integer(fo_map_get(root, "tick"), 0, FO_TICK_MAX, &u->state.tick) ||
        !fo_as_unsigned(fo_map_get(root, "seed"), &u->state.seed) ||
        !is_a(kinds, MSGPACK_OBJECT_MAP)) {
        fo_fail(u->error, FO_BAD_FILE, "the state lacks a valid tick, seed or list of kinds");
        return;
    }
    u->state.table_count = FO_FIRST_KIND_TABLE + (size_t)kinds->via.map.size;
    fo_table *tables = FO_NEW(&u->arena, fo_table, u->state.table_count);
    u->state.tables = tables;
    bool ok = true;
    for (size_t i = 0; ok && i < FO_FIRST_KIND_TABLE; i++) {
        ok = read_table(u, fo_saved_tables[i], fo_map_get(root, fo_saved_tables[i]), &tables[i]);
    }
    for (size_t i = 0; ok && i < kinds->via.map.size; i++) {
        const msgpack_object_kv *kind = &kinds->via.map.ptr[i];
        ok = read_table(u, copy_text(u, &kind->key), &kind->val, &tables[FO_FIRST_KIND_TABLE + i]);
    }
    u->is_read = ok;
}

fo_world *fo_read_columns(fo_bytes bytes, const fo_world_def *def, fo_error *error) {
    unpacker u = {.cells_left = FO_MIN(fo_cells_allowed(bytes.size), SIZE_MAX / 16),
                  .error = error};
    fo_error cause;
    if (!fo_unpack(&u.value, bytes, &cause)) {
        fo_fail_part(error, &cause, "the state cannot be read: %s", cause.message);
    } else if (!fo_arena_try(&u.arena, read_state, &u)) {
        fo_fail_memory(error);
    }
    fo_unpacked_free(&u.value);
    fo_buffer_free(&u.planes);
    ZSTD_freeDCtx(u.zstd);
    fo_world *world = u.is_read ? fo_world_restore(def, &u.state, error) : NULL;
    fo_arena_free(&u.arena);
    return world;
}
