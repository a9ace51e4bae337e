// A scenario's game. Each part that is written in the scenario becomes a file that includes the one
// before, so the loader's own rules join them, and a recording can carry them.
#include "sim/base/text.h"
#include "sim/data/files.h"
#include "tools/cli/games.h"
#include "tools/scenario/scenario.h"
#include "tools/scenario/yaml_text.h"

#include <string.h>

enum { MAX_LAYERS = FO_MAX_SCOPES + 2 }; // `game`, each `with`, and the last.

// JSON, which keeps to the scenario's line numbers as far as it can.
typedef struct layer {
    const char *name;
    FO_LIST(char) text;
    FO_LIST(fo_spot) origins; // Where in the scenario each byte came from.
    uint32_t line;
} layer;

typedef struct stack {
    fo_scenario *scenario;
    fo_listener listener;
    layer layers[MAX_LAYERS];
    size_t count;
    const char *top; // What the next layer includes.
    fo_spot origin;  // Of what is being written.
} stack;

static void put(stack *all, const char *text) {
    layer *into = &all->layers[all->count - 1];
    for (; *text; text++) {
        *FO_ADD(all->scenario->arena, into->text) = *text;
        *FO_ADD(all->scenario->arena, into->origins) = all->origin;
        into->line += *text == '\n';
    }
}

static void move_to(stack *all, const fo_node *node) {
    fo_where where = fo_node_where(all->scenario->reader, node);
    all->origin = (fo_spot){where.line, where.column};
    while (all->layers[all->count - 1].line < where.line) {
        put(all, "\n");
    }
}

// A script has no places for the blanks at the end of its text.
static void put_quoted(stack *all, const char *text, fo_script script) {
    const fo_spot *spots = script.spots;
    size_t end = spots ? strlen(script.text) : 0;
    put(all, "\"");
    for (size_t i = 0; text[i];) {
        fo_yaml_character character = fo_escape_for_yaml(text + i);
        all->origin = spots ? spots[FO_MIN(i, end)] : all->origin;
        put(all, character.text);
        i += character.size;
    }
    all->origin = spots ? spots[end] : all->origin;
    put(all, "\"");
}

static void put_node(stack *all, const fo_node *node);

static void put_pair(stack *all, const fo_node *key, const fo_node *value) {
    move_to(all, key);
    put_quoted(all, key->text, (fo_script){0});
    put(all, ": ");
    put_node(all, value);
    put(all, ", ");
}

// In written order, so that each pair can stand on its own line.
static void put_pairs(stack *all, const fo_node *map, const char *except) {
    size_t count = fo_count_of(map, FO_MAP);
    const fo_pair **pairs = fo_pairs_as_written(all->scenario->arena, map);
    for (size_t i = 0; i < count; i++) {
        if (!except || strcmp(pairs[i]->key.text, except) != 0) {
            put_pair(all, &pairs[i]->key, &pairs[i]->value);
        }
    }
}

static void put_items(stack *all, const fo_node *list) {
    FO_EACH_ITEM (item, list) {
        put_node(all, item);
        put(all, ", ");
    }
}

static void put_node(stack *all, const fo_node *node) {
    move_to(all, node);
    if (node->shape == FO_EMPTY) {
        put(all, "null");
    } else if (node->shape == FO_SEQUENCE) {
        put(all, "[");
        put_items(all, node);
        put(all, "]");
    } else if (node->shape == FO_MAP) {
        put(all, "{");
        put_pairs(all, node, NULL);
        put(all, "}");
    } else if (!node->is_quoted && !node->text[strspn(node->text, "0123456789.-truefals")] &&
               strcmp(node->text, "-") != 0) {
        put(all, node->text); // In a `look`, quotes would turn a number or a bool into text.
    } else {
        put_quoted(all, node->text, fo_read_script(all->scenario->reader, node));
    }
}

