// Zones, with their portals, neighbours and waves.
#include "sim/load/space.h"

#include <string.h>

static const fo_form zone_form = {"a zone",
                                  0,
                                  {"waves", "entities", "start", "repeat", "bounds", "solids",
                                   "portals", "on_entry", "on_exit", "look", "regions",
                                   "neighbours", "id"}};

static void declare_zone(fo_loader *loader, const fo_pair *pair) {
    fo_game *game = loader->game;
    fo_zone zone = {fo_read_text(loader->reader, &pair->key)};
    fo_read_form(loader->reader, &pair->value, &zone_form);
    zone.symbol = fo_intern(game, zone.name);
    zone.id = fo_read_text(loader->reader, fo_format_2_key(loader, &pair->value, "id"));
    zone.space = fo_child(&pair->value, "bounds") ? fo_load_space(loader, &pair->value) : 0;
    fo_meaning_to_edit(game, zone.symbol)->zone = (uint32_t)game->zones.count;
    *FO_ADD(loader->arena, game->zones) = zone;
}

// The bounded zone that `node` names, or 0.
static fo_symbol load_destination(fo_loader *loader, const fo_node *node, const char *what) {
    uint32_t index = fo_load_index(loader, node, FO_AS_ZONE);
    const fo_zone *target = index == FO_NO_INDEX ? NULL : &loader->game->zones.items[index];
    if (target && !target->space) {
        fo_refuse(loader->reader, node, "%s, and the zone \"%s\" has no \"bounds\"", what,
                  target->name);
    }
    return target && target->space ? target->symbol : 0;
}

static void load_neighbour(fo_loader *loader, const fo_node *node, fo_zone *zone) {
    static const fo_form form = {"a neighbour", 2, {"zone", "offset"}};
    if (!fo_read_form(loader->reader, node, &form)) {
        return;
    }
    fo_neighbour neighbour = {.offset = fo_load_vec(loader, fo_child(node, "offset"))};
    neighbour.zone =
        load_destination(loader, fo_child(node, "zone"), "a neighbour is a bounded zone");
    if (neighbour.zone) {
        *FO_ADD(loader->arena, zone->neighbours) = neighbour;
    }
}

static void load_portal(fo_loader *loader, const fo_node *node, fo_zone *zone) {
    static const fo_form form = {"a portal", 4, {"min", "max", "to", "at", "look"}};
    if (!fo_read_form(loader->reader, node, &form)) {
        return;
    }
    fo_portal portal = {fo_load_box(loader, node)};
    portal.at = fo_load_vec(loader, fo_child(node, "at"));
    portal.where = fo_node_where(loader->reader, node);
    portal.look = fo_read_json(loader->reader, fo_child(node, "look"));
    portal.to = load_destination(loader, fo_child(node, "to"), "a portal leads to a bounded zone");
    if (portal.to) {
        *FO_ADD(loader->arena, zone->portals) = portal;
    }
}

static void load_on_entry(fo_loader *loader, const fo_node *node, fo_zone *zone) {
    const fo_game *game = loader->game;
    if (!node || !fo_check_name(loader, node, FO_LABEL) || strcmp(node->text, "keep") == 0) {
        return;
    }
    zone->resets_on_entry = strcmp(node->text, "reset") == 0;
    zone->entry_signal = zone->resets_on_entry ? 0 : fo_load_signal(loader, node);
    if (!zone->entry_signal || fo_meaning_of(game, zone->entry_signal)->is_heard ||
        fo_has_said_enough(loader->reader)) {
        return;
    }
    fo_guess guess = {.wrong = node->text};
    fo_guess_consider(&guess, "keep");
    fo_guess_consider(&guess, "reset");
    for (fo_symbol signal = 1; signal < game->symbols.texts.count; signal++) {
        if (fo_meaning_of(game, signal)->is_heard && !fo_is_builtin_signal(game, signal)) {
            fo_guess_consider(&guess, fo_game_spell(game, signal));
        }
    }
    fo_refuse(loader->reader, node,
              "on_entry is keep, reset, or a signal that some transition hears, not \"%s\"%s",
              node->text, fo_guess_hint(&guess));
}

