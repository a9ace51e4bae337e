#include "sim/model/game.h"

#include <string.h>

static int compare_to_setting(const void *name, const void *setting) {
    return strcmp(name, ((const fo_setting *)setting)->name);
}

const fo_setting *fo_find_setting(const fo_settings *settings, const char *name) {
    if (!settings->count) {
        return NULL;
    }
    return bsearch(name, settings->items, settings->count, sizeof(fo_setting), compare_to_setting);
}

static int compare_to_table(const void *name, const void *table) {
    return strcmp(name, ((const fo_data_table *)table)->name);
}

const fo_data_table *fo_find_data_table(const fo_game *game, const char *name) {
    if (!game->tables.count) {
        return NULL;
    }
    return bsearch(name, game->tables.items, game->tables.count, sizeof(fo_data_table),
                   compare_to_table);
}

static int compare_to_row_name(const void *name, const void *row) {
    fo_cell wanted = *(const fo_cell *)name, found = ((const fo_row_name *)row)->name;
    return (wanted > found) - (wanted < found);
}

int64_t fo_row_named(const fo_data_table *table, fo_cell name) {
    const fo_row_name *found =
        bsearch(&name, table->row_names, table->row_count, sizeof *found, compare_to_row_name);
    return found ? (int64_t)found->row : -1;
}

const char *fo_type_word(fo_type type) {
    static const char *const words[] = {[FO_NUMBER] = "number",
                                        [FO_VEC] = "vec",
                                        [FO_BOOL] = "bool",
                                        [FO_ENTITY] = "entity",
                                        [FO_NAME] = "name"};
    return words[type];
}

const char *fo_describe_type(fo_type type) {
    static const char *const names[] = {
        [FO_NUMBER] = "a number",  [FO_VEC] = "a vec",   [FO_BOOL] = "a bool",
        [FO_ENTITY] = "an entity", [FO_NAME] = "a name", [FO_INTEGER] = "a whole number",
        [FO_KEY] = "a key",        [FO_TEXT] = "text",
    };
    return (size_t)type < FO_COUNT(names) ? names[type] : "of no known type";
}
