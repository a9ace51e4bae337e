// A field's cells are little-endian signed integers of the fewest bytes that hold them all, stored
// in planes: for each of its columns, every row's lowest byte, then every row's next, and so on.
// Planes put like bytes side by side, which is what lets zstd's fastest level do well.
#include "proto/file/columns.h"

#include "proto/file/records.h"
#include "sim/base/arena.h"
#include "sim/state/describe.h"

#include <string.h>
#include <zstd.h>

enum { WORTH_COMPRESSING = 128, COMPRESSION_LEVEL = 1, MAX_WIDTH = FO_TEXT_MAX / 8 };

static const char *const type_names[] = {
    [FO_NUMBER] = "number", [FO_VEC] = "vec",         [FO_BOOL] = "bool", [FO_ENTITY] = "entity",
    [FO_NAME] = "name",     [FO_INTEGER] = "integer", [FO_KEY] = "key",   [FO_TEXT] = "text",
};

static const char *const fixed_tables[FO_FIRST_KIND_TABLE] = {
    [FO_WORLD_TABLE] = "world",
    [FO_PLAYER_TABLE] = "players",
    [FO_SIGNAL_TABLE] = "signals",
    [FO_EVENT_TABLE] = "events",
};

// Writing ----------------------------------------------------------------------------------------

typedef struct packer {
    fo_writer *writer;
    FO_LIST(fo_cell) cells; // Of one field, column after column.
    fo_indices places;      // For each name, its place in the file's list plus one; else 0.
    fo_buffer planes, squeezed;
    ZSTD_CCtx *zstd;
    uint64_t cell_count; // Of all fields so far.
} packer;

static bool gather_cells(packer *p, const fo_table *table, const fo_field *field) {
    if (!FO_RESERVE(p->cells, table->row_count * field->width)) {
        return false;
    }
    fo_cell *next = p->cells.items;
    for (size_t axis = 0; axis < field->width; axis++) {
        for (size_t row = 0; row < table->row_count; row++) {
            *next++ = fo_cell_at(table, field, axis, row);
        }
    }
    p->cells.count = table->row_count * field->width;
    p->cell_count += p->cells.count;
    return true;
}

// Lists only the names in use, in order of use, so that how a game numbers them does not show.
static bool renumber_names(packer *p, const fo_names *names) {
    if (!FO_RESERVE(p->places, names->count + 1) || !p->places.items) {
        return false;
    }
    uint32_t *places = memset(p->places.items, 0, (names->count + 1) * sizeof *places);
    uint32_t listed = 0;
    fo_write_list(fo_key(p->writer, "names"));
    FO_EACH (cell, p->cells) {
        if (!listed && !names->texts[*cell]) { // None can only come first.
            places[*cell] = ++listed;
            fo_write_null(p->writer);
        }
    }
    FO_EACH (cell, p->cells) {
        if (!places[*cell]) {
            places[*cell] = ++listed;
            fo_write_text(p->writer, names->texts[*cell]);
        }
        *cell = places[*cell] - 1;
    }
    fo_write_end(p->writer);
    return true;
}

static size_t bytes_needed(const fo_cell *cells, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= (uint64_t)cells[i] << 1 ^ (cells[i] < 0 ? UINT64_MAX : 0);
    }
    size_t size = 0;
    for (; bits; bits >>= 8) {
        size++;
    }
    return size;
}

static bool write_planes(packer *p) {
    size_t size = p->planes.size;
    if (size >= WORTH_COMPRESSING) {
        p->zstd = p->zstd ? p->zstd : ZSTD_createCCtx();
        fo_buffer_clear(&p->squeezed);
        char *room = fo_buffer_extend(&p->squeezed, ZSTD_compressBound(size));
        if (!room || !p->zstd) {
            return false;
        }
        size_t squeezed = ZSTD_compressCCtx(p->zstd, room, p->squeezed.size, p->planes.bytes, size,
                                            COMPRESSION_LEVEL);
        if (ZSTD_isError(squeezed)) {
            return false; // Out of memory. Plain cells would give the same world other bytes.
        }
        if (squeezed < size) {
            fo_write_bytes(fo_key(p->writer, "zstd"), room, squeezed);
            return true;
        }
    }
    fo_write_bytes(fo_key(p->writer, "cells"), p->planes.bytes, size);
    return true;
}

