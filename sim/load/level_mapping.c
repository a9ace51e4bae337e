// Checks that all that a mapping names is in the project and the game, used in a level or not.
#include "sim/load/level_convert.h"

#include <string.h>

static const fo_node *definitions(const fo_converter *converter, const char *key) {
    return fo_child(converter->project.definitions, key);
}

// The item of `list` that `name` identifies.
static const fo_node *find(fo_converter *converter, const fo_node *list, const fo_node *name,
                           const char *what) {
    fo_reader *reader = converter->loader->reader;
    if (!name || (name->shape != FO_SCALAR && !fo_refuse_shape(reader, name, "a name"))) {
        return NULL;
    }
    const fo_node *found = fo_ldtk_find(list, "identifier", name->text);
    if (!found && !fo_has_said_enough(reader)) {
        fo_guess guess = {.wrong = name->text};
        FO_EACH_ITEM (item, list) {
            const char *identifier = fo_ldtk_text(item, "identifier");
            fo_guess_consider(&guess, *identifier ? identifier : NULL);
        }
        fo_refuse(reader, name, "the LDtk project has no %s \"%s\"%s", what, name->text,
                  fo_guess_hint(&guess));
    }
    return found;
}

static const fo_node *find_entity(fo_converter *converter, const fo_node *name) {
    return find(converter, definitions(converter, "entities"), name, "entity");
}

uint32_t fo_mapped_value(fo_converter *converter, const fo_node *layer, const fo_node *node) {
    const fo_node *values = fo_child(layer, "intGridValues");
    int64_t value = 0;
    if (node->shape == FO_SCALAR && node->text[0] <= '9') {
        fo_read_whole(converter->loader->reader, node, 1, INT32_MAX, &value);
        return (uint32_t)value;
    }
    const fo_node *found = find(converter, values, node, "value in this layer called");
    if (found) {
        value = found - values->items + 1; // Early versions number them by their order.
        fo_read_whole(converter->reader, fo_child(found, "value"), 1, INT32_MAX, &value);
    }
    return (uint32_t)value;
}

static const fo_node *find_grid(fo_converter *converter, const fo_node *name) {
    const fo_node *layer = find(converter, definitions(converter, "layers"), name, "layer");
    if (layer && strcmp(fo_ldtk_text(layer, "__type"), "IntGrid") != 0) {
        fo_refuse(converter->loader->reader, name, "the layer \"%s\" is not an IntGrid",
                  name->text);
        return NULL;
    }
    return layer;
}

static void check_solids(fo_converter *converter, const fo_pair *rule) {
    fo_loader *loader = converter->loader;
    const fo_node *layer = find_grid(converter, &rule->key);
    if (rule->value.shape == FO_MAP) {
        fo_require_format_2(loader, &rule->value, "giving each value a type");
    } else if (rule->value.shape != FO_SEQUENCE &&
               (rule->value.shape != FO_SCALAR || strcmp(rule->value.text, "all") != 0)) {
        fo_refuse_shape(loader->reader, &rule->value,
                        loader->game->format == 1
                            ? "all, or a list of values"
                            : "all, a list of values, or values to their types");
    }
    FO_EACH_ITEM (value, layer ? &rule->value : NULL) {
        fo_mapped_value(converter, layer, value);
    }
    FO_EACH_PAIR (pair, layer ? &rule->value : NULL) {
        unsigned type;
        fo_mapped_value(converter, layer, &pair->key);
        if (pair->value.shape == FO_EMPTY) {
            fo_refuse(loader->reader, &pair->key, "give \"%s\" a type, such as solid",
                      pair->key.text);
        } else {
            fo_read_word(loader->reader, &pair->value, fo_solid_type_words, &type);
        }
    }
}

static void check_regions(fo_converter *converter, const fo_pair *rule) {
    fo_reader *reader = converter->loader->reader;
    const fo_node *layer = find_grid(converter, &rule->key);
    FO_EACH_PAIR (pair, fo_read_map(reader, layer ? &rule->value : NULL, "values to regions")) {
        fo_mapped_value(converter, layer, &pair->key);
        if (pair->value.shape == FO_EMPTY) {
            fo_refuse(reader, &pair->key, "give \"%s\" the name of a region", pair->key.text);
        } else {
            fo_check_name(converter->loader, &pair->value, FO_LABEL);
        }
    }
}

const fo_node *fo_mapped_start(const fo_converter *converter) {
    const fo_node *start = fo_child(converter->mapping, "player");
    return start && start->shape == FO_MAP ? fo_child(start, "entity") : start;
}

