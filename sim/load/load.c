// The order in which a game loads, and its smaller keys.
#include "sim/load/excerpt.h"
#include "sim/load/space.h"

#include <string.h>

static void add_builtin_signals(fo_game *game) {
    static const char *const names[] = {
        [FO_HURT] = "hurt", [FO_LANDED] = "landed",   [FO_DIED] = "died",
        [FO_BUMP] = "bump", [FO_TOUCHED] = "touched", [FO_CRUSHED] = "crushed"};
    for (fo_symbol signal = 1; fo_is_builtin_signal(game, signal); signal++) {
        fo_intern(game, names[signal]);
        fo_meaning_to_edit(game, signal)->is_sent = true;
    }
}

static bool load_format(fo_loader *loader, const fo_node *node) {
    fo_game *game = loader->game;
    game->format = (unsigned)fo_load_whole(loader, node, 1, INT32_MAX, 1);
    game->rules = fo_rules_of_format(game->format);
    return game->format <= FO_LATEST_FORMAT ||
           fo_refuse(loader->reader, node,
                     "this game is in format %u, and this release of foliot reads formats 1 to %d",
                     game->format, FO_LATEST_FORMAT);
}

bool fo_require_format_2(fo_loader *loader, const fo_node *node, const char *what) {
    return loader->game->format >= 2 ||
           fo_refuse(loader->reader, node, "%s " FO_NEEDS_FORMAT_2, what);
}

const fo_node *fo_format_2_key(fo_loader *loader, const fo_node *map, const char *key) {
    const fo_pair *pair = fo_find_pair(map, key);
    bool is_allowed =
        pair && fo_require_format_2(loader, &pair->key,
                                    fo_arena_format(&loader->reader->scratch, "\"%s\"", key));
    return is_allowed ? fo_child(map, key) : NULL;
}

static void load_basics(fo_loader *loader, const fo_node *root) {
    fo_game *game = loader->game;
    game->name = fo_read_text(loader->reader, fo_child(root, "name"));
    if (!game->name) {
        const char *file = game->sources.items[0].name, *dot = strrchr(file, '.');
        size_t size = dot ? (size_t)(dot - file) : strlen(file),
               ending = strlen(FO_SETTINGS_ENDING);
        while (fo_child(root, "set") && size > ending &&
               strncmp(file + size - ending, FO_SETTINGS_ENDING, ending) == 0) {
            size -= ending;
        }
        game->name = fo_arena_text(loader->arena, file, size);
    }
    game->tick_rate = (unsigned)fo_load_whole(loader, fo_child(root, "tick_rate"), 1, 1000, 60);
    game->dimensions = (unsigned)fo_load_whole(loader, fo_child(root, "dimensions"), 2, 3, 2);
    game->look = fo_read_json(loader->reader, fo_child(root, "look"));
}

static void load_limits(fo_loader *loader, const fo_node *node) {
    static const fo_form form = {"\"limits\"", 0, {"entities", "effects", "loops", "paths"}};
    fo_game *game = loader->game;
    fo_read_form(loader->reader, node, &form);
    game->limits.entities =
        fo_load_whole(loader, fo_child(node, "entities"), 1, INT32_MAX, 1000000);
    game->limits.effects = fo_load_whole(loader, fo_child(node, "effects"), 1, INT32_MAX, 4000000);
    game->limits.loops = fo_load_whole(loader, fo_child(node, "loops"), 1, INT32_MAX, 100000000);
    game->limits.paths =
        fo_load_whole(loader, fo_format_2_key(loader, node, "paths"), 1, INT32_MAX, 100000000);
}

static void load_invariants(fo_loader *loader, const fo_node *map) {
    FO_EACH_PAIR (pair, fo_read_map(loader->reader, map, "conditions")) {
        fo_script condition = fo_read_script(loader->reader, &pair->value);
        if (condition.text) {
            *FO_ADD(loader->arena, loader->game->invariants) =
                (fo_invariant){fo_read_text(loader->reader, &pair->key), condition};
        } else if (pair->value.shape == FO_EMPTY) {
            fo_refuse(loader->reader, &pair->key, "an invariant needs a condition");
        }
    }
}

