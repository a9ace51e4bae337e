#include "sim/load/loader.h"

#include <string.h>

static const fo_form machine_form = {
    "a machine", 1, {"states", "initial", "params", "vars", "public", "personal", "on_damage"}};
static const fo_form state_form = {
    "a state", 0, {"enter", "tick", "exit", "transitions", "vars", "states", "initial"}};
static const fo_form transition_form = {
    "a transition", 0, {"signal", "after", "when", "do", "to", "repeat"}};

typedef struct builder {
    fo_loader *loader;
    fo_reader *reader;
    fo_machine *machine;
    FO_LIST(const fo_node *) nodes; // One for each state.
} builder;

static uint32_t find_state(const fo_machine *machine, const char *name) {
    for (uint32_t i = 1; i < machine->states.count; i++) {
        if (strcmp(machine->states.items[i].name, name) == 0) {
            return i;
        }
    }
    return 0;
}

static uint32_t add_state(builder *b, uint32_t parent, const fo_pair *pair) {
    fo_arena *arena = b->loader->arena;
    const fo_state_def *above = &b->machine->states.items[parent];
    uint32_t index = (uint32_t)b->machine->states.count;
    fo_state_def state = {fo_read_text(b->reader, &pair->key), .parent = parent,
                          .depth = above->depth + 1, .end = index + 1};
    state.path = parent ? fo_arena_format(arena, "%s.%s", above->path, state.name) : state.name;
    state.where = fo_node_where(b->reader, &pair->key);
    uint32_t twin = find_state(b->machine, state.name);
    if (twin) {
        fo_refuse(b->reader, &pair->key, "this machine has another state \"%s\", on line %u",
                  state.name, b->machine->states.items[twin].where.line);
    }
    *FO_ADD(arena, b->machine->states) = state;
    *FO_ADD(&b->reader->scratch, b->nodes) = &pair->value;
    return index;
}

static uint32_t load_initial(builder *b, const fo_node *node, const fo_node *children) {
    const fo_node *initial = fo_child(node, "initial");
    if (!initial && fo_count_of(children, FO_MAP) > 1) {
        fo_refuse(b->reader, &fo_find_pair(node, "states")->key,
                  "there is more than one state to start in, so name one with \"initial\"");
    }
    uint32_t chosen = fo_load_key_index(b->loader, initial, children, "state just inside called");
    return chosen == FO_NO_INDEX ? 0 : chosen;
}

static void add_children(builder *b, uint32_t parent, const fo_node *node) {
    fo_machine *machine = b->machine;
    const fo_node *children =
        fo_load_names(b->loader, fo_child(node, "states"), "states", FO_LABEL);
    uint32_t initial = load_initial(b, node, children), place = 0;
    FO_EACH_PAIR (pair, children) {
        if (machine->states.items[parent].depth == FO_MAX_STATE_DEPTH) {
            fo_refuse(b->reader, &pair->key, "states nest at most %d deep", FO_MAX_STATE_DEPTH);
            break;
        }
        if (machine->states.count > FO_MAX_STATES) {
            fo_refuse(b->reader, b->nodes.items[0], "a machine has at most %d states",
                      FO_MAX_STATES);
            break;
        }
        fo_read_form(b->reader, &pair->value, &state_form);
        uint32_t child = add_state(b, parent, pair);
        if (place++ == initial) {
            machine->states.items[parent].initial = child;
        }
        add_children(b, child, &pair->value);
    }
    machine->states.items[parent].end = (uint32_t)machine->states.count;
}

static void add_choice(builder *b, fo_transition *transition, const fo_node *name,
                       fo_number weight) {
    if (name->shape != FO_SCALAR) {
        fo_refuse_shape(b->reader, name, "the name of a state");
        return;
    }
    uint32_t state = find_state(b->machine, name->text);
    if (state && weight) {
        *FO_ADD(b->loader->arena, transition->choices) = (fo_choice){state, weight};
    } else if (!state && !fo_has_said_enough(b->reader)) {
        fo_guess guess = {.wrong = name->text};
        FO_EACH (candidate, b->machine->states) {
            fo_guess_consider(&guess, candidate->name);
        }
        fo_refuse_unknown(b->loader, name, "state", &guess);
    }
}

static void load_choices(builder *b, fo_transition *transition, const fo_node *to) {
    size_t errors = b->reader->report->error_count;
    if (to->shape != FO_SCALAR && to->count > FO_MAX_STATES) {
        fo_refuse(b->reader, to, "\"to\" has at most %d choices", FO_MAX_STATES);
        return;
    }
    if (to->shape == FO_SCALAR) {
        add_choice(b, transition, to, FO_ONE);
    }
    FO_EACH_ITEM (name, to) {
        add_choice(b, transition, name, FO_ONE);
    }
    FO_EACH_PAIR (pair, to) {
        add_choice(b, transition, &pair->key, fo_load_amount(b->loader, &pair->value));
    }
    if (!transition->choices.count && errors == b->reader->report->error_count) {
        fo_refuse(b->reader, to, "\"to\" needs a state to choose, with a weight above 0");
    }
}

