// The built-in functions that ask about time, other entities, zones and bones.
#include "sim/script/builtins.h"

#include "sim/number/decimal.h"

#include <string.h>

// Time -------------------------------------------------------------------------------------------

// On the tick before, `ticks` was less by the pace; unless the state is new, when there was none.
static fo_term at(fo_compiler *c, const fo_call *call) {
    fo_builder *code = &c->code;
    if (!fo_needs_state(c, call->node)) {
        return FO_WRONG;
    }
    fo_ref ticks = fo_ticks(c), due = fo_argument(call, 0);
    fo_ref before = FO_EMIT(code, SUBTRACT, ticks, fo_own(c, FO_NUMBER, FO_PACE).parts[0]);
    fo_ref was_early = FO_EMIT(code, LESS, before, due);
    fo_cell fixed;
    bool is_fixed = fo_is_constant(code, due, &fixed);
    if (is_fixed && fixed > c->last_ticks) {
        fo_report_warning(
            c->report, call->node->where,
            "this at() cannot fire: it waits for %s ticks, and here `ticks` is at most %s",
            fo_spell(fixed).text, fo_spell(c->last_ticks).text);
    }
    if (!is_fixed || fixed < 0) {
        was_early = FO_EMIT(code, OR, was_early, FO_EMIT(code, EQUAL, ticks, FO_REF_ZERO));
    }
    return fo_scalar(FO_BOOL, FO_EMIT(code, AND_NOT, was_early, FO_EMIT(code, LESS, ticks, due)));
}

static fo_term every(fo_compiler *c, const fo_call *call) {
    fo_builder *code = &c->code;
    if (!fo_needs_state(c, call->node)) {
        return FO_WRONG;
    }
    fo_ref period = FO_EMIT(code, MAX, fo_argument(call, 0), FO_REF_ZERO);
    fo_ref past = FO_EMIT(code, REMAINDER, fo_ticks(c), period);
    return fo_scalar(FO_BOOL, FO_EMIT(code, LESS, past, fo_own(c, FO_NUMBER, FO_PACE).parts[0]));
}

// Other entities ---------------------------------------------------------------------------------

static fo_term exists(fo_compiler *c, const fo_call *call) {
    return fo_others(c, fo_argument(call, 0), FO_BOOL, FO_ID, NULL);
}

static fo_term entity(fo_compiler *c, const fo_call *call) {
    fo_ref id = fo_number_to_whole(&c->code, fo_argument(call, 0));
    return fo_others(c, id, FO_ENTITY, FO_ID, NULL);
}

// A machine could store an id that nobody has yet, and so come to mean some later entity.
static fo_term former(fo_compiler *c, const fo_call *call) {
    if (c->kind) {
        return fo_mistake(c, call->node, "`former` is only for invariants and queries");
    }
    return fo_scalar(FO_ENTITY, fo_number_to_whole(&c->code, fo_argument(call, 0)));
}

static const fo_state_range *ranges_in(fo_compiler *c, const fo_kind *kind, const char *name) {
    fo_state_range *ranges = FO_NEW(c->arena, fo_state_range, kind->machines.count + 1);
    size_t found = 0;
    FO_EACH (plan, kind->plan->machines) {
        c->work += plan->machine->states.count / 16;
        for (uint32_t s = 1; s < plan->machine->states.count; s++) {
            const fo_state_def *state = &plan->machine->states.items[s];
            if (strcmp(state->name, name) == 0) {
                uint32_t entered = plan->entered_column + state->depth - 1;
                ranges[found++] = (fo_state_range){plan->state_column, entered, s, state->end};
                fo_mark_read(c, kind, plan->state_column);
                fo_mark_read(c, kind, entered);
            }
        }
    }
    return ranges;
}

static bool check_state(fo_compiler *c, const fo_syntax *node, const char *name) {
    fo_guess guess = {.wrong = name};
    for (int is_guessing = 0; is_guessing < 2; is_guessing++) {
        FO_EACH (machine, c->game->machines) {
            for (size_t s = 1; s < machine->states.count; s++) {
                if (is_guessing) {
                    fo_guess_consider(&guess, machine->states.items[s].name);
                } else if (strcmp(machine->states.items[s].name, name) == 0) {
                    return true;
                }
            }
        }
    }
    fo_mistake(c, node, "no machine has a state \"%s\"%s", name, fo_guess_hint(&guess));
    return false;
}

