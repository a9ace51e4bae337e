// Passes an LDtk level's tile layers on to clients, as `tiles` in its zone's `look`. The simulation
// never reads them.
#include "sim/load/level_convert.h"
#include "sim/load/sources.h"
#include "sim/number/decimal.h"
#include "sim/number/vec.h"

#include <inttypes.h>
#include <string.h>

// `all` leaves out the layers that are hidden in the editor. One that is named is always taken.
static bool is_chosen(fo_converter *converter, const fo_node *choice, const fo_node *layer) {
    bool is_taken = false, is_visible = true;
    fo_read_bool(converter->reader, fo_child(layer, "visible"), &is_visible);
    fo_node names = fo_as_list(choice);
    FO_EACH_ITEM (name, &names) {
        is_taken |= strcmp(name->text, fo_ldtk_text(layer, "__identifier")) == 0 ||
                    (is_visible && strcmp(name->text, "all") == 0);
    }
    return is_taken;
}

static fo_number number_or(fo_converter *converter, const fo_node *node, fo_number otherwise) {
    fo_read_number(converter->reader, node, &otherwise);
    return otherwise;
}

static void put_pair(fo_converter *converter, const fo_node *tile, const char *key, fo_vec offset) {
    const fo_node *pair = fo_child(tile, key);
    if (fo_count_of(pair, FO_SEQUENCE) != 2) {
        fo_refuse(converter->reader, tile, "a tile's \"%s\" must be two numbers", key);
        return;
    }
    for (unsigned axis = 0; axis < 2; axis++) {
        fo_number at = fo_add(number_or(converter, &pair->items[axis], 0), offset.axis[axis]);
        fo_buffer_format(converter->out, "%s, ", fo_spell(at).text);
    }
}

static void put_tiles(fo_converter *converter, const fo_node *list, fo_vec offset) {
    FO_EACH_ITEM (tile, fo_read_list(converter->reader, list, "tiles")) {
        int64_t flips = 0;
        fo_read_whole(converter->reader, fo_child(tile, "f"), 0, 3, &flips);
        fo_number alpha = number_or(converter, fo_child(tile, "a"), FO_ONE);
        fo_buffer_text(converter->out, "            - [");
        put_pair(converter, tile, "px", offset);
        put_pair(converter, tile, "src", (fo_vec){0});
        fo_buffer_format(converter->out, "%" PRId64 "%s%s]\n", flips, alpha == FO_ONE ? "" : ", ",
                         alpha == FO_ONE ? "" : fo_spell(alpha).text);
    }
}

static void put_layer(fo_converter *converter, const fo_node *node, const fo_ldtk_layer *layer) {
    const fo_node *placed = fo_child(node, "gridTiles"), *ruled = fo_child(node, "autoLayerTiles");
    const char *image = fo_ldtk_text(node, "__tilesetRelPath");
    if (!*image || fo_count_of(placed, FO_SEQUENCE) + fo_count_of(ruled, FO_SEQUENCE) == 0) {
        return;
    }
    const fo_node *tileset = fo_ldtk_find(fo_child(converter->project.definitions, "tilesets"),
                                          "uid", fo_ldtk_text(node, "__tilesetDefUid"));
    const char *project =
        fo_load_file_name(converter->loader, fo_child(converter->mapping, "file"));
    fo_buffer_text(converter->out, "        - name: ");
    fo_put_text(converter->out, layer->name);
    fo_buffer_text(converter->out, "\n          sheet: ");
    fo_put_text(converter->out, fo_join_file_name(converter->loader, project, image));
    fo_number size = number_or(converter, fo_child(tileset, "tileGridSize"), layer->cell_size);
    fo_number opacity = number_or(converter, fo_child(node, "__opacity"), FO_ONE);
    fo_buffer_format(converter->out,
                     "\n          size: %s\n          opacity: %s\n          tiles:\n",
                     fo_spell(size).text, fo_spell(opacity).text);
    put_tiles(converter, ruled, layer->offset);
    put_tiles(converter, placed, layer->offset);
}

void fo_convert_tiles(fo_converter *converter, const fo_ldtk_level *level) {
    const fo_node *choice = fo_child(converter->mapping, "tiles");
    if (!choice) {
        return;
    }
    fo_buffer_text(converter->out, "    look:\n      tiles:\n");
    // LDtk lists its layers from the front, and they are drawn from the back.
    for (size_t i = level->layers.count; i-- > 0;) {
        const fo_node *node = &fo_child(level->node, "layerInstances")->items[i];
        if (is_chosen(converter, choice, node)) {
            put_layer(converter, node, &level->layers.items[i]);
        }
    }
}
