// A scenario's inputs: those of an input log, with times for ticks and expressions for values.
#include "tools/cli/files.h"
#include "tools/cli/values.h"
#include "tools/scenario/plot.h"

#include <string.h>

// In the order of fo_input_type. Each form's first key names its type.
static const fo_form forms[] = {
    {"a join", 0, {"join", "player", "when", "tick"}},
    {"a leave", 1, {"leave", "player", "when", "tick"}},
    {"a set", 1, {"set", "player", "when", "tick"}},
    {"a signal", 1, {"signal", "value", "vector", "player", "when", "tick"}},
    {"a spawn", 1, {"spawn", "at", "zone", "when", "tick"}},
    {"a send", 2, {"send", "entity", "value", "vector", "when", "tick"}},
    {"an edit", 1, {"edit", "entity", "when", "tick"}},
};

static bool is_whole(fo_type type) {
    return type == FO_ENTITY || type == FO_INTEGER;
}

// A number may stand for an id.
static fo_expression *read_typed(fo_plot *plot, const fo_node *node, fo_type wanted) {
    fo_expression *expression = fo_read_expression(plot, node);
    fo_type type = expression ? fo_expression_type(expression) : wanted;
    if (type != wanted && !(type == FO_NUMBER && is_whole(wanted))) {
        fo_refuse(plot->reader, node, "expected %s, but this is %s", fo_type_phrase(wanted),
                  fo_type_phrase(type));
    }
    return expression;
}

static void add_order(fo_plot *plot, const fo_node *name, fo_plot_order order) {
    fo_input sample = order.input;
    sample.tick = 1;
    sample.entity = order.entity != NULL;
    fo_error error;
    if (fo_game_check_input(plot->game, &sample, &error)) {
        *FO_ADD(plot->arena, plot->orders) = order;
    } else {
        fo_refuse(plot->reader, name, "%s", error.message);
    }
}

// One pair of a `set` or an `edit`.
static void read_assignment(fo_plot *plot, const fo_pair *pair, fo_plot_order order) {
    fo_input *input = &order.input;
    input->name = pair->key.text;
    fo_error error;
    if (input->type == FO_SET) {
        order.value = fo_read_expression(plot, &pair->value);
        if (!order.value) {
            return;
        }
        input->value.type = fo_expression_type(order.value);
    } else if (!fo_game_edit_type(plot->game, input->name, &input->value.type, &error)) {
        fo_refuse(plot->reader, &pair->key, "%s", error.message);
        return;
    } else if (input->value.type == FO_NAME && pair->value.shape != FO_EMPTY) {
        const char *text = fo_read_text(plot->reader, &pair->value);
        input->text = text && strcmp(text, "none") != 0 ? text : NULL;
    } else if (pair->value.shape != FO_EMPTY ||
               !(input->value.type == FO_ENTITY || input->value.type == FO_NAME)) {
        order.value = read_typed(plot, &pair->value, input->value.type);
    }
    add_order(plot, &pair->key, order);
}

static const fo_form *find_form(fo_plot *plot, const fo_node *map) {
    static const fo_form any = {"an input",
                                0,
                                {"join", "leave", "set", "signal", "spawn", "send", "edit",
                                 "player", "entity", "value", "vector", "at", "zone", "when",
                                 "tick"}};
    for (const fo_form *form = forms; form < forms + FO_COUNT(forms); form++) {
        if (fo_find_pair(map, form->keys[0])) {
            return fo_read_form(plot->reader, map, form) ? form : NULL;
        }
    }
    if (fo_read_form(plot->reader, map, &any)) {
        fo_refuse(plot->reader, map,
                  "an input needs one of join, leave, set, signal, spawn, send or edit");
    }
    return NULL;
}

static void read_order(fo_plot *plot, const fo_node *map, fo_phrase phrase) {
    const fo_form *form = find_form(plot, map);
    if (!form) {
        return;
    }
    const fo_node *subject = fo_child(map, form->keys[0]);
    fo_input_type type = (fo_input_type)(form - forms);
    fo_plot_order order = {
        .node = map, .phrase = phrase, .input = {.type = type, .player = type < FO_SPAWN}};
    fo_read_whole(plot->reader, fo_child(map, "player"), 1, FO_INTEGER_MAX, &order.input.player);
    order.when = fo_read_condition(plot, fo_child(map, "when"));
    order.entity = read_typed(plot, fo_child(map, "entity"), FO_ENTITY);
    order.value = read_typed(plot, fo_child(map, "value"), FO_NUMBER);
    order.vector = read_typed(plot, fo_child(map, type == FO_SPAWN ? "at" : "vector"), FO_VEC);
    order.input.text = fo_read_text(plot->reader, fo_child(map, "zone"));
    if (type == FO_SET || type == FO_EDIT) {
        FO_EACH_PAIR (pair, fo_read_map(plot->reader, subject, "values")) {
            read_assignment(plot, pair, order);
        }
    } else if (type == FO_LEAVE) {
        bool leaves = false;
        if (fo_read_bool(plot->reader, subject, &leaves) && leaves) {
            add_order(plot, subject, order);
        }
    } else {
        order.input.name = subject ? fo_read_text(plot->reader, subject) : "";
        if (order.input.name) {
            add_order(plot, subject ? subject : map, order);
        }
    }
}