static fo_term in_state(fo_compiler *c, const fo_call *call) {
    const char *name;
    if (!fo_compile_fixed_name(c, call->nodes[1], "state", &name) ||
        !check_state(c, call->nodes[1], name)) {
        return FO_WRONG;
    }
    const fo_state_range **by_kind = FO_NEW(c->arena, const fo_state_range *, c->game->kinds.count);
    for (size_t k = 0; k < c->game->kinds.count; k++) {
        by_kind[k] = ranges_in(c, &c->game->kinds.items[k], name);
    }
    c->work += c->game->kinds.count;
    fo_ref is_in =
        fo_emit(&c->code, (fo_draft){FO_OP_IN_STATE, {fo_argument(call, 0)}, .data = by_kind});
    return call->builtin->variant == FO_BOOL ? fo_scalar(FO_BOOL, fo_is_set(&c->code, is_in))
                                             : fo_scalar(FO_NUMBER, is_in + 1);
}

// The vector from the entity to another or to a point. `there` is zero if the other does not exist.
static fo_term offset_to(fo_compiler *c, const fo_call *call, fo_ref *there) {
    fo_term target = call->terms[0], from = fo_own(c, FO_VEC, FO_POSITION);
    *there = FO_REF_TRUE;
    if (target.form == FO_TERM_PLAYER) { // It has a last place even while it has no entity.
        fo_term place = fo_read_player(c, target, FO_VEC, FO_PLAYER_POSITION);
        *there = FO_EMIT(&c->code, IS_NEARBY_PLAYER, target.parts[0]);
        return fo_choose(c, fo_is_set(&c->code, *there), fo_combine(c, FO_OP_SUBTRACT, place, from),
                         fo_scalar(FO_VEC, FO_REF_ZERO));
    }
    target = fo_as_value(c, call->nodes[0], target);
    if (target.form == FO_TERM_WRONG) {
        return FO_WRONG;
    }
    if (target.type == FO_VEC) {
        return fo_combine(c, FO_OP_SUBTRACT, target, from);
    }
    if (target.type != FO_ENTITY) {
        return fo_mistake(c, call->nodes[0], "%s() needs an entity or a point, but this is %s%s",
                          call->node->name, fo_describe_term(target),
                          target.type == FO_NAME ? "; try nearest() of it" : "");
    }
    // A search from here has found that vector already.
    const fo_draft *search = fo_maker_of(&c->code, target.parts[0]);
    fo_ref offset;
    if (search && search->op == FO_OP_NEAREST &&
        memcmp(search->in, from.parts, sizeof from.parts) == 0) {
        offset = search->out;
    } else {
        FO_EACH (kind, c->game->kinds) {
            fo_mark_vec_read(c, kind, FO_POSITION);
        }
        offset = FO_EMIT(&c->code, OFFSET_TO, from.parts[0], from.parts[1], from.parts[2],
                         target.parts[0]);
    }
    *there = offset + 3;
    return fo_vector(c, offset, offset + 1, offset + 2);
}

static fo_term distance_or_toward(fo_compiler *c, const fo_call *call) {
    fo_ref there;
    fo_term offset = offset_to(c, call, &there);
    if (offset.form == FO_TERM_WRONG) {
        return FO_WRONG;
    }
    fo_term length = fo_scalar(FO_NUMBER, fo_length_of(&c->code, offset, there));
    return call->builtin->variant == FO_VEC ? fo_combine(c, FO_OP_DIVIDE, offset, length) : length;
}

// Zones and bones --------------------------------------------------------------------------------

static fo_term of_zone(fo_compiler *c, const fo_call *call) {
    fo_draft read = {FO_OP_ZONE, {fo_argument(call, 0)}, (uint32_t)call->builtin->variant};
    return fo_scalar(FO_NUMBER, fo_emit(&c->code, read));
}

