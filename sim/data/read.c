#include "sim/data/read.h"

#include "sim/number/decimal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool fo_refuse_shape(fo_reader *reader, const fo_node *node, const char *what) {
    static const char *const shapes[] = {
        [FO_EMPTY] = "nothing", [FO_SEQUENCE] = "a list", [FO_MAP] = "a map"};
    if (node->shape == FO_SCALAR) {
        return fo_refuse(reader, node, "expected %s, not \"%.100s\"", what, node->text);
    }
    return fo_refuse(reader, node, "expected %s, not %s", what, shapes[node->shape]);
}

static const fo_node *read_collection(fo_reader *reader, const fo_node *node, fo_shape shape,
                                      const char *what) {
    if (!node || node->shape == shape || node->shape == FO_EMPTY) {
        return node;
    }
    char expected[128];
    (void)snprintf(expected, sizeof expected, "a %s of %s", shape == FO_MAP ? "map" : "list", what);
    fo_refuse_shape(reader, node, expected);
    return NULL;
}

const fo_node *fo_read_list(fo_reader *reader, const fo_node *node, const char *what) {
    return read_collection(reader, node, FO_SEQUENCE, what);
}

const fo_node *fo_read_map(fo_reader *reader, const fo_node *node, const char *what) {
    return read_collection(reader, node, FO_MAP, what);
}

static bool find_word(const char *const *words, const char *text, unsigned *index) {
    for (unsigned i = 0; words[i]; i++) {
        if (strcmp(words[i], text) == 0) {
            *index = i;
            return true;
        }
    }
    return false;
}

static fo_guess guess_word(const char *const *words, const char *text) {
    fo_guess guess = {.wrong = text};
    for (; *words; words++) {
        fo_guess_consider(&guess, *words);
    }
    return guess;
}

typedef struct word_list {
    char text[320];
} word_list;

static word_list list_words(const char *const *words) {
    word_list list = {0};
    for (size_t i = 0; words[i]; i++) {
        size_t size = strlen(list.text);
        (void)snprintf(list.text + size, sizeof list.text - size, "%s%s", i ? ", " : "", words[i]);
    }
    return list;
}

static void refuse_key(fo_reader *reader, const fo_node *key, const fo_form *form,
                       fo_guess *guess) {
    if (strchr(key->text, ':')) {
        fo_refuse(reader, key, "YAML read \"%.100s\" as one key; put a space after the colon",
                  key->text);
    } else if (guess->distance <= 2) {
        fo_refuse(reader, key, "%s has no key \"%.100s\"%s", form->what, key->text,
                  fo_guess_hint(guess));
    } else {
        fo_refuse(reader, key, "%s has no key \"%.100s\"%s (its keys are %s)", form->what,
                  key->text, fo_guess_hint(guess), list_words(form->keys).text);
    }
}

bool fo_read_form(fo_reader *reader, const fo_node *node, const fo_form *form) {
    if (!node) {
        return false;
    }
    if (node->shape != FO_MAP && node->shape != FO_EMPTY) {
        return fo_refuse_shape(reader, node,
                               fo_arena_format(&reader->scratch, "%s (a map of %s)", form->what,
                                               list_words(form->keys).text));
    }
    uint32_t misspelt = 0; // So that one slip is one error, and not a missing key as well.
    FO_EACH_PAIR (pair, node) {
        unsigned index;
        if (!find_word(form->keys, pair->key.text, &index) && !fo_has_said_enough(reader)) {
            fo_guess guess = guess_word(form->keys, pair->key.text);
            refuse_key(reader, &pair->key, form, &guess);
            if (guess.distance <= 2 && find_word(form->keys, guess.best, &index)) {
                misspelt |= 1U << index;
            }
        }
    }
    bool is_whole = true;
    for (unsigned i = 0; i < form->required; i++) {
        if (!fo_child(node, form->keys[i])) {
            is_whole = false;
            if (!(misspelt >> i & 1)) {
                fo_refuse(reader, node, "%s needs \"%s\"", form->what, form->keys[i]);
            }
        }
    }
    return is_whole;
}

