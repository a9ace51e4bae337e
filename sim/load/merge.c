// Joins the data of several files into one map. Every node keeps its own file and place.
#include "sim/load/loader.h"
#include "sim/number/decimal.h"

#include <string.h>

typedef enum merging {
    REPLACE, // The later value wins.
    APPEND,  // Lists, end to end.
    UNIQUE,  // The same name twice is a mistake.
    INSIDE,  // Maps, key by key.
    AGREE,   // Two different values are a mistake.
    // Like UNIQUE, but in format 2 a file may replace the value of a file that it includes.
    OVERRIDE,
} merging;

// A list of rules ends with one that has no key, which is for all other keys.
typedef struct rule {
    const char *key;
    merging how;
    const struct rule *inside;
} rule;

static const rule any_key[] = {{0}};
static const rule names[] = {{.how = UNIQUE}};
static const rule constants[] = {{.how = OVERRIDE}};
static const rule maps_of_names[] = {{NULL, INSIDE, names}};
static const rule lists[] = {{.how = APPEND}};
static const rule place[] = {{"solids", APPEND},
                             {"entities", APPEND},
                             {"portals", APPEND},
                             {"look", INSIDE, any_key},
                             {"neighbours", APPEND},
                             {"regions", INSIDE, lists},
                             {0}};
static const rule places[] = {{NULL, INSIDE, place}};

static const rule included_file[] = {
    {"format", AGREE},
    {"constants", INSIDE, constants},
    {"set", INSIDE, any_key},
    {"tables", INSIDE, names},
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

static const rule marked_player[] = {{"vars", INSIDE, any_key}, {"links", INSIDE, any_key}, {0}};
static const rule converted_levels[] = {
    {"zones", INSIDE, places},
    {"player", INSIDE, marked_player},
    {0},
};

static const rule extended_kind[] = {{"params", INSIDE, any_key}, {"look", INSIDE, any_key}, {0}};

fo_node fo_as_list(const fo_node *node) {
    if (!node) {
        return fo_make_list(NULL, 0, 0);
    }
    return node->shape == FO_SEQUENCE ? *node : fo_make_list(node, 1, node->offset);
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
    return fo_make_list(items, count, later.offset);
}

static fo_node merge_maps(fo_loader *loader, const fo_node *earlier, const fo_node *later,
                          const rule *rules);

static void refuse_twice(fo_loader *loader, const fo_node *key, const fo_node *first,
                         const char *advice) {
    fo_where other = fo_node_where(loader->reader, first);
    fo_refuse(loader->reader, key, "\"%s\" is defined twice; it is also at %s:%u:%u%s", key->text,
              other.file, other.line, other.column, advice);
}

static bool are_different_numbers(const fo_node *a, const fo_node *b) {
    fo_number first, second;
    return a->shape == FO_SCALAR && b->shape == FO_SCALAR &&
           fo_parse_number(a->text, a->count, &first) == FO_PARSED &&
           fo_parse_number(b->text, b->count, &second) == FO_PARSED && first != second;
}

static fo_node merge_values(fo_loader *loader, const fo_pair *earlier, const fo_pair *later,
                            const rule *chosen) {
    while (chosen->key && strcmp(chosen->key, later->key.text) != 0) {
        chosen++;
    }
    const fo_node *a = &earlier->value, *b = &later->value;
    // Files are read before those that they include, and merged after them.
    bool is_includer = later->key.offset < earlier->key.offset;
    if (chosen->how == OVERRIDE && is_includer) { // The format is not known until all are merged.
        *FO_ADD(&loader->reader->scratch, loader->redefined_constants) =
            (fo_pair){later->key, earlier->key};
    } else if (chosen->how == UNIQUE || chosen->how == OVERRIDE) {
        refuse_twice(loader, &later->key, &earlier->key, "");
    } else if (chosen->how == AGREE && are_different_numbers(a, b)) {
        fo_where other = fo_node_where(loader->reader, a);
        fo_refuse(loader->reader, b, "a game has one %s, but this says %.20s and %s:%u says %.20s",
                  later->key.text, b->text, other.file, other.line, a->text);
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

const fo_node *fo_merge_constants(fo_loader *loader, const fo_node *root) {
    FO_EACH (keys, loader->redefined_constants) {
        if (!loader->game->rules.includer_overrides_constants) {
            refuse_twice(loader, &keys->key, &keys->value,
                         " (to replace it " FO_NEEDS_FORMAT_2 ")");
        }
    }
    const fo_node *own = fo_child(root, "constants");
    const fo_node *set = fo_read_map(loader->reader, fo_child(root, "set"), "constants");
    FO_EACH_PAIR (pair, set) {
        fo_load_key_index(loader, &pair->key, own, "constant");
    }
    return merge_roots(loader, own, set, any_key);
}

const fo_node *fo_merge_levels(fo_loader *loader, const fo_node *levels, const fo_node *game) {
    return merge_roots(loader, levels, game, converted_levels);
}

const fo_node *fo_merge_kinds(fo_loader *loader, const fo_node *base, const fo_node *own) {
    return merge_roots(loader, base, own, extended_kind);
}
