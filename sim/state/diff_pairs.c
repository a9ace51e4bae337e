#include "sim/state/diff_pairs.h"

#include "sim/state/describe.h"

#include <string.h>

static bool list_rows(fo_paired_rows *side, size_t table) {
    bool ok = true;
    side->rows.count = side->partners.count = 0;
    if (table == FO_FIRST_KIND_TABLE) {
        ok = fo_list_entities(side->state, &side->rows);
    } else {
        const fo_table *listed = &side->state->tables[table];
        for (size_t row = 0; ok && row < listed->row_count; row++) {
            uint64_t number = (uint64_t)fo_cell_at(listed, listed->fields, 0, row);
            ok = FO_PUSH(side->rows, (fo_sort_item){number, (uint64_t)table << 32 | row});
        }
    }
    while (ok && side->partners.count < side->rows.count) {
        ok = FO_PUSH(side->partners, FO_NO_PARTNER);
    }
    return ok;
}

static const fo_table *table_at(const fo_paired_rows *side, size_t place) {
    return &side->state->tables[fo_listed_table(side->rows.items[place])];
}

// Each item's value is a place among the rows. The sort is stable, so like keys stay in id order.
static bool sort_by_key(const fo_paired_rows *side, fo_sorter *keys) {
    for (size_t i = 0; i < side->rows.count; i++) {
        const fo_table *table = table_at(side, i);
        const fo_field *field = fo_find_field(table, "key");
        size_t row = fo_listed_row(side->rows.items[i]);
        if (field &&
            !FO_PUSH(*keys, (fo_sort_item){(uint64_t)fo_cell_at(table, field, 0, row), i})) {
            return false;
        }
    }
    return fo_sort(keys);
}

static bool pair_by_key(fo_paired_rows *a, fo_paired_rows *b) {
    fo_sorter left = {0}, right = {0};
    bool ok = sort_by_key(a, &left) && sort_by_key(b, &right);
    for (size_t i = 0, j = 0; ok && i < left.count && j < right.count;) {
        fo_sort_item own = left.items[i], other = right.items[j];
        if (own.key == other.key) {
            a->partners.items[own.value] = (size_t)other.value;
            b->partners.items[other.value] = (size_t)own.value;
        }
        i += own.key <= other.key;
        j += other.key <= own.key;
    }
    fo_sorter_free(&left);
    fo_sorter_free(&right);
    return ok;
}

bool fo_pair_rows(fo_paired_rows *a, fo_paired_rows *b, size_t table, bool by_key) {
    if (!list_rows(a, table) || !list_rows(b, table) || (by_key && !pair_by_key(a, b))) {
        return false;
    }
    for (size_t i = 0, j = 0; i < a->rows.count && j < b->rows.count;) {
        uint64_t own = a->rows.items[i].key, other = b->rows.items[j].key;
        if (own == other && a->partners.items[i] == FO_NO_PARTNER &&
            b->partners.items[j] == FO_NO_PARTNER &&
            (!by_key || strcmp(table_at(a, i)->name, table_at(b, j)->name) == 0)) {
            a->partners.items[i] = j;
            b->partners.items[j] = i;
        }
        i += own <= other;
        j += other <= own;
    }
    return true;
}

size_t fo_place_of_row(const fo_paired_rows *side, uint64_t number) {
    size_t first = 0;
    for (size_t end = side->rows.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (side->rows.items[middle].key < number) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first < side->rows.count && side->rows.items[first].key == number ? first
                                                                             : FO_NO_PARTNER;
}

void fo_paired_rows_free(fo_paired_rows *side) {
    fo_sorter_free(&side->rows);
    FO_FREE(side->partners);
}