static bool has_two_targets(const fo_transition *transition) {
    FO_EACH (choice, transition->choices) {
        if (choice->state != transition->choices.items[0].state) {
            return true;
        }
    }
    return false;
}

static fo_transition load_transition(builder *b, const fo_node *node) {
    fo_reader *reader = b->reader;
    const fo_node *to = fo_child(node, "to"), *repeat = fo_child(node, "repeat");
    size_t errors = reader->report->error_count;
    fo_read_form(reader, node, &transition_form);
    fo_transition transition = {fo_node_where(reader, node)};
    transition.signal = fo_load_label(b->loader, fo_child(node, "signal"));
    transition.after = fo_read_script(reader, fo_child(node, "after"));
    transition.when = fo_read_script(reader, fo_child(node, "when"));
    transition.action = fo_read_script(reader, fo_child(node, "do"));
    if (transition.signal) {
        fo_meaning_to_edit(b->loader->game, transition.signal)->is_heard = true;
    }
    if (to) {
        load_choices(b, &transition, to);
    }
    bool never_repeats = !fo_load_bool(b->loader, repeat, true);
    transition.never_repeats = never_repeats && has_two_targets(&transition);

    bool was_read = errors == reader->report->error_count;
    if (was_read && !to && !transition.signal) {
        fo_refuse(reader, node,
                  "only a \"signal\" transition may omit \"to\"; to act without leaving the "
                  "state, use \"if\" in its \"tick\"");
    } else if (was_read && never_repeats && !transition.never_repeats) {
        fo_refuse(reader, repeat, "\"repeat: false\" needs a \"to\" with at least two states");
    }
    if (!transition.signal && !transition.choices.count) {
        transition.choices.items = FO_NEW(b->loader->arena, fo_choice, 1);
        transition.choices.items[transition.choices.count++] = (fo_choice){1, FO_ONE};
    }
    return transition;
}

static void load_state(builder *b, fo_state_def *state, const fo_node *node) {
    const fo_node *list = fo_read_list(b->reader, fo_child(node, "transitions"), "transitions");
    state->vars = fo_load_settings(b->loader, fo_child(node, "vars"), "vars");
    state->enter = fo_read_script(b->reader, fo_child(node, "enter"));
    state->tick = fo_read_script(b->reader, fo_child(node, "tick"));
    state->exit = fo_read_script(b->reader, fo_child(node, "exit"));
    FO_MAKE_ROOM(b->loader, state->transitions, fo_count_of(list, FO_SEQUENCE));
    FO_EACH_ITEM (item, list) {
        *FO_ADD(b->loader->arena, state->transitions) = load_transition(b, item);
    }
}

// All the states come first, so that a transition can name any of them.
static void load_states(builder *b, const fo_node *node) {
    fo_machine *machine = b->machine;
    *FO_ADD(b->loader->arena, machine->states) = (fo_state_def){.where = machine->where};
    *FO_ADD(&b->reader->scratch, b->nodes) = node;
    add_children(b, 0, node);
    if (machine->states.count == 1) {
        const fo_node *states = fo_child(node, "states");
        if (states && states->shape == FO_MAP) {
            fo_refuse(b->reader, states, "a machine needs at least one state");
        }
        *FO_ADD(b->loader->arena, machine->states) =
            (fo_state_def){"?", "?", machine->where, .depth = 1, .end = 2};
        machine->states.items[0].initial = 1;
        machine->states.items[0].end = 2;
    }
    for (size_t i = 1; i < b->nodes.count; i++) {
        load_state(b, &machine->states.items[i], b->nodes.items[i]);
    }
}

static void load_machine(fo_loader *loader, const fo_pair *pair, fo_machine *machine) {
    fo_reader *reader = loader->reader;
    const fo_node *node = &pair->value, *params = fo_child(node, "params");
    size_t errors = reader->report->error_count;
    fo_read_form(reader, node, &machine_form);
    machine->name = fo_read_text(reader, &pair->key);
    machine->where = fo_node_where(reader, &pair->key);
    machine->params = fo_load_settings(loader, params, "params");
    FO_EACH (param, machine->params) {
        param->is_required = !fo_child(params, param->name);
    }
    machine->vars = fo_load_vars(loader, fo_child(node, "vars"));
    fo_load_public(loader, fo_child(node, "public"), &machine->vars, false);
    fo_load_public(loader, fo_format_2_key(loader, node, "personal"), &machine->vars, true);
    machine->on_damage = fo_read_script(reader, fo_format_2_key(loader, node, "on_damage"));
    load_states(&(builder){loader, reader, machine}, node);
    if (errors == reader->report->error_count) {
        fo_warn_of_unreachable_states(loader, machine);
    }
}

void fo_load_machines(fo_loader *loader, const fo_node *map) {
    loader->machines = fo_load_names(loader, map, "machines", FO_LABEL);
    FO_EACH_PAIR (pair, loader->machines) {
        load_machine(loader, pair, FO_ADD(loader->arena, loader->game->machines));
    }
}
