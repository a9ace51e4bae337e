// A scenario's expressions. Each is a query, compiled once, with the scenario's `let` names as its
// aliases. For was(), copies of the world are kept at the ticks that it can look back to.
#include "sim/data/files.h"
#include "sim/model/game.h"
#include "sim/number/decimal.h"
#include "tools/cli/values.h"
#include "tools/scenario/scenario.h"

#include <string.h>

#define IDENTIFIER_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

enum { MAX_PARTS = 24 };

typedef struct kept_world {
    fo_world *world;
    bool is_wanted; // If not, its memory waits to be used again.
} kept_world;

// All the expressions of a scenario share one.
typedef struct history {
    unsigned lookback;      // The most ticks that any was() goes back, from now or from a time.
    FO_LIST(int64_t) times; // Those that calls of was(x, TIME) name.
    FO_LIST(kept_world) worlds;
} history;

struct fo_expression {
    const char *written;
    history *history;
    fo_query *query; // NULL for a plain number.
    fo_number number;
};

static history *history_of(const fo_scenario *scenario) {
    return scenario->expressions.count && scenario->expressions.items[0]
               ? scenario->expressions.items[0]->history
               : NULL;
}

// Compiling --------------------------------------------------------------------------------------

static const char *spell_node(fo_scenario *scenario, const fo_node *node) {
    if (node->shape != FO_SEQUENCE) {
        const char *text = fo_read_text(scenario->reader, node);
        return text ? text : "";
    }
    const char *text = "vec(";
    for (size_t i = 0; i < FO_MIN(node->count, 3U); i++) {
        const char *item = fo_read_text(scenario->reader, &node->items[i]);
        text = fo_arena_format(scenario->arena, "%s%s%s", text, i ? ", " : "", item ? item : "0");
    }
    if (node->count != scenario->game->dimensions) {
        fo_refuse(scenario->reader, node, "a vec of this game has %u components, not %u",
                  scenario->game->dimensions, (unsigned)node->count);
    }
    return fo_arena_format(scenario->arena, "%s)", text);
}

typedef struct compilation {
    fo_scenario *scenario;
    const fo_node *node;
    history *history;
} compilation;

static bool read_time(void *context, const char *text, int64_t *tick) {
    const compilation *job = context;
    // A mistake is reported by the query, at its own place in the expression.
    fo_report ignored = {0}, *report = job->scenario->reader->report;
    job->scenario->reader->report = &ignored;
    bool is_time = fo_read_moment(job->scenario, job->node, text, tick);
    job->scenario->reader->report = report;
    if (is_time) {
        *FO_ADD(job->scenario->arena, job->history->times) = *tick;
    }
    return is_time;
}

// The byte of `text` that an error's line and column stand for.
static size_t byte_at(const char *text, const fo_error *error) {
    fo_where where = {.line = 1, .column = 1};
    size_t at = 0;
    while (text[at] && (where.line < error->line || where.column < error->column ||
                        fo_continues_character(text[at]))) {
        fo_pass_byte(&where, text[at++]);
    }
    return at;
}

static void refuse_query(fo_scenario *scenario, const fo_node *node, const fo_error *error) {
    fo_where where = fo_node_where(scenario->reader, node);
    if (node->shape == FO_SCALAR) {
        fo_script script = fo_read_script(scenario->reader, node);
        fo_spot spot = script.spots[byte_at(script.text, error)];
        where = (fo_where){where.file, spot.line, spot.column};
    }
    fo_report_error(scenario->reader->report, where, "%s", error->message);
}

static fo_query *compile(compilation *job, const char *text) {
    fo_scenario *scenario = job->scenario;
    fo_alias *aliases = FO_NEW(scenario->arena, fo_alias, scenario->lets.count);
    for (size_t i = 0; i < scenario->lets.count; i++) {
        const fo_pair *let = scenario->lets.items[i];
        aliases[i] = (fo_alias){let->key.text, spell_node(scenario, &let->value)};
    }
    fo_error error;
    fo_query_def def = {text, aliases, scenario->lets.count, read_time, job};
    fo_query *query = fo_query_compile(scenario->game, &def, &error);
    if (query) {
        job->history->lookback = FO_MAX(job->history->lookback, fo_query_lookback(query));
    } else {
        refuse_query(scenario, job->node, &error);
    }
    return query;
}

fo_expression *fo_read_expression(fo_scenario *scenario, const fo_node *node) {
    size_t errors = scenario->reader->report->error_count;
    const char *text = node ? spell_node(scenario, node) : NULL;
    if (!text || errors != scenario->reader->report->error_count) {
        return NULL;
    }
    fo_expression *expression = FO_NEW(scenario->arena, fo_expression, 1);
    expression->written = text;
    expression->history =
        history_of(scenario) ? history_of(scenario) : FO_NEW(scenario->arena, history, 1);
    *FO_ADD(scenario->arena, scenario->expressions) = expression;
    if (fo_parse_number(text, strlen(text), &expression->number) == FO_PARSED) {
        return expression;
    }
    expression->query = compile(&(compilation){scenario, node, expression->history}, text);
    return expression->query ? expression : NULL;
}

