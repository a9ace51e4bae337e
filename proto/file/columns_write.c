#include "proto/file/columns.h"

#include "sim/state/describe.h"

#include <string.h>
#include <zstd.h>

enum { WORTH_COMPRESSING = 128, COMPRESSION_LEVEL = 1 };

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
    fo_write_text(fo_key(p->writer, "type"), fo_saved_types[field->type]);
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

// Whatever is written must be readable, however well it compresses.
static void write_padding(packer *p, size_t size_so_far) {
    if (p->cell_count <= fo_cells_allowed(size_so_far)) {
        return;
    }
    size_t size = (size_t)((p->cell_count - fo_cells_allowed(size_so_far)) / FO_CELLS_PER_BYTE) + 1;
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
        write_table(&p, fo_saved_tables[i], &state->tables[i]);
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
