// Warnings about a machine that is legal, but has a part that can never happen or that races.
#include "sim/script/compiler.h"

#include <string.h>

enum { MOST_COMPARISONS = 100 * 1000 }; // Of two transitions, in one machine.

static void warn_of_silent_signals(const fo_game *game, const fo_machine *machine,
                                   fo_report *report) {
    const fo_symbols *symbols = &game->symbols;
    FO_EACH (state, machine->states) {
        FO_EACH (transition, state->transitions) {
            fo_symbol signal = transition->signal;
            if (!signal || symbols->meanings.items[signal].is_sent) {
                continue;
            }
            fo_guess guess = {.wrong = symbols->texts.items[signal]};
            for (size_t i = 1; i < symbols->texts.count; i++) {
                if (symbols->meanings.items[i].is_sent) {
                    fo_guess_consider(&guess, symbols->texts.items[i]);
                }
            }
            fo_report_warning(report, transition->where, "signal \"%s\" is never sent%s",
                              guess.wrong, fo_guess_hint(&guess));
        }
    }
}

// Transitions that are never taken ---------------------------------------------------------------

// The delay of an `after` that is a literal or a constant, and so the same for every kind; else -1.
static fo_number fixed_delay(const fo_game *game, const fo_syntax *after) {
    if (after->type == FO_SYNTAX_DURATION || after->type == FO_SYNTAX_NUMBER) {
        return after->number;
    }
    const fo_setting *constant =
        after->type == FO_SYNTAX_WORD ? fo_find_setting(&game->constants, after->name) : NULL;
    return constant ? constant->value.cell : -1;
}

// A state is at least as old as those inside it, so its `after` is due no later than an equal one
// of theirs.
static bool is_due_first(const fo_game *game, const fo_transition *earlier,
                         const fo_transition *later) {
    if (!earlier->after.syntax) {
        return true;
    }
    fo_number delay = fixed_delay(game, earlier->after.syntax);
    return later->after.syntax && delay >= 0 && delay <= fixed_delay(game, later->after.syntax);
}

// A condition that draws might hold the second time though it failed the first.
static bool holds_first(const fo_transition *earlier, const fo_transition *later) {
    const char *when = earlier->when.text;
    return !when || (later->when.text && strcmp(when, later->when.text) == 0 &&
                     !strstr(when, "chance") && !strstr(when, "random"));
}

// One that has no signal, and leads inside its own state, is passed over once it has been taken.
static bool leaves_for_good(const fo_machine *machine, uint32_t state,
                            const fo_transition *transition) {
    bool leaves = transition->choices.count > 0;
    FO_EACH (choice, transition->choices) {
        leaves &= transition->signal || !fo_is_inside(machine, choice->state, state);
    }
    return leaves;
}

// The transition that is always taken when this one could be, or NULL. Outer states are tried
// first.
static const fo_transition *find_shadow(const fo_game *game, const fo_machine *machine,
                                        uint32_t holder, const fo_transition *later,
                                        size_t *comparisons) {
    for (uint32_t s = holder; s; s = machine->states.items[s].parent) {
        FO_EACH (earlier, machine->states.items[s].transitions) {
            if (earlier == later || ++*comparisons > MOST_COMPARISONS) {
                break;
            }
            if (earlier->signal == later->signal && leaves_for_good(machine, s, earlier) &&
                is_due_first(game, earlier, later) && holds_first(earlier, later)) {
                return earlier;
            }
        }
    }
    return NULL;
}

// Shared vars that are tested and then spent -----------------------------------------------------

// The conditions that a statement stands under, innermost first.
typedef struct guard {
    const fo_syntax *condition;
    const struct guard *outer;
} guard;

static bool is_shared_var(const fo_syntax *node, const char *name) {
    return node->type == FO_SYNTAX_FIELD && node->first->type == FO_SYNTAX_WORD &&
           strcmp(node->first->name, "shared") == 0 && (!name || strcmp(node->name, name) == 0);
}

