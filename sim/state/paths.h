// A table's fields as a tree, by the dots in their paths: "vars.target" is under "vars".
#pragma once

#include "sim/state.h"

// The fields from `first` up to `end`, which lie under one key such as "vars".
typedef struct fo_branch {
    size_t first, end;
    size_t offset; // Where that key begins in their paths: 0 at the top.
} fo_branch;

// for (fo_branch b = fo_branch_at(table, 0); b.first < b.end; b = fo_branch_at(table, b.end))
fo_branch fo_branch_at(const fo_table *table, size_t first);
fo_branch fo_find_branch(const fo_table *table, const char *key); // Empty if there is none.
// Its key is the first fo_key_size bytes of this.
const char *fo_branch_key(const fo_table *table, fo_branch branch);
bool fo_branch_is_called(const fo_table *table, fo_branch branch, const char *key);

// For walking further down. A leaf is one field; any other branch has children.
size_t fo_key_size(const fo_table *table, fo_branch branch);
bool fo_is_leaf(const fo_table *table, fo_branch branch);
fo_branch fo_child_at(const fo_table *table, fo_branch parent, size_t first);

const fo_field *fo_find_field(const fo_table *table, const char *path); // Or NULL.
size_t fo_count_columns(const fo_table *table); // One more than the last that a field uses.

// A list var is known by its first field, its length. The fields of its items follow that.
const fo_field *fo_find_list(const fo_table *table, const char *path); // Or NULL.
uint32_t fo_list_max(const fo_table *table, const fo_field *length);