// Begins a layer that includes the one before it, and then the files that `includes` names.
static void open_layer(stack *all, const fo_node *includes) {
    fo_scenario *scenario = all->scenario;
    const char *name =
        fo_arena_format(scenario->arena, "%s.%zu", fo_base_name(scenario->path), all->count + 1);
    all->layers[all->count++] = (layer){.name = name, .line = 1};
    fo_where where = fo_node_where(scenario->reader, fo_scenario_key(scenario, "game"));
    all->origin = (fo_spot){where.line, where.column};
    put(all, "{include: [");
    if (all->top) {
        put_quoted(all, all->top, (fo_script){0});
        put(all, ", ");
    }
    if (includes && includes->shape != FO_SEQUENCE) {
        put_node(all, includes);
    }
    put_items(all, includes);
    put(all, "], ");
    all->top = name;
}

// `node` is a map of a game's keys.
static void add_layer(stack *all, const fo_node *node) {
    if (fo_read_map(all->scenario->reader, node, "a game's keys")) {
        open_layer(all, fo_child(node, "include"));
        put_pairs(all, node, "include");
        put(all, "}\n");
    }
}

// The last layer has `alone` and the constants that are replaced.
static void add_last_layer(stack *all) {
    const fo_node *alone = fo_scenario_key(all->scenario, "alone");
    const fo_sweep *sweep = &all->scenario->sweep;
    if (!alone && !sweep->count) {
        return;
    }
    open_layer(all, NULL);
    if (alone) {
        put(all, "alone: ");
        put_node(all, alone);
        put(all, ", ");
    }
    if (sweep->count) {
        put(all, "set: {");
        FO_EACH (constant, *sweep) {
            put_pair(all, constant->key, &constant->nodes[constant->current]);
        }
        put(all, "}");
    }
    put(all, "}\n");
}

// Moves a problem from a layer to the place in the scenario that it came from.
static void hear(void *context, const fo_error *problem) {
    const stack *all = context;
    fo_error moved = *problem;
    for (const layer *each = all->layers; each < all->layers + all->count; each++) {
        if (!fo_ends_with(problem->file, each->name)) {
            continue;
        }
        size_t at = 0;
        for (fo_where where = {.line = 1, .column = 1};
             at + 1 < each->text.count &&
             (where.line < problem->line || where.column < problem->column);
             at++) {
            fo_pass_byte(&where, each->text.items[at]);
        }
        fo_spot origin = each->origins.items[at];
        fo_fail_at(&moved, problem->code,
                   (fo_where){all->scenario->path, origin.line, origin.column}, "%s",
                   problem->message);
    }
    if (!moved.line && moved.code != FO_OK) {
        fo_fail_at(&moved, problem->code,
                   fo_node_where(all->scenario->reader, fo_scenario_key(all->scenario, "game")),
                   "%s%s%s", problem->file, *problem->file ? ": " : "", problem->message);
    }
    all->listener.hear(all->listener.context, &moved);
}

fo_game *fo_build_scenario_game(fo_scenario *scenario, fo_listener listener) {
    stack all = {.scenario = scenario, .listener = listener};
    const fo_node *game = fo_scenario_key(scenario, "game");
    bool is_named = game->shape == FO_SCALAR, is_built_in = is_named && fo_builtin_game(game->text);
    if (is_named) {
        all.top = is_built_in
                      ? fo_arena_format(scenario->arena, FO_BUILT_IN_FOLDER "%s.yaml", game->text)
                      : game->text;
    } else {
        add_layer(&all, game);
    }
    for (size_t i = 0; i < scenario->scope_count; i++) {
        add_layer(&all, fo_child(scenario->scopes[i], "with"));
    }
    add_last_layer(&all);
    if (scenario->reader->report->error_count) {
        return NULL;
    }
    fo_opening opening = {.listener = {hear, &all}};
    fo_error error;
    // A game that is not there is better reported by its name than as a failed include.
    if (!all.count ||
        (is_named && !is_built_in && !fo_file_exists(fo_scenario_path(scenario, game->text)))) {
        return fo_open_game(is_built_in ? game->text : fo_scenario_path(scenario, game->text),
                            opening, &error);
    }
    fo_source sources[MAX_LAYERS];
    for (size_t i = 0; i < all.count; i++) {
        const layer *each = &all.layers[all.count - 1 - i];
        sources[i] =
            (fo_source){fo_scenario_path(scenario, each->name), each->text.items, each->text.count};
    }
    return fo_open_sources(sources, all.count, opening, &error);
}
