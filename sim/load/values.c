// Values in data, any of which may be the name of a constant.
#include "sim/load/loader.h"
#include "sim/number/decimal.h"

#include <string.h>

enum { LONGEST_CHAIN = 64 };

static const fo_pair *constant_named_by(const fo_loader *loader, const fo_node *node) {
    return node && node->shape == FO_SCALAR ? fo_find_pair(loader->constants, node->text) : NULL;
}

const fo_node *fo_resolve(fo_loader *loader, const fo_node *node) {
    const fo_pair *constant = constant_named_by(loader, node);
    if (!constant) {
        return node;
    }
    for (unsigned links = 0; constant_named_by(loader, &constant->value); links++) {
        if (links == LONGEST_CHAIN) {
            fo_refuse(loader->reader, &constant_named_by(loader, node)->key,
                      "the constant \"%s\" never comes to a value: constants name each other in a "
                      "circle, or more than %d deep",
                      node->text, LONGEST_CHAIN);
            return NULL;
        }
        constant = constant_named_by(loader, &constant->value);
    }
    fo_node *placed = fo_arena_copy(&loader->reader->scratch, &constant->value, 1, sizeof *placed);
    placed->offset = node->offset;
    return placed;
}

static bool looks_numeric(const fo_node *node) {
    const char *digit = node->text + strspn(node->text, "+-.");
    return *digit >= '0' && *digit <= '9';
}

// Resolves what should be a number, a time or a vec. A word there is likely a misspelt constant.
static const fo_node *resolve_quantity(fo_loader *loader, const fo_node *node, const char *what) {
    node = fo_resolve(loader, node);
    if (!node || node->shape != FO_SCALAR || looks_numeric(node)) {
        return node;
    }
    if (!fo_has_said_enough(loader->reader)) {
        fo_guess guess = {.wrong = node->text};
        FO_EACH_PAIR (constant, loader->constants) {
            fo_guess_consider(&guess, constant->key.text);
        }
        fo_refuse(loader->reader, node, "expected %s or a constant, not \"%.100s\"%s", what,
                  node->text, fo_guess_hint(&guess));
    }
    return NULL;
}

bool fo_load_bool(fo_loader *loader, const fo_node *node, bool otherwise) {
    fo_read_bool(loader->reader, fo_resolve(loader, node), &otherwise);
    return otherwise;
}

int64_t fo_load_whole(fo_loader *loader, const fo_node *node, int64_t least, int64_t most,
                      int64_t otherwise) {
    fo_read_whole(loader->reader, resolve_quantity(loader, node, "a number"), least, most,
                  &otherwise);
    return otherwise;
}

fo_number fo_load_number(fo_loader *loader, const fo_node *node) {
    fo_number number = 0;
    fo_read_number(loader->reader, resolve_quantity(loader, node, "a number"), &number);
    return number;
}

static fo_number unless_negative(fo_loader *loader, const fo_node *node, fo_number number) {
    if (number < 0) {
        fo_refuse(loader->reader, node, "this cannot be negative");
        return 0;
    }
    return number;
}

fo_number fo_load_amount(fo_loader *loader, const fo_node *node) {
    return unless_negative(loader, node, fo_load_number(loader, node));
}

fo_number fo_load_time(fo_loader *loader, const fo_node *node) {
    fo_number ticks = 0;
    fo_read_duration(loader->reader, resolve_quantity(loader, node, "a time"),
                     loader->game->tick_rate, &ticks);
    return unless_negative(loader, node, ticks);
}

// A decimal comma has no space after it, so its two halves stand next to each other in the file.
static const char *advice_on_long_vec(const fo_loader *loader, const fo_node *node) {
    for (const fo_node *item = node->items;
         node->count > loader->game->dimensions && item + 1 < node->items + node->count; item++) {
        if (item->shape == FO_SCALAR && item[1].offset == item->offset + item->count + 1) {
            return "; decimals take a point, as in 1.5, not a comma";
        }
    }
    return node->count > loader->game->dimensions
               ? "; a list of values goes under `tables`, in format 2"
               : "";
}

