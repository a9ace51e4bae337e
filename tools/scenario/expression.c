// Queries know nothing of `let` or was(), so both are written into the text before it is compiled:
// a name as its expression, and was() as a slot that is filled with a literal whenever that
// changes.
#include "sim/number/decimal.h"
#include "tools/cli/values.h"
#include "tools/scenario/plot.h"

#include <inttypes.h>
#include <string.h>

enum {
    SLOT_WIDTH = 100, // Fixed, so that filling a slot moves nothing.
    MAX_NESTING = 16,
    MAX_EXPANDED = 1 << 16,
    MAX_PARTS = 24,
    LONGEST_PART = 390, // A note's text may have been cut short if it is longer.
    PREVIOUS_TICK = -1,
};

// Bytes of an expression as it was written.
typedef struct range {
    size_t from, to;
} range;

typedef struct slot {
    fo_expression *expression;
    size_t place;
    int64_t tick;
    bool is_known;
    fo_value value;
} slot;

struct fo_expression {
    const fo_game *game;
    const fo_node *node;
    const char *written;
    FO_LIST(char) text;
    FO_LIST(range) origins; // For each byte of `text`.
    FO_LIST(slot) slots;
    fo_query *query; // NULL for a plain number.
    fo_number number;
};

// Expanding --------------------------------------------------------------------------------------

static fo_expression *compile(fo_plot *plot, const fo_node *node, const char *text, unsigned depth);

static size_t word_size(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
}

static size_t token_size(const char *text) {
    if (*text == '"') {
        size_t size = 1 + strcspn(text + 1, "\"");
        return size + (text[size] != '\0');
    }
    if (*text == '#') {
        return strcspn(text, "\n");
    }
    if (text[0] == '.') { // A field is no name of ours, but what follows `..` may be.
        return text[1] == '.' ? 2 : 1 + word_size(text + 1);
    }
    return FO_MAX(word_size(text), 1);
}

static const fo_pair *find_let(const fo_plot *plot, const char *name, size_t size) {
    for (size_t i = plot->lets.count; i-- > 0;) {
        const fo_node *key = &plot->lets.items[i]->key;
        if (key->count == size && memcmp(key->text, name, size) == 0) {
            return plot->lets.items[i];
        }
    }
    return NULL;
}

static void put(fo_plot *plot, fo_expression *expression, char byte, range origin) {
    *FO_ADD(plot->arena, expression->text) = byte == '\n' ? ' ' : byte;
    *FO_ADD(plot->arena, expression->origins) = origin;
}

// The size of the argument at `text`, up to its comma or bracket.
static size_t argument_size(const char *text) {
    size_t size = 0;
    for (int open = 0; text[size] && (open || !strchr(",)", text[size]));
         size += token_size(text + size)) {
        open += (text[size] == '(') - (text[size] == ')');
    }
    return size;
}

static const char *spell_node(fo_plot *plot, const fo_node *node) {
    if (node->shape != FO_SEQUENCE) {
        const char *text = fo_read_text(plot->reader, node);
        return text ? text : "";
    }
    const char *text = "vec(";
    for (size_t i = 0; i < FO_MIN(node->count, 3U); i++) {
        const char *item = fo_read_text(plot->reader, &node->items[i]);
        text = fo_arena_format(plot->arena, "%s%s%s", text, i ? ", " : "", item ? item : "0");
    }
    if (node->count != plot->game->dimensions) {
        fo_refuse(plot->reader, node, "a vec of this game has %u components, not %u",
                  plot->game->dimensions, (unsigned)node->count);
    }
    return fo_arena_format(plot->arena, "%s)", text);
}

