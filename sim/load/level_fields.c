// An entity's fields, as the first values of its kind's vars, and as links to other entities.
#include "sim/load/level_convert.h"
#include "sim/number/decimal.h"
#include "sim/number/vec.h"

#include <string.h>
#include <strings.h>

// The fields are gone through twice, since a placement has one map of `vars` and one of `links`.
typedef struct placing {
    fo_converter *converter;
    const fo_ldtk_entity *entity;
    const fo_kind *kind;
    bool is_linking;
    const char *field; // The one being converted.
    size_t count;      // Of the keys so far in the map.
    bool faces_left;
} placing;

static void put_cell(placing *p, const fo_node *point) {
    const fo_ldtk_layer *layer = p->entity->layer;
    int64_t column = 0, row = 0;
    fo_read_whole(p->converter->reader, fo_child(point, "cx"), -INT32_MAX, INT32_MAX, &column);
    fo_read_whole(p->converter->reader, fo_child(point, "cy"), -INT32_MAX, INT32_MAX, &row);
    fo_vec half = {{layer->cell_size / 2, layer->cell_size / 2}};
    fo_put_point(p->converter->out, fo_vec_add(fo_ldtk_corner(layer, column, row), half));
}

static bool put_number(placing *p, const fo_node *value, const fo_setting *var) {
    fo_number number = 0;
    unsigned tick_rate = p->converter->loader->game->tick_rate;
    bool is_plain = fo_parse_number(value->text, value->count, &number) == FO_PARSED;
    if (is_plain && number && fo_is_time(var)) {
        fo_refuse(p->converter->reader, value,
                  "the var \"%s\" is a time, so make the field \"%s\" a String such as \"%.40ss\"",
                  var->name, p->field, value->text);
    }
    fo_buffer_text(p->converter->out, value->text);
    return is_plain ||
           fo_parse_duration(value->text, value->count, tick_rate, &number) == FO_PARSED;
}

static void put_link(placing *p, const fo_node *reference) {
    const fo_ldtk_entity *target =
        fo_ldtk_entity_with_id(&p->converter->project, fo_ldtk_text(reference, "entityIid"));
    if (!target) {
        fo_refuse(p->converter->reader, reference,
                  "the field \"%s\" of \"%s\" refers to an entity that is in no level", p->field,
                  p->entity->name);
    } else if (!fo_child(fo_child(p->converter->mapping, "entities"), target->name)) {
        fo_refuse(p->converter->reader, reference,
                  "the field \"%s\" of \"%s\" refers to a \"%s\", which \"entities\" gives no kind",
                  p->field, p->entity->name, target->name);
    } else {
        fo_put_text(p->converter->out, target->id);
    }
}

// False if the value is not of the var's type.
static bool put_value(placing *p, const fo_node *value, const fo_setting *var) {
    fo_buffer *out = p->converter->out;
    if (var->value.type == FO_VEC && fo_child(value, "cx")) {
        put_cell(p, value);
        return true;
    }
    if (p->is_linking && fo_child(value, "entityIid")) {
        put_link(p, value);
        return true;
    }
    if (value->shape != FO_SCALAR) {
        return false;
    }
    if (var->value.type == FO_NAME) {
        fo_buffer_text(out, "{name: ");
        fo_put_text(out, value->text);
        fo_buffer_text(out, "}");
        return true;
    }
    if (var->value.type == FO_BOOL) {
        fo_buffer_text(out, value->text);
        return strcmp(value->text, "true") == 0 || strcmp(value->text, "false") == 0;
    }
    return var->value.type == FO_NUMBER && put_number(p, value, var);
}

// An array's empty items are left out, and a lone value is a list of one.
static bool put_list(placing *p, const fo_node *value, const fo_setting *var) {
    fo_node items = fo_as_list(value);
    bool fits = true;
    uint32_t count = 0;
    fo_buffer_text(p->converter->out, "[");
    FO_EACH_ITEM (item, &items) {
        if (item->shape != FO_EMPTY) {
            fo_buffer_text(p->converter->out, count++ ? ", " : "");
            fits &= put_value(p, item, var);
        }
    }
    fo_buffer_text(p->converter->out, "]");
    if (count > var->list_max) {
        fo_refuse(p->converter->reader, value,
                  "the field \"%s\" of \"%s\" has %u items, and the list \"%s\" holds at most %u",
                  p->field, p->entity->name, count, var->name, var->list_max);
    }
    return fits;
}

