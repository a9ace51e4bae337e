// Reading what an expectation is about. A name that the game lacks is a mistake, or `never` would
// pass on a misspelling.
#include "sim/state/describe.h"
#include "tools/cli/quantity.h"
#include "tools/scenario/scenario.h"

#include <string.h>

// In the order of fo_happening_type, from FO_BECOMES. Each form's first key names its type.
static const fo_form forms[] = {
    {"a `becomes`", 1, {"becomes"}},
    {"an `enter`", 1, {"enter", "from", "who"}},
    {"a `signal`", 1, {"signal", "from", "who", "value", "label"}},
    {"an `event`", 1, {"event", "who", "value"}},
    {"a `spawn`", 1, {"spawn"}},
    {"a `remove`", 1, {"remove"}},
    {"a `stop`", 1, {"stop"}},
};

static fo_who read_who(fo_scenario *scenario, const fo_node *node, bool takes_id) {
    const char *name = fo_read_text(scenario->reader, node);
    uint64_t id;
    if (!name) {
        return (fo_who){0};
    }
    if (takes_id && fo_parse_whole(name, &id) && id >= 1 && id <= FO_INTEGER_MAX) {
        return (fo_who){.id = (fo_id)id};
    }
    fo_guess guess = {.wrong = name};
    FO_EACH (group, scenario->game->groups) {
        const char *candidate = fo_game_spell(scenario->game, group->symbol);
        if (strcmp(candidate, name) == 0) {
            return (fo_who){.kinds = &group->kinds};
        }
        fo_guess_consider(&guess, candidate);
    }
    fo_refuse(scenario->reader, node, "no kind or tag \"%.60s\"%s", name, fo_guess_hint(&guess));
    return (fo_who){0};
}

// Takes a state's name or its path, and gives its name.
static const char *read_state(fo_scenario *scenario, const fo_node *node) {
    fo_guess guess = {.wrong = fo_read_text(scenario->reader, node)};
    if (!guess.wrong) {
        return NULL;
    }
    FO_EACH (machine, scenario->game->machines) {
        for (size_t i = 1; i < machine->states.count; i++) {
            const fo_state_def *state = &machine->states.items[i];
            if (strcmp(state->name, guess.wrong) == 0 || strcmp(state->path, guess.wrong) == 0) {
                return state->name;
            }
            fo_guess_consider(&guess, state->name);
        }
    }
    fo_refuse(scenario->reader, node, "no state \"%.60s\"%s", guess.wrong, fo_guess_hint(&guess));
    return NULL;
}

// One of the names that a row of `table` may have.
static const char *read_name(fo_scenario *scenario, const fo_node *node, size_t table,
                             const char *what) {
    fo_guess guess = {.wrong = fo_read_text(scenario->reader, node)};
    if (!guess.wrong) {
        return NULL;
    }
    const fo_names *names =
        fo_find_field(&fo_game_tables(scenario->game).tables[table], "name")->names;
    for (size_t i = 0; i < names->count; i++) {
        if (names->texts[i] && strcmp(names->texts[i], guess.wrong) == 0) {
            return names->texts[i];
        }
        fo_guess_consider(&guess, names->texts[i]);
    }
    fo_refuse(scenario->reader, node, "no %s \"%.60s\"%s", what, guess.wrong,
              fo_guess_hint(&guess));
    return NULL;
}

// A label may be any of the game's names, as signals' names are, but format 1 has none.
static const char *read_label(fo_scenario *scenario, const fo_node *node) {
    if (node && !fo_find_field(&fo_game_tables(scenario->game).tables[FO_SIGNAL_TABLE], "label")) {
        fo_refuse(scenario->reader, node, "no signal of this game has a label");
        return NULL;
    }
    return read_name(scenario, node, FO_SIGNAL_TABLE, "label");
}

static void read_subject(fo_scenario *scenario, const fo_node *subject, const fo_node *from,
                         fo_happening *happening) {
    switch (happening->type) {
    case FO_HOLDS:
    case FO_BECOMES:
        happening->condition = fo_read_condition(scenario, subject);
        break;
    case FO_ENTERS:
        happening->name = read_state(scenario, subject);
        happening->left = read_state(scenario, from);
        break;
    case FO_SIGNALS:
        happening->name = read_name(scenario, subject, FO_SIGNAL_TABLE, "signal");
        happening->sender = read_who(scenario, from, true);
        break;
    case FO_EMITS:
        happening->name = read_name(scenario, subject, FO_EVENT_TABLE, "event");
        break;
    case FO_SPAWNS:
    case FO_REMOVES:
        happening->who = read_who(scenario, subject, false);
        break;
    case FO_STOPS:
        happening->name = fo_read_text(scenario->reader, subject);
        break;
    }
}

static void read_map(fo_scenario *scenario, const fo_node *map, fo_happening *happening) {
    static const fo_form any = {"a happening",
                                0,
                                {"becomes", "enter", "signal", "event", "spawn", "remove", "stop",
                                 "from", "who", "value", "label"}};
    const fo_form *form = forms;
    while (form < forms + FO_COUNT(forms) && !fo_find_pair(map, form->keys[0])) {
        form++;
    }
    if (form == forms + FO_COUNT(forms)) {
        if (fo_read_form(scenario->reader, map, &any)) {
            fo_refuse(
                scenario->reader, map,
                "a happening needs one of becomes, enter, signal, event, spawn, remove or stop");
        }
    } else if (fo_read_form(scenario->reader, map, form)) {
        happening->type = (fo_happening_type)(FO_BECOMES + (form - forms));
        happening->who = read_who(scenario, fo_child(map, "who"), true);
        happening->label = read_label(scenario, fo_child(map, "label"));
        happening->has_value =
            fo_read_number(scenario->reader, fo_child(map, "value"), &happening->value);
        read_subject(scenario, fo_child(map, form->keys[0]), fo_child(map, "from"), happening);
    }
}

bool fo_read_happening(fo_scenario *scenario, const fo_node *node, fo_happening *happening) {
    size_t errors = scenario->reader->report->error_count;
    if (node->shape == FO_MAP) {
        read_map(scenario, node, happening);
    } else if (node->shape == FO_SCALAR) {
        read_subject(scenario, node, NULL, happening);
    } else {
        fo_refuse_shape(scenario->reader, node, "a condition or a happening");
    }
    return errors == scenario->reader->report->error_count;
}
