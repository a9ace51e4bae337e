#include "tools/scenario/inputs.h"

#include "tools/cli/files.h"
#include "tools/cli/values.h"
#include "tools/scenario/scenario.h"

#include <string.h>

// In the order of fo_input_type. Each form's first key names its type.
static const fo_form forms[] = {
    {"a join", 0, {"join", "vars", "player", "when", "tick"}},
    {"a leave", 1, {"leave", "player", "when", "tick"}},
    {"a set", 1, {"set", "player", "when", "tick"}},
    {"a signal", 1, {"signal", "value", "vector", "label", "player", "when", "tick"}},
    {"a spawn", 1, {"spawn", "at", "zone", "when", "tick"}},
    {"a send", 2, {"send", "entity", "value", "vector", "label", "when", "tick"}},
    {"an edit", 1, {"edit", "entity", "when", "tick"}},
};

static bool is_whole(fo_type type) {
    return type == FO_ENTITY || type == FO_INTEGER;
}

// A number may stand for an id.
static fo_expression *read_typed(fo_scenario *scenario, const fo_node *node, fo_type wanted) {
    fo_expression *expression = fo_read_expression(scenario, node);
    fo_type type = expression ? fo_expression_type(expression) : wanted;
    if (type != wanted && !(type == FO_NUMBER && is_whole(wanted))) {
        fo_refuse(scenario->reader, node, "expected %s, but this is %s", fo_type_phrase(wanted),
                  fo_type_phrase(type));
    }
    return expression;
}

static void add_input(fo_scenario *scenario, const fo_node *name, fo_scenario_input planned) {
    fo_input sample = planned.input;
    sample.tick = 1;
    sample.entity = planned.entity != NULL;
    fo_error error;
    if (fo_game_check_input(scenario->game, &sample, &error)) {
        *FO_ADD(scenario->arena, scenario->inputs) = planned;
    } else {
        fo_refuse(scenario->reader, name, "%s", error.message);
    }
}

// One pair of a `set` or an `edit`.
static void read_assignment(fo_scenario *scenario, const fo_pair *pair, fo_scenario_input planned) {
    fo_input *input = &planned.input;
    input->name = pair->key.text;
    fo_error error;
    if (input->type == FO_SET) {
        planned.value = fo_read_expression(scenario, &pair->value);
        if (!planned.value) {
            return;
        }
        input->value.type = fo_expression_type(planned.value);
    } else if (!fo_game_edit_type(scenario->game, input->name, &input->value.type, &error)) {
        fo_refuse(scenario->reader, &pair->key, "%s", error.message);
        return;
    } else if (input->value.type == FO_TEXT) { // A list is carried as JSON.
        input->text = fo_read_json(scenario->reader, &pair->value);
    } else if (input->value.type == FO_NAME && pair->value.shape != FO_EMPTY) {
        const char *text = fo_read_text(scenario->reader, &pair->value);
        input->text = text && strcmp(text, "none") != 0 ? text : NULL;
    } else if (pair->value.shape != FO_EMPTY ||
               !(input->value.type == FO_ENTITY || input->value.type == FO_NAME)) {
        planned.value = read_typed(scenario, &pair->value, input->value.type);
    }
    add_input(scenario, &pair->key, planned);
}

static const fo_form *find_form(fo_scenario *scenario, const fo_node *map) {
    static const fo_form any = {"an input",
                                0,
                                {"join", "leave", "set", "signal", "spawn", "send", "edit",
                                 "player", "entity", "value", "vector", "at", "zone", "label",
                                 "vars", "when", "tick"}};
    for (const fo_form *form = forms; form < forms + FO_COUNT(forms); form++) {
        if (fo_find_pair(map, form->keys[0])) {
            return fo_read_form(scenario->reader, map, form) ? form : NULL;
        }
    }
    if (fo_read_form(scenario->reader, map, &any)) {
        fo_refuse(scenario->reader, map,
                  "an input needs one of join, leave, set, signal, spawn, send or edit");
    }
    return NULL;
}

