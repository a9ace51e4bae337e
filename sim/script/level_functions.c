// The built-in functions that ask about solids.
#include "sim/script/builtins.h"

static fo_term solid_at(fo_compiler *c, const fo_call *call) {
    const fo_ref *p = call->terms[0].parts;
    return fo_scalar(FO_BOOL, fo_is_set(&c->code, FO_EMIT(&c->code, SOLID_AT, p[0], p[1], p[2])));
}

static fo_term clear_line(fo_compiler *c, const fo_call *call) {
    const fo_ref *a = call->terms[0].parts, *b = call->terms[1].parts;
    fo_ref crosses = FO_EMIT(&c->code, CROSSES, a[0], a[1], a[2], b[0], b[1], b[2]);
    return fo_scalar(FO_BOOL, FO_EMIT(&c->code, EQUAL, crosses, FO_REF_ZERO));
}

static fo_term clearance(fo_compiler *c, const fo_call *call) {
    fo_term from = fo_own(c, FO_VEC, FO_POSITION);
    const fo_ref *p = from.parts, *d = call->terms[0].parts;
    return fo_scalar(FO_NUMBER, FO_EMIT(&c->code, CLEARANCE, p[0], p[1], p[2], d[0], d[1], d[2]));
}

static const fo_builtin rows[] = {
    {"solid_at", "v", FO_ANYWHERE, solid_at},
    {"clear_line", "vv", FO_ANYWHERE, clear_line},
    {"clearance", "v", FO_NEEDS_SELF, clearance},
};

const fo_builtins fo_level_functions = {rows, FO_COUNT(rows)};
