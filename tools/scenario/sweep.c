#include "tools/scenario/sweep.h"

#include "sim/number/decimal.h"
#include "tools/scenario/measure_table.h"
#include "tools/scenario/scenario.h"

#include <string.h>

static const char *read_value(fo_reader *reader, const fo_node *node) {
    if (node->shape == FO_EMPTY) {
        fo_refuse_shape(reader, node, "a value for the constant");
        return "";
    }
    return node->shape == FO_SCALAR ? fo_read_text(reader, node) : fo_read_json(reader, node);
}

// An inner scope's value for a constant takes the place of an outer one's.
static void read_constant(fo_scenario *scenario, fo_sweep *sweep, const fo_pair *pair,
                          bool is_swept) {
    size_t count = is_swept ? fo_count_of(&pair->value, FO_SEQUENCE) : 1;
    if (!count) {
        fo_refuse(scenario->reader, &pair->key,
                  "give \"%.60s\" a list of values to try, such as [2, 3, 4]", pair->key.text);
        return;
    }
    if (is_swept && fo_is_fixed_column(pair->key.text)) {
        fo_refuse(
            scenario->reader, &pair->key,
            "\"%.60s\" is already a column of --measures, so no constant of that name can be swept",
            pair->key.text);
    }
    fo_replaced_constant read = {&pair->key, is_swept ? pair->value.items : &pair->value,
                                 FO_NEW(scenario->arena, const char *, count), count,
                                 .is_swept = is_swept};
    for (size_t i = 0; i < count; i++) {
        read.values[i] = read_value(scenario->reader, &read.nodes[i]);
    }
    FO_EACH (earlier, *sweep) {
        if (strcmp(earlier->key->text, pair->key.text) == 0) {
            *earlier = read;
            return;
        }
    }
    *FO_ADD(scenario->arena, *sweep) = read;
}

fo_sweep fo_read_sweep(fo_scenario *scenario) {
    fo_sweep sweep = {0};
    fo_reader *reader = scenario->reader;
    for (size_t i = 0; i < scenario->scope_count; i++) {
        const fo_node *set = fo_read_map(reader, fo_child(scenario->scopes[i], "set"), "constants");
        FO_EACH_PAIR (pair, set) {
            read_constant(scenario, &sweep, pair, false);
        }
        FO_EACH_PAIR (pair, fo_read_map(reader, fo_child(scenario->scopes[i], "sweep"),
                                        "constants, each with a list of values")) {
            if (fo_find_pair(set, pair->key.text)) {
                fo_refuse(reader, &pair->key, "\"%.60s\" is under both `set` and `sweep`",
                          pair->key.text);
            }
            read_constant(scenario, &sweep, pair, true);
        }
    }
    uint64_t combinations = 1;
    FO_EACH (constant, sweep) {
        combinations *= constant->value_count;
        if (combinations > FO_MAX_COMBINATIONS) {
            fo_refuse(reader, constant->key, "a sweep has at most %d combinations of values",
                      FO_MAX_COMBINATIONS);
            break;
        }
    }
    return sweep;
}

bool fo_is_sweeping(const fo_sweep *sweep) {
    FO_EACH (constant, *sweep) {
        if (constant->is_swept) {
            return true;
        }
    }
    return false;
}

bool fo_next_combination(fo_sweep *sweep) {
    for (size_t i = sweep->count; i-- > 0;) {
        fo_replaced_constant *constant = &sweep->items[i];
        constant->current = (constant->current + 1) % constant->value_count;
        if (constant->current) {
            return true;
        }
    }
    return false;
}

const char *fo_name_combination(fo_arena *arena, const fo_sweep *sweep, const char *name) {
    const char *values = "";
    FO_EACH (constant, *sweep) {
        if (constant->is_swept) {
            values = fo_arena_format(arena, "%s%s%s=%s", values, *values ? ", " : "",
                                     constant->key->text, constant->values[constant->current]);
        }
    }
    return *values ? fo_arena_format(arena, "%s [%s]", name, values) : name;
}

void fo_write_sweep(fo_writer *writer, const fo_sweep *sweep) {
    fo_write_map(writer);
    FO_EACH (constant, *sweep) {
        if (!constant->is_swept) {
            continue;
        }
        const char *text = constant->values[constant->current];
        fo_number number;
        if (fo_parse_number(text, strlen(text), &number) == FO_PARSED) {
            fo_write_number(fo_key(writer, constant->key->text), number);
        } else {
            fo_write_text(fo_key(writer, constant->key->text), text);
        }
    }
    fo_write_end(writer);
}
