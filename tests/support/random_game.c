#include "tests/support/random_game.h"

#include "sim/base/list.h"
#include "sim/number/decimal.h"
#include "tests/support/dice.h"
#include "tests/support/grammar.h"

#define DEEPEST 7 // From here on a rule gives one of its first forms, which end the growth.

static bool is_format_2(uint64_t seed) {
    return seed % 2 == 1;
}

typedef struct grower {
    dice roll;
    bool solid; // In three dimensions.
    unsigned crowd;
    fo_buffer *text;
} grower;

static void grow(grower *g, const char *form, unsigned depth);

static void grow_one_of(grower *g, const char *forms, uint32_t count, unsigned depth) {
    for (uint32_t skipped = dice_below(&g->roll, count); skipped > 0; forms++) {
        skipped -= *forms == '|';
    }
    grow(g, forms, depth + 1);
}

static const grammar_rule *find_rule(const grammar *in, char letter) {
    for (size_t i = 0; i < in->rule_count; i++) {
        if (in->rules[i].letter == letter) {
            return &in->rules[i];
        }
    }
    return NULL;
}

static void grow_rule(grower *g, char letter, unsigned depth) {
    const grammar_rule *found = find_rule(&grammar_of_format_1, letter);
    const grammar_rule *added = find_rule(&grammar_of_format_2, letter);
    if (added && is_format_2(g->roll.seed) && (!found || dice_one_in(&g->roll, 3))) {
        found = added;
    }
    FO_ASSERT(found);
    uint32_t count = 1;
    for (const char *at = found->forms; *at; at++) {
        count += *at == '|';
    }
    grow_one_of(g, found->forms, depth < DEEPEST ? count : found->plain_count, depth);
}

// Some letters are not rules. The last three give a vec in data its third component, if any.
static void grow_letter(grower *g, char letter, unsigned depth) {
    switch (letter) {
    case '#': // A number of the size that games use.
        fo_buffer_text(g->text, fo_spell(dice_between(&g->roll, -400, 400) * FO_ONE / 8).text);
        break;
    case '!':
        fo_buffer_text(g->text, fo_spell(dice_number(&g->roll)).text);
        break;
    case 'C':
        fo_buffer_format(g->text, "%u", g->crowd);
        break;
    case 'D':
        fo_buffer_text(g->text, g->solid ? "3" : "2");
        break;
    case '/': // A slope, where there can be one.
        grow(g, g->solid ? "one_way" : "$L", depth);
        break;
    case 'y':
        fo_buffer_text(g->text, g->solid ? ", -40" : "");
        break;
    case 'Y':
        fo_buffer_text(g->text, g->solid ? ", 40" : "");
        break;
    case 'z':
        fo_buffer_text(g->text, g->solid ? ", 2" : "");
        break;
    default:
        grow_rule(g, letter, depth);
    }
}

static void grow(grower *g, const char *form, unsigned depth) {
    for (; *form && *form != '|'; form++) {
        if (*form == '$') {
            grow_letter(g, *++form, depth);
        } else {
            fo_buffer_add(g->text, form, 1);
        }
    }
}

void write_random_game(uint64_t seed, unsigned crowd, fo_buffer *text) {
    const grammar *chosen = is_format_2(seed) ? &grammar_of_format_2 : &grammar_of_format_1;
    grower g = {{.seed = seed}, seed % 3 == 2, crowd, text};
    for (size_t i = 0; i < FO_COUNT(chosen->game) && chosen->game[i]; i++) {
        grow(&g, chosen->game[i], 0);
    }
}

static fo_input rare_input(dice *roll, fo_vec way) {
    fo_id id = 1 + dice_below(roll, 40);
    const fo_input choices[] = {
        {.type = FO_LEAVE},
        {.type = FO_SPAWN, .name = "boss", .text = "cave", .vector = way},
        {.type = FO_SEND, .entity = id, .name = "ping", .vector = way},
        {.type = FO_EDIT, .entity = id, .name = "health", .value.type = FO_NUMBER},
        {.type = FO_EDIT, .entity = id, .name = "position", .value = {FO_VEC, .vec = way}},
    };
    return choices[dice_below(roll, FO_COUNT(choices))];
}

static fo_input input_of_format_2(dice *roll, fo_vec way) {
    fo_id id = 1 + dice_below(roll, 40);
    const fo_input choices[] = {
        {.type = FO_JOIN, .name = "bo", .text = "{\"gold\": 40, \"bag\": [1, 2.5]}"},
        {.type = FO_SIGNAL, .name = "pick", .text = "hero", .vector = way},
        {.type = FO_SIGNAL, .name = "pick", .text = "mage"},
        {.type = FO_SEND, .entity = id, .name = "ping", .text = "ice"},
        {.type = FO_EDIT, .entity = id, .name = "vars.bag", .text = "[7]", .value.type = FO_TEXT},
    };
    return choices[dice_below(roll, FO_COUNT(choices))];
}

size_t random_inputs(uint64_t seed, int64_t tick, fo_input inputs[RANDOM_INPUTS_MAX]) {
    dice roll = {.seed = seed, .rolls = (uint64_t)tick << 32};
    size_t count = dice_below(&roll, RANDOM_INPUTS_MAX + 1);
    for (size_t i = 0; i < count; i++) {
        fo_vec way = dice_vec(&roll, 2);
        fo_value number = {.type = FO_NUMBER, .cell = dice_number(&roll)};
        const fo_input choices[] = {
            {.type = FO_JOIN, .name = "ann"},
            {.type = FO_SET, .name = "move", .value = {.type = FO_VEC, .vec = way}},
            {.type = FO_SET, .name = "tilt", .value = number},
            {.type = FO_SIGNAL, .name = "fire", .value = number, .vector = way},
        };
        inputs[i] = choices[dice_below(&roll, FO_COUNT(choices))];
        if (dice_one_in(&roll, 8)) {
            inputs[i] = rare_input(&roll, way);
        } else if (is_format_2(seed) && dice_one_in(&roll, 6)) {
            inputs[i] = input_of_format_2(&roll, way);
        }
        inputs[i].tick = tick;
        inputs[i].player = inputs[i].type < FO_SPAWN ? 1 + dice_below(&roll, 2) : 0;
    }
    return count;
}
