// Compiling a question about a whole world: an invariant, or one that a tool asks.
#include "sim/query.h"

#include "sim/script/aliases.h"
#include "sim/script/builtins.h"

#include <string.h>

static void finish_query(fo_compiler *c, fo_term term, fo_query *query) {
    fo_term cells = fo_to_cells(c, term);
    FO_EMIT(&c->code, ANSWER, cells.parts[0], cells.parts[1], cells.parts[2]);
    query->type = term.type;
    query->lookback = c->lookback;
    query->program = fo_finish_program(c);
}

fo_term fo_compile_query(fo_compiler *c, const fo_syntax *syntax, const char *what, fo_query *query,
                         fo_arena *scratch) {
    fo_restart_compiler(c, scratch);
    c->kind = NULL;
    c->machine = NULL;
    c->state = c->transition = 0;
    c->needs = &query->needs;
    c->condition = what;
    c->reports_values = true;
    fo_term term = fo_compile(c, syntax);
    c->reports_values = false;
    c->condition = NULL;
    finish_query(c, term, query);
    return term;
}

// was() ------------------------------------------------------------------------------------------

// Past the depth that can be compiled, the answer does not matter.
static bool mentions(const fo_syntax *node, const char *name, unsigned depth) {
    for (; node && depth < FO_MAX_DEPTH; node = node->next) {
        if ((node->type == FO_SYNTAX_WORD && strcmp(node->name, name) == 0) ||
            mentions(node->first, name, depth + 1) || mentions(node->second, name, depth + 1) ||
            mentions(node->third, name, depth + 1) || mentions(node->fourth, name, depth + 1)) {
            return true;
        }
    }
    return false;
}

// Compiles `syntax` as a query of its own, whose parameters are the loop variables that it uses.
// Gives the input that hands their present values to it.
static fo_ref compile_past_query(fo_compiler *c, const fo_syntax *syntax, fo_query *query) {
    fo_compiler inner = {.game = c->game,
                         .arena = c->arena,
                         .report = c->report,
                         .needs = &query->needs,
                         .work = c->work,
                         .condition = c->condition,
                         .query_def = c->query_def,
                         .depth = c->depth};
    fo_start_program(&inner.code, c->code.arena);
    fo_term arguments[FO_MAX_HOST_ARGUMENTS];
    uint32_t count = 0;
    FO_EACH (binding, c->bindings) {
        if (!mentions(syntax, binding->name, 0)) {
            continue;
        }
        if (count == FO_COUNT(arguments)) {
            fo_mistake(c, syntax, "was() can use at most %zu loop variables", FO_COUNT(arguments));
            break;
        }
        fo_term parameter = binding->term;
        memcpy(parameter.parts, fo_parameter(&inner, parameter.type, 3 * count).parts,
               sizeof parameter.parts);
        *FO_ADD(inner.code.arena, inner.bindings) = (fo_binding){binding->name, parameter};
        arguments[count++] = binding->term;
    }
    finish_query(&inner, fo_compile(&inner, syntax), query);
    c->work = inner.work;
    return fo_pass_arguments(c, arguments, count);
}

fo_term fo_compile_was(fo_compiler *c, const fo_syntax *node) {
    const fo_syntax *value = node->first, *time = value ? value->next : NULL;
    if (!value || (time && time->next)) {
        return fo_mistake(c, node, "expected was(x) or was(x, TIME)");
    }
    fo_past_query *call = FO_NEW(c->arena, fo_past_query, 1);
    call->tick = FO_PREVIOUS_TICK;
    if (time && !c->query_def->read_time(c->query_def->context, time->name, &call->tick)) {
        return fo_mistake(c, time, "expected a tick or a time such as 1.5s, not \"%.60s\"",
                          time->name);
    }
    fo_ref link = compile_past_query(c, value, &call->query);
    c->lookback = FO_MAX(c->lookback, call->query.lookback + !time);
    fo_ref past = fo_emit(
        &c->code,
        (fo_draft){FO_OP_WAS, {link}, .data = call, .site = fo_site_at(c, node->where, NULL)});
    fo_ref is_known = fo_is_set(&c->code, past + 3);

    // Until there is such a tick to look back to, it is the value at present.
    bool was_reporting = c->reports_values;
    c->reports_values = false;
    uint32_t outer = fo_narrow(&c->code, fo_not(&c->code, is_known));
    fo_term present = fo_compile(c, value);
    fo_widen(&c->code, outer);
    c->reports_values = was_reporting;
    if (present.form != FO_TERM_VALUE) {
        return present;
    }
    fo_term then = fo_from_cells(c, present.type, (fo_ref[3]){past, past + 1, past + 2});
    return fo_choose(c, is_known, then, present);
}

// Queries that tools ask -------------------------------------------------------------------------

typedef struct job {
    const fo_game *game;
    const fo_query_def *def;
    fo_query *query;
    fo_report report;
    fo_arena scratch;
} job;

static void compile(void *context) {
    job *j = context;
    fo_arena *arena = &j->query->arena;
    j->scratch.escape = arena->escape;
    const fo_syntax *syntax =
        fo_parse_with_aliases(j->def, (fo_parsing){j->game, arena, &j->report, j->def->read_time});
    fo_compiler c = {.game = j->game, .arena = arena, .report = &j->report, .query_def = j->def};
    fo_compile_query(&c, syntax, "a question about the world", j->query, &j->scratch);
    if (c.work > FO_MAX_WORK) {
        fo_mistake(&c, syntax, "with its functions written out, this passes %d parts", FO_MAX_WORK);
    }
}

fo_query *fo_query_compile(const fo_game *game, const fo_query_def *def, fo_error *error) {
    job j = {game, def, calloc(1, sizeof(fo_query)), {.code = FO_BAD_GAME}};
    if (!j.query || !fo_arena_try(&j.query->arena, compile, &j)) {
        j.report.error_count++;
        fo_fail_memory(&j.report.first);
    }
    fo_arena_free(&j.scratch);
    if (!j.report.error_count) {
        return j.query;
    }
    fo_pass_on(error, &j.report.first);
    fo_query_destroy(j.query);
    return NULL;
}

fo_query *fo_query_create(const fo_game *game, const char *text, fo_error *error) {
    return fo_query_compile(game, &(fo_query_def){text}, error);
}

void fo_query_destroy(fo_query *query) {
    if (query) {
        fo_arena_free(&query->arena);
        free(query);
    }
}

fo_type fo_query_type(const fo_query *query) {
    return query->type;
}

unsigned fo_query_lookback(const fo_query *query) {
    return query->lookback;
}