fo_vec fo_load_vec(fo_loader *loader, const fo_node *node) {
    unsigned dimensions = loader->game->dimensions;
    const char *what = dimensions == 2 ? "a vec such as [1, 2]" : "a vec such as [1, 2, 3]";
    fo_vec vec = {0};
    node = resolve_quantity(loader, node, what);
    if (!node) {
        return vec;
    }
    if (node->shape != FO_SEQUENCE) {
        fo_refuse_shape(loader->reader, node, what);
    } else if (node->count != dimensions) {
        fo_refuse(loader->reader, node, "a vec has %u components in this game, not %u%s",
                  dimensions, (unsigned)node->count, advice_on_long_vec(loader, node));
    } else {
        for (unsigned axis = 0; axis < dimensions; axis++) {
            vec.axis[axis] = fo_load_number(loader, &node->items[axis]);
        }
    }
    return vec;
}

fo_vec fo_load_extent(fo_loader *loader, const fo_node *node) {
    fo_vec vec = fo_load_vec(loader, node);
    for (unsigned axis = 0; axis < 3; axis++) {
        vec.axis[axis] = unless_negative(loader, node, vec.axis[axis]);
    }
    return vec;
}

fo_box fo_load_box(fo_loader *loader, const fo_node *map) {
    size_t errors = loader->reader->report->error_count;
    fo_box box;
    box.min = fo_load_vec(loader, fo_child(map, "min"));
    box.max = fo_load_vec(loader, fo_child(map, "max"));
    bool was_read = errors == loader->reader->report->error_count;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (box.min.axis[axis] > box.max.axis[axis]) {
            box.max.axis[axis] = box.min.axis[axis];
            if (was_read) {
                fo_refuse(loader->reader, map, "this box's min is above its max in %c",
                          "xyz"[axis]);
            }
        }
    }
    return box;
}

static bool is_word(const fo_node *node, const char *word) {
    return node->shape == FO_SCALAR && strcmp(node->text, word) == 0;
}

// Bare text, or {name: text}.
static fo_value load_name(fo_loader *loader, const fo_node *node) {
    static const fo_form form = {"a name", 1, {"name"}};
    if (node->shape == FO_MAP) {
        node = fo_read_form(loader->reader, node, &form) ? fo_child(node, "name") : NULL;
    }
    fo_value value = {FO_NAME};
    if (!node || node->shape == FO_EMPTY || is_word(node, "none") || is_word(node, "")) {
        return value;
    }
    if (node->shape != FO_SCALAR) {
        fo_refuse_shape(loader->reader, node, "a name");
    } else {
        value.cell = fo_intern(loader->game, node->text);
    }
    return value;
}

static bool is_bare_number(const fo_node *node) {
    fo_number number;
    return fo_parse_number(node->text, node->count, &number) != FO_NOT_A_NUMBER;
}

static bool declares_list(const fo_node *node) {
    return fo_find_pair(node, "list");
}

static void load_value(fo_loader *loader, const fo_node *node, fo_setting *setting) {
    fo_value *value = &setting->value;
    bool truth;
    if (declares_list(node)) {
        fo_refuse(loader->reader, node,
                  "only the `vars` of a machine can be lists; constant lists go under `tables`");
    } else if (node->shape == FO_SEQUENCE) {
        *value = (fo_value){FO_VEC, .vec = fo_load_vec(loader, node)};
    } else if (node->shape == FO_MAP) {
        *value = load_name(loader, node);
    } else if (node->shape == FO_EMPTY || is_word(node, "none")) {
        value->type = FO_ENTITY;
    } else if (fo_is_bool(node, &truth)) {
        *value = (fo_value){FO_BOOL, .cell = truth};
    } else if (is_bare_number(node)) {
        fo_read_number(loader->reader, node, &value->cell);
        setting->is_bare = value->cell != 0; // Zero is the same in any unit.
    } else if (looks_numeric(node) && strchr("st", node->text[node->count - 1])) {
        fo_read_duration(loader->reader, node, loader->game->tick_rate, &value->cell);
    } else if (looks_numeric(node)) {
        fo_read_number(loader->reader, node, &value->cell);
    } else {
        *value = load_name(loader, node);
        *FO_ADD(&loader->reader->scratch, loader->bare_names) = *node;
    }
}