// An input's `text` is its zone, its label or its vars, whichever its type has.
static const char *read_text_member(fo_scenario *scenario, const fo_node *map, fo_input_type type) {
    fo_reader *reader = scenario->reader;
    return type == FO_JOIN
               ? fo_read_json(reader, fo_read_map(reader, fo_child(map, "vars"), "vars"))
               : fo_read_text(reader, fo_child(map, type == FO_SPAWN ? "zone" : "label"));
}

static void read_input(fo_scenario *scenario, const fo_node *map, fo_phrase phrase) {
    const fo_form *form = find_form(scenario, map);
    if (!form) {
        return;
    }
    const fo_node *subject = fo_child(map, form->keys[0]);
    fo_input_type type = (fo_input_type)(form - forms);
    fo_scenario_input planned = {
        .node = map, .phrase = phrase, .input = {.type = type, .player = type < FO_SPAWN}};
    fo_read_whole(scenario->reader, fo_child(map, "player"), 1, FO_INTEGER_MAX,
                  &planned.input.player);
    planned.when = fo_read_condition(scenario, fo_child(map, "when"));
    planned.entity = read_typed(scenario, fo_child(map, "entity"), FO_ENTITY);
    planned.value = read_typed(scenario, fo_child(map, "value"), FO_NUMBER);
    planned.vector =
        read_typed(scenario, fo_child(map, type == FO_SPAWN ? "at" : "vector"), FO_VEC);
    planned.input.text = read_text_member(scenario, map, type);
    if (type == FO_SET || type == FO_EDIT) {
        FO_EACH_PAIR (pair, fo_read_map(scenario->reader, subject, "values")) {
            read_assignment(scenario, pair, planned);
        }
    } else if (type == FO_LEAVE) {
        bool leaves = false;
        if (fo_read_bool(scenario->reader, subject, &leaves) && leaves) {
            add_input(scenario, subject, planned);
        }
    } else {
        planned.input.name = subject ? fo_read_text(scenario->reader, subject) : "";
        if (planned.input.name) {
            add_input(scenario, subject ? subject : map, planned);
        }
    }
}

static void read_timed(fo_scenario *scenario, const fo_node *key, const fo_node *what) {
    fo_phrase phrase = {0};
    if (!fo_read_input_phrase(scenario, key, &phrase)) {
        return;
    }
    FO_EACH (range, phrase.ticks) {
        *range = (fo_interval){FO_MAX(range->first, 1), FO_MAX(range->last, 1)};
    }
    size_t count = what->shape == FO_SEQUENCE ? what->count : 1;
    for (size_t i = 0; i < count; i++) {
        const fo_node *map = what->shape == FO_SEQUENCE ? &what->items[i] : what;
        if (fo_find_pair(map, "tick")) {
            fo_refuse(scenario->reader, map, "this input has both a `tick` and \"%.60s\"",
                      key->text);
        }
        read_input(scenario, map, phrase);
    }
}

// A line of an input log.
static void read_stamped(fo_scenario *scenario, const fo_node *map, const fo_node *stamp) {
    const char *text = fo_read_text(scenario->reader, stamp);
    int64_t tick;
    if (text && fo_read_moment(scenario, stamp, text, &tick)) {
        tick = FO_MAX(tick, 1);
        fo_phrase phrase = {.period = 1};
        *FO_ADD(scenario->arena, phrase.ticks) = (fo_interval){tick, tick};
        scenario->latest_named = FO_MAX(scenario->latest_named, tick);
        read_input(scenario, map, phrase);
    }
}

static void read_log(fo_scenario *scenario, const fo_node *node) {
    const char *path = fo_scenario_path(scenario, node->text);
    fo_error error;
    if (!fo_read_file(path, FO_MAX_TEXT_FILE, &scenario->text, &error)) {
        fo_refuse(scenario->reader, node, "%s: %s", path, error.message);
    } else if (!fo_read_input_log(&scenario->log,
                                  (fo_bytes){scenario->text.bytes, scenario->text.size},
                                  scenario->game, &error)) {
        fo_report_error(scenario->reader->report, (fo_where){path, error.line, error.column}, "%s",
                        error.message);
    } else if (scenario->log.count) {
        scenario->latest_named =
            FO_MAX(scenario->latest_named, scenario->log.items[scenario->log.count - 1].tick);
    }
}