static const char *advice_on(const placing *p, const fo_node *value) {
    bool is_format_1 = p->converter->loader->game->format == 1;
    if (value->shape == FO_SEQUENCE) {
        return is_format_1
                   ? "; map an array to a list of vars, or use a list var, which " FO_NEEDS_FORMAT_2
                   : "; make the var a list, or map the array to a list of vars";
    }
    return is_format_1 && fo_child(value, "entityIid") ? "; an EntityRef " FO_NEEDS_FORMAT_2 : "";
}

static void put_var(placing *p, const fo_setting *var, const fo_node *value) {
    const char *opening = p->is_linking ? ", links: {" : ", vars: {";
    fo_buffer_format(p->converter->out, "%s%s: ", p->count++ ? ", " : opening, var->name);
    if (!(var->list_max ? put_list(p, value, var) : put_value(p, value, var))) {
        fo_refuse(p->converter->reader, value,
                  "the field \"%s\" of \"%s\" does not fit the var \"%s\", whose type is %s%s%s",
                  p->field, p->entity->name, var->name, var->list_max ? "a list of " : "",
                  fo_type_word(var->value.type), var->list_max ? "" : advice_on(p, value));
    }
}

static void read_facing(placing *p, const fo_node *value) {
    const char *text = value->shape == FO_SCALAR ? value->text : "";
    p->faces_left = strcmp(text, "-1") == 0 || strcasecmp(text, "left") == 0;
    if (!p->faces_left && strcmp(text, "1") != 0 && strcasecmp(text, "right") != 0) {
        fo_refuse_shape(p->converter->reader, value, "a facing: Left, Right, -1 or 1");
    }
}

const fo_setting *fo_var_for_field(const fo_kind *kind, const char *name) {
    const fo_setting *found = fo_find_setting(&kind->vars, name);
    FO_EACH (var, kind->vars) {
        if (!found && strcasecmp(var->name, name) == 0) {
            found = var;
        }
    }
    return found;
}

// False if the kind has nothing of that name. A null value leaves the var as the machine has it.
static bool set(placing *p, const char *name, const fo_node *value) {
    const fo_setting *var = fo_var_for_field(p->kind, name);
    bool has_value = value && value->shape != FO_EMPTY;
    bool is_link = var && var->value.type == FO_ENTITY && p->converter->loader->game->format > 1;
    if (var && has_value && is_link == p->is_linking) {
        put_var(p, var, value);
    }
    bool is_facing = !var && strcasecmp(name, "facing") == 0;
    if (is_facing && has_value) {
        read_facing(p, value);
    }
    return var || is_facing;
}

static void warn_of_unused(const placing *p, const fo_node *field, const fo_pair *rule) {
    fo_reader *reader = p->converter->loader->reader;
    const char *type = fo_ldtk_text(field, "__type");
    bool needs_format_2 = p->converter->loader->game->format == 1 &&
                          (strstr(type, "EntityRef") || strstr(type, "Array"));
    fo_report_warning(reader->report, fo_node_where(reader, &rule->key),
                      "the field \"%s\" is unused, because \"%s\" has no such var; map it in "
                      "\"fields\", to a var or to none%s",
                      p->field, p->kind->name,
                      needs_format_2 ? "; a var of its type " FO_NEEDS_FORMAT_2 : "");
}

static void convert_field(placing *p, const fo_node *field, const fo_pair *rule) {
    p->field = fo_ldtk_text(field, "__identifier");
    const fo_node *value = fo_child(field, "__value");
    const fo_node *target = fo_child(fo_child(&rule->value, "fields"), p->field);
    if (!target && !set(p, p->field, value)) {
        warn_of_unused(p, field, rule);
    } else if (target && target->shape == FO_SCALAR) {
        set(p, target->text, value);
    } else if (target && value && value->shape != FO_SEQUENCE) {
        fo_refuse_shape(p->converter->reader, value, "an array, for the mapping's list of vars");
    } else if (target) {
        for (size_t i = 0; i < target->count && i < fo_count_of(value, FO_SEQUENCE); i++) {
            set(p, target->items[i].text, &value->items[i]);
        }
    }
}

void fo_convert_fields(fo_converter *converter, const fo_ldtk_entity *entity, const fo_pair *rule,
                       const fo_kind *kind) {
    placing p;
    for (int pass = 0; pass < 2; pass++) {
        p = (placing){converter, entity, kind, .is_linking = pass};
        FO_EACH_ITEM (field, fo_child(entity->node, "fieldInstances")) {
            convert_field(&p, field, rule);
        }
        fo_buffer_text(converter->out, p.count ? "}" : "");
    }
    fo_buffer_text(converter->out, p.faces_left ? ", facing: -1" : "");
}
