// The server's half of an excerpt: choosing what a client needs, and writing it.
#include "sim/data/parsed.h"
#include "sim/load/excerpt.h"
#include "sim/load/mentions.h"
#include "sim/model/layout.h"
#include "sim/number/decimal.h"

typedef struct writing {
    fo_loader *loader;
    fo_game *game;
    fo_buffer *out;
    fo_mentions used; // By what has been written.
    // For each machine: whether a steered kind runs it, and whether any other kind does.
    bool *is_steering, *needs_stand_in;
} writing;

// Writing nodes -----------------------------------------------------------------------------------

static void open_key(writing *w, const char *key, const char *bracket) {
    fo_put_scalar(w->out, key);
    fo_buffer_text(w->out, bracket);
}

static void put_pair(writing *w, const char *key, const char *text) {
    fo_put_scalar(w->out, key);
    fo_put_scalar(w->out, text);
}

static void copy_pair(writing *w, const fo_pair *pair) {
    if (pair) {
        fo_put_node(w->out, &pair->key);
        fo_put_node(w->out, &pair->value);
        fo_mention(&w->used, &pair->value);
    }
}

// `keys` ends in NULL.
static void copy_keys(writing *w, const fo_node *map, const char *const *keys) {
    for (; *keys; keys++) {
        copy_pair(w, fo_find_pair(map, *keys));
    }
}

// Copies a map of things, such as the zones, with only these keys of each.
static void copy_each(writing *w, const fo_node *root, const char *key, const char *const *keys) {
    open_key(w, key, "{");
    FO_EACH_PAIR (pair, fo_child(root, key)) {
        if (pair->value.shape == FO_MAP) {
            open_key(w, pair->key.text, "{");
            copy_keys(w, &pair->value, keys);
            fo_buffer_text(w->out, "}");
        } else {
            copy_pair(w, pair);
        }
    }
    fo_buffer_text(w->out, "}");
}

static void copy_mentioned(writing *w, const char *key, const fo_node *map) {
    if (fo_count_of(map, FO_MAP)) {
        open_key(w, key, "{");
        FO_EACH_PAIR (pair, map) {
            copy_pair(w, fo_is_mentioned(&w->used, pair->key.text) ? pair : NULL);
        }
        fo_buffer_text(w->out, "}");
    }
}

static const char *text_of(const writing *w, fo_cell symbol) {
    return symbol ? fo_game_spell(w->game, symbol) : "none";
}

static void put_value(writing *w, fo_value value) {
    if (value.type == FO_VEC) {
        fo_buffer_text(w->out, "[");
        for (unsigned axis = 0; axis < w->game->dimensions; axis++) {
            fo_put_scalar(w->out, fo_spell(value.vec.axis[axis]).text);
        }
        fo_buffer_text(w->out, "]");
    } else if (value.type == FO_NAME) {
        fo_buffer_text(w->out, "{");
        put_pair(w, "name", text_of(w, value.cell));
        fo_buffer_text(w->out, "}");
    } else if (value.type == FO_NUMBER) {
        fo_put_scalar(w->out, fo_spell(value.cell).text);
    } else {
        fo_put_scalar(w->out, value.type == FO_ENTITY ? "none" : value.cell ? "true" : "false");
    }
}

// Stand-ins ---------------------------------------------------------------------------------------

// A machine that players run too is there whole, so the one without scripts needs another name.
static const char *stand_in_name(const writing *w, uint32_t machine) {
    const char *name = w->game->machines.items[machine].name;
    return w->is_steering[machine]
               ? fo_arena_format(&w->loader->reader->scratch, "stand_in_%u", machine)
               : name;
}

static void put_state_names(writing *w, const fo_machine *machine, uint32_t outer) {
    const fo_state_def *states = machine->states.items;
    if (!states[outer].initial) {
        return;
    }
    put_pair(w, "initial", states[states[outer].initial].name);
    open_key(w, "states", "{");
    for (uint32_t inner = outer + 1; inner < states[outer].end; inner = states[inner].end) {
        open_key(w, states[inner].name, "{");
        put_state_names(w, machine, inner);
        fo_buffer_text(w->out, "}");
    }
    fo_buffer_text(w->out, "}");
}