static bool write_cells(packer *p, size_t rows, size_t width) {
    size_t size = bytes_needed(p->cells.items, p->cells.count);
    if (size == 0) {
        return true;
    }
    fo_buffer_clear(&p->planes);
    char *plane = fo_buffer_extend(&p->planes, p->cells.count * size);
    for (size_t i = 0; plane && i < width * size; i++, plane += rows) {
        const fo_cell *column = p->cells.items + i / size * rows;
        size_t shift = i % size * 8;
        for (size_t row = 0; row < rows; row++) {
            plane[row] = (char)((uint64_t)column[row] >> shift);
        }
    }
    fo_write_unsigned(fo_key(p->writer, "bytes"), size);
    return plane && write_planes(p);
}

static void write_field(packer *p, const fo_table *table, const fo_field *field) {
    fo_write_map(fo_key(p->writer, field->path));
    fo_write_text(fo_key(p->writer, "type"), type_names[field->type]);
    if (field->width != 1) {
        fo_write_unsigned(fo_key(p->writer, "width"), field->width);
    }
    bool ok = gather_cells(p, table, field) &&
              (field->type != FO_NAME || renumber_names(p, field->names)) &&
              write_cells(p, table->row_count, field->width);
    p->writer->out->failed |= !ok;
    fo_write_end(p->writer);
}

static void write_table(packer *p, const char *name, const fo_table *table) {
    fo_write_map(fo_key(p->writer, name));
    fo_write_unsigned(fo_key(p->writer, "rows"), table->row_count);
    fo_write_map(fo_key(p->writer, "fields"));
    for (size_t i = 0; i < table->field_count; i++) {
        write_field(p, table, &table->fields[i]);
    }
    fo_write_end(p->writer);
    fo_write_end(p->writer);
}

static uint64_t cells_allowed(size_t size) {
    return FO_FREE_CELLS + FO_CELLS_PER_BYTE * (uint64_t)size;
}

// Whatever is written must be readable, however well it compresses.
static void write_padding(packer *p, size_t size_so_far) {
    if (p->cell_count <= cells_allowed(size_so_far)) {
        return;
    }
    size_t size = (size_t)((p->cell_count - cells_allowed(size_so_far)) / FO_CELLS_PER_BYTE) + 1;
    char *zeros = calloc(size, 1);
    fo_write_bytes(fo_key(p->writer, "padding"), zeros ? zeros : "", zeros ? size : 0);
    p->writer->out->failed |= !zeros;
    free(zeros);
}

void fo_write_columns(fo_writer *writer, const fo_state *state) {
    packer p = {.writer = writer};
    size_t start = writer->out->size;
    fo_write_map(writer);
    fo_write_integer(fo_key(writer, "tick"), state->tick);
    fo_write_unsigned(fo_key(writer, "seed"), state->seed);
    for (size_t i = 0; i < FO_FIRST_KIND_TABLE; i++) {
        write_table(&p, fixed_tables[i], &state->tables[i]);
    }
    fo_write_map(fo_key(writer, "kinds"));
    for (size_t i = FO_FIRST_KIND_TABLE; i < state->table_count; i++) {
        if (state->tables[i].row_count > 0) {
            write_table(&p, state->tables[i].name, &state->tables[i]);
        }
    }
    fo_write_end(writer);
    write_padding(&p, writer->out->size - start);
    fo_write_end(writer);
    FO_FREE(p.cells);
    FO_FREE(p.places);
    fo_buffer_free(&p.planes);
    fo_buffer_free(&p.squeezed);
    ZSTD_freeCCtx(p.zstd);
}

// Reading ----------------------------------------------------------------------------------------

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
    while (type < FO_COUNT(type_names) && !fo_is_text(fo_map_get(from, "type"), type_names[type])) {
        type++;
    }
    int64_t width = 1;
    int64_t least = type == FO_VEC ? 2 : type == FO_TEXT ? MAX_WIDTH : 1;
    const msgpack_object *given = fo_map_get(from, "width");
    if (type == FO_COUNT(type_names) ||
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
        ok = read_table(u, fixed_tables[i], fo_map_get(root, fixed_tables[i]), &tables[i]);
    }
    for (size_t i = 0; ok && i < kinds->via.map.size; i++) {
        const msgpack_object_kv *kind = &kinds->via.map.ptr[i];
        ok = read_table(u, copy_text(u, &kind->key), &kind->val, &tables[FO_FIRST_KIND_TABLE + i]);
    }
    u->is_read = ok;
}

fo_world *fo_read_columns(fo_bytes bytes, const fo_world_def *def, fo_error *error) {
    unpacker u = {.cells_left = FO_MIN(cells_allowed(bytes.size), SIZE_MAX / 16), .error = error};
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