fo_expression *fo_read_condition(fo_scenario *scenario, const fo_node *node) {
    fo_expression *condition = fo_read_expression(scenario, node);
    if (condition && fo_expression_type(condition) != FO_BOOL) {
        fo_refuse(scenario->reader, node, "expected a condition, but this is %s",
                  fo_type_phrase(fo_expression_type(condition)));
        return NULL;
    }
    return condition;
}

void fo_read_lets(fo_scenario *scenario, const fo_node *map) {
    FO_EACH_PAIR (pair, fo_read_map(scenario->reader, map, "expressions")) {
        const char *name = pair->key.text;
        if (name[strspn(name, IDENTIFIER_BYTES)] || strchr("0123456789", name[0])) {
            fo_refuse(scenario->reader, &pair->key, "\"%.60s\" is not an identifier", name);
        } else if (fo_index_named(scenario->game, name, FO_AS_GROUP) != FO_NO_INDEX) {
            fo_refuse(scenario->reader, &pair->key,
                      "\"%.60s\" is already a kind or tag; choose another name", name);
        } else {
            *FO_ADD(scenario->arena, scenario->lets) = pair;
        }
    }
}

fo_type fo_expression_type(const fo_expression *expression) {
    return expression->query ? fo_query_type(expression->query) : FO_NUMBER;
}

void fo_free_expressions(fo_scenario *scenario) {
    FO_EACH (expression, scenario->expressions) {
        fo_query_destroy(*expression ? (*expression)->query : NULL);
    }
    history *past = history_of(scenario);
    if (past) {
        FO_EACH (kept, past->worlds) {
            fo_world_destroy(kept->world);
        }
        FO_FREE(past->worlds);
    }
}

// Earlier worlds ---------------------------------------------------------------------------------

static fo_world *world_at(void *context, int64_t tick) {
    const history *past = context;
    FO_EACH (kept, past->worlds) {
        if (kept->is_wanted && fo_world_tick(kept->world) == tick) {
            return kept->world;
        }
    }
    return NULL;
}

// Whether an expression that is evaluated at `now` or later can ask for the world at `tick`.
static bool can_ask_for(const history *past, int64_t tick, int64_t now) {
    bool can_ask = tick + past->lookback >= now;
    FO_EACH (time, past->times) {
        can_ask |= tick <= *time && tick + past->lookback >= *time;
    }
    return can_ask;
}

bool fo_remember_values(fo_scenario *scenario, fo_world *world, fo_error *error) {
    history *past = history_of(scenario);
    int64_t tick = fo_world_tick(world);
    if (!past || !can_ask_for(past, tick, tick + 1)) {
        return true;
    }
    kept_world *spare = NULL;
    FO_EACH (kept, past->worlds) {
        kept->is_wanted =
            kept->is_wanted && can_ask_for(past, fo_world_tick(kept->world), tick + 1);
        spare = kept->is_wanted ? spare : kept;
    }
    if (!spare && FO_PUSH(past->worlds, (kept_world){0})) {
        spare = &past->worlds.items[past->worlds.count - 1];
    }
    if (spare) {
        spare->world = fo_world_copy(world, spare->world);
        spare->is_wanted = spare->world;
    }
    return (spare && spare->world) || fo_fail_memory(error);
}

void fo_forget_values(fo_scenario *scenario) {
    history *past = history_of(scenario);
    for (size_t i = 0; past && i < past->worlds.count; i++) {
        past->worlds.items[i].is_wanted = false;
    }
}

// Evaluating -------------------------------------------------------------------------------------

typedef struct part_list {
    fo_note items[MAX_PARTS];
    size_t count;
} part_list;

// A later value for the same text replaces an earlier one, as the pass that decides an `all` or an
// `any` is its last.
static void keep_part(void *context, const fo_note *note) {
    part_list *parts = context;
    size_t i = 0;
    while (i < parts->count && strcmp(parts->items[i].text, note->text) != 0) {
        i++;
    }
    if (i < MAX_PARTS) {
        parts->items[i] = *note;
        parts->count += i == parts->count;
    }
}

bool fo_evaluate(fo_expression *expression, fo_world *world, fo_value *value, fo_buffer *parts,
                 fo_error *error) {
    if (!expression->query) {
        *value = (fo_value){.type = FO_NUMBER, .cell = expression->number};
        return true;
    }
    part_list found;
    found.count = 0;
    fo_observer observer = {.note = parts ? keep_part : NULL, .context = &found};
    fo_earlier_worlds past = {world_at, expression->history};
    if (!fo_query_ask_with_past(expression->query, world, past, observer, value, error)) {
        return false;
    }
    for (const fo_note *part = found.items; part < found.items + found.count; part++) {
        // That the whole condition is true or false goes without saying.
        if (part->value.type != FO_BOOL || strlen(part->text) < strlen(expression->written)) {
            fo_buffer_format(parts, "    %s = %s\n", part->text,
                             fo_show_value_in(world, part->value).text);
        }
    }
    return true;
}