void fo_read_scenario_inputs(fo_scenario *scenario, const fo_node *node) {
    if (node && node->shape == FO_SCALAR) {
        if (!scenario->original) {
            read_log(scenario, node);
        }
        return;
    }
    FO_EACH_ITEM (item, fo_read_list(scenario->reader, node, "inputs")) {
        const fo_node *stamp = fo_child(item, "tick");
        if (stamp) {
            read_stamped(scenario, item, stamp);
        } else if (fo_count_of(item, FO_MAP) == 1) {
            read_timed(scenario, &item->pairs->key, &item->pairs->value);
        } else {
            fo_refuse(scenario->reader, item,
                      "expected one time and its input, such as `at 1s: {signal: jump}`, or an "
                      "input with a `tick`");
        }
    }
}

static bool is_due(const fo_scenario *scenario, const fo_phrase *phrase, int64_t tick) {
    FO_EACH (range, phrase->ticks) {
        int64_t first = range->first == FO_END ? scenario->last_tick : range->first;
        if (tick >= first && tick <= range->last && (tick - first) % phrase->period == 0) {
            return true;
        }
    }
    return false;
}

// Leaves `value` alone if there is no expression, and its type in any case.
static bool evaluate_as(fo_expression *expression, fo_world *world, fo_value *value,
                        fo_error *error) {
    fo_type wanted = value->type;
    if (expression && !fo_evaluate(expression, world, value, NULL, error)) {
        return false;
    }
    if (value->type == FO_NUMBER && is_whole(wanted)) {
        *value = (fo_value){.type = wanted, .cell = value->cell / FO_ONE};
    }
    return true;
}

static bool add_if_wanted(fo_scenario *scenario, const fo_scenario_input *planned, fo_world *world,
                          fo_error *error) {
    fo_input input = planned->input;
    fo_value when = {.type = FO_BOOL, .cell = true};
    fo_value entity = {.type = FO_ENTITY}, vector = {.type = FO_VEC, .vec = {{0}}};
    if (!evaluate_as(planned->when, world, &when, error) ||
        !evaluate_as(planned->entity, world, &entity, error) ||
        !evaluate_as(planned->value, world, &input.value, error) ||
        !evaluate_as(planned->vector, world, &vector, error)) {
        return false;
    }
    if (!when.cell) {
        return true;
    }
    if (planned->entity && entity.cell == FO_NONE) {
        return fo_fail(error, FO_BAD_INPUT, "this input's entity is none before the tick");
    }
    input.tick = fo_world_tick(world) + 1;
    input.entity = entity.cell;
    input.vector = vector.vec;
    // An entity that is not there yet may come with an earlier input of the same tick.
    size_t table, row;
    bool is_there = planned->entity && fo_world_find(world, input.entity, &table, &row);
    return (!is_there || fo_world_check_input(world, &input, error)) &&
           (fo_inputs_add(&scenario->due, &input) || fo_fail_memory(error));
}

bool fo_collect_due_inputs(fo_scenario *scenario, fo_world *world, fo_error *error) {
    int64_t tick = fo_world_tick(world) + 1;
    const fo_inputs *log = &scenario->log;
    fo_inputs_clear(&scenario->due);
    for (size_t i = fo_inputs_after(log, tick - 1); i < log->count && log->items[i].tick == tick;
         i++) {
        if (!fo_inputs_add(&scenario->due, &log->items[i])) {
            return fo_fail_memory(error);
        }
    }
    FO_EACH (planned, scenario->inputs) {
        if (is_due(scenario, &planned->phrase, tick) &&
            !add_if_wanted(scenario, planned, world, error)) {
            return fo_fail_at(error, error->code, fo_node_where(scenario->reader, planned->node),
                              "%s", error->message);
        }
    }
    return true;
}