static fo_setting start_setting(fo_loader *loader, const fo_pair *pair, const char *name) {
    return (fo_setting){name, fo_node_where(loader->reader, &pair->value)};
}

fo_setting fo_load_setting(fo_loader *loader, const fo_pair *pair) {
    fo_setting setting = start_setting(loader, pair, fo_read_text(loader->reader, &pair->key));
    const fo_node *node = fo_resolve(loader, &pair->value);
    if (node) {
        load_value(loader, node, &setting);
    }
    return setting;
}

fo_setting fo_load_cell(fo_loader *loader, const fo_node *node) {
    size_t bare_names = loader->bare_names.count;
    fo_setting cell = {0};
    node = fo_resolve(loader, node);
    if (node) {
        load_value(loader, node, &cell);
    }
    loader->bare_names.count = bare_names;
    return cell;
}

fo_setting fo_load_setting_like(fo_loader *loader, const fo_pair *pair, const fo_setting *model) {
    fo_setting setting = start_setting(loader, pair, model->name);
    const fo_node *node = fo_resolve(loader, &pair->value);
    if (node && model->value.type == FO_NAME) {
        setting.value = load_name(loader, node);
    } else if (node) {
        load_value(loader, node, &setting);
    }
    if (node && setting.value.type != model->value.type) {
        fo_refuse(loader->reader, node,
                  "\"%s\" has the type %s (%s:%u), and this has the type %s%s", model->name,
                  fo_type_word(model->value.type), model->where.file, model->where.line,
                  fo_type_word(setting.value.type),
                  model->value.type == FO_ENTITY && setting.value.type == FO_NAME
                      ? "; to declare an empty name, write {name: none}"
                      : "");
    }
    if (setting.value.type != model->value.type) {
        setting.value = model->value;
    } else if (setting.is_bare && fo_is_time(model)) {
        fo_load_time(loader, node); // Which refuses it, for want of a unit.
        setting.is_bare = false;
    }
    return setting;
}

static fo_setting load_var(fo_loader *loader, const fo_pair *pair) {
    static const fo_form form = {"a list var", 2, {"list", "max"}};
    static const char *const types[] = {
        [FO_NUMBER] = "number", [FO_VEC] = "vec",   [FO_BOOL] = "bool",
        [FO_ENTITY] = "entity", [FO_NAME] = "name", NULL};
    const fo_node *node = &pair->value;
    if (!declares_list(node)) {
        return fo_load_setting(loader, pair);
    }
    fo_setting var = start_setting(loader, pair, fo_read_text(loader->reader, &pair->key));
    unsigned type = FO_NUMBER;
    fo_require_format_2(loader, node, "a list var");
    fo_read_form(loader->reader, node, &form);
    fo_read_word(loader->reader, fo_child(node, "list"), types, &type);
    var.value.type = (fo_type)type;
    var.list_max = (uint32_t)fo_load_whole(loader, fo_child(node, "max"), 1, FO_MAX_LIST, 1);
    return var;
}

static fo_settings load_each(fo_loader *loader, const fo_node *map, const char *what,
                             fo_setting (*load)(fo_loader *, const fo_pair *)) {
    fo_settings settings = {0};
    map = fo_load_names(loader, map, what, FO_IDENTIFIER);
    FO_MAKE_ROOM(loader, settings, fo_count_of(map, FO_MAP));
    FO_EACH_PAIR (pair, map) {
        *FO_ADD(loader->arena, settings) = load(loader, pair);
    }
    return settings;
}

fo_settings fo_load_settings(fo_loader *loader, const fo_node *map, const char *what) {
    return load_each(loader, map, what, fo_load_setting);
}

fo_settings fo_load_vars(fo_loader *loader, const fo_node *map) {
    return load_each(loader, map, "vars", load_var);
}

void fo_load_public(fo_loader *loader, const fo_node *list, fo_settings *vars, bool is_personal) {
    FO_EACH_ITEM (name, fo_read_list(loader->reader, list, "vars")) {
        uint32_t index = fo_load_setting_index(loader, name, vars, "var");
        if (index != FO_NO_INDEX) {
            vars->items[index].is_public = true;
            vars->items[index].is_personal |= is_personal;
        }
    }
}
