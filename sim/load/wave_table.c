// A zone's waves from a table. Each row is a placement, and rows with the same `wave` come
// together. They are turned into the nodes of waves that are written out, so that both load the
// same way.
#include "sim/load/loader.h"

#include <string.h>
#include <strings.h>

typedef FO_LIST(fo_pair) pairs;

typedef struct wave {
    int64_t number;
    const fo_node *delay;
    FO_LIST(fo_node) placements;
    uint32_t offset;
} wave;

typedef FO_LIST(wave) waves;

// Spreadsheets change the case of letters, so a kind is found whatever its case.
static const fo_kind *find_kind(const fo_game *game, const fo_node *name) {
    const fo_kind *found = NULL;
    for (size_t i = 0; name->shape == FO_SCALAR && i < game->kinds.count; i++) {
        const fo_kind *kind = &game->kinds.items[i];
        if (strcmp(kind->name, name->text) == 0) {
            return kind;
        }
        found = strcasecmp(kind->name, name->text) == 0 ? kind : found;
    }
    return found;
}

static bool is_placement_key(const char *key) {
    static const char *const keys[] = {"at",   "count",  "facing",  "growth",
                                       "size", "spread", "velocity"};
    for (size_t i = 0; i < FO_COUNT(keys); i++) {
        if (strcmp(key, keys[i]) == 0) {
            return true;
        }
    }
    return false;
}

// A column that is a var of the kind sets that var. Any other column is left for scripts.
static fo_node placement_of(fo_loader *loader, const fo_node *row) {
    fo_arena *scratch = &loader->reader->scratch;
    const fo_pair *named = fo_find_pair(row, "kind");
    const fo_kind *kind = find_kind(loader->game, &named->value);
    pairs keys = {0}, vars = {0};
    *FO_ADD(scratch, keys) = (fo_pair){
        named->key, kind ? fo_make_scalar(kind->name, named->value.offset) : named->value};
    FO_EACH_PAIR (cell, row) {
        if (is_placement_key(cell->key.text)) {
            *FO_ADD(scratch, keys) = *cell;
        } else if (kind && fo_find_setting(&kind->vars, cell->key.text)) {
            *FO_ADD(scratch, vars) = *cell;
        }
    }
    if (vars.count) {
        *FO_ADD(scratch, keys) = (fo_pair){fo_make_scalar("vars", row->offset),
                                           fo_make_map(vars.items, vars.count, row->offset)};
    }
    return fo_make_map(keys.items, keys.count, row->offset);
}

// The waves stay in the order of their numbers.
static wave *wave_numbered(fo_loader *loader, waves *all, int64_t number, uint32_t offset) {
    size_t place = all->count;
    while (place && all->items[place - 1].number > number) {
        place--;
    }
    if (place && all->items[place - 1].number == number) {
        return &all->items[place - 1];
    }
    FO_ADD(&loader->reader->scratch, *all)->number = 0;
    memmove(all->items + place + 1, all->items + place, (all->count - 1 - place) * sizeof(wave));
    all->items[place] = (wave){number, .offset = offset};
    return &all->items[place];
}

static void add_row(fo_loader *loader, wave *to, const fo_node *row) {
    const fo_node *delay = fo_child(row, "delay");
    if (delay && to->delay && fo_load_time(loader, delay) != fo_load_time(loader, to->delay)) {
        fo_refuse(loader->reader, delay,
                  "a wave has one delay, and line %u gives this wave another; leave the cell "
                  "empty, or start a new wave",
                  fo_node_where(loader->reader, to->delay).line);
    }
    to->delay = to->delay ? to->delay : delay;
    if (fo_child(row, "kind")) {
        fo_node placement = placement_of(loader, row);
        *FO_ADD(&loader->reader->scratch, to->placements) = placement;
    } else if (fo_child(row, "count") || !delay) {
        fo_refuse(
            loader->reader, row,
            "this row of waves has no \"kind\"; the columns are wave, delay, kind, count and at");
    }
}

static fo_node wave_node(fo_loader *loader, const wave *from) {
    fo_pair *keys = FO_NEW(&loader->reader->scratch, fo_pair, 2);
    keys[0] = (fo_pair){fo_make_scalar("entities", from->offset),
                        fo_make_list(from->placements.items, from->placements.count, from->offset)};
    keys[1] = (fo_pair){fo_make_scalar("delay", from->offset),
                        from->delay ? *from->delay : (fo_node){.shape = FO_EMPTY}};
    return fo_make_map(keys, 2, from->offset);
}

const fo_node *fo_load_wave_list(fo_loader *loader, const fo_node *node) {
    if (!node || node->shape != FO_SCALAR || loader->game->format < 2) {
        return fo_read_list(loader->reader, node, "waves");
    }
    uint32_t index = fo_load_key_index(loader, node, loader->tables, "table");
    const fo_node *rows = index == FO_NO_INDEX ? NULL : &loader->tables->pairs[index].value;
    waves all = {0};
    int64_t number = -1;
    FO_EACH_ITEM (row, fo_read_list(loader->reader, rows, "rows of waves")) {
        // An empty cell means the wave of the row above.
        number = fo_load_whole(loader, fo_child(row, "wave"), 0, FO_MAX_NAMES, number);
        if (number < 0) {
            fo_refuse(loader->reader, row,
                      "a table of waves needs a column \"wave\", which numbers them");
            break;
        }
        add_row(loader, wave_numbered(loader, &all, number, row->offset), row);
    }
    fo_node *list = FO_NEW(&loader->reader->scratch, fo_node, all.count + 1);
    for (size_t i = 0; i < all.count; i++) {
        list[i + 1] = wave_node(loader, &all.items[i]);
    }
    *list = fo_make_list(list + 1, all.count, node->offset);
    return list;
}
