// The built-in actions. Most only note an effect, to land once every machine has stepped.
#include "sim/script/builtins.h"

static fo_ref argument(const fo_call *call, size_t index) {
    return call->terms[index].parts[0];
}

static fo_site *site_of(fo_compiler *c, const fo_call *call) {
    return fo_site_at(c, call->node->where, call->builtin->name);
}

fo_term fo_note_effect(fo_compiler *c, fo_effect_type type, const fo_site *site,
                       fo_effect_inputs inputs) {
    const fo_ref *v = inputs.vector.parts;
    fo_emit(&c->code, (fo_draft){FO_OP_EFFECT,
                                 {v[0], v[1], v[2], inputs.target, inputs.value, inputs.extra},
                                 .index = type,
                                 .site = site});
    return FO_NO_VALUE;
}

#define NOTE(type, site, ...) fo_note_effect(c, type, site, (fo_effect_inputs){__VA_ARGS__})

// On the entity itself, at once ------------------------------------------------------------------

static fo_term accelerate(fo_compiler *c, const fo_call *call) {
    const fo_ref *v = call->terms[0].parts;
    fo_learn(c, c->kind, FO_ACCELERATING);
    FO_EMIT(&c->code, ACCELERATE, v[0], v[1], v[2]);
    return FO_NO_VALUE;
}

static fo_term despawn(fo_compiler *c, const fo_call *call) {
    (void)call;
    fo_learn(c, c->kind, FO_DESPAWNING);
    fo_set_own(c, FO_DOOMED, fo_scalar(FO_BOOL, FO_REF_TRUE));
    return FO_NO_VALUE;
}

static fo_term play(fo_compiler *c, const fo_call *call) {
    fo_learn(c, c->kind, FO_ANIMATED);
    if (c->learner) {
        fo_column *columns = c->kind->plan->schema.columns.items;
        columns[FO_ANIMATION].is_written = columns[FO_PLAYED].is_written = true;
        columns[FO_FRAME].is_written = true;
    }
    FO_EMIT(&c->code, PLAY, argument(call, 0));
    fo_forget(&c->code);
    if (c->game->explains) {
        fo_note_value(c, FO_NOTE_WROTE, call->node->where, "animation", call->terms[0]);
    }
    return FO_NO_VALUE;
}

// On others --------------------------------------------------------------------------------------

static fo_term send(fo_compiler *c, const fo_call *call) {
    fo_site *site = site_of(c, call);
    site->group = call->indexes[0];
    site->subject = call->indexes[1];
    return NOTE((fo_effect_type)call->builtin->variant, site, .target = argument(call, 0),
                .value = argument(call, 2), .vector = call->terms[3]);
}

static fo_term change_health(fo_compiler *c, const fo_call *call) {
    return NOTE((fo_effect_type)call->builtin->variant, site_of(c, call),
                .target = argument(call, 0), .value = argument(call, 1));
}

static fo_term strike(fo_compiler *c, const fo_call *call) {
    fo_site *site = site_of(c, call);
    site->group = call->indexes[0];
    return NOTE(FO_EFFECT_STRIKE, site, .vector = call->terms[1], .extra = argument(call, 2),
                .value = argument(call, 3));
}

static fo_term push(fo_compiler *c, const fo_call *call) {
    fo_learn(c, NULL, FO_PUSHED);
    if (call->builtin->variant == FO_EFFECT_HIT) {
        // Nothing uses the result, but the victim's velocity must be kept for when this lands.
        fo_others(c, argument(call, 0), FO_VEC, FO_VELOCITY, NULL);
    }
    return NOTE((fo_effect_type)call->builtin->variant, site_of(c, call),
                .target = argument(call, 0), .vector = call->terms[1]);
}

typedef struct garment {
    uint32_t column;
    fo_term value;
} garment;

static garment named_var(fo_compiler *c, const fo_kind *kind, const fo_syntax *node) {
    if (node->type != FO_SYNTAX_NAMED) {
        return (garment){0, fo_mistake(c, node, "after one argument by name, all must be by name")};
    }
    const fo_setting *var = fo_find_setting(&kind->vars, node->name);
    if (!var) {
        fo_guess guess = {.wrong = node->name};
        FO_EACH (known, kind->vars) {
            fo_guess_consider(&guess, known->name);
        }
        return (garment){0, fo_mistake(c, node, "kind %s has no var \"%s\"%s", kind->name,
                                       node->name, fo_guess_hint(&guess))};
    }
    const char *what = fo_arena_format(c->code.arena, "a value for %s", var->name);
    return (garment){kind->plan->var_columns[var - kind->vars.items],
                     fo_compile_as(c, node->first, var->value.type, what)};
}

