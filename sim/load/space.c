#include "sim/load/space.h"

static const fo_form box_form = {"a box", 2, {"min", "max"}};

static fo_box load_box(fo_loader *loader, const fo_node *node) {
    return fo_read_form(loader->reader, node, &box_form) ? fo_load_box(loader, node) : (fo_box){0};
}

// Why a slope cannot be here, or NULL.
static const char *fault_of_slope(const fo_game *game, const fo_box *box) {
    if (game->dimensions != 2) {
        return "slopes are for games in two dimensions";
    }
    if (fo_down_of(game->gravity).axis != 1) {
        return "slopes need gravity that pulls mostly along y";
    }
    return box->min.x == box->max.x || box->min.y == box->max.y
               ? "a slope needs a box with both a width and a height"
               : NULL;
}

static fo_solid load_solid(fo_loader *loader, const fo_node *node) {
    static const fo_form form = {"a box", 2, {"min", "max", "type"}};
    size_t errors = loader->reader->report->error_count;
    if (!fo_read_form(loader->reader, node, &form)) {
        return (fo_solid){0};
    }
    const fo_node *type = fo_format_2_key(loader, node, "type");
    unsigned index = FO_SOLID_FULL;
    fo_read_word(loader->reader, type, fo_solid_type_words, &index);
    fo_solid solid = {fo_load_box(loader, node), (fo_solid_type)index};
    const char *fault = fo_is_slope(&solid) ? fault_of_slope(loader->game, &solid.box) : NULL;
    if (fault && errors == loader->reader->report->error_count) {
        fo_refuse(loader->reader, type, "%s", fault);
    }
    solid.type = fault ? FO_SOLID_FULL : solid.type;
    return solid;
}

static void load_regions(fo_loader *loader, const fo_node *map, fo_space *space) {
    map = fo_load_names(loader, map, "regions", FO_LABEL);
    FO_MAKE_ROOM(loader, space->regions, fo_count_of(map, FO_MAP));
    FO_EACH_PAIR (pair, map) {
        fo_region *region = &space->regions.items[space->regions.count++];
        const fo_node *boxes = fo_read_list(loader->reader, &pair->value, "boxes");
        region->name = fo_intern(loader->game, fo_read_text(loader->reader, &pair->key));
        FO_MAKE_ROOM(loader, region->boxes, fo_count_of(boxes, FO_SEQUENCE));
        FO_EACH_ITEM (box, boxes) {
            region->boxes.items[region->boxes.count++] = load_box(loader, box);
        }
        if (!fo_tree_build(&region->tree, region->boxes.items, region->boxes.count,
                           loader->game->dimensions)) {
            fo_arena_give_up(loader->arena);
        }
    }
}

uint32_t fo_load_space(fo_loader *loader, const fo_node *node) {
    fo_game *game = loader->game;
    const fo_node *solids = fo_read_list(loader->reader, fo_child(node, "solids"), "boxes");
    size_t errors = loader->reader->report->error_count;
    fo_space *space = FO_ADD(loader->arena, game->spaces);
    space->has_bounds = fo_child(node, "bounds");
    space->bounds = load_box(loader, fo_child(node, "bounds"));
    bool has_walls = space->has_bounds && errors == loader->reader->report->error_count;
    FO_MAKE_ROOM(loader, space->solids, fo_count_of(solids, FO_SEQUENCE));
    FO_EACH_ITEM (solid, solids) {
        space->solids.items[space->solids.count++] = load_solid(loader, solid);
    }
    load_regions(loader, fo_format_2_key(loader, node, "regions"), space);
    fo_terrain_def terrain = {.dimensions = game->dimensions,
                              .solids = space->solids.items,
                              .solid_count = space->solids.count,
                              .has_bounds = has_walls,
                              .bounds = space->bounds,
                              .gravity = game->gravity,
                              .seals_seams = game->rules.seals_seams};
    if (!fo_terrain_build(&space->terrain, &terrain)) {
        fo_arena_give_up(loader->arena);
    }
    return (uint32_t)game->spaces.count - 1;
}

void fo_load_world(fo_loader *loader, const fo_node *world) {
    static const fo_form form = {"\"world\"", 0, {"gravity", "solids", "bounds", "regions"}};
    fo_read_form(loader->reader, world, &form);
    loader->game->gravity = fo_load_vec(loader, fo_child(world, "gravity"));
    fo_load_space(loader, world);
}