static fo_renames load_rename_map(fo_loader *loader, const fo_node *map) {
    fo_renames renames = {0};
    FO_EACH_PAIR (pair, fo_read_map(loader->reader, map, "old names to new ones")) {
        const char *to = fo_read_text(loader->reader, &pair->value);
        if (to) {
            *FO_ADD(loader->arena, renames) =
                (fo_rename){fo_read_text(loader->reader, &pair->key), to};
        }
    }
    return renames;
}

static void load_renames(fo_loader *loader, const fo_node *node) {
    static const fo_form form = {
        "\"renames\"", 0, {"kinds", "machines", "states", "vars", "zones"}};
    fo_game *game = loader->game;
    fo_read_form(loader->reader, node, &form);
    game->renames.kinds = load_rename_map(loader, fo_child(node, "kinds"));
    game->renames.machines = load_rename_map(loader, fo_child(node, "machines"));
    game->renames.states = load_rename_map(loader, fo_child(node, "states"));
    game->renames.vars = load_rename_map(loader, fo_child(node, "vars"));
    game->renames.zones = load_rename_map(loader, fo_child(node, "zones"));
}

// `alone` removes every placement but these, so that one enemy can be studied in its own level.
static void load_alone(fo_loader *loader, const fo_node *node) {
    if (!node) {
        return;
    }
    fo_node list = fo_as_list(node);
    loader->game->entities = fo_load_placements(loader, &list, NULL);
    FO_EACH (zone, loader->game->zones) {
        zone->entities.count = zone->waves.count = 0;
        zone->repeats = false;
    }
}

bool fo_load_game(fo_loader *loader, const fo_node *root) {
    fo_game *game = loader->game;
    loader->constants = fo_child(root, "constants");
    if (!load_format(loader, fo_child(root, "format"))) {
        return false;
    }
    loader->constants = fo_merge_constants(loader, root);
    add_builtin_signals(game);
    fo_load_excerpt_names(loader, root);
    load_basics(loader, root);
    load_limits(loader, fo_child(root, "limits"));
    game->constants = fo_load_settings(loader, loader->constants, "constants");
    game->shared = fo_load_settings(loader, fo_child(root, "shared"), "shared vars");
    fo_load_public(loader, fo_child(root, "public"), &game->shared, false);
    fo_read_tables(loader, fo_format_2_key(loader, root, "tables"));
    fo_load_inputs(loader, fo_child(root, "inputs"));
    fo_load_functions(loader, fo_child(root, "functions"));
    fo_load_animations(loader, fo_child(root, "animations"));
    fo_load_machines(loader, fo_child(root, "machines"));
    fo_load_kinds(loader, fo_child(root, "kinds"));

    // After the kinds, whose vars its fields become.
    loader->root = root = fo_load_levels(loader, root);
    if (!root) {
        return false;
    }
    fo_load_world(loader, fo_child(root, "world"));
    fo_load_zones(loader, fo_child(root, "zones"));
    fo_load_player(loader, fo_child(root, "player"));
    fo_load_kept_vars(loader, fo_format_2_key(loader, fo_child(root, "player"), "keep"));
    game->entities = fo_load_placements(loader, fo_child(root, "entities"), NULL);
    if (!loader->reader->report->error_count) {
        fo_load_links(loader, root);
        fo_warn_of_useless_portals(loader);
    }
    load_alone(loader, fo_child(root, "alone"));
    load_invariants(loader, fo_child(root, "invariants"));
    load_renames(loader, fo_child(root, "renames"));
    fo_load_tables(loader);
    fo_check_bare_names(loader);
    return true;
}
