// The built-in functions of numbers and vectors.
#include "sim/script/builtins.h"

static fo_term number(fo_ref ref) {
    return fo_scalar(FO_NUMBER, ref);
}

static fo_ref negated(fo_builder *code, fo_ref ref) {
    return FO_EMIT(code, SUBTRACT, FO_REF_ZERO, ref);
}

static fo_term one_op(fo_compiler *c, const fo_call *call) {
    fo_draft draft = {(fo_op)call->builtin->variant, {fo_argument(call, 0), fo_argument(call, 1)}};
    return number(fo_emit(&c->code, draft));
}

static fo_term absolute(fo_compiler *c, const fo_call *call) {
    return number(
        FO_EMIT(&c->code, MAX, fo_argument(call, 0), negated(&c->code, fo_argument(call, 0))));
}

fo_ref fo_sign_of(fo_builder *code, fo_ref number) {
    fo_ref is_negative = FO_EMIT(code, LESS, number, FO_REF_ZERO);
    fo_ref otherwise = FO_EMIT(code, SELECT, is_negative, fo_constant(code, -FO_ONE));
    fo_ref is_positive = FO_EMIT(code, LESS, FO_REF_ZERO, number);
    return FO_EMIT(code, SELECT, is_positive, fo_constant(code, FO_ONE), otherwise);
}

static fo_term ceiling(fo_compiler *c, const fo_call *call) {
    return number(
        negated(&c->code, FO_EMIT(&c->code, FLOOR, negated(&c->code, fo_argument(call, 0)))));
}

static fo_term power(fo_compiler *c, const fo_call *call) {
    fo_cell exponent;
    if (fo_is_constant(&c->code, fo_argument(call, 1), &exponent) && exponent % FO_ONE) {
        return fo_mistake(c, call->nodes[1],
                          "the exponent of pow() is a whole number; for a half, use sqrt()");
    }
    return one_op(c, call);
}

static fo_term sign(fo_compiler *c, const fo_call *call) {
    return number(fo_sign_of(&c->code, fo_argument(call, 0)));
}

static fo_term clamp(fo_compiler *c, const fo_call *call) {
    fo_ref raised = FO_EMIT(&c->code, MAX, fo_argument(call, 0), fo_argument(call, 1));
    return number(FO_EMIT(&c->code, MIN, raised, fo_argument(call, 2)));
}

static fo_term vec(fo_compiler *c, const fo_call *call) {
    if (call->count > c->game->dimensions) {
        return fo_mistake(c, call->nodes[2], "this game has two dimensions, so a vec has no z");
    }
    return fo_vector(c, fo_argument(call, 0), fo_argument(call, 1), fo_argument(call, 2));
}

fo_ref fo_length_of(fo_builder *code, fo_term vec, fo_ref there) {
    return FO_EMIT(code, LENGTH, vec.parts[0], vec.parts[1], vec.parts[2], there);
}

static fo_term length(fo_compiler *c, const fo_call *call) {
    return number(fo_length_of(&c->code, call->terms[0], FO_REF_TRUE));
}

static fo_term unit(fo_compiler *c, const fo_call *call) {
    return fo_combine(c, FO_OP_DIVIDE, call->terms[0], length(c, call));
}

static fo_term limit(fo_compiler *c, const fo_call *call) {
    fo_ref is_longer = FO_EMIT(&c->code, LESS, fo_argument(call, 1), length(c, call).parts[0]);
    fo_term shortened = fo_combine(c, FO_OP_MULTIPLY, unit(c, call), call->terms[1]);
    return fo_choose(c, is_longer, shortened, call->terms[0]);
}

static fo_term dot(fo_compiler *c, const fo_call *call) {
    const fo_ref *a = call->terms[0].parts, *b = call->terms[1].parts;
    return number(FO_EMIT(&c->code, DOT, a[0], a[1], a[2], b[0], b[1], b[2]));
}

static fo_term perp(fo_compiler *c, const fo_call *call) {
    const fo_ref *v = call->terms[0].parts;
    return fo_vector(c, negated(&c->code, v[1]), v[0], FO_REF_ZERO);
}

