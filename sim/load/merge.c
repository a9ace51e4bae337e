// Joins the data of several files into one map. Every node keeps its own file and place.
#include "sim/load/loader.h"

#include <string.h>

typedef enum merging {
    REPLACE, // The later value wins.
    APPEND,  // Lists, end to end.
    UNIQUE,  // The same name twice is a mistake.
    INSIDE,  // Maps, key by key.
} merging;

// A list of rules ends with one that has no key, which is for all other keys.
typedef struct rule {
    const char *key;
    merging how;
    const struct rule *inside;
} rule;

static const rule any_key[] = {{0}};
static const rule names[] = {{.how = UNIQUE}};
static const rule maps_of_names[] = {{NULL, INSIDE, names}};
static const rule place[] = {{"solids", APPEND}, {"entities", APPEND}, {"portals", APPEND}, {0}};
static const rule places[] = {{NULL, INSIDE, place}};

static const rule included_file[] = {
    {"constants", INSIDE, names},
    {"functions", INSIDE, names},
    {"shared", INSIDE, names},
    {"inputs", INSIDE, names},
    {"machines", INSIDE, names},
    {"animations", INSIDE, names},
    {"kinds", INSIDE, names},
    {"zones", INSIDE, names},
    {"invariants", INSIDE, names},
    {"world", INSIDE, place},
    {"limits", INSIDE, any_key},
    {"renames", INSIDE, maps_of_names},
    {"public", APPEND},
    {"entities", APPEND},
    {"levels", APPEND},
    {0},
};

static const rule converted_levels[] = {
    {"zones", INSIDE, places},
    {"player", INSIDE, any_key},
    {0},
};

fo_node fo_as_list(const fo_node *node) {
    if (!node || node->shape == FO_SEQUENCE) {
        return node ? *node : (fo_node){.shape = FO_SEQUENCE};
    }
    return (fo_node){.items = node, .offset = node->offset, .count = 1, .shape = FO_SEQUENCE};
}

static fo_node append(fo_loader *loader, fo_node earlier, fo_node later) {
    size_t count = 0;
    fo_node *items = FO_NEW(&loader->reader->scratch, fo_node, (size_t)earlier.count + later.count);
    FO_EACH_ITEM (item, &earlier) {
        items[count++] = *item;
    }
    FO_EACH_ITEM (item, &later) {
        items[count++] = *item;
    }
    later.items = items;
    later.count = count & FO_COUNT_BITS;
    return later;
}

static fo_node merge_maps(fo_loader *loader, const fo_node *earlier, const fo_node *later,
                          const rule *rules);

static fo_node merge_values(fo_loader *loader, const fo_pair *earlier, const fo_pair *later,
                            const rule *chosen) {
    while (chosen->key && strcmp(chosen->key, later->key.text) != 0) {
        chosen++;
    }
    const fo_node *a = &earlier->value, *b = &later->value;
    if (chosen->how == UNIQUE) {
        fo_where other = fo_node_where(loader->reader, &earlier->key);
        fo_refuse(loader->reader, &later->key, "\"%s\" is defined twice; it is also at %s:%u:%u",
                  later->key.text, other.file, other.line, other.column);
    }
    if (a->shape == FO_EMPTY || b->shape == FO_EMPTY) {
        return b->shape == FO_EMPTY ? *a : *b;
    }
    if (chosen->how == APPEND) {
        return append(loader, fo_as_list(a), fo_as_list(b));
    }
    return chosen->how == INSIDE ? merge_maps(loader, a, b, chosen->inside) : *b;
}

static fo_node merge_maps(fo_loader *loader, const fo_node *earlier, const fo_node *later,
                          const rule *rules) {
    if (earlier->shape != FO_MAP || later->shape != FO_MAP) {
        return earlier->shape != FO_MAP ? *earlier : *later; // To be refused when it is read.
    }
    fo_pair *pairs =
        FO_NEW(&loader->reader->scratch, fo_pair, (size_t)earlier->count + later->count);
    size_t count = 0, a = 0, b = 0;
    while (a < earlier->count || b < later->count) {
        int order = a == earlier->count ? 1
                    : b == later->count
                        ? -1
                        : strcmp(earlier->pairs[a].key.text, later->pairs[b].key.text);
        fo_pair *pair = &pairs[count++];
        *pair = order < 0 ? earlier->pairs[a++] : later->pairs[b++];
        if (order == 0) {
            pair->value = merge_values(loader, &earlier->pairs[a++], pair, rules);
        }
    }
    return (fo_node){
        .pairs = pairs, .offset = later->offset, .count = count & FO_COUNT_BITS, .shape = FO_MAP};
}

static const fo_node *merge_roots(fo_loader *loader, const fo_node *earlier, const fo_node *later,
                                  const rule *rules) {
    if (!fo_count_of(earlier, FO_MAP) || !fo_count_of(later, FO_MAP)) {
        return fo_count_of(earlier, FO_MAP) ? earlier : later;
    }
    fo_node merged = merge_maps(loader, earlier, later, rules);
    return fo_arena_copy(&loader->reader->scratch, &merged, 1, sizeof merged);
}

const fo_node *fo_merge_included(fo_loader *loader, const fo_node *earlier, const fo_node *later) {
    return merge_roots(loader, earlier, later, included_file);
}

const fo_node *fo_merge_levels(fo_loader *loader, const fo_node *levels, const fo_node *game) {
    return merge_roots(loader, levels, game, converted_levels);
}