// Reads the call that `text` begins with. Returns its size, or 0 if it has a mistake.
static size_t add_slot(fo_plot *plot, fo_expression *expression, const char *text, unsigned depth) {
    const char *at = text + strlen("was(");
    size_t size = argument_size(at);
    slot made = {.place = expression->text.count + 1, .tick = PREVIOUS_TICK};
    made.expression = compile(plot, expression->node, fo_arena_text(plot->arena, at, size), depth);
    at += size;
    if (*at == ',') {
        size = argument_size(++at);
        const char *time = fo_arena_text(plot->arena, at, size);
        if (!fo_read_moment(plot, expression->node, time, &made.tick)) {
            return 0;
        }
        at += size;
    }
    if (*at != ')') {
        return fo_refuse(plot->reader, expression->node, "expected was(x) or was(x, TIME)");
    }
    *FO_ADD(plot->arena, expression->slots) = made;
    return made.expression ? (size_t)(at + 1 - text) : 0;
}

// All that comes from within a `let` has the name's place, `outer`, as its origin.
static bool expand(fo_plot *plot, fo_expression *expression, const char *text, const range *outer,
                   unsigned depth) {
    if (depth > MAX_NESTING || expression->text.count > MAX_EXPANDED) {
        return fo_refuse(plot->reader, expression->node,
                         "this nests too deeply; does a name in `let` use itself?");
    }
    for (size_t at = 0, size; text[at]; at += size) {
        bool is_slot = strncmp(text + at, "was(", 4) == 0;
        size = is_slot ? add_slot(plot, expression, text + at, depth + 1) : token_size(text + at);
        if (!size) {
            return false;
        }
        range origin = outer ? *outer : (range){at, at + size};
        const fo_pair *let = text[at + size] == '(' ? NULL : find_let(plot, text + at, size);
        if (!is_slot && !let) {
            for (size_t i = 0; i < size && text[at] != '#'; i++) {
                put(plot, expression, text[at + i], outer ? *outer : (range){at + i, at + i + 1});
            }
            continue;
        }
        put(plot, expression, '(', origin);
        for (size_t i = 0; is_slot && i < SLOT_WIDTH; i++) {
            put(plot, expression, ' ', origin);
        }
        if (let && !expand(plot, expression, spell_node(plot, &let->value), &origin, depth + 1)) {
            return false;
        }
        put(plot, expression, ')', origin);
    }
    return true;
}

// Compiling --------------------------------------------------------------------------------------

// Returns whether the text changed.
static bool fill_slot(fo_expression *expression, const slot *into, fo_value value) {
    char literal[SLOT_WIDTH + 1];
    const char *name = value.type == FO_NAME ? fo_game_spell(expression->game, value.cell) : NULL;
    if (value.type == FO_ENTITY) {
        (void)snprintf(literal, sizeof literal, "former(%" PRId64 ")", value.cell);
    } else if (value.type == FO_VEC) {
        bool is_flat = expression->game->dimensions == 2;
        (void)snprintf(literal, sizeof literal, "vec(%s, %s%s%s)", fo_spell(value.vec.x).text,
                       fo_spell(value.vec.y).text, is_flat ? "" : ", ",
                       is_flat ? "" : fo_spell(value.vec.z).text);
    } else if (name) {
        (void)snprintf(literal, sizeof literal, "\"%s\"", name);
    } else {
        (void)snprintf(literal, sizeof literal, "%.*s", SLOT_WIDTH,
                       fo_show_value(expression->game, value).text);
    }
    size_t size = strlen(literal);
    memset(literal + size, ' ', SLOT_WIDTH - size);
    char *place = expression->text.items + into->place;
    bool has_changed = memcmp(place, literal, SLOT_WIDTH) != 0;
    memcpy(place, literal, SLOT_WIDTH);
    return has_changed;
}

// The byte of the compiled text that a column of it, counted in characters, stands for.
static size_t byte_at(const fo_expression *expression, uint32_t column) {
    size_t at = 0;
    for (uint32_t i = 1; i < column && expression->text.items[at]; i++) {
        do {
            at++;
        } while (((unsigned char)expression->text.items[at] & 0xc0) == 0x80);
    }
    return at;
}