static void load_bounded_zone(fo_loader *loader, const fo_node *node, fo_zone *zone) {
    static const char *const exits[] = {
        [FO_EXIT_KEEP] = "keep", [FO_EXIT_PAUSE] = "pause", [FO_EXIT_CLEAR] = "clear", NULL};
    static const char *const starts[] = {"at_once", "on_entry", NULL};
    unsigned on_exit = FO_EXIT_KEEP, start = 0;
    fo_read_word(loader->reader, fo_child(node, "on_exit"), exits, &on_exit);
    fo_read_word(loader->reader, fo_child(node, "start"), starts, &start);
    zone->on_exit = (fo_on_exit)on_exit;
    zone->starts_on_entry = start;
    load_on_entry(loader, fo_child(node, "on_entry"), zone);
    FO_EACH_ITEM (portal, fo_read_list(loader->reader, fo_child(node, "portals"), "portals")) {
        load_portal(loader, portal, zone);
    }
    const fo_node *neighbours = fo_format_2_key(loader, node, "neighbours");
    FO_EACH_ITEM (neighbour, fo_read_list(loader->reader, neighbours, "neighbours")) {
        load_neighbour(loader, neighbour, zone);
    }
}

static void refuse_keys_that_need_bounds(fo_loader *loader, const fo_node *node) {
    static const char *const keys[] = {"solids",  "portals", "start",     "on_entry",
                                       "on_exit", "regions", "neighbours"};
    for (size_t i = 0; i < FO_COUNT(keys); i++) {
        const fo_pair *pair = fo_find_pair(node, keys[i]);
        if (pair) {
            fo_refuse(loader->reader, &pair->key,
                      "\"%s\" is for a bounded zone: give this one \"bounds\"", keys[i]);
        }
    }
}

static void load_zone(fo_loader *loader, const fo_node *node, fo_zone *zone) {
    static const fo_form wave_form = {"a wave", 0, {"delay", "entities"}};
    if (zone->space) {
        load_bounded_zone(loader, node, zone);
    } else {
        refuse_keys_that_need_bounds(loader, node);
    }
    zone->entities = fo_load_placements(loader, fo_child(node, "entities"), zone);
    FO_EACH_ITEM (item, fo_load_wave_list(loader, fo_child(node, "waves"))) {
        fo_read_form(loader->reader, item, &wave_form);
        fo_wave *wave = FO_ADD(loader->arena, zone->waves);
        wave->delay = fo_load_time(loader, fo_child(item, "delay"));
        wave->entities = fo_load_placements(loader, fo_child(item, "entities"), zone);
    }
    zone->repeats = fo_load_bool(loader, fo_child(node, "repeat"), false);
    zone->look = fo_read_json(loader->reader, fo_child(node, "look"));

    bool takes_time = false;
    FO_EACH (wave, zone->waves) {
        takes_time |= wave->delay > 0;
        FO_EACH (placement, wave->entities) {
            takes_time |= placement->extras->count > 0;
        }
    }
    if (zone->repeats && !takes_time) {
        zone->repeats = fo_refuse(loader->reader, fo_child(node, "repeat"),
                                  "a zone that repeats needs a wave with an entity or a delay, or "
                                  "its rounds would never end");
    }
}

void fo_load_zones(fo_loader *loader, const fo_node *map) {
    map = fo_load_names(loader, map, "zones", FO_LABEL);
    FO_EACH_PAIR (pair, map) {
        declare_zone(loader, pair);
    }
    FO_EACH_PAIR (pair, map) {
        load_zone(loader, &pair->value, &loader->game->zones.items[pair - map->pairs]);
    }
}
