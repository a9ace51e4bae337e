#include "sim/ldtk/project.h"

#include "sim/base/text.h"
#include "sim/number/vec.h"

#include <string.h>

typedef struct importer {
    fo_reader *reader;
    fo_read_source *read;
    void *context;
    fo_ldtk *project;
    size_t cell_count;
} importer;

const char *fo_ldtk_text(const fo_node *map, const char *key) {
    const fo_node *node = fo_child(map, key);
    return node && node->shape == FO_SCALAR ? node->text : "";
}

const fo_node *fo_ldtk_find(const fo_node *list, const char *key, const char *text) {
    FO_EACH_ITEM (item, list) {
        if (strcmp(fo_ldtk_text(item, key), text) == 0) {
            return item;
        }
    }
    return NULL;
}

fo_vec fo_ldtk_centre(const fo_ldtk_entity *entity, fo_vec size) {
    fo_vec centre = {0};
    for (unsigned axis = 0; axis < 2; axis++) {
        fo_number share = fo_subtract(FO_ONE / 2, entity->pivot.axis[axis]);
        centre.axis[axis] = fo_add(entity->point.axis[axis], fo_multiply(size.axis[axis], share));
    }
    return centre;
}

fo_vec fo_ldtk_corner(const fo_ldtk_layer *layer, int64_t column, int64_t row) {
    fo_vec cells = {{fo_whole(column), fo_whole(row)}};
    return fo_vec_add(layer->offset, fo_vec_multiply(cells, layer->cell_size));
}

static const fo_node *need(importer *im, const fo_node *map, const char *key) {
    const fo_node *node = fo_child(map, key);
    if (!node) {
        fo_refuse(im->reader, map, "LDtk writes \"%s\" here, and it is missing", key);
    }
    return node;
}

static const char *need_text(importer *im, const fo_node *map, const char *key) {
    const char *text = fo_read_text(im->reader, need(im, map, key));
    return text ? text : "";
}

static int64_t need_count(importer *im, const fo_node *map, const char *key, int64_t most) {
    int64_t count = 0;
    fo_read_whole(im->reader, need(im, map, key), 0, most, &count);
    return count;
}

static fo_vec read_xy(importer *im, const fo_node *x, const fo_node *y) {
    fo_vec vec = {0};
    fo_read_number(im->reader, x, &vec.x);
    fo_read_number(im->reader, y, &vec.y);
    return vec;
}

static fo_vec read_keys(importer *im, const fo_node *map, const char *x, const char *y) {
    return read_xy(im, fo_child(map, x), fo_child(map, y));
}

static fo_vec read_pair(importer *im, const fo_node *node) {
    if (node && fo_count_of(node, FO_SEQUENCE) != 2) {
        fo_refuse_shape(im->reader, node, "two numbers");
        node = NULL;
    }
    return node ? read_xy(im, &node->items[0], &node->items[1]) : (fo_vec){0};
}

static void read_entity(importer *im, const fo_node *node, fo_ldtk_entity *entity) {
    entity->node = node;
    entity->name = need_text(im, node, "__identifier");
    entity->id = fo_ldtk_text(node, "iid");
    entity->point = fo_vec_add(read_pair(im, need(im, node, "px")), entity->layer->offset);
    const fo_node *pivot = fo_child(node, "__pivot");
    // Early versions keep the size and pivot only in the entity's definition.
    const fo_node *shape = pivot ? node
                                 : fo_ldtk_find(fo_child(im->project->definitions, "entities"),
                                                "identifier", entity->name);
    entity->size = read_keys(im, shape, "width", "height");
    entity->pivot = pivot ? read_pair(im, pivot) : read_keys(im, shape, "pivotX", "pivotY");
}

bool fo_ldtk_is_resized(const fo_ldtk *project, fo_reader *reader, const fo_ldtk_entity *entity) {
    const fo_node *definition =
        fo_ldtk_find(fo_child(project->definitions, "entities"), "identifier", entity->name);
    fo_vec usual = entity->size;
    fo_read_number(reader, fo_child(definition, "width"), &usual.x);
    fo_read_number(reader, fo_child(definition, "height"), &usual.y);
    return usual.x != entity->size.x || usual.y != entity->size.y;
}

bool fo_ldtk_levels_touch(const fo_ldtk_level *a, const fo_ldtk_level *b) {
    return a != b && a->world == b->world && a->depth == b->depth &&
           fo_boxes_are_flush(&(fo_box){a->place, fo_vec_add(a->place, a->size)},
                              &(fo_box){b->place, fo_vec_add(b->place, b->size)}, 2);
}

// Before version 0.8 a grid lists only its filled cells, with values from 0.
static void read_sparse_cells(importer *im, const fo_node *list, uint32_t *cells, size_t count) {
    FO_EACH_ITEM (item, fo_read_list(im->reader, list, "cells")) {
        int64_t place = need_count(im, item, "coordId", (int64_t)count - 1);
        cells[place] = (uint32_t)need_count(im, item, "v", INT32_MAX) + 1;
    }
}

