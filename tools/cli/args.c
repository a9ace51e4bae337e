// Reading a command's words against its row.
#include "sim/base/text.h"
#include "sim/number/decimal.h"
#include "tools/cli/help.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct fo_given {
    const fo_flag *flag;
    const char *text;
} fo_given;

// Values -----------------------------------------------------------------------------------------

static bool is_listed(const char *list, const char *word) {
    while (list && *list) {
        size_t size = strcspn(list, "|");
        if (strlen(word) == size && memcmp(list, word, size) == 0) {
            return true;
        }
        list += size + (list[size] != '\0');
    }
    return false;
}

static bool parse_amount(const fo_flag *flag, const char *text, uint64_t *amount) {
    return flag->type == FO_FLAG_BYTES ? fo_parse_bytes(text, amount)
                                       : fo_parse_whole(text, amount);
}

static bool fits(const fo_flag *flag, const char *text) {
    uint64_t amount;
    fo_number number;
    fo_time time;
    switch (flag->type) {
    case FO_FLAG_SWITCH:
        return is_listed("1|true|0|false", text);
    case FO_FLAG_TEXT:
        return *text && (!flag->choices || is_listed(flag->choices, text));
    case FO_FLAG_WHOLE:
    case FO_FLAG_BYTES:
        return parse_amount(flag, text, &amount) && amount >= flag->least &&
               (!flag->most || amount <= flag->most);
    case FO_FLAG_NUMBER:
        return fo_parse_number(text, strlen(text), &number) == FO_PARSED;
    case FO_FLAG_TIME:
    case FO_FLAG_SPAN:
        return fo_parse_time(text, &time) && (flag->type == FO_FLAG_TIME || !time.ticks);
    }
    return false;
}

// `source` is the flag or variable as the user wrote it.
static bool refuse(const fo_flag *flag, const char *source, const char *text, fo_error *error) {
    static const char *const wanted[] = {
        [FO_FLAG_SWITCH] = "1, true, 0 or false",
        [FO_FLAG_TEXT] = "some text",
        [FO_FLAG_WHOLE] = "a whole number",
        [FO_FLAG_NUMBER] = "a number",
        [FO_FLAG_TIME] = "a count of ticks up to 2147483647, or a time such as 39m30s",
        [FO_FLAG_SPAN] = "a time with a unit, such as 30s or 250ms",
        [FO_FLAG_BYTES] = "a size such as 4096, 64K or 256M",
    };
    char bounds[64] = "";
    if (flag->most) {
        (void)snprintf(bounds, sizeof bounds, " from %" PRIu64 " to %" PRIu64, flag->least,
                       flag->most);
    } else if (flag->least) {
        (void)snprintf(bounds, sizeof bounds, " of at least %" PRIu64, flag->least);
    }
    return fo_fail(error, FO_BAD_INPUT, "%s takes %s%s, not \"%.100s\"", source,
                   flag->choices ? flag->choices : wanted[flag->type], bounds, text);
}

// Asking -----------------------------------------------------------------------------------------

static const fo_flag *find_flag(const fo_command *command, const char *name) {
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        if (strcmp(flag->name, name) == 0) {
            return flag;
        }
    }
    return NULL;
}

static const fo_flag *declared(const fo_args *args, const char *name) {
    const fo_flag *flag = find_flag(args->command, name);
    FO_ASSERT(flag);
    return flag;
}

const char *fo_flag_nth(const fo_args *args, const char *name, size_t n) {
    const fo_flag *flag = declared(args, name);
    for (size_t i = 0; i < args->given_count; i++) {
        if (args->given[i].flag == flag && n-- == 0) {
            return args->given[i].text;
        }
    }
    return NULL;
}

bool fo_flag_given(const fo_args *args, const char *name) {
    const char *text = fo_flag_nth(args, name, 0);
    return text && (declared(args, name)->type != FO_FLAG_SWITCH || is_listed("1|true", text));
}

const char *fo_flag_text(const fo_args *args, const char *name) {
    const char *text = fo_flag_nth(args, name, 0);
    return text ? text : declared(args, name)->fallback;
}

static const char *text_or_zero(const fo_args *args, const char *name, fo_flag_type type) {
    FO_ASSERT(declared(args, name)->type == type);
    const char *text = fo_flag_text(args, name);
    return text ? text : "0";
}

uint64_t fo_flag_whole(const fo_args *args, const char *name) {
    const fo_flag *flag = declared(args, name);
    fo_flag_type type = flag->type == FO_FLAG_BYTES ? FO_FLAG_BYTES : FO_FLAG_WHOLE;
    uint64_t amount = 0;
    FO_ASSERT(parse_amount(flag, text_or_zero(args, name, type), &amount));
    return amount;
}

fo_number fo_flag_number(const fo_args *args, const char *name) {
    const char *text = text_or_zero(args, name, FO_FLAG_NUMBER);
    fo_number number = 0;
    FO_ASSERT(fo_parse_number(text, strlen(text), &number) == FO_PARSED);
    return number;
}

uint64_t fo_flag_milliseconds(const fo_args *args, const char *name) {
    fo_time time;
    FO_ASSERT(fo_parse_time(text_or_zero(args, name, FO_FLAG_SPAN), &time));
    return ((uint64_t)time.nanoseconds + 999999) / 1000000;
}