static fo_term rotate(fo_compiler *c, const fo_call *call) {
    const fo_ref *v = call->terms[0].parts;
    fo_ref turned = FO_EMIT(&c->code, ROTATE, v[0], v[1], fo_argument(call, 1));
    return fo_vector(c, turned, turned + 1, v[2]);
}

static fo_term mirror(fo_compiler *c, const fo_call *call) {
    const fo_ref *v = call->terms[0].parts;
    fo_ref facing = fo_own(c, FO_NUMBER, FO_FACING).parts[0];
    return fo_vector(c, FO_EMIT(&c->code, MULTIPLY, v[0], facing), v[1], v[2]);
}

static fo_term choose(fo_compiler *c, const fo_call *call) {
    fo_type type = call->terms[call->terms[1].form == FO_TERM_NONE ? 2 : 1].type;
    const char *what = "to match the other choice, this";
    fo_term first = fo_require(c, call->nodes[1], call->terms[1], type, what);
    fo_term second = fo_require(c, call->nodes[2], call->terms[2], type, what);
    return first.form && second.form ? fo_choose(c, fo_argument(call, 0), first, second) : FO_WRONG;
}

static fo_ref draw(fo_compiler *c, const fo_call *call, fo_ref low, fo_ref high) {
    if (c->forbids_draws) {
        fo_mistake(c, call->node,
                   "%s may not draw random numbers; draw beforehand, into a `let` or a var",
                   c->condition);
    }
    fo_need_column(c, c->kind, FO_DRAWS);
    return FO_EMIT(&c->code, RANDOM, low, high);
}

static fo_term random_number(fo_compiler *c, const fo_call *call) {
    if (call->count == 1) {
        return fo_mistake(c, call->node, "random() takes no arguments, or a low and a high one");
    }
    fo_ref high = call->count ? fo_argument(call, 1) : fo_constant(&c->code, FO_ONE);
    return number(draw(c, call, fo_argument(call, 0), high));
}

static fo_term chance(fo_compiler *c, const fo_call *call) {
    fo_ref drawn = draw(c, call, FO_REF_ZERO, fo_constant(&c->code, FO_ONE));
    return fo_scalar(FO_BOOL, FO_EMIT(&c->code, LESS, drawn, fo_argument(call, 0)));
}

static const fo_builtin rows[] = {
    {"abs", "n", FO_ANYWHERE, absolute},
    {"min", "nn", FO_ANYWHERE, one_op, FO_OP_MIN},
    {"max", "nn", FO_ANYWHERE, one_op, FO_OP_MAX},
    {"clamp", "nnn", FO_ANYWHERE, clamp},
    {"floor", "n", FO_ANYWHERE, one_op, FO_OP_FLOOR},
    {"ceil", "n", FO_ANYWHERE, ceiling, .format = 2},
    {"pow", "nn", FO_ANYWHERE, power, FO_OP_POWER, 2},
    {"sign", "n", FO_ANYWHERE, sign},
    {"sqrt", "n", FO_ANYWHERE, one_op, FO_OP_SQRT},
    {"sin", "n", FO_ANYWHERE, one_op, FO_OP_SIN},
    {"cos", "n", FO_ANYWHERE, one_op, FO_OP_COS},
    {"atan2", "nn", FO_ANYWHERE, one_op, FO_OP_ATAN2},
    {"vec", "nn?n", FO_ANYWHERE, vec},
    {"length", "v", FO_ANYWHERE, length},
    {"unit", "v", FO_ANYWHERE, unit},
    {"limit", "vn", FO_ANYWHERE, limit},
    {"dot", "vv", FO_ANYWHERE, dot},
    {"perp", "v", FO_ANYWHERE, perp},
    {"rotate", "vn", FO_ANYWHERE, rotate},
    {"choose", "bxx", FO_ANYWHERE, choose},
    {"mirror", "v", FO_NEEDS_SELF, mirror},
    {"random", "?nn", FO_NEEDS_SELF, random_number},
    {"chance", "n", FO_NEEDS_SELF, chance},
};

const fo_builtins fo_math_functions = {rows, FO_COUNT(rows)};
