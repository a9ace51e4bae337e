// Draws machines as statecharts, in Graphviz's DOT. Node mMsS is state S of machine M; for a state
// that holds others it is the dot that points to the initial one, and arrows into it end there.
#include "sim/base/text.h"
#include "sim/model/game.h"
#include "tools/cli/cli.h"

#include <string.h>

enum { LINE_WIDTH = 28 }; // A label breaks at the first space after this many characters.

typedef struct drawing {
    const fo_game *game;
    size_t machine;
    const fo_state_def *states;
} drawing;

// Writes text inside a quoted label.
static void put_words(const char *text, size_t *column) {
    for (; *text; text++) {
        bool is_space = (unsigned char)*text <= ' ';
        if (is_space && *column >= LINE_WIDTH) {
            printf("\\n");
            *column = 0;
        } else if (!is_space || *column) {
            printf("%s%c", strchr("\"\\", *text) ? "\\" : "", is_space ? ' ' : *text);
            printf("%s", *text == '&' ? "amp;" : "");
            ++*column;
        }
    }
}

static void put_name(const char *name) {
    put_words(name, &(size_t){0});
}

static void put_condition(const drawing *d, const fo_transition *transition) {
    const char *const parts[][2] = {{"on ", fo_game_spell(d->game, transition->signal)},
                                    {"after ", transition->after.text},
                                    {"when ", transition->when.text}};
    const char *separator = "";
    for (size_t i = 0; i < FO_COUNT(parts); i++) {
        if (parts[i][1]) {
            printf("%s%s", separator, parts[i][0]);
            put_words(parts[i][1], &(size_t){strlen(parts[i][0])});
            separator = "\\n";
        }
    }
}

// Signals that a state handles without leaving are listed under its name.
static void put_label(const drawing *d, const fo_state_def *state, const char *name) {
    printf("label=\"");
    put_name(name);
    for (size_t i = 0; i < state->transitions.count; i++) {
        if (!state->transitions.items[i].choices.count) {
            printf("\\n(");
            put_condition(d, &state->transitions.items[i]);
            printf(")");
        }
    }
    printf("\"");
}

// Nodes that belong beside a state: a diamond for each random choice, and the start of the arrows
// of a state that holds others. Graphviz strands the label of an arrow from a cluster's edge, and
// cannot draw one inward.
static void put_helpers(const drawing *d, uint32_t index, int indent) {
    const fo_state_def *state = &d->states[index];
    bool has_arrows = false;
    for (size_t place = 0; place < state->transitions.count; place++) {
        const fo_transition *transition = &state->transitions.items[place];
        has_arrows |= transition->choices.count > 0;
        if (transition->choices.count > 1) {
            printf("%*sm%zus%ut%zu [shape=diamond, style=filled, fillcolor=\"#ffe9a8\", "
                   "margin=0.02, fontsize=10, label=\"%s\"];\n",
                   indent, "", d->machine, index, place,
                   transition->never_repeats ? "random,\\nno repeat" : "random");
        }
    }
    if (has_arrows && state->initial) {
        printf("%*sm%zus%uany [style=\"rounded,dashed\", fontsize=10, label=\"anywhere in ", indent,
               "", d->machine, index);
        put_name(state->name);
        printf("\"];\n");
    }
}

static void put_state(const drawing *d, uint32_t index, const char *name) {
    const fo_state_def *state = &d->states[index];
    int indent = 2 * (int)state->depth + 2;
    if (!state->initial) {
        printf("%*sm%zus%u [", indent, "", d->machine, index);
        put_label(d, state, name);
        printf("];\n");
        put_helpers(d, index, indent);
        return;
    }
    printf("%*ssubgraph cluster_m%zus%u {\n%*s  ", indent, "", d->machine, index, indent, "");
    put_label(d, state, name);
    printf("; color=\"%s\";\n", index ? "#5b7db1" : "#cccccc");
    printf("%*s  m%zus%u [shape=point, width=0.14, fillcolor=black];\n", indent, "", d->machine,
           index);
    put_state(d, state->initial, d->states[state->initial].name); // First, so that it is on top.
    for (uint32_t child = index + 1; child < state->end; child = d->states[child].end) {
        if (child != state->initial) {
            put_state(d, child, d->states[child].name);
        }
    }
    put_helpers(d, index, indent + 2);
    printf("%*s}\n", indent, "");
}

