// Compiling a whole game. It is done twice: the first time finds the mistakes and which columns
// the scripts need, and the second, with the columns settled, writes the code that is kept.
#include "sim/script/compiler.h"
#include "sim/script/schema.h"
#include "sim/script/script.h"

#include <string.h>

typedef struct job {
    fo_game *game;
    fo_report *report;
    fo_arena scratch; // Emptied for each program.
    fo_arena draft;   // What the first pass would have kept.
} job;

void fo_restart_compiler(fo_compiler *c, fo_arena *scratch) {
    fo_arena_free(scratch);
    fo_start_program(&c->code, scratch);
    memset(&c->bindings, 0, sizeof c->bindings);
    memset(&c->calls, 0, sizeof c->calls);
    c->last_ticks = FO_NUMBER_MAX;
}

const fo_program *fo_finish_program(fo_compiler *c) {
    if (c->first_pass || c->report->error_count) {
        return NULL;
    }
    return fo_assemble(&c->code, c->arena);
}

static void parse(const job *j, fo_script *script, fo_script_form form) {
    if (script->text) {
        script->syntax = fo_parse(script, form, (fo_parsing){j->game, &j->game->arena, j->report});
    }
}

static void parse_all(const job *j) {
    FO_EACH (function, j->game->functions) {
        parse(j, &function->body, FO_STATEMENTS);
        if (fo_is_builtin_function(j->game, function->name)) {
            // Not an error, or each new built-in would break the games and saves with its name.
            fo_report_warning(j->report, function->where, "\"%s\" hides the built-in function",
                              function->name);
        }
    }
    FO_EACH (invariant, j->game->invariants) {
        parse(j, &invariant->condition, FO_EXPRESSION);
    }
    FO_EACH (kind, j->game->kinds) {
        parse(j, &kind->seen_by, FO_EXPRESSION);
        parse(j, &kind->apart.filter, FO_GROUP);
        FO_EACH (touch, kind->touches) {
            parse(j, &touch->victims.filter, FO_GROUP);
            parse(j, &touch->damage_script, FO_EXPRESSION);
        }
    }
    FO_EACH (machine, j->game->machines) {
        parse(j, &machine->on_damage, FO_STATEMENTS);
        FO_EACH (state, machine->states) {
            parse(j, &state->enter, FO_STATEMENTS);
            parse(j, &state->tick, FO_STATEMENTS);
            parse(j, &state->exit, FO_STATEMENTS);
            FO_EACH (transition, state->transitions) {
                parse(j, &transition->after, FO_EXPRESSION);
                parse(j, &transition->when, FO_EXPRESSION);
                parse(j, &transition->action, FO_STATEMENTS);
            }
        }
    }
}

static void refuse_hiding(const job *j, const fo_settings *inner, const fo_settings *outer,
                          const char *what) {
    FO_EACH (setting, *inner) {
        const fo_setting *hidden = fo_find_setting(outer, setting->name);
        if (hidden) {
            fo_report_error(j->report, setting->where,
                            "\"%s\" is already a %s, on line %u, and names never hide each other",
                            setting->name, what, hidden->where.line);
        }
    }
}

// Only the fields of formats 1 and 2 are reserved. A later field must not lock out a game that
// already has a var of its name.
static void check_field_names(const job *j, const fo_settings *vars) {
    FO_EACH (var, *vars) {
        fo_property hidden = fo_find_property(&(fo_compiler){.game = j->game}, var->name);
        if (!hidden.name || (hidden.field && hidden.field->reads > 2)) {
            continue;
        }
        if (j->game->rules.reserves_field_names) {
            fo_report_error(j->report, var->where,
                            "every entity has a built-in \"%s\", so a var needs another name",
                            var->name);
        } else {
            fo_report_warning(
                j->report, var->where,
                "this var hides the built-in \"%s\": in every script, e.%s now reads the var",
                var->name, var->name);
        }
    }
}

