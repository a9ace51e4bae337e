// Compiling a question about a whole world: an invariant, or one that a tool asks.
#include "sim/query.h"

#include "sim/script/compiler.h"

#include <string.h>

fo_term fo_compile_query(fo_compiler *c, const fo_syntax *syntax, const char *what, fo_query *query,
                         fo_arena *scratch) {
    fo_restart_compiler(c, scratch);
    c->kind = NULL;
    c->machine = NULL;
    c->state = c->transition = 0;
    c->needs = &query->needs;
    c->condition = what;
    c->reports_values = true;
    fo_term term = fo_compile(c, syntax), cells = fo_to_cells(c, term);
    c->reports_values = false;
    c->condition = NULL;
    FO_EMIT(&c->code, ANSWER, cells.parts[0], cells.parts[1], cells.parts[2]);
    query->type = term.type;
    query->program = fo_finish_program(c);
    return term;
}

static const fo_spot *spots_of(const char *text, fo_arena *arena) {
    size_t size = strlen(text);
    fo_spot *spots = FO_NEW(arena, fo_spot, size + 1);
    fo_spot spot = {1, 1};
    for (size_t i = 0; i <= size; i++) {
        spots[i] = spot;
        if (text[i] == '\n') {
            spot = (fo_spot){spot.line + 1, 1};
        } else {
            spot.column += (text[i] & 0xc0) != 0x80;
        }
    }
    return spots;
}

typedef struct job {
    const fo_game *game;
    const char *text;
    fo_query *query;
    fo_report report;
    fo_arena scratch;
} job;

static void compile(void *context) {
    job *j = context;
    fo_arena *arena = &j->query->arena;
    j->scratch.escape = arena->escape;
    fo_script script = {.text = j->text, .spots = spots_of(j->text, arena)};
    const fo_syntax *syntax =
        fo_parse(&script, FO_EXPRESSION, j->game->tick_rate, arena, &j->report);
    fo_compiler c = {.game = j->game, .arena = arena, .report = &j->report};
    fo_compile_query(&c, syntax, "a question about the world", j->query, &j->scratch);
    if (c.work > FO_MAX_WORK) {
        fo_mistake(&c, syntax, "with its functions written out, this passes %d parts", FO_MAX_WORK);
    }
}

fo_query *fo_query_create(const fo_game *game, const char *text, fo_error *error) {
    job j = {game, text, calloc(1, sizeof(fo_query)), {.code = FO_BAD_GAME}};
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

void fo_query_destroy(fo_query *query) {
    if (query) {
        fo_arena_free(&query->arena);
        free(query);
    }
}

fo_type fo_query_type(const fo_query *query) {
    return query->type;
}