static void put_fork(const drawing *d, uint32_t from, size_t place) {
    const fo_transition *transition = &d->states[from].transitions.items[place];
    const fo_choice *choices = transition->choices.items;
    int64_t total = 0;
    for (size_t i = 0; i < transition->choices.count; i++) {
        total += choices[i].weight;
    }
    for (size_t i = 0; i < transition->choices.count; i++) {
        printf("  m%zus%ut%zu -> m%zus%u [", d->machine, from, place, d->machine, choices[i].state);
        printf("style=dashed, label=\" %.3g%%\"];\n",
               100 * (double)choices[i].weight / (double)total);
    }
}

static void put_transition(const drawing *d, uint32_t from, size_t place) {
    const fo_transition *transition = &d->states[from].transitions.items[place];
    uint32_t to = transition->choices.items[0].state;
    printf("  m%zus%u%s", d->machine, from, d->states[from].initial ? "any" : "");
    if (transition->choices.count > 1) {
        printf(" -> m%zus%ut%zu [", d->machine, from, place);
    } else {
        printf(" -> m%zus%u [", d->machine, to);
    }
    printf("label=\" ");
    put_condition(d, transition);
    printf(" \"];\n");
    if (transition->choices.count > 1) {
        put_fork(d, from, place);
    }
}

static void put_machine(const fo_game *game, size_t index) {
    const fo_machine *machine = &game->machines.items[index];
    drawing d = {game, index, machine->states.items};
    put_state(&d, 0, machine->name);
    for (uint32_t from = 0; from < machine->states.count; from++) {
        const fo_state_def *state = &d.states[from];
        if (state->initial) {
            printf("  m%zus%u -> m%zus%u [weight=4];\n", index, from, index, state->initial);
        }
        for (size_t place = 0; place < state->transitions.count; place++) {
            if (state->transitions.items[place].choices.count) {
                put_transition(&d, from, place);
            }
        }
    }
}

static void put_graph(const fo_game *game, size_t first, size_t end) {
    printf("digraph \"");
    put_name(game->name);
    printf(
        "\" {\n"
        "  graph [newrank=true, style=rounded, labeljust=l, nodesep=0.4, "
        "fontname=Helvetica];\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef3fb\", fontname=Helvetica];\n"
        "  edge [fontsize=10, color=\"#555555\", fontname=Helvetica];\n");
    for (size_t i = first; i < end; i++) {
        put_machine(game, i);
    }
    printf("}\n");
}

static int draw(const fo_game *game, const char *path, const char *name) {
    if (!name) {
        put_graph(game, 0, game->machines.count);
        return FO_EXIT_FINE;
    }
    fo_guess guess = {.wrong = name};
    for (size_t i = 0; i < game->machines.count; i++) {
        if (strcmp(game->machines.items[i].name, name) == 0) {
            put_graph(game, i, i + 1);
            return FO_EXIT_FINE;
        }
        fo_guess_consider(&guess, game->machines.items[i].name);
    }
    fo_error error;
    fo_fail(&error, FO_BAD_INPUT, "there is no machine \"%s\"%s", name, fo_guess_hint(&guess));
    return fo_complain(path, &error);
}

static int run(const fo_args *args) {
    fo_game *game = fo_open_game_or_complain(args->operands[0]);
    int status = game ? draw(game, args->operands[0], args->operands[1]) : FO_EXIT_BAD;
    fo_game_destroy(game);
    return status;
}

const fo_command fo_command_graph = {
    .name = "graph",
    .operands = {"GAME", "[MACHINE]"},
    .help = "Draw machines, as Graphviz DOT.",
    .details = "Arrows carry their conditions, nested states are boxes within boxes, and a random\n"
               "choice is a fork with its odds. To make a picture:\n"
               "  foliot graph duel stalker | dot -Tsvg > stalker.svg",
    .run = run,
};