const fo_kind *fo_mapped_kind(fo_converter *converter, const fo_node *rule) {
    const fo_node *name = rule && rule->shape == FO_MAP ? fo_child(rule, "kind") : rule;
    uint32_t index = fo_load_index(converter->loader, name, FO_AS_KIND);
    return index == FO_NO_INDEX ? NULL : &converter->loader->game->kinds.items[index];
}

static void check_fields(fo_converter *converter, const fo_node *entity, const fo_kind *kind,
                         const fo_node *rule) {
    fo_loader *loader = converter->loader;
    if (!entity || !kind) {
        return;
    }
    FO_EACH_PAIR (field, fo_read_map(loader->reader, fo_child(rule, "fields"), "fields")) {
        find(converter, fo_child(entity, "fieldDefs"), &field->key, "field in this entity called");
        fo_node vars = fo_as_list(&field->value);
        FO_EACH_ITEM (var, &vars) {
            if (var->shape != FO_SCALAR ||
                (strcmp(var->text, "none") != 0 && strcmp(var->text, "facing") != 0)) {
                fo_load_setting_index(loader, var, &kind->vars, "var in this kind called");
            }
        }
    }
}

static void check_entity(fo_converter *converter, const fo_pair *rule) {
    static const fo_form form = {"an entity's mapping", 1, {"kind", "fields"}};
    const fo_node *entity = find_entity(converter, &rule->key);
    if (rule->value.shape == FO_MAP) {
        fo_read_form(converter->loader->reader, &rule->value, &form);
    }
    check_fields(converter, entity, fo_mapped_kind(converter, &rule->value), &rule->value);
}

static void check_start(fo_converter *converter) {
    static const fo_form form = {"the player's mapping", 1, {"entity", "fields"}};
    fo_loader *loader = converter->loader;
    const fo_node *rule = fo_child(converter->mapping, "player");
    const fo_node *entity = find_entity(converter, fo_mapped_start(converter));
    if (entity && !fo_child(converter->player, "kind")) {
        fo_refuse(loader->reader, rule,
                  "this says where players start, so the game needs a \"player\" with a \"kind\"");
    } else if (rule && rule->shape == FO_MAP &&
               fo_require_format_2(loader, rule, "mapping the player's fields") &&
               fo_read_form(loader->reader, rule, &form)) {
        check_fields(converter, entity, fo_mapped_kind(converter, converter->player), rule);
    }
}

static void check_portal(fo_converter *converter, const fo_pair *rule) {
    const fo_node *entity = find_entity(converter, &rule->key);
    const fo_node *field = entity ? find(converter, fo_child(entity, "fieldDefs"), &rule->value,
                                         "field in this entity called")
                                  : NULL;
    if (field && strcmp(fo_ldtk_text(field, "__type"), "EntityRef") != 0) {
        fo_refuse(converter->loader->reader, &rule->value,
                  "a portal's field is an EntityRef, to where it comes out; this one is %s",
                  fo_ldtk_text(field, "__type"));
    }
}

void fo_check_mapping(fo_converter *converter) {
    static const char *const exits[] = {"keep", "pause", "clear", NULL};
    fo_reader *reader = converter->loader->reader;
    const fo_node *mapping = converter->mapping;
    FO_EACH_PAIR (rule,
                  fo_read_map(reader, fo_child(mapping, "solids"), "layers to their values")) {
        check_solids(converter, rule);
    }
    FO_EACH_PAIR (rule, fo_read_map(reader, fo_child(mapping, "entities"), "entities to kinds")) {
        check_entity(converter, rule);
    }
    FO_EACH_PAIR (rule, fo_read_map(reader, fo_child(mapping, "portals"), "entities to fields")) {
        check_portal(converter, rule);
    }
    FO_EACH_ITEM (name, fo_read_list(reader, fo_child(mapping, "ignore"), "entities")) {
        find_entity(converter, name);
    }
    fo_node layers = fo_as_list(fo_child(mapping, "tiles"));
    FO_EACH_ITEM (name, &layers) {
        if (name->shape != FO_SCALAR || strcmp(name->text, "all") != 0) {
            find(converter, definitions(converter, "layers"), name, "layer");
        }
    }
    check_start(converter);
    const fo_node *regions = fo_format_2_key(converter->loader, mapping, "regions");
    FO_EACH_PAIR (rule, fo_read_map(reader, regions, "layers to their regions")) {
        check_regions(converter, rule);
    }
    fo_load_bool(converter->loader, fo_format_2_key(converter->loader, mapping, "adjoin"), false);
    find(converter, definitions(converter, "levelFields"), fo_child(mapping, "on_entry"),
         "level field");
    unsigned on_exit;
    fo_read_word(reader, fo_child(mapping, "on_exit"), exits, &on_exit);
}