// Only its type matters. Its first value may be a secret, so it is zero.
static void put_stand_in_var(writing *w, const fo_setting *var) {
    fo_put_scalar(w->out, var->name);
    if (var->list_max) {
        fo_buffer_text(w->out, "{");
        put_pair(w, "list", fo_type_word(var->value.type));
        put_pair(w, "max", fo_spell(var->list_max * FO_ONE).text);
        fo_buffer_text(w->out, "}");
    } else {
        put_value(w, (fo_value){var->value.type});
    }
}

static void put_stand_in_machine(writing *w, uint32_t index) {
    const fo_machine *machine = &w->game->machines.items[index];
    open_key(w, stand_in_name(w, index), "{");
    put_state_names(w, machine, 0);
    open_key(w, "vars", "{");
    FO_EACH (var, machine->vars) {
        if (fo_is_mentioned(&w->used, var->name)) {
            put_stand_in_var(w, var);
        }
    }
    fo_buffer_text(w->out, "}}");
}

static void put_stand_in_keys(writing *w, const fo_kind *kind) {
    put_pair(w, "flying", "true");
    if (kind->health) {
        put_pair(w, "health", fo_spell(kind->health).text);
    }
    if (kind->has_size) {
        fo_put_scalar(w->out, "size");
        put_value(w, (fo_value){FO_VEC, .vec = kind->size});
    }
    if (kind->has_solid) {
        bool is_one_way = kind->solid_type == FO_SOLID_ONE_WAY;
        put_pair(w, "solid", is_one_way ? "one_way" : kind->is_solid ? "true" : "false");
    }
    if (kind->mass != FO_ONE) {
        put_pair(w, "mass", fo_spell(kind->mass).text);
    }
    open_key(w, "machines", "[");
    FO_EACH (machine, kind->machines) {
        fo_put_scalar(w->out, stand_in_name(w, *machine));
    }
    fo_buffer_text(w->out, "]");
}

// The whole excerpt -------------------------------------------------------------------------------

static void put_steered_keys(writing *w, const fo_kind *kind, const fo_node *keys) {
    copy_keys(w, keys,
              (const char *[]){"machines", "health", "grace", "impact", "immortal", "touch", "size",
                               "drag", "max_speed", "max_fall", "flying", "bones", "solid", "apart",
                               "mass", NULL});
    open_key(w, "params", "{");
    FO_EACH (param, kind->params) {
        copy_pair(w, fo_find_pair(fo_child(keys, "params"), param->name));
    }
    fo_buffer_text(w->out, "}");
}

static void put_kinds(writing *w) {
    open_key(w, "kinds", "{");
    FO_EACH (kind, w->game->kinds) {
        open_key(w, kind->name, "{");
        open_key(w, "tags", "[");
        for (size_t i = 1; i < kind->groups.count; i++) {
            fo_put_scalar(w->out, text_of(w, w->game->groups.items[kind->groups.items[i]].symbol));
        }
        fo_buffer_text(w->out, "]");
        if (kind->is_steered) {
            put_steered_keys(w, kind, &w->loader->kinds->pairs[kind - w->game->kinds.items].value);
        } else {
            put_stand_in_keys(w, kind);
        }
        fo_buffer_text(w->out, "}");
    }
    fo_buffer_text(w->out, "}");
}

static void put_machines(writing *w) {
    open_key(w, "machines", "{");
    for (uint32_t i = 0; i < w->game->machines.count; i++) {
        copy_pair(w, w->is_steering[i] ? &w->loader->machines->pairs[i] : NULL);
        if (w->needs_stand_in[i] || !w->is_steering[i]) {
            put_stand_in_machine(w, i);
        }
    }
    fo_buffer_text(w->out, "}");
}

static void put_names(writing *w, const char *key, bool as_signals) {
    open_key(w, key, "[");
    for (fo_symbol symbol = 1; symbol < w->game->symbols.texts.count; symbol++) {
        if (as_signals ? fo_meaning_of(w->game, symbol)->is_sent
                       : fo_is_known_name(w->game, symbol)) {
            fo_put_scalar(w->out, text_of(w, symbol));
        }
    }
    fo_buffer_text(w->out, "]");
}