static const uint32_t *read_cells(importer *im, const fo_node *node, const fo_ldtk_layer *layer) {
    uint64_t count = (uint64_t)layer->columns * layer->rows;
    if (count > FO_MAX_CELLS - im->cell_count) {
        fo_refuse(im->reader, node, "a project has at most %d IntGrid cells", FO_MAX_CELLS);
        return NULL;
    }
    im->cell_count += (size_t)count;
    uint32_t *cells = FO_NEW(&im->reader->scratch, uint32_t, (size_t)count + 1);
    const fo_node *list = fo_child(node, "intGridCsv");
    if (!list) {
        read_sparse_cells(im, need(im, node, "intGrid"), cells, (size_t)count);
    } else if (fo_count_of(list, FO_SEQUENCE) != count) {
        fo_refuse(im->reader, list, "the layer \"%s\" is %zu by %zu cells, but this lists %zu",
                  layer->name, layer->columns, layer->rows, fo_count_of(list, FO_SEQUENCE));
    } else {
        for (size_t i = 0; i < count; i++) {
            int64_t value = 0;
            fo_read_whole(im->reader, &list->items[i], 0, INT32_MAX, &value);
            cells[i] = (uint32_t)value;
        }
    }
    return cells;
}

static void read_layer(importer *im, const fo_node *node, fo_ldtk_level *level) {
    fo_ldtk_layer *layer = &level->layers.items[level->layers.count++];
    layer->name = need_text(im, node, "__identifier");
    layer->columns = (size_t)need_count(im, node, "__cWid", FO_MAX_CELLS);
    layer->rows = (size_t)need_count(im, node, "__cHei", FO_MAX_CELLS);
    layer->cell_size = need_count(im, node, "__gridSize", INT32_MAX) * FO_ONE;
    layer->offset = read_keys(im, node, "__pxTotalOffsetX", "__pxTotalOffsetY");
    if (strcmp(need_text(im, node, "__type"), "IntGrid") == 0) {
        layer->cells = read_cells(im, node, layer);
    }
    FO_EACH_ITEM (item, fo_read_list(im->reader, fo_child(node, "entityInstances"), "entities")) {
        fo_ldtk_entity *entity = FO_ADD(&im->reader->scratch, level->entities);
        entity->layer = layer;
        read_entity(im, item, entity);
    }
}

// A level without layers is only the header of one that has a file of its own.
static const fo_node *whole_level(importer *im, const fo_node *node) {
    if (fo_child(node, "layerInstances")) {
        return node;
    }
    const fo_node *path = need(im, node, "externalRelPath");
    const char *name = fo_read_text(im->reader, path);
    fo_source source = {name};
    fo_error error;
    if (name && !im->read(im->context, name, &source, &error)) {
        fo_refuse(im->reader, path, "cannot read the level file \"%s\": %s", name, error.message);
        return NULL;
    }
    return name ? fo_read_data(im->reader, source) : NULL;
}

// In a linear layout LDtk gives levels no places, and lays them end to end.
static void read_place(importer *im, const fo_node *header, fo_ldtk_level *level) {
    const char *layout = fo_ldtk_text(level->world, "worldLayout");
    if (!fo_starts_with(layout, "Linear")) {
        level->place = read_keys(im, header, "worldX", "worldY");
        fo_read_number(im->reader, fo_child(header, "worldDepth"), &level->depth);
    } else if (level > im->project->levels.items && level[-1].world == level->world) {
        unsigned axis = strcmp(layout, "LinearVertical") == 0;
        level->place.axis[axis] = fo_add(level[-1].place.axis[axis], level[-1].size.axis[axis]);
    }
}

static void read_level(importer *im, const fo_node *world, const fo_node *header) {
    const fo_node *node = whole_level(im, header);
    if (!node) {
        return;
    }
    fo_ldtk_level *level = FO_ADD(&im->reader->scratch, im->project->levels);
    level->node = node;
    level->name = need_text(im, node, "identifier");
    level->id = fo_ldtk_text(header, "iid");
    level->world = world;
    read_place(im, header, level);
    level->size.x = need_count(im, node, "pxWid", INT32_MAX) * FO_ONE;
    level->size.y = need_count(im, node, "pxHei", INT32_MAX) * FO_ONE;
    const fo_node *layers = fo_read_list(im->reader, need(im, node, "layerInstances"), "layers");
    // Made whole at once, because entities point at their layers.
    level->layers.capacity = fo_count_of(layers, FO_SEQUENCE);
    level->layers.items = FO_NEW(&im->reader->scratch, fo_ldtk_layer, level->layers.capacity);
    FO_EACH_ITEM (layer, layers) {
        read_layer(im, layer, level);
    }
}

static void read_world(importer *im, const fo_node *world) {
    FO_EACH_ITEM (level, fo_read_list(im->reader, fo_child(world, "levels"), "levels")) {
        if (im->project->levels.count == FO_MAX_LEVELS || fo_has_said_enough(im->reader)) {
            fo_refuse(im->reader, level, "a project has at most %d levels", FO_MAX_LEVELS);
            return;
        }
        read_level(im, world, level);
    }
}

bool fo_read_ldtk(fo_reader *reader, fo_source source, fo_read_source *read, void *context,
                  fo_ldtk *project) {
    size_t errors = reader->report->error_count;
    const fo_node *root = fo_read_data(reader, source);
    if (!root) {
        return false;
    }
    *project = (fo_ldtk){fo_child(root, "defs")};
    if (!project->definitions) {
        return fo_refuse(reader, root, "%s",
                         fo_child(root, "layerInstances")
                             ? "this is one level of an LDtk project; give the project's .ldtk file"
                             : "this is not an LDtk project: it has no \"defs\"");
    }
    importer im = {reader, read, context, project};
    read_world(&im, root);
    FO_EACH_ITEM (world, fo_read_list(reader, fo_child(root, "worlds"), "worlds")) {
        read_world(&im, world);
    }
    fo_index_references(project, &reader->scratch);
    return errors == reader->report->error_count;
}