uint64_t fo_flag_nanoseconds(const fo_args *args, const char *name) {
    const uint64_t ten_years = UINT64_C(10) * 365 * 24 * 3600 * 1000; // Safe to add to a clock.
    uint64_t milliseconds = fo_flag_milliseconds(args, name);
    return (milliseconds < ten_years ? milliseconds : ten_years) * 1000000;
}

int64_t fo_flag_ticks(const fo_args *args, const char *name, unsigned tick_rate) {
    fo_time time;
    FO_ASSERT(fo_parse_time(text_or_zero(args, name, FO_FLAG_TIME), &time));
    return fo_time_ticks(time, tick_rate);
}

// Parsing ----------------------------------------------------------------------------------------

// A lone dash and a negative number are operands.
static bool is_flag(const char *word) {
    return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

static bool refuse_unknown(const fo_command *command, const char *word, fo_error *error) {
    fo_guess guess = {.wrong = word + strspn(word, "-")};
    if (find_flag(command, guess.wrong)) {
        return fo_fail(error, FO_BAD_INPUT, "%s needs two dashes: --%s", word, guess.wrong);
    }
    fo_guess_consider(&guess, "help");
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        fo_guess_consider(&guess, flag->name);
    }
    return fo_fail(error, FO_BAD_INPUT, "no flag %s%s", word, fo_guess_hint(&guess));
}

// Reads the flag at `words[*at]`, and its value if that is the next word.
static bool read_flag(fo_args *args, size_t count, const char *const *words, size_t *at,
                      fo_error *error) {
    const char *text = strchr(words[*at], '=');
    char word[80];
    (void)snprintf(word, sizeof word, "%.*s", (int)strcspn(words[*at], "="), words[*at]);
    const fo_flag *flag = word[1] == '-' ? find_flag(args->command, word + 2) : NULL;
    if (!flag) {
        return refuse_unknown(args->command, word, error);
    }
    if (text) {
        text++;
    } else if (flag->type == FO_FLAG_SWITCH) {
        text = "true";
    } else if (*at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0) {
        text = words[++*at];
    } else {
        return fo_fail(error, FO_BAD_INPUT, "%s needs a value: %s %s", word, word, flag->value);
    }
    if (!flag->repeats && fo_flag_nth(args, flag->name, 0)) {
        return fo_fail(error, FO_BAD_INPUT, "%s is given twice", word);
    }
    args->given[args->given_count++] = (fo_given){flag, text};
    return fits(flag, text) || refuse(flag, word, text, error);
}

// The given flag, if any, that cannot go with `flag`.
static const fo_flag *find_conflict(const fo_args *args, const fo_flag *flag) {
    for (size_t i = 0; i < args->given_count; i++) {
        const fo_flag *other = args->given[i].flag;
        if (other != flag && fo_flag_given(args, other->name) &&
            (is_listed(flag->excludes, other->name) || is_listed(other->excludes, flag->name))) {
            return other;
        }
    }
    return NULL;
}

static bool finish_flag(fo_args *args, const fo_flag *flag, fo_error *error) {
    const fo_flag *conflict = find_conflict(args, flag);
    if (conflict && fo_flag_given(args, flag->name)) {
        return fo_fail(error, FO_BAD_INPUT, "--%s cannot go with --%s", flag->name, conflict->name);
    }
    if (conflict || fo_flag_nth(args, flag->name, 0)) {
        return true;
    }
    fo_label variable = fo_flag_variable(flag);
    const char *text = flag->environment ? getenv(variable.text) : NULL;
    if (text && *text) {
        args->given[args->given_count++] = (fo_given){flag, text};
        return fits(flag, text) || refuse(flag, variable.text, text, error);
    }
    return !flag->required ||
           fo_fail(error, FO_BAD_INPUT, "--%s %s is required", flag->name, flag->value);
}

static bool check_operands(const fo_args *args, fo_error *error) {
    const char *const *wanted = args->command->operands;
    size_t most = 0;
    for (; most < FO_MAX_OPERANDS && wanted[most]; most++) {
        if (most >= args->operand_count && wanted[most][0] != '[') {
            return fo_fail(error, FO_BAD_INPUT, "%.*s is missing", (int)strcspn(wanted[most], "."),
                           wanted[most]);
        }
        if (strstr(wanted[most], "...")) {
            return true;
        }
    }
    return args->operand_count <= most ||
           fo_fail(error, FO_BAD_INPUT, "\"%.100s\" is one word too many", args->operands[most]);
}

bool fo_parse_args(const fo_command *command, size_t count, const char *const *words, fo_args *args,
                   fo_error *error) {
    size_t flag_count = 0;
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        flag_count++;
    }
    *args = (fo_args){
        .command = command,
        .operands = (const char **)calloc(count + FO_MAX_OPERANDS, sizeof *args->operands),
        .given = calloc(count + flag_count + 1, sizeof *args->given),
    };
    if (!args->operands || !args->given) {
        return fo_fail_memory(error);
    }
    bool flags_ended = false;
    for (size_t at = 0; at < count; at++) {
        if (flags_ended || !is_flag(words[at])) {
            args->operands[args->operand_count++] = words[at];
        } else if (strcmp(words[at], "--") == 0) {
            flags_ended = true;
        } else if (!read_flag(args, count, words, &at, error)) {
            return false;
        }
    }
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        if (!finish_flag(args, flag, error)) {
            return false;
        }
    }
    return check_operands(args, error);
}

void fo_args_free(fo_args *args) {
    free((void *)args->operands);
    free(args->given);
}
