// The grammar that random games are grown from. In a form, `$` and a letter stand for one of that
// letter's forms. random_game.c has the few letters that are not rules.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct grammar_rule {
    char letter;
    uint32_t plain_count; // How many of its first forms end the growth.
    const char *forms;    // Parted by `|`.
} grammar_rule;

typedef struct grammar {
    const char *game[4]; // In pieces, since C promises no string longer than 4,095 bytes.
    const grammar_rule *rules;
    size_t rule_count;
} grammar;

// The end of a machine, in either format.
#define GRAMMAR_STATES                                                                         \
    "    initial: idle\n"                                                                      \
    "    states:\n"                                                                            \
    "      idle: {$S}\n"                                                                       \
    "      busy:\n"                                                                            \
    "        vars: {heat: 1}\n"                                                                \
    "        tick: \"heat += $n; alpha += heat\"\n"                                            \
    "        transitions: [$x, {signal: ping, do: heat = 0}, {signal: pong, do: heat -= 1}]\n" \
    "        initial: early\n"                                                                 \
    "        states:\n"                                                                        \
    "          early: {$S}\n"                                                                  \
    "          late: {$S}\n"

extern const grammar grammar_of_format_1;
// It only adds: a letter that both have may become a form of either.
extern const grammar grammar_of_format_2;