// All the values are worked out first, since a function among them might note effects of its own
// between the spawn and its dressing.
static fo_term spawn(fo_compiler *c, const fo_call *call) {
    const fo_kind *kind = &c->game->kinds.items[call->indexes[0]];
    FO_LIST(garment) garments = {0};
    if (call->count > 2) {
        *FO_ADD(c->code.arena, garments) = (garment){FO_VELOCITY, call->terms[2]};
    }
    for (const fo_syntax *node = call->named; node; node = node->next) {
        garment var = named_var(c, kind, node);
        *FO_ADD(c->code.arena, garments) = var;
    }
    fo_learn(c, kind, FO_OWNED);
    fo_site *site = site_of(c, call);
    site->subject = call->indexes[0];
    NOTE(FO_EFFECT_SPAWN, site, .vector = call->terms[1]);
    FO_EACH (worn, garments) {
        site = site_of(c, call);
        site->subject = worn->column;
        site->type = worn->value.type;
        NOTE(FO_EFFECT_DRESS, site, .vector = fo_to_cells(c, worn->value));
    }
    return FO_NO_VALUE;
}

// slow(whom, pace, duration?) and freeze(whom, duration?), whose variants say where the duration
// is.
static fo_term slow(fo_compiler *c, const fo_call *call) {
    fo_term whom = call->terms[0];
    fo_cell name;
    bool is_no_zone = whom.type == FO_NAME && fo_is_constant(&c->code, whom.parts[0], &name) &&
                      name && fo_meaning_of(c->game, name)->zone == FO_NO_INDEX;
    if (is_no_zone || (whom.type != FO_ENTITY && whom.type != FO_NAME)) {
        return fo_mistake(c, call->nodes[0], "%s() needs an entity or a zone", call->node->name);
    }
    size_t last = (size_t)call->builtin->variant;
    fo_ref duration = call->count > last
                          ? FO_EMIT(&c->code, MOST, argument(call, last), FO_REF_ZERO)
                          : fo_constant(&c->code, -1);
    fo_learn(c, NULL, FO_SLOWING);
    return NOTE(whom.type == FO_NAME ? FO_EFFECT_SLOW_ZONE : FO_EFFECT_SLOW, site_of(c, call),
                .target = whom.parts[0], .value = last == 2 ? argument(call, 1) : FO_REF_ZERO,
                .extra = duration);
}

static fo_term travel(fo_compiler *c, const fo_call *call) {
    fo_learn(c, NULL, FO_TELEPORTING);
    return NOTE(FO_EFFECT_TRAVEL, site_of(c, call), .target = argument(call, 0),
                .value = argument(call, 1), .vector = call->terms[2]);
}

// On the world -----------------------------------------------------------------------------------

static fo_term reset(fo_compiler *c, const fo_call *call) {
    return NOTE(FO_EFFECT_RESET, site_of(c, call), .target = argument(call, 0));
}

static fo_term emit(fo_compiler *c, const fo_call *call) {
    const char *name;
    if (!fo_compile_fixed_name(c, call->nodes[0], "event", &name)) {
        return FO_WRONG;
    }
    fo_cell symbol;
    fo_is_constant(&c->code, fo_name_term(c, call->nodes[0], name).parts[0], &symbol);
    fo_site *site = site_of(c, call);
    site->subject = (uint32_t)symbol;
    fo_term place = call->count > 1 ? call->terms[1] : fo_own(c, FO_VEC, FO_POSITION);
    return NOTE(FO_EFFECT_EMIT, site, .vector = place, .value = argument(call, 2));
}

static fo_term decide(fo_compiler *c, const fo_call *call) {
    const fo_layout *layout = c->game->layout;
    int way = call->builtin->variant;
    fo_symbol outcome = way > 0 ? layout->won : way < 0 ? layout->lost : 0;
    return NOTE(FO_EFFECT_OUTCOME, site_of(c, call), .value = fo_constant(&c->code, outcome));
}

static const fo_builtin rows[] = {
    {"accelerate", "v", FO_ACTION, accelerate},
    {"despawn", "", FO_ACTION, despawn},
    {"play", "a", FO_ACTION, play},
    {"send", "es?nv", FO_ACTION, send, FO_EFFECT_SEND},
    {"broadcast", "gs?nv", FO_ACTION, send, FO_EFFECT_BROADCAST},
    {"damage", "en", FO_ACTION, change_health, FO_EFFECT_DAMAGE},
    {"heal", "en", FO_ACTION, change_health, FO_EFFECT_HEAL},
    {"strike", "gvnn", FO_ACTION, strike},
    {"push", "ev", FO_ACTION, push, FO_EFFECT_PUSH},
    {"hit", "ev", FO_ACTION, push, FO_EFFECT_HIT},
    {"spawn", "kv?v*", FO_ACTION, spawn},
    {"slow", "xn?d", FO_ACTION, slow, 2},
    {"freeze", "x?d", FO_ACTION, slow, 1},
    {"travel", "ezv", FO_ACTION, travel},
    {"reset", "z", FO_ACTION, reset},
    {"emit", "w?vn", FO_ACTION, emit},
    {"win", "", FO_ACTION, decide, 1},
    {"lose", "", FO_ACTION, decide, -1},
    {"play_on", "", FO_ACTION, decide, 0},
};

const fo_builtins fo_actions = {rows, FO_COUNT(rows)};
