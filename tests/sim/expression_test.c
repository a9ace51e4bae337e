// Random expressions, run by the compiler and its kernels and worked out again one value at a time.
// Folding, fused comparisons and narrow fast paths must all give what the plain functions do.
#include "sim/base/list.h"
#include "sim/number/decimal.h"
#include "sim/number/vec.h"
#include "tests/support/dice.h"
#include "tests/support/play.h"

#include <criterion/criterion.h>
#include <string.h>

#define GAMES 1500
#define ROWS 13 // Whole vectors of lanes, and some left over.

// X(NAME, result type, form, value from the operands a and b). In a form, N, V and B stand for a
// number, a vec and a bool, and no form has more than two.
#define OPERATIONS(X)                                                          \
    X(ADD, 'N', "(N + N)", one(fo_add(a.x, b.x)))                              \
    X(SUBTRACT, 'N', "(N - N)", one(fo_subtract(a.x, b.x)))                    \
    X(MULTIPLY, 'N', "(N * N)", one(fo_multiply(a.x, b.x)))                    \
    X(DIVIDE, 'N', "(N / N)", one(fo_divide(a.x, b.x)))                        \
    X(REMAINDER, 'N', "(N % N)", one(fo_remainder(a.x, b.x)))                  \
    X(NEGATE, 'N', "(-N)", one(-a.x))                                          \
    X(ABS, 'N', "abs(N)", one(fo_abs(a.x)))                                    \
    X(MIN, 'N', "min(N, N)", one(FO_MIN(a.x, b.x)))                            \
    X(CLAMP, 'N', "clamp(N, N, 9)", one(FO_MIN(FO_MAX(a.x, b.x), 9 * FO_ONE))) \
    X(FLOOR, 'N', "floor(N)", one(fo_floor(a.x)))                              \
    X(SIGN, 'N', "sign(N)", one(fo_sign(a.x)))                                 \
    X(SQRT, 'N', "sqrt(N)", one(fo_sqrt(a.x)))                                 \
    X(COS, 'N', "cos(N)", one(fo_cos(a.x)))                                    \
    X(ATAN2, 'N', "atan2(N, N)", one(fo_atan2(a.x, b.x)))                      \
    X(LENGTH, 'N', "length(V)", one(fo_length(a)))                             \
    X(DISTANCE, 'N', "distance(V)", one(fo_length(fo_vec_subtract(a, here))))  \
    X(DOT, 'N', "dot(V, V)", one(fo_dot(a, b)))                                \
    X(COMPONENT, 'N', "V.y", one(a.y))                                         \
    X(CHOOSE, 'N', "choose(B, N, 0)", one(a.x ? b.x : 0))                      \
    X(PAIR, 'V', "vec(N, N)", ((fo_vec){{a.x, b.x, 0}}))                       \
    X(SUM, 'V', "(V + V)", fo_vec_add(a, b))                                   \
    X(GAP, 'V', "(V - V)", fo_vec_subtract(a, b))                              \
    X(SCALE, 'V', "(V * N)", fo_vec_multiply(a, b.x))                          \
    X(SHRINK, 'V', "(V / N)", fo_vec_divide(a, b.x))                           \
    X(UNIT, 'V', "unit(V)", fo_unit(a))                                        \
    X(TOWARD, 'V', "toward(V)", fo_unit(fo_vec_subtract(a, here)))             \
    X(LIMIT, 'V', "limit(V, N)", fo_limit(a, b.x))                             \
    X(PERP, 'V', "perp(V)", ((fo_vec){{-a.y, a.x, 0}}))                        \
    X(ROTATE, 'V', "rotate(V, N)", fo_rotate(a, b.x))                          \
    X(LESS, 'B', "(N < N)", one(a.x < b.x))                                    \
    X(AT_LEAST, 'B', "(N >= N)", one(a.x >= b.x))                              \
    X(SHORTER, 'B', "(length(V) < N)", one(fo_length(a) < b.x))                \
    X(NO_LONGER, 'B', "(length(V) <= N)", one(fo_length(a) <= b.x))            \
    X(LONGER, 'B', "(N < length(V))", one(a.x < fo_length(b)))                 \
    X(SAME, 'B', "(V == V)", one(play_same(a, b)))                             \
    X(NOT, 'B', "(not B)", one(!a.x))                                          \
    X(AND, 'B', "(B and B)", one(a.x &&b.x))                                   \
    X(OR, 'B', "(B or B)", one(a.x || b.x))

#define AS_NAME(name, type, form, value) name,
#define AS_ROW(name, type, form, value) {type, form},
#define AS_CASE(name, type, form, value) \
    case name:                           \
        return value;

typedef enum operation { OPERATIONS(AS_NAME) } operation;

static const struct {
    char type;
    const char *form;
} operations[] = {OPERATIONS(AS_ROW)};