// Halves go away from zero, so that a mirrored scene stays mirrored.
static fo_ref rounded(fo_builder *code, fo_ref number) {
    fo_ref size = FO_EMIT(code, MAX, number, FO_EMIT(code, SUBTRACT, FO_REF_ZERO, number));
    fo_ref whole = FO_EMIT(code, FLOOR, FO_EMIT(code, ADD, size, fo_constant(code, FO_ONE / 2)));
    return FO_EMIT(code, MULTIPLY, whole, fo_sign_of(code, number));
}

static bool is_bare_name(fo_compiler *c, const fo_syntax *node) {
    fo_symbol symbol = node->type == FO_SYNTAX_WORD ? fo_find_symbol(c->game, node->name) : 0;
    return node->type == FO_SYNTAX_TEXT ||
           (symbol && !fo_look_up(c, node->name).what && !fo_find_property(c, node->name).name &&
            fo_is_known_name(c->game, symbol));
}

// round(ZONE) is a zone's round of waves, and in format 2, round(NUMBER) is the nearest whole one.
static fo_term round_of_zone_or_number(fo_compiler *c, const fo_call *call) {
    const fo_syntax *node = call->nodes[0];
    bool may_be_zone = node->type == FO_SYNTAX_WORD || node->type == FO_SYNTAX_TEXT;
    bool is_zone = c->game->format < 2 ? may_be_zone : is_bare_name(c, node);
    fo_term term = is_zone ? fo_compile_zone(c, node) : fo_compile(c, node);
    if (term.form == FO_TERM_VALUE && term.type == FO_NUMBER) {
        return c->game->format >= 2 ? fo_scalar(FO_NUMBER, rounded(&c->code, term.parts[0]))
                                    : fo_mistake(c, node, "round() of a number " FO_NEEDS_FORMAT_2);
    }
    term = fo_require(c, node, term, FO_NAME, "the zone");
    fo_draft read = {FO_OP_ZONE, {term.parts[0]}, FO_ZONE_ROUND};
    return term.form ? fo_scalar(FO_NUMBER, fo_emit(&c->code, read)) : FO_WRONG;
}

static fo_term bone(fo_compiler *c, const fo_call *call) {
    const char *name;
    if (!fo_compile_fixed_name(c, call->nodes[0], "bone", &name)) {
        return FO_WRONG;
    }
    fo_guess guess = {.wrong = name};
    for (uint32_t i = 0; i < c->kind->bones.count; i++) {
        const char *known = fo_game_spell(c->game, c->kind->bones.items[i].symbol);
        if (strcmp(known, name) == 0) {
            fo_ref place = fo_emit(&c->code, (fo_draft){FO_OP_BONE, .index = i});
            return fo_vector(c, place, place + 1, place + 2);
        }
        fo_guess_consider(&guess, known);
    }
    // A machine on trial has no kind, and so no bones.
    return c->is_trial ? fo_vector(c, FO_REF_ZERO, FO_REF_ZERO, FO_REF_ZERO)
                       : fo_mistake(c, call->nodes[0], "kind %s has no bone \"%s\"%s",
                                    c->kind->name, name, fo_guess_hint(&guess));
}

static const fo_builtin rows[] = {
    {"at", "d", FO_NEEDS_SELF, at},
    {"every", "d", FO_NEEDS_SELF, every},
    {"exists", "e", FO_ANYWHERE, exists},
    {"entity", "n", FO_ANYWHERE, entity},
    {"former", "n", FO_ANYWHERE, former},
    {"in_state", "ew", FO_ANYWHERE, in_state, FO_BOOL},
    {"time_in", "ew", FO_ANYWHERE, in_state, FO_NUMBER},
    {"distance", "l", FO_NEEDS_SELF, distance_or_toward, FO_NUMBER},
    {"toward", "l", FO_NEEDS_SELF, distance_or_toward, FO_VEC},
    {"cleared", "z", FO_ANYWHERE, of_zone, FO_ZONE_CLEARED},
    {"round", "w", FO_ANYWHERE, round_of_zone_or_number},
    {"bone", "w", FO_NEEDS_SELF, bone},
};

const fo_builtins fo_query_functions = {rows, FO_COUNT(rows)};
