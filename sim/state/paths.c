#include "sim/state/paths.h"

#include "sim/base/list.h"
#include "sim/base/text.h"

#include <string.h>

const char *fo_branch_key(const fo_table *table, fo_branch branch) {
    return table->fields[branch.first].path + branch.offset;
}

size_t fo_key_size(const fo_table *table, fo_branch branch) {
    const char *key = fo_branch_key(table, branch);
    size_t size = 0;
    while (key[size] && key[size] != '.') {
        size++;
    }
    return size;
}

bool fo_is_leaf(const fo_table *table, fo_branch branch) {
    return !fo_branch_key(table, branch)[fo_key_size(table, branch)];
}

static fo_branch branch_within(const fo_table *table, size_t first, size_t limit, size_t offset) {
    fo_branch branch = {first, first, offset};
    if (first < limit) {
        const char *key = fo_branch_key(table, branch);
        size_t size = fo_key_size(table, branch);
        do {
            branch.end++;
        } while (key[size] && branch.end < limit &&
                 strncmp(table->fields[branch.end].path + offset, key, size + 1) == 0);
    }
    return branch;
}

fo_branch fo_branch_at(const fo_table *table, size_t first) {
    return branch_within(table, first, table->field_count, 0);
}

fo_branch fo_child_at(const fo_table *table, fo_branch parent, size_t first) {
    return branch_within(table, first, parent.end, parent.offset + fo_key_size(table, parent) + 1);
}

bool fo_branch_is_called(const fo_table *table, fo_branch branch, const char *key) {
    const char *own = fo_branch_key(table, branch);
    while (*key && *key == *own) {
        key++;
        own++;
    }
    return !*key && (!*own || *own == '.');
}

fo_branch fo_find_branch(const fo_table *table, const char *key) {
    size_t first = 0;
    while (first < table->field_count &&
           !fo_branch_is_called(table, (fo_branch){.first = first}, key)) {
        first++;
    }
    return fo_branch_at(table, first);
}

const fo_field *fo_find_field(const fo_table *table, const char *path) {
    for (size_t i = 0; i < table->field_count; i++) {
        if (strcmp(table->fields[i].path, path) == 0) {
            return &table->fields[i];
        }
    }
    return NULL;
}

static size_t list_path_size(const fo_field *length) {
    return strlen(length->path) - strlen(".length");
}

const fo_field *fo_find_list(const fo_table *table, const char *path) {
    for (const fo_field *field = table->fields; field < table->fields + table->field_count;
         field++) {
        if (field->flags & FO_LIST_LENGTH && list_path_size(field) == strlen(path) &&
            fo_starts_with(field->path, path)) {
            return field;
        }
    }
    return NULL;
}

uint32_t fo_list_max(const fo_table *table, const fo_field *length) {
    const fo_field *item = length + 1;
    while (item < table->fields + table->field_count &&
           strncmp(item->path, length->path, list_path_size(length) + 1) == 0) {
        item++;
    }
    return (uint32_t)(item - length - 1);
}

size_t fo_count_columns(const fo_table *table) {
    size_t count = 0;
    for (size_t i = 0; i < table->field_count; i++) {
        count = FO_MAX(count, table->fields[i].column + table->fields[i].width);
    }
    return count;
}
