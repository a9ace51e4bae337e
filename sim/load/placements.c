#include "sim/load/loader.h"
#include "sim/number/decimal.h"
#include "sim/space/collider.h"

enum { MOST_STUCK_WARNINGS = 10 };

#define COMMON_KEYS "kind", "at", "velocity", "vars", "facing", "spread", "size", "links"

static const fo_form player_form = {
    "\"player\"", 1, {COMMON_KEYS, "zone", "respawn", "keep", "predict"}};
static const fo_form world_form = {"a placement", 1, {COMMON_KEYS, "id", "count", "zone"}};
static const fo_form zone_form = {
    "a placement in a zone", 1, {COMMON_KEYS, "id", "count", "growth"}};

static const fo_placement_extras no_extras = {.count = 1};

static void load_list(fo_loader *loader, const fo_node *node, const fo_kind *kind, uint32_t var,
                      fo_overrides *overrides) {
    const fo_setting *list = &kind->vars.items[var];
    if (fo_count_of(node, FO_SEQUENCE) > list->list_max) {
        fo_refuse(loader->reader, node, "the list \"%s\" holds at most %u, not %u", list->name,
                  list->list_max, (unsigned)node->count);
        return;
    }
    uint32_t length = 0;
    FO_EACH_ITEM (item, fo_read_list(loader->reader, node, "values")) {
        fo_value value = fo_load_setting_like(loader, &(fo_pair){.value = *item}, list).value;
        *FO_ADD(loader->arena, *overrides) =
            (fo_override){var, value, 1 + length++ * fo_item_stride(value.type)};
    }
    *FO_ADD(loader->arena, *overrides) = (fo_override){var, {FO_INTEGER, .cell = length}};
}

fo_overrides fo_load_overrides(fo_loader *loader, const fo_node *map, const fo_kind *kind) {
    fo_overrides overrides = {0};
    FO_MAKE_ROOM(loader, overrides, fo_count_of(map, FO_MAP));
    FO_EACH_PAIR (pair, fo_read_map(loader->reader, map, "vars")) {
        uint32_t var =
            fo_load_setting_index(loader, &pair->key, &kind->vars, "var in this kind called");
        if (var != FO_NO_INDEX && kind->vars.items[var].list_max) {
            load_list(loader, &pair->value, kind, var, &overrides);
        } else if (var != FO_NO_INDEX) {
            fo_value value = fo_load_setting_like(loader, pair, &kind->vars.items[var]).value;
            *FO_ADD(loader->arena, overrides) = (fo_override){var, value};
        }
    }
    return overrides;
}

static bool load_faces_left(fo_loader *loader, const fo_node *node) {
    int64_t facing = fo_load_whole(loader, node, -1, 1, 1);
    if (!facing) {
        fo_refuse(loader->reader, node, "facing is 1 for right or -1 for left");
    }
    return facing < 0;
}

static const fo_placement_extras *load_extras(fo_loader *loader, const fo_node *node,
                                              const fo_kind *kind) {
    if (node->count == 1U + (fo_child(node, "at") != NULL)) {
        return &no_extras;
    }
    fo_placement_extras *extras = FO_NEW(loader->arena, fo_placement_extras, 1);
    extras->velocity = fo_load_vec(loader, fo_child(node, "velocity"));
    extras->spread = fo_load_extent(loader, fo_child(node, "spread"));
    extras->vars = fo_load_overrides(loader, fo_child(node, "vars"), kind);
    extras->count = (uint32_t)fo_load_whole(loader, fo_child(node, "count"), 0, FO_MAX_COPIES, 1);
    extras->growth = fo_load_amount(loader, fo_child(node, "growth"));
    extras->faces_left = load_faces_left(loader, fo_child(node, "facing"));
    const fo_node *size = fo_format_2_key(loader, node, "size");
    extras->has_size =
        size &&
        (kind->has_size ||
         fo_refuse(loader->reader, size,
                   "kind %s is a point; to give it a box here, give the kind a \"size\" too",
                   kind->name));
    extras->size = fo_load_extent(loader, size);
    uint32_t zone = fo_load_index(loader, fo_child(node, "zone"), FO_AS_ZONE);
    extras->zone = zone == FO_NO_INDEX ? 0 : loader->game->zones.items[zone].symbol;
    return extras;
}

static void warn_if_stuck(fo_loader *loader, const fo_node *node, const fo_placement *placement,
                          const fo_zone *zone) {
    const fo_game *game = loader->game;
    const fo_kind *kind = &game->kinds.items[placement->kind];
    if (placement->extras->zone) {
        zone = &game->zones.items[fo_meaning_of(game, placement->extras->zone)->zone];
    }
    fo_collider solids = {&game->spaces.items[zone ? zone->space : 0].terrain};
    fo_vec size = placement->extras->has_size ? placement->extras->size : kind->size;
    fo_vec half = {{size.x / 2, size.y / 2, size.z / 2}};
    if (kind->has_size && !kind->is_solid && loader->stuck_count < MOST_STUCK_WARNINGS &&
        fo_collider_overlaps(&solids, fo_box_around(placement->at, half))) {
        loader->stuck_count++;
        fo_report_warning(loader->reader->report, fo_node_where(loader->reader, node),
                          "the \"%s\" at x %s, y %s in %s starts inside a solid or past the "
                          "bounds, %s",
                          kind->name, fo_spell(placement->at.x).text,
                          fo_spell(placement->at.y).text, zone ? zone->name : "the world",
                          game->rules.ejects_from_solids ? "and will be put out as it first moves"
                                                         : "which will not stop it");
    }
}

static bool load_placement(fo_loader *loader, const fo_node *node, const fo_form *form,
                           const fo_zone *zone, fo_placement *placement) {
    size_t errors = loader->reader->report->error_count;
    fo_read_form(loader->reader, node, form);
    placement->kind = fo_load_index(loader, fo_child(node, "kind"), FO_AS_KIND);
    placement->at = fo_load_vec(loader, fo_child(node, "at"));
    if (placement->kind == FO_NO_INDEX) {
        return false;
    }
    placement->extras = load_extras(loader, node, &loader->game->kinds.items[placement->kind]);
    if (errors == loader->reader->report->error_count) {
        warn_if_stuck(loader, node, placement, zone);
    }
    return true;
}

fo_placements fo_load_placements(fo_loader *loader, const fo_node *list, const fo_zone *zone) {
    fo_placements placements = {0};
    FO_MAKE_ROOM(loader, placements, fo_count_of(list, FO_SEQUENCE));
    FO_EACH_ITEM (node, fo_read_list(loader->reader, list, "placements")) {
        fo_placement *placement = &placements.items[placements.count];
        if (load_placement(loader, node, zone ? &zone_form : &world_form, zone, placement)) {
            placement->ordinal = loader->ordinals[placement->kind]++;
            placements.count++;
        }
    }
    FO_EACH (placement, placements) {
        loader->ordinals[placement->kind] = 0;
    }
    return placements;
}

void fo_load_player(fo_loader *loader, const fo_node *node) {
    fo_game *game = loader->game;
    game->has_player = load_placement(loader, node, &player_form, NULL, &game->player);
    game->respawns = game->has_player && fo_child(node, "respawn");
    game->respawn = fo_load_time(loader, fo_child(node, "respawn"));
    loader->predicts = fo_load_bool(loader, fo_format_2_key(loader, node, "predict"), false);
    if (!game->has_player) {
        game->player = (fo_placement){.extras = &no_extras};
    }
}