static void put_game(writing *w, const fo_node *root) {
    const fo_loader *loader = w->loader;
    fo_buffer_text(w->out, "{");
    put_pair(w, "name", w->game->name);
    copy_keys(w, root,
              (const char *[]){"format", "tick_rate", "dimensions", "limits", "world", NULL});
    copy_each(w, root, "inputs", (const char *[]){"type", "max", "buffer", "options", NULL});
    copy_each(w, root, "animations",
              (const char *[]){"frames", "frame_time", "loop", "events", NULL});
    copy_each(w, root, "zones",
              (const char *[]){"bounds", "solids", "regions", "portals", "neighbours", NULL});
    open_key(w, "player", "{");
    copy_keys(w, fo_child(root, "player"), (const char *[]){"kind", "keep", NULL});
    fo_buffer_text(w->out, "}");
    put_kinds(w);
    for (uint32_t i = 0; i < w->game->machines.count; i++) {
        fo_mention(&w->used, w->is_steering[i] ? &loader->machines->pairs[i].value : NULL);
    }
    const char *const keys[] = {"constants", "functions", "tables", "shared"};
    const fo_node *const maps[] = {loader->constants, fo_child(root, "functions"), loader->tables,
                                   fo_child(root, "shared")};
    fo_follow_mentions(&w->used, maps, FO_COUNT(maps));
    for (size_t i = 0; i < FO_COUNT(maps); i++) {
        copy_mentioned(w, keys[i], maps[i]);
    }
    put_machines(w);
    put_names(w, "names", false);
    put_names(w, "signals", true);
    fo_buffer_text(w->out, "}");
}

static void check_excerpt(const writing *w, const fo_node *predict) {
    fo_reader *reader = w->loader->reader;
    FO_EACH (function, w->game->functions) {
        if (function->host_version && fo_is_mentioned(&w->used, function->name)) {
            fo_refuse(reader, predict,
                      "a client cannot predict a player whose scripts use the host function \"%s\"",
                      function->name);
        }
    }
    fo_error error;
    fo_game *excerpt = fo_game_from_excerpt(w->out->bytes, w->out->size, &error);
    if (!excerpt && error.code == FO_NO_MEMORY) {
        fo_arena_give_up(w->loader->arena);
    } else if (!excerpt) {
        fo_refuse(reader, predict, "a client cannot predict this player on its own: %s",
                  error.message);
    }
    fo_game_destroy(excerpt);
}

static void mark_steered(writing *w) {
    fo_game *game = w->game;
    w->is_steering = FO_NEW(&w->loader->reader->scratch, bool, game->machines.count);
    w->needs_stand_in = FO_NEW(&w->loader->reader->scratch, bool, game->machines.count);
    FO_EACH (kind, game->kinds) {
        kind->is_steered = kind == &game->kinds.items[game->player.kind] ||
                           (kind->plan->reads_input && fo_has_column(kind->plan, FO_PLAYER));
        FO_EACH (machine, kind->machines) {
            (kind->is_steered ? w->is_steering : w->needs_stand_in)[*machine] = true;
        }
    }
}

void fo_make_excerpt(fo_loader *loader) {
    const fo_node *root = loader->root;
    fo_game *game = loader->game;
    writing w = {loader, game, &loader->reader->text, {&loader->reader->scratch}};
    mark_steered(&w);
    fo_buffer_clear(w.out);
    put_game(&w, root);
    if (w.out->failed) {
        fo_arena_give_up(loader->arena);
    }
    check_excerpt(&w, fo_child(fo_child(root, "player"), "predict"));
    game->excerpt = (fo_source){
        "the excerpt", fo_arena_text(loader->arena, w.out->bytes, w.out->size), w.out->size};
    FO_EACH (kind, game->kinds) {
        kind->is_noticed = kind->has_solid;
        FO_EACH (group, kind->groups) {
            kind->is_noticed |=
                fo_is_mentioned(&w.used, text_of(&w, game->groups.items[*group].symbol));
        }
    }
}