static void check_names(const job *j, const fo_machine *machine) {
    check_field_names(j, &machine->vars);
    refuse_hiding(j, &machine->params, &j->game->constants, "constant");
    refuse_hiding(j, &machine->vars, &j->game->constants, "constant");
    refuse_hiding(j, &machine->vars, &machine->params, "param");
    FO_EACH (state, machine->states) {
        if (j->game->rules.reserves_field_names) {
            check_field_names(j, &state->vars);
        }
        refuse_hiding(j, &state->vars, &j->game->constants, "constant");
        refuse_hiding(j, &state->vars, &machine->params, "param");
        refuse_hiding(j, &state->vars, &machine->vars, "var");
        for (uint32_t s = state->depth ? state->parent : 0; s;
             s = machine->states.items[s].parent) {
            refuse_hiding(j, &state->vars, &machine->states.items[s].vars, "var of an outer state");
        }
    }
}

static void compile_kind(job *j, fo_compiler *c, fo_kind *kind) {
    c->kind = kind;
    c->needs = &kind->plan->needs;
    memset(c->needs, 0, sizeof *c->needs);
    FO_EACH (machine, kind->plan->machines) {
        fo_compile_machine(c, machine, &j->scratch);
    }
    fo_compile_kind_keys(c, kind, &j->scratch);
}

static void compile_invariants(job *j, fo_compiler *c) {
    FO_EACH (invariant, j->game->invariants) {
        struct fo_query *query = FO_NEW(c->arena, struct fo_query, 1);
        const fo_syntax *syntax = invariant->condition.syntax;
        if (syntax) {
            fo_term term = fo_compile_query(c, syntax, "an invariant", query, &j->scratch);
            fo_require(c, syntax, term, FO_BOOL, "an invariant");
        }
        invariant->query = query;
    }
}

static bool needs_params(const fo_machine *machine) {
    FO_EACH (param, machine->params) {
        if (param->is_required) {
            return true;
        }
    }
    return false;
}

// A machine that no kind runs is still checked, as if by a kind with nothing else.
static void try_unused_machines(job *j, fo_compiler *c, const bool *is_used) {
    c->is_trial = true;
    for (uint32_t m = 0; m < j->game->machines.count; m++) {
        const fo_machine *machine = &j->game->machines.items[m];
        if (!is_used[m] && !needs_params(machine)) {
            fo_kind kind = {.name = machine->name,
                            .machines = {&m, 1, 1},
                            .vars = machine->vars,
                            .apart.group = FO_NO_INDEX};
            kind.plan = fo_plan_kind(j->game, &kind);
            compile_kind(j, c, &kind);
        }
    }
    c->kind = NULL;
}

static void check_game(job *j) {
    fo_game *game = j->game;
    fo_compiler c = {.game = game, .first_pass = game, .arena = &j->draft, .report = j->report};
    bool *is_used = FO_NEW(&j->draft, bool, game->machines.count);
    FO_EACH (kind, game->kinds) {
        compile_kind(j, &c, kind);
        FO_EACH (machine, kind->machines) {
            is_used[*machine] = true;
        }
    }
    compile_invariants(j, &c);
    try_unused_machines(j, &c, is_used);
    if (c.work > FO_MAX_WORK) {
        fo_report_error(j->report, (fo_where){game->sources.items[0].name, 1, 1},
                        "the scripts are too large: with functions written out, and each machine "
                        "counted for each kind that runs it, they pass %d parts",
                        FO_MAX_WORK);
    }
    for (size_t m = 0; m < game->machines.count; m++) {
        check_names(j, &game->machines.items[m]);
        if (is_used[m] && !j->report->error_count) {
            fo_warn_of_machine(game, &game->machines.items[m], j->report);
        }
    }
}

static void compile_game(void *context) {
    job *j = context;
    fo_game *game = j->game;
    j->scratch.escape = j->draft.escape = game->arena.escape;
    parse_all(j);
    fo_start_layout(game);
    FO_EACH (kind, game->kinds) {
        kind->plan = fo_plan_kind(game, kind);
    }
    check_game(j);
    fo_settle_layout(game);
    if (!j->report->error_count) {
        fo_compiler c = {.game = game, .arena = &game->arena, .report = j->report};
        FO_EACH (kind, game->kinds) {
            compile_kind(j, &c, kind);
        }
        compile_invariants(j, &c);
    }
}

void fo_compile_game(fo_game *game, fo_report *report) {
    job j = {.game = game, .report = report};
    bool had_memory = fo_arena_try(&game->arena, compile_game, &j);
    fo_arena_free(&j.scratch);
    fo_arena_free(&j.draft);
    if (!had_memory) {
        fo_arena_give_up(&game->arena);
    }
}
