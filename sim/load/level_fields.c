// An entity's fields, as the first values of its kind's vars.
#include "sim/load/level_convert.h"
#include "sim/number/decimal.h"
#include "sim/number/vec.h"

#include <string.h>
#include <strings.h>

typedef struct placing {
    fo_converter *converter;
    const fo_ldtk_entity *entity;
    const fo_kind *kind;
    const char *field; // The one being converted.
    size_t var_count;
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

// False if the value is not of the var's type.
static bool put_value(placing *p, const fo_node *value, const fo_setting *var) {
    fo_buffer *out = p->converter->out;
    if (var->value.type == FO_VEC && fo_child(value, "cx")) {
        put_cell(p, value);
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

static void read_facing(placing *p, const fo_node *value) {
    const char *text = value->shape == FO_SCALAR ? value->text : "";
    p->faces_left = strcmp(text, "-1") == 0 || strcasecmp(text, "left") == 0;
    if (!p->faces_left && strcmp(text, "1") != 0 && strcasecmp(text, "right") != 0) {
        fo_refuse_shape(p->converter->reader, value, "a facing: Left, Right, -1 or 1");
    }
}

// LDtk capitalises identifiers unless told not to, so any case will do if none is exact.
static const fo_setting *find_var(const fo_kind *kind, const char *name) {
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
    const fo_setting *var = find_var(p->kind, name);
    bool has_value = value && value->shape != FO_EMPTY;
    if (var && has_value) {
        fo_buffer_format(p->converter->out, "%s%s: ", p->var_count++ ? ", " : ", vars: {",
                         var->name);
        if (!put_value(p, value, var)) {
            fo_refuse(p->converter->reader, value,
                      "the field \"%s\" of \"%s\" does not fit the var \"%s\", whose type is %s%s",
                      p->field, p->entity->name, var->name, fo_type_word(var->value.type),
                      value->shape == FO_SEQUENCE ? "; map an array to a list of vars" : "");
        }
    }
    bool is_facing = !var && strcasecmp(name, "facing") == 0;
    if (is_facing && has_value) {
        read_facing(p, value);
    }
    return var || is_facing;
}

static void convert_field(placing *p, const fo_node *field, const fo_pair *rule) {
    p->field = fo_ldtk_text(field, "__identifier");
    const fo_node *value = fo_child(field, "__value");
    const fo_node *target = fo_child(fo_child(&rule->value, "fields"), p->field);
    if (!target && !set(p, p->field, value)) {
        fo_reader *reader = p->converter->loader->reader;
        fo_report_warning(reader->report, fo_node_where(reader, &rule->key),
                          "the field \"%s\" is unused, because \"%s\" has no such var; map it in "
                          "\"fields\", to a var or to none",
                          p->field, p->kind->name);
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
    placing p = {converter, entity, kind};
    FO_EACH_ITEM (field, fo_child(entity->node, "fieldInstances")) {
        convert_field(&p, field, rule);
    }
    fo_buffer_format(converter->out, "%s%s", p.var_count ? "}" : "",
                     p.faces_left ? ", facing: -1" : "");
}
