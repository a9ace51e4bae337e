// The hash is a sum with one term for each column that is not all at its default. A term depends on
// the column's name and values alone, so neither order nor a new field can disturb it.
#include "sim/state.h"

#include "sim/base/mix.h"
#include "sim/kernels/kernels.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    BLOCK = 1024, // Cells that are digested at a time.
    SHORT = 30,   // XXH3 uses no vectors for so few, so a call to a kernel would only cost time.
};

static uint64_t little_endian(uint64_t value) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? value : __builtin_bswap64(value);
}

// The bytes that stand for some cells: a name's digest in place of its index, low byte first.
static const void *canonical(const fo_field *field, const fo_cell *cells, size_t count,
                             uint64_t *spare) {
    const fo_names *names = field->type == FO_NAME ? field->names : NULL;
    if (names && names->digests) {
        for (size_t i = 0; i < count; i++) {
            spare[i] = little_endian(names->digests[cells[i]]);
        }
    } else if (names) {
        for (size_t i = 0; i < count; i++) {
            const char *text = names->texts[cells[i]];
            spare[i] = little_endian(text ? fo_digest(text) : 0);
        }
    } else if (little_endian(1) != 1) {
        for (size_t i = 0; i < count; i++) {
            spare[i] = little_endian((uint64_t)cells[i]);
        }
    } else {
        return cells;
    }
    return spare;
}

uint64_t fo_field_label(const char *table, bool is_kind, const char *path) {
    // A kind may share its name with a fixed table.
    return fo_mix(fo_mix(fo_digest(table), is_kind), fo_digest(path));
}

static uint64_t hash_column(const fo_field *field, const fo_cell *cells, size_t rows,
                            uint64_t term) {
    uint64_t spare[BLOCK];
    if (rows <= SHORT) {
        return fo_mix(term,
                      XXH3_64bits(canonical(field, cells, rows, spare), rows * sizeof *cells));
    }
    fo_kernels kernels = fo_fastest_kernels();
    for (size_t first = 0; first < rows; first += BLOCK) {
        size_t count = FO_MIN(rows - first, BLOCK);
        term = fo_mix(term, kernels.digest(canonical(field, cells + first, count, spare),
                                           count * sizeof *cells));
    }
    return term;
}

static uint64_t hash_table(const fo_table *table, bool is_kind) {
    uint64_t sum = 0;
    size_t rows = table->row_count;
    for (const fo_field *field = table->fields, *end = field + table->field_count; field < end;
         field++) {
        for (uint32_t axis = 0; axis < field->width; axis++) {
            const fo_cell *cells = table->columns[field->column + axis];
            if (cells[0] != field->blank || (rows > 1 && !fo_are_all(cells, rows, field->blank))) {
                uint64_t label =
                    field->label ? field->label : fo_field_label(table->name, is_kind, field->path);
                sum += hash_column(field, cells, rows, fo_mix(label, axis));
            }
        }
    }
    return sum;
}

uint64_t fo_state_hash(const fo_state *state) {
    uint64_t sum = fo_mix(fo_mix(0, state->seed), (uint64_t)state->tick);
    for (size_t i = 0; i < state->table_count; i++) {
        if (state->tables[i].row_count) {
            sum += hash_table(&state->tables[i], i >= FO_FIRST_KIND_TABLE);
        }
    }
    return sum;
}