static void refuse_query(fo_plot *plot, const fo_expression *expression, const fo_error *error) {
    const fo_node *node = expression->node;
    fo_where where = fo_node_where(plot->reader, node);
    if (node->shape == FO_SCALAR && strcmp(node->text, expression->written) == 0) {
        size_t written = expression->origins.items[byte_at(expression, error->column)].from;
        fo_script script = fo_read_script(plot->reader, node); // Without the blanks at its end.
        fo_spot spot = script.spots[FO_MIN(written, strlen(script.text))];
        where = (fo_where){where.file, spot.line, spot.column};
    }
    fo_report_error(plot->reader->report, where, "%s", error->message);
}

static fo_expression *compile(fo_plot *plot, const fo_node *node, const char *text,
                              unsigned depth) {
    fo_expression *expression = FO_NEW(plot->arena, fo_expression, 1);
    *expression = (fo_expression){.game = plot->game, .node = node, .written = text};
    *FO_ADD(plot->arena, plot->expressions) = expression;
    size_t size = strlen(text);
    if (fo_parse_number(text, size, &expression->number) == FO_PARSED) {
        return expression;
    }
    if (!expand(plot, expression, text, NULL, depth)) {
        return NULL;
    }
    put(plot, expression, '\0', (range){size, size});
    FO_EACH (each, expression->slots) {
        fo_value sample = {.type = fo_expression_type(each->expression)};
        sample.cell = sample.type == FO_NAME; // Any name but none, which has no one type.
        fill_slot(expression, each, sample);
    }
    fo_error error;
    expression->query = fo_query_create(plot->game, expression->text.items, &error);
    if (!expression->query) {
        refuse_query(plot, expression, &error);
    }
    return expression->query ? expression : NULL;
}

fo_expression *fo_read_expression(fo_plot *plot, const fo_node *node) {
    size_t errors = plot->reader->report->error_count;
    const char *text = node ? spell_node(plot, node) : NULL;
    return text && errors == plot->reader->report->error_count ? compile(plot, node, text, 0)
                                                               : NULL;
}

fo_expression *fo_read_condition(fo_plot *plot, const fo_node *node) {
    fo_expression *condition = fo_read_expression(plot, node);
    if (condition && fo_expression_type(condition) != FO_BOOL) {
        fo_refuse(plot->reader, node, "expected a condition, but this is %s",
                  fo_type_phrase(fo_expression_type(condition)));
        return NULL;
    }
    return condition;
}

void fo_read_lets(fo_plot *plot, const fo_node *map) {
    FO_EACH_PAIR (pair, fo_read_map(plot->reader, map, "expressions")) {
        const char *name = pair->key.text;
        fo_symbol symbol = fo_find_symbol(plot->game, name);
        if (name[word_size(name)] || strchr("0123456789", name[0])) {
            fo_refuse(plot->reader, &pair->key, "\"%.60s\" is not an identifier", name);
        } else if (symbol && plot->game->symbols.meanings.items[symbol].group != FO_NO_INDEX) {
            fo_refuse(plot->reader, &pair->key,
                      "\"%.60s\" is already a kind or tag; choose another name", name);
        } else {
            *FO_ADD(plot->arena, plot->lets) = pair;
        }
    }
}

fo_type fo_expression_type(const fo_expression *expression) {
    return expression->query ? fo_query_type(expression->query) : FO_NUMBER;
}

void fo_free_expressions(fo_plot *plot) {
    FO_EACH (expression, plot->expressions) {
        fo_query_destroy(*expression ? (*expression)->query : NULL);
    }
}

// Evaluating -------------------------------------------------------------------------------------

typedef struct part {
    range origin;
    fo_value value;
} part;

typedef struct part_list {
    const fo_expression *expression;
    part items[MAX_PARTS];
    size_t count;
} part_list;

// A later value for the same place replaces an earlier one, as the pass that decides an `all` or
// an `any` is its last.
static void keep_part(part_list *parts, range origin, fo_value value) {
    size_t i = 0;
    while (i < parts->count && memcmp(&parts->items[i].origin, &origin, sizeof origin) != 0) {
        i++;
    }
    if (i < MAX_PARTS) {
        parts->items[i] = (part){origin, value};
        parts->count += i == parts->count;
    }
}

