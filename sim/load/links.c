// Placements' `id` and `links`. A link may name a placement that is written later, or in another
// zone, so these are read once every list of placements has loaded.
#include "sim/load/loader.h"

#include <string.h>

typedef struct named {
    const fo_node *id;
    fo_placed placed;
} named;

typedef struct linker {
    fo_loader *loader;
    FO_LIST(named) ids; // In order, once all are known.
} linker;

typedef void visit_placement(linker *l, const fo_node *node, fo_placed placed);

static void note_id(linker *l, const fo_node *node, fo_placed placed) {
    const fo_node *id = fo_format_2_key(l->loader, node, "id");
    if (id && (id->shape == FO_SCALAR || fo_refuse_shape(l->loader->reader, id, "a name"))) {
        *FO_ADD(&l->loader->reader->scratch, l->ids) = (named){id, placed};
    }
}

// Two of one name are a mistake, and stay in the order in which they were written.
static int compare_ids(const void *left, const void *right) {
    const named *a = left, *b = right;
    int order = strcmp(a->id->text, b->id->text);
    return order ? order : (a->id->offset > b->id->offset) - (a->id->offset < b->id->offset);
}

static int compare_with_id(const void *text, const void *item) {
    return strcmp(text, ((const named *)item)->id->text);
}

static void sort_ids(linker *l) {
    if (l->ids.count) {
        qsort(l->ids.items, l->ids.count, sizeof *l->ids.items, compare_ids);
    }
    for (size_t i = 1; i < l->ids.count; i++) {
        const fo_node *id = l->ids.items[i].id;
        if (strcmp(id->text, l->ids.items[i - 1].id->text) == 0) {
            fo_refuse(l->loader->reader, id, "two placements have the id \"%s\"", id->text);
        }
    }
}

static void add_link(linker *l, const fo_node *id, fo_link link) {
    fo_loader *loader = l->loader;
    if (id->shape != FO_SCALAR) {
        fo_refuse_shape(loader->reader, id, "the id of a placement");
        return;
    }
    const named *target = l->ids.count ? bsearch(id->text, l->ids.items, l->ids.count,
                                                 sizeof *target, compare_with_id)
                                       : NULL;
    if (!target && !fo_has_said_enough(loader->reader)) {
        fo_guess guess = {.wrong = id->text};
        FO_EACH (known, l->ids) {
            fo_guess_consider(&guess, known->id->text);
        }
        fo_refuse(loader->reader, id, "no placement has the id \"%s\"%s", id->text,
                  fo_guess_hint(&guess));
    } else if (loader->game->links.count == FO_MAX_NAMES) {
        fo_refuse(loader->reader, id, "a game has at most %d links", FO_MAX_NAMES);
    } else if (target) {
        link.target = target->placed;
        *FO_ADD(loader->arena, loader->game->links) = link;
    }
}

static void read_links(linker *l, const fo_node *node, fo_link link) {
    fo_loader *loader = l->loader;
    const fo_settings *vars = &loader->game->kinds.items[link.holder.kind].vars;
    const fo_node *map = fo_format_2_key(loader, node, "links");
    FO_EACH_PAIR (pair, fo_read_map(loader->reader, map, "vars to ids")) {
        link.var = fo_load_setting_index(loader, &pair->key, vars, "var in this kind called");
        if (link.var == FO_NO_INDEX) {
            continue;
        }
        const fo_setting *var = &vars->items[link.var];
        fo_node ids = fo_as_list(&pair->value);
        if (var->value.type != FO_ENTITY) {
            fo_refuse(loader->reader, &pair->key,
                      "a link sets a var that holds an entity, and \"%s\" has the type %s",
                      var->name, fo_type_word(var->value.type));
        } else if (ids.count > FO_MAX(var->list_max, 1)) {
            fo_refuse(loader->reader, &pair->value, "\"%s\" holds at most %u, not %u", var->name,
                      FO_MAX(var->list_max, 1), (unsigned)ids.count);
        } else {
            FO_EACH_ITEM (id, &ids) {
                link.item = var->list_max ? (uint32_t)(id - ids.items) + 1 : 0;
                add_link(l, id, link);
            }
        }
    }
}

static void note_links(linker *l, const fo_node *node, fo_placed placed) {
    read_links(l, node, (fo_link){placed});
}

static const fo_pair *linking_key(const fo_node *node) {
    const fo_pair *id = fo_find_pair(node, "id");
    return id ? id : fo_find_pair(node, "links");
}

static void refuse_key(const linker *l, const fo_pair *pair, const char *place) {
    if (pair) {
        fo_refuse(l->loader->reader, &pair->key,
                  "\"%s\" is for a placement of one entity, and not for %s", pair->key.text, place);
    }
}

static void visit_list(linker *l, const fo_node *list, const fo_placements *placements,
                       fo_symbol zone, visit_placement *visit) {
    FO_EACH_ITEM (node, list) {
        const fo_placement *placement = &placements->items[node - list->items];
        if (placement->extras->count != 1 || placement->extras->growth) {
            refuse_key(l, linking_key(node), "one with a `count` or `growth`");
        } else if (linking_key(node)) {
            visit(l, node, (fo_placed){zone, placement->kind, placement->ordinal});
        }
    }
}

static void visit_all(linker *l, const fo_node *root, visit_placement *visit) {
    const fo_game *game = l->loader->game;
    visit_list(l, fo_child(root, "entities"), &game->entities, 0, visit);
    FO_EACH (zone, game->zones) {
        const fo_node *node = fo_child(fo_child(root, "zones"), zone->name);
        visit_list(l, fo_child(node, "entities"), &zone->entities, zone->symbol, visit);
        FO_EACH_ITEM (wave, fo_child(node, "waves")) {
            FO_EACH_ITEM (placement, fo_child(wave, "entities")) {
                refuse_key(l, linking_key(placement), "one in a wave");
            }
        }
    }
}

void fo_load_links(fo_loader *loader, const fo_node *root) {
    const fo_game *game = loader->game;
    const fo_node *player = fo_child(root, "player");
    linker l = {loader};
    visit_all(&l, root, note_id);
    sort_ids(&l);
    visit_all(&l, root, note_links);
    if (game->has_player) {
        refuse_key(&l, fo_find_pair(player, "id"), "the player's");
        read_links(&l, player, (fo_link){{.kind = game->player.kind}, .is_players = true});
    }
}
