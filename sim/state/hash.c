// The hash is a sum with one term for each column that is not all at its default. A term depends on
// the column's name and values alone, so neither order nor a new field can disturb it.
#include "sim/state.h"

#include "sim/base/mix.h"
#include "sim/kernels/kernels.h"

#include <string.h>

enum { BLOCK = 1024 }; // Cells that are digested at a time.

static bool is_blank(const fo_cell *cells, size_t count, fo_cell blank) {
    // If the first is blank and each equals the next, all are; and memcmp is very quick.
    return cells[0] == blank && memcmp(cells, cells + 1, (count - 1) * sizeof *cells) == 0;
}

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

static uint64_t hash_field(const fo_kernels *kernels, const fo_table *table, uint64_t table_label,
                           const fo_field *field) {
    uint64_t sum = 0, spare[BLOCK];
    for (uint32_t axis = 0; axis < field->width; axis++) {
        const fo_cell *cells = table->columns[field->column + axis];
        if (is_blank(cells, table->row_count, field->blank)) {
            continue;
        }
        uint64_t term = fo_mix(fo_mix(table_label, fo_digest(field->path)), axis);
        for (size_t first = 0; first < table->row_count; first += BLOCK) {
            size_t count = FO_MIN(table->row_count - first, BLOCK);
            const void *bytes = canonical(field, cells + first, count, spare);
            term = fo_mix(term, kernels->digest(bytes, count * sizeof *cells));
        }
        sum += term;
    }
    return sum;
}

uint64_t fo_state_hash(const fo_state *state) {
    fo_kernels kernels = fo_fastest_kernels();
    uint64_t sum = fo_mix(fo_mix(0, state->seed), (uint64_t)state->tick);
    for (size_t i = 0; i < state->table_count; i++) {
        const fo_table *table = &state->tables[i];
        if (table->row_count) {
            // A kind may share its name with a fixed table.
            uint64_t label = fo_mix(fo_digest(table->name), i >= FO_FIRST_KIND_TABLE);
            for (size_t f = 0; f < table->field_count; f++) {
                sum += hash_field(&kernels, table, label, &table->fields[f]);
            }
        }
    }
    return sum;
}