bool fo_read_word(fo_reader *reader, const fo_node *node, const char *const *words,
                  unsigned *index) {
    if (!node || (node->shape == FO_SCALAR && find_word(words, node->text, index))) {
        return node;
    }
    const char *expected = fo_arena_format(&reader->scratch, "one of %s", list_words(words).text);
    if (node->shape != FO_SCALAR) {
        return fo_refuse_shape(reader, node, expected);
    }
    fo_guess guess = guess_word(words, node->text);
    return fo_refuse(reader, node, "expected %s, not \"%.100s\"%s", expected, node->text,
                     guess.distance <= 2 ? fo_guess_hint(&guess) : "");
}

bool fo_is_bool(const fo_node *node, bool *value) {
    static const char *const spellings[] = {"false", "true", "False", "True", "FALSE", "TRUE"};
    for (size_t i = 0; node && node->shape == FO_SCALAR && i < FO_COUNT(spellings); i++) {
        if (strcmp(node->text, spellings[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

bool fo_read_bool(fo_reader *reader, const fo_node *node, bool *value) {
    static const char *const words[] = {"false", "true", NULL};
    unsigned index = 0;
    return fo_is_bool(node, value) || fo_read_word(reader, node, words, &index);
}

static bool refuse_decimal(fo_reader *reader, const fo_node *node, fo_parsed parsed,
                           const char *what) {
    if (parsed == FO_OUT_OF_RANGE) {
        return fo_refuse(reader, node, "%.100s is out of range: numbers end at 2147483647",
                         node->text);
    }
    if (node->shape == FO_SCALAR && node->text[strspn(node->text, "+-.0123456789")] == ',') {
        return fo_refuse(reader, node,
                         "\"%.100s\" has a comma; write decimals with a point, as in 1.5, and "
                         "thousands with nothing between them",
                         node->text);
    }
    return fo_refuse_shape(reader, node, what);
}

static fo_parsed parse_number(const fo_node *node, fo_number *value) {
    return node->shape == FO_SCALAR ? fo_parse_number(node->text, node->count, value)
                                    : FO_NOT_A_NUMBER;
}

bool fo_read_number(fo_reader *reader, const fo_node *node, fo_number *value) {
    if (!node) {
        return false;
    }
    fo_number number = 0;
    fo_parsed parsed = parse_number(node, &number);
    if (parsed != FO_PARSED) {
        return refuse_decimal(reader, node, parsed, "a number");
    }
    *value = number;
    return true;
}

bool fo_read_whole(fo_reader *reader, const fo_node *node, int64_t least, int64_t most,
                   int64_t *value) {
    fo_number number = 0;
    if (!fo_read_number(reader, node, &number)) {
        return false;
    }
    if (number % FO_ONE || number / FO_ONE < least || number / FO_ONE > most) {
        return fo_refuse(reader, node,
                         "expected a whole number from %" PRId64 " to %" PRId64 ", not %.100s",
                         least, most, node->text);
    }
    *value = number / FO_ONE;
    return true;
}

bool fo_read_duration(fo_reader *reader, const fo_node *node, unsigned tick_rate,
                      fo_number *ticks) {
    if (!node) {
        return false;
    }
    fo_number number = 0;
    fo_parsed parsed = parse_number(node, &number);
    if (parsed == FO_PARSED && number) {
        return fo_refuse(reader, node,
                         "a time needs a unit: %.40ss for seconds, %.40sms, or %.40st for ticks",
                         node->text, node->text, node->text);
    }
    if (parsed != FO_PARSED && node->shape == FO_SCALAR) {
        parsed = fo_parse_duration(node->text, node->count, tick_rate, &number);
    }
    if (parsed != FO_PARSED) {
        return refuse_decimal(reader, node, parsed, "a time such as 0.5s, 250ms or 24t");
    }
    *ticks = number;
    return true;
}

const char *fo_read_text(fo_reader *reader, const fo_node *node) {
    if (!node || (node->shape != FO_SCALAR && !fo_refuse_shape(reader, node, "text"))) {
        return NULL;
    }
    return fo_arena_text(reader->keep, node->text, node->count);
}