static void note_part(void *context, const fo_note *note) {
    part_list *parts = context;
    const fo_expression *expression = parts->expression;
    // The note's column is somewhere within its text, such as at an operator.
    size_t first = byte_at(expression, note->column), size = strlen(note->text);
    while (first > 0 && strncmp(expression->text.items + first, note->text, size) != 0) {
        first--;
    }
    // A part of a `let` has no name here. All of one leaves out no more than the brackets.
    const range *origins = expression->origins.items;
    size_t last = first + size - 1;
    bool is_inside =
        (first >= 2 && origins[first - 2].from == origins[first].from) ||
        (last + 2 < expression->origins.count && origins[last + 2].from == origins[last].from);
    if (!is_inside && size <= LONGEST_PART) {
        keep_part(parts, (range){origins[first].from, origins[last].to}, note->value);
    }
}

static void print_parts(const part_list *parts, const fo_world *world, fo_buffer *out) {
    const char *written = parts->expression->written;
    for (const part *each = parts->items; each < parts->items + parts->count; each++) {
        size_t size = each->origin.to - each->origin.from;
        const char *text = written + each->origin.from;
        bool is_news = size < strlen(written) || each->value.type != FO_BOOL;
        for (const part *earlier = parts->items; earlier < each; earlier++) {
            is_news &= earlier->origin.to - earlier->origin.from != size ||
                       memcmp(written + earlier->origin.from, text, size) != 0;
        }
        if (is_news) {
            fo_buffer_format(out, "    %.*s = %s\n", (int)size, text,
                             fo_show_value_in(world, each->value).text);
        }
    }
}

static bool refresh(fo_expression *expression, fo_world *world, fo_error *error) {
    bool has_changed = false;
    FO_EACH (each, expression->slots) {
        if (!each->is_known && !fo_evaluate(each->expression, world, &each->value, NULL, error)) {
            return false;
        }
        has_changed |= fill_slot(expression, each, each->value);
    }
    fo_query *fresh =
        has_changed ? fo_query_create(expression->game, expression->text.items, error) : NULL;
    if (fresh) {
        fo_query_destroy(expression->query);
        expression->query = fresh;
    }
    return fresh || !has_changed;
}

bool fo_evaluate(fo_expression *expression, fo_world *world, fo_value *value, fo_buffer *parts,
                 fo_error *error) {
    if (!expression->query) {
        *value = (fo_value){.type = FO_NUMBER, .cell = expression->number};
        return true;
    }
    part_list found = {.expression = expression};
    fo_observer observer = {.note = parts ? note_part : NULL, .context = &found};
    if (!refresh(expression, world, error) ||
        !fo_query_ask(expression->query, world, observer, value, error)) {
        return false;
    }
    if (parts) {
        FO_EACH (each, expression->slots) { // A query does not report its literals.
            const range *origin = &expression->origins.items[each->place];
            if (strncmp(expression->written + origin->from, "was(", strlen("was(")) == 0) {
                keep_part(&found, *origin, each->value);
            }
        }
        print_parts(&found, world, parts);
    }
    return true;
}

// An expression is listed before those inside it, so was(was(x)) reads the inner slot unchanged.
bool fo_remember_values(fo_plot *plot, fo_world *world, fo_error *error) {
    FO_EACH (expression, plot->expressions) {
        FO_EACH (each, (*expression)->slots) {
            if (each->tick != PREVIOUS_TICK && each->tick != fo_world_tick(world)) {
                continue;
            }
            if (!fo_evaluate(each->expression, world, &each->value, NULL, error)) {
                return false;
            }
            each->is_known = true;
        }
    }
    return true;
}

void fo_forget_values(fo_plot *plot) {
    FO_EACH (expression, plot->expressions) {
        FO_EACH (each, (*expression)->slots) {
            each->is_known = false;
        }
    }
}