// Whether a condition compares the shared var with `<` or `>`, on either side of any `and`.
static bool compares(const fo_syntax *node, const char *name) {
    for (; node && node->type == FO_SYNTAX_BINARY; node = node->first) {
        if (strchr("<>", node->name[0])) {
            return is_shared_var(node->first, name) || is_shared_var(node->second, name);
        }
        if (compares(node->second, name)) {
            return true;
        }
    }
    return false;
}

static void warn_of_spending(const fo_game *game, const fo_syntax *node, const guard *guards,
                             fo_report *report) {
    for (; node; node = node->next) {
        bool subtracts = node->type == FO_SYNTAX_ASSIGN && node->name[0] == '-' &&
                         is_shared_var(node->first, NULL);
        for (const guard *each = guards; subtracts && each; each = each->outer) {
            if (compares(each->condition, node->first->name)) {
                fo_report_warning(report, node->where,
                                  "shared.%s is tested and then spent, so two entities that do "
                                  "this in one tick can both pass the test; use spend()%s",
                                  node->first->name, game->format < 2 ? ", in format 2" : "");
            }
        }
        if (node->type == FO_SYNTAX_BLOCK) {
            warn_of_spending(game, node->first, guards, report);
        } else if (node->type == FO_SYNTAX_IF || node->type == FO_SYNTAX_FOR) {
            guard inner = {node->first, guards};
            warn_of_spending(game, node->second, &inner, report);
            warn_of_spending(game, node->third, &inner, report);
        }
    }
}

// A transition that only subtracts is a countdown, as of lives: passing its test twice buys
// nothing.
static bool buys_something(const fo_transition *transition) {
    const fo_syntax *action = transition->action.syntax;
    const fo_syntax *first = action && action->type == FO_SYNTAX_BLOCK ? action->first : action;
    return transition->choices.count || (first && (first->next || first->type != FO_SYNTAX_ASSIGN));
}

// One entity cannot race with itself.
static bool may_run_twice(const fo_game *game, const fo_machine *machine) {
    size_t runners = 0;
    for (uint32_t k = 0; k < game->kinds.count; k++) {
        const fo_kind *kind = &game->kinds.items[k];
        FO_EACH (index, kind->machines) {
            if (&game->machines.items[*index] != machine) {
                continue;
            }
            size_t placed = 0;
            FO_EACH (placement, game->entities) {
                placed += placement->kind == k ? placement->extras->count : 0;
            }
            bool is_spawned = fo_has_column(kind->plan, FO_OWNER) ||
                              game->layout->all_need[FO_OWNER] ||
                              fo_has_column(kind->plan, FO_PLAYER);
            runners += placed == 1 && !is_spawned ? 1 : 2;
            if (runners > 1) {
                return true;
            }
        }
    }
    return false;
}

void fo_warn_of_machine(const fo_game *game, const fo_machine *machine, fo_report *report) {
    warn_of_silent_signals(game, machine, report);
    size_t comparisons = 0;
    bool may_race = game->shared.count && may_run_twice(game, machine);
    for (uint32_t s = 1; s < machine->states.count; s++) {
        const fo_state_def *state = &machine->states.items[s];
        FO_EACH (transition, state->transitions) {
            const fo_transition *shadow = find_shadow(game, machine, s, transition, &comparisons);
            if (shadow) {
                fo_report_warning(report, transition->where,
                                  "this transition is never taken: the one on line %u is tried "
                                  "first, and holds whenever this one does",
                                  shadow->where.line);
            }
            if (may_race && buys_something(transition)) {
                warn_of_spending(game, transition->action.syntax, &(guard){transition->when.syntax},
                                 report);
            }
        }
        const fo_script *scripts[] = {&state->enter, &state->tick, &state->exit};
        for (size_t i = 0; may_race && i < FO_COUNT(scripts); i++) {
            warn_of_spending(game, scripts[i]->syntax, NULL, report);
        }
    }
}
