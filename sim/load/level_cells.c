// An LDtk level's IntGrid cells, as the solids and regions of its zone.
#include "sim/load/level_convert.h"

#include <string.h>

// What the cells that are being covered become.
typedef struct target {
    fo_buffer *out;
    fo_solid_type type;
    const char *indent;
} target;

static void put_box(void *context, fo_box box) {
    const target *t = context;
    fo_buffer_text(t->out, t->indent);
    fo_open_box(t->out, box);
    if (t->type != FO_SOLID_FULL) {
        fo_buffer_format(t->out, ", type: %s", fo_solid_type_words[t->type]);
    }
    fo_buffer_text(t->out, "}\n");
}

static void mark_value(fo_converter *converter, const fo_ldtk_layer *layer, const fo_node *node,
                       bool *marks) {
    const fo_node *definition =
        fo_ldtk_find(fo_child(converter->project.definitions, "layers"), "identifier", layer->name);
    uint32_t value = fo_mapped_value(converter, definition, node);
    for (size_t i = 0; i < layer->columns * layer->rows; i++) {
        marks[i] |= layer->cells[i] == value;
    }
}

// Marks the cells whose values a map takes to `word`.
static void mark_word(fo_converter *converter, const fo_ldtk_layer *layer, const fo_node *map,
                      const char *word, bool *marks) {
    FO_EACH_PAIR (pair, map) {
        if (strcmp(pair->value.text, word) == 0) {
            mark_value(converter, layer, &pair->key, marks);
        }
    }
}

// Covering clears the marks, so one array serves every layer of a project.
static bool *marks_for(fo_converter *converter, const fo_ldtk_layer *layer) {
    size_t count = layer->columns * layer->rows;
    if (count > converter->mark_count) {
        converter->marks = FO_NEW(&converter->reader->scratch, bool, count);
        converter->mark_count = count;
    }
    return converter->marks;
}

static void put_solids(fo_converter *converter, const fo_ldtk_layer *layer, const fo_node *rule) {
    bool *marks = marks_for(converter, layer);
    for (size_t i = 0; rule->shape == FO_SCALAR && i < layer->columns * layer->rows; i++) {
        marks[i] = layer->cells[i];
    }
    FO_EACH_ITEM (item, rule) {
        mark_value(converter, layer, item, marks);
    }
    // Each row of planks is a floor of its own, and each row of a ramp a slope of its own.
    unsigned types = rule->shape == FO_MAP ? FO_SOLID_FALLING + 1 : 1;
    for (unsigned type = FO_SOLID_FULL; type < types; type++) {
        mark_word(converter, layer, rule, fo_solid_type_words[type], marks);
        (type == FO_SOLID_FULL ? fo_cover_cells : fo_cover_rows)(
            layer, marks, put_box, &(target){converter->out, (fo_solid_type)type, ""});
    }
}

static bool is_first_use(const fo_node *rules, const fo_pair *use) {
    FO_EACH_PAIR (rule, rules) {
        FO_EACH_PAIR (pair, &rule->value) {
            if (strcmp(pair->value.text, use->value.text) == 0) {
                return pair == use;
            }
        }
    }
    return false;
}

// A region is listed even where it has no cells, so that a script may always name it.
static void put_region(fo_converter *converter, const fo_ldtk_level *level, const char *name) {
    fo_buffer_text(converter->out, "      ");
    fo_put_text(converter->out, name);
    fo_buffer_text(converter->out, ":\n");
    FO_EACH (layer, level->layers) {
        const fo_node *rule = fo_child(fo_child(converter->mapping, "regions"), layer->name);
        if (rule && layer->cells) {
            bool *marks = marks_for(converter, layer);
            mark_word(converter, layer, rule, name, marks);
            fo_cover_cells(layer, marks, put_box, &(target){converter->out, FO_SOLID_FULL, "  "});
        }
    }
}

void fo_convert_cells(fo_converter *converter, const fo_ldtk_level *level) {
    const fo_node *regions = fo_child(converter->mapping, "regions");
    fo_buffer_text(converter->out, "    solids:\n");
    FO_EACH (layer, level->layers) {
        const fo_node *rule = fo_child(fo_child(converter->mapping, "solids"), layer->name);
        if (rule && layer->cells) {
            put_solids(converter, layer, rule);
        }
    }
    fo_buffer_text(converter->out, regions ? "    regions:\n" : "");
    FO_EACH_PAIR (rule, regions) {
        FO_EACH_PAIR (pair, &rule->value) {
            if (is_first_use(regions, pair)) {
                put_region(converter, level, pair->value.text);
            }
        }
    }
}