static void read_timed(fo_plot *plot, const fo_node *key, const fo_node *what) {
    fo_phrase phrase = {0};
    if (!fo_read_input_phrase(plot, key, &phrase)) {
        return;
    }
    FO_EACH (stretch, phrase.ticks) {
        *stretch = (fo_stretch){FO_MAX(stretch->first, 1), FO_MAX(stretch->last, 1)};
    }
    size_t count = what->shape == FO_SEQUENCE ? what->count : 1;
    for (size_t i = 0; i < count; i++) {
        const fo_node *map = what->shape == FO_SEQUENCE ? &what->items[i] : what;
        if (fo_find_pair(map, "tick")) {
            fo_refuse(plot->reader, map, "this input has both a `tick` and \"%.60s\"", key->text);
        }
        read_order(plot, map, phrase);
    }
}

// A line of an input log.
static void read_stamped(fo_plot *plot, const fo_node *map, const fo_node *stamp) {
    const char *text = fo_read_text(plot->reader, stamp);
    int64_t tick;
    if (text && fo_read_moment(plot, stamp, text, &tick)) {
        tick = FO_MAX(tick, 1);
        fo_phrase phrase = {.period = 1};
        *FO_ADD(plot->arena, phrase.ticks) = (fo_stretch){tick, tick};
        plot->latest_named = FO_MAX(plot->latest_named, tick);
        read_order(plot, map, phrase);
    }
}

static void read_log(fo_plot *plot, const fo_node *node) {
    const char *path = fo_plot_path(plot, node->text);
    fo_error error;
    if (!fo_read_file(path, FO_MAX_TEXT_FILE, &plot->text, &error)) {
        fo_refuse(plot->reader, node, "%s: %s", path, error.message);
    } else if (!fo_read_input_log(&plot->log, (fo_bytes){plot->text.bytes, plot->text.size},
                                  plot->game, &error)) {
        fo_report_error(plot->reader->report, (fo_where){path, error.line, error.column}, "%s",
                        error.message);
    } else if (plot->log.count) {
        plot->latest_named = FO_MAX(plot->latest_named, plot->log.items[plot->log.count - 1].tick);
    }
}

void fo_read_orders(fo_plot *plot, const fo_node *node) {
    if (node && node->shape == FO_SCALAR) {
        read_log(plot, node);
        return;
    }
    FO_EACH_ITEM (item, fo_read_list(plot->reader, node, "inputs")) {
        const fo_node *stamp = fo_child(item, "tick");
        if (stamp) {
            read_stamped(plot, item, stamp);
        } else if (fo_count_of(item, FO_MAP) == 1) {
            read_timed(plot, &item->pairs->key, &item->pairs->value);
        } else {
            fo_refuse(plot->reader, item,
                      "expected one time and its input, such as `at 1s: {signal: jump}`, or an "
                      "input with a `tick`");
        }
    }
}

static bool is_due(const fo_plot *plot, const fo_phrase *phrase, int64_t tick) {
    FO_EACH (stretch, phrase->ticks) {
        int64_t first = stretch->first == FO_END ? plot->last_tick : stretch->first;
        if (tick >= first && tick <= stretch->last && (tick - first) % phrase->period == 0) {
            return true;
        }
    }
    return false;
}

// Leaves `value` alone if there is no expression, and its type in any case.
static bool work_out(fo_expression *expression, fo_world *world, fo_value *value, fo_error *error) {
    fo_type wanted = value->type;
    if (expression && !fo_evaluate(expression, world, value, NULL, error)) {
        return false;
    }
    if (value->type == FO_NUMBER && is_whole(wanted)) {
        *value = (fo_value){.type = wanted, .cell = value->cell / FO_ONE};
    }
    return true;
}

static bool carry_out(fo_plot *plot, const fo_plot_order *order, fo_world *world, fo_error *error) {
    fo_input input = order->input;
    fo_value when = {.type = FO_BOOL, .cell = true};
    fo_value entity = {.type = FO_ENTITY}, vector = {.type = FO_VEC, .vec = {{0}}};
    if (!work_out(order->when, world, &when, error) ||
        !work_out(order->entity, world, &entity, error) ||
        !work_out(order->value, world, &input.value, error) ||
        !work_out(order->vector, world, &vector, error)) {
        return false;
    }
    if (!when.cell) {
        return true;
    }
    if (order->entity && entity.cell == FO_NONE) {
        return fo_fail(error, FO_BAD_INPUT, "this input's entity is none before the tick");
    }
    input.tick = fo_world_tick(world) + 1;
    input.entity = entity.cell;
    input.vector = vector.vec;
    // An entity that is not there yet may come with an earlier input of the same tick.
    size_t table, row;
    bool is_there = order->entity && fo_world_find(world, input.entity, &table, &row);
    return (!is_there || fo_world_check_input(world, &input, error)) &&
           (fo_inputs_add(&plot->due, &input) || fo_fail_memory(error));
}

bool fo_give_orders(fo_plot *plot, fo_world *world, fo_error *error) {
    int64_t tick = fo_world_tick(world) + 1;
    const fo_inputs *log = &plot->log;
    fo_inputs_clear(&plot->due);
    for (size_t i = fo_inputs_after(log, tick - 1); i < log->count && log->items[i].tick == tick;
         i++) {
        if (!fo_inputs_add(&plot->due, &log->items[i])) {
            return fo_fail_memory(error);
        }
    }
    FO_EACH (order, plot->orders) {
        if (is_due(plot, &order->phrase, tick) && !carry_out(plot, order, world, error)) {
            return fo_fail_at(error, error->code, fo_node_where(plot->reader, order->node), "%s",
                              error->message);
        }
    }
    return true;
}
