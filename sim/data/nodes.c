// Making nodes, and looking up the keys of a map.
#include "sim/data/data.h"

#include <string.h>

fo_node fo_make_scalar(const char *text, uint32_t offset) {
    return (fo_node){
        .text = text, .offset = offset, .count = strlen(text) & FO_COUNT_BITS, .shape = FO_SCALAR};
}

fo_node fo_make_list(const fo_node *items, size_t count, uint32_t offset) {
    return (fo_node){
        .items = items, .offset = offset, .count = count & FO_COUNT_BITS, .shape = FO_SEQUENCE};
}

// No two keys are equal, so every C library's qsort agrees.
static int compare_keys(const void *a, const void *b) {
    return strcmp(((const fo_pair *)a)->key.text, ((const fo_pair *)b)->key.text);
}

fo_node fo_make_map(fo_pair *pairs, size_t count, uint32_t offset) {
    if (count) {
        qsort(pairs, count, sizeof *pairs, compare_keys);
    }
    return (fo_node){
        .pairs = pairs, .offset = offset, .count = count & FO_COUNT_BITS, .shape = FO_MAP};
}

static int compare_to_pair(const void *key, const void *pair) {
    return strcmp(key, ((const fo_pair *)pair)->key.text);
}

const fo_pair *fo_find_pair(const fo_node *map, const char *key) {
    size_t count = fo_count_of(map, FO_MAP);
    return count ? bsearch(key, map->pairs, count, sizeof(fo_pair), compare_to_pair) : NULL;
}

const fo_node *fo_child(const fo_node *map, const char *key) {
    const fo_pair *pair = fo_find_pair(map, key);
    return pair && pair->value.shape != FO_EMPTY ? &pair->value : NULL;
}