// One value for each entity. A number or a bool is in `x`.
typedef struct column {
    fo_vec row[ROWS];
} column;

typedef struct writer {
    dice roll;
    unsigned dimensions;
    column position, way, amount;
    fo_buffer text;
} writer;

static fo_vec one(fo_number value) {
    return (fo_vec){{value, 0, 0}};
}

static fo_vec apply(operation op, fo_vec a, fo_vec b, fo_vec here) {
    switch (op) { OPERATIONS(AS_CASE) }
    return one(0);
}

static column write_leaf(writer *w, char type) {
    bool either = dice_one_in(&w->roll, 2);
    if (type == 'V') {
        fo_buffer_text(&w->text, either ? "position" : "way");
        return either ? w->position : w->way;
    }
    column values = w->amount;
    if (type == 'B') {
        fo_buffer_text(&w->text, "(amount > 0)");
        for (unsigned row = 0; row < ROWS; row++) {
            values.row[row] = one(values.row[row].x > 0);
        }
    } else if (either) {
        fo_vec constant = dice_vec_of_scale(&w->roll, 1);
        fo_buffer_format(&w->text, "(%s)", fo_spell(constant.x).text);
        for (unsigned row = 0; row < ROWS; row++) {
            values.row[row] = constant;
        }
    } else {
        fo_buffer_text(&w->text, "amount");
    }
    return values;
}

static column write_expression(writer *w, char type, unsigned depth) {
    if (depth == 0) {
        return write_leaf(w, type);
    }
    operation op;
    do {
        op = dice_below(&w->roll, FO_COUNT(operations));
    } while (operations[op].type != type);
    column operands[2] = {0}, values;
    unsigned count = 0;
    for (const char *at = operations[op].form; *at; at++) {
        if (strchr("NVB", *at)) {
            operands[count++] = write_expression(w, *at, dice_below(&w->roll, depth));
        } else {
            fo_buffer_add(&w->text, at, 1);
        }
    }
    for (unsigned i = 0; i < ROWS; i++) {
        values.row[i] = apply(op, operands[0].row[i], operands[1].row[i], w->position.row[i]);
    }
    return values;
}

static void write_entities(writer *w) {
    fo_buffer_format(&w->text, "dimensions: %u\nkinds: {k: {machines: [m]}}\nentities:\n",
                     w->dimensions);
    for (unsigned row = 0; row < ROWS; row++) {
        w->position.row[row] = dice_vec_of_scale(&w->roll, w->dimensions);
        w->way.row[row] = dice_vec_of_scale(&w->roll, w->dimensions);
        w->amount.row[row] = dice_vec_of_scale(&w->roll, 1);
        fo_buffer_text(&w->text, "  - {kind: k, at: ");
        play_write_vec(&w->text, w->position.row[row], w->dimensions);
        fo_buffer_format(&w->text,
                         ", vars: {amount: %s, way: ", fo_spell(w->amount.row[row].x).text);
        play_write_vec(&w->text, w->way.row[row], w->dimensions);
        fo_buffer_text(&w->text, "}}\n");
    }
}

// The result goes into a var that the expression may also read.
static void check_game(uint64_t seed, char type, const char *var, const char *path) {
    writer w = {.roll.seed = seed, .dimensions = 2 + (unsigned)(seed % 2)};
    write_entities(&w);
    fo_buffer_text(&w.text, "machines:\n  m:\n    vars: {flag: false, amount: 0, way: ");
    play_write_vec(&w.text, one(0), w.dimensions);
    fo_buffer_format(&w.text, "}\n    states:\n      only:\n        enter: %s = ", var);
    column expected = write_expression(&w, type, 4);
    fo_game *game = play_game(w.text.bytes, false);
    for (int portable = 0; portable < 2; portable++) {
        fo_world *world = play_world((fo_world_def){.game = game, .portable = portable});
        play_ticks(world, 1);
        for (int row = 0; row < ROWS; row++) {
            fo_vec got = play_field(world, row + 1, path);
            if (!play_same(got, expected.row[row])) {
                cr_assert_fail("entity %d, portable %d, in\n%s", row + 1, portable, w.text.bytes);
            }
        }
        fo_world_destroy(world);
    }
    fo_game_destroy(game);
    fo_buffer_free(&w.text);
}

Test(expression, numbers_match_the_plain_functions) {
    for (uint64_t seed = 0; seed < GAMES; seed++) {
        check_game(seed, 'N', "amount", "vars.amount");
    }
}

Test(expression, vecs_match_the_plain_functions) {
    for (uint64_t seed = 0; seed < GAMES; seed++) {
        check_game(seed, 'V', "way", "vars.way");
    }
}

Test(expression, conditions_match_the_plain_functions) {
    for (uint64_t seed = 0; seed < GAMES; seed++) {
        check_game(seed, 'B', "flag", "vars.flag");
    }
}
