// Deciding which row of one state is compared with which row of another.
#pragma once

#include "sim/base/sort.h"
#include "sim/state.h"

#define FO_NO_PARTNER SIZE_MAX

// The entities of one state, or the rows of one of its fixed tables. A zeroed one is empty.
typedef struct fo_paired_rows {
    const fo_state *state;
    fo_sorter rows; // In the order of their ids or numbers, as fo_list_entities gives them.
    FO_LIST(size_t) partners; // For each, its place among the other side's rows, or FO_NO_PARTNER.
} fo_paired_rows;

// Lists and pairs the rows of a fixed table, or all entities for FO_FIRST_KIND_TABLE. Rows pair up
// by their first field. With `by_key`, entities pair up by their random key, which an extra spawn
// does not shift as it does their ids, and those left over by id and kind. False if memory runs
// out.
bool fo_pair_rows(fo_paired_rows *a, fo_paired_rows *b, size_t table, bool by_key);
size_t fo_place_of_row(const fo_paired_rows *side, uint64_t number); // Or FO_NO_PARTNER.
void fo_paired_rows_free(fo_paired_rows *side);
