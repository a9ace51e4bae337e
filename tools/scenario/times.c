#include "tools/scenario/times.h"

#include "tools/cli/quantity.h"
#include "tools/scenario/scenario.h"

#include <string.h>

static const char *trimmed(fo_scenario *scenario, const char *text, size_t size) {
    for (; size && text[0] == ' '; size--) {
        text++;
    }
    while (size && text[size - 1] == ' ') {
        size--;
    }
    return fo_arena_text(scenario->arena, text, size);
}

// Moves past `word` and the spaces after it, if the text begins with it.
static bool take(const char **text, const char *word) {
    size_t size = strlen(word);
    if (strncmp(*text, word, size) != 0 || ((*text)[size] && (*text)[size] != ' ')) {
        return false;
    }
    *text += size + strspn(*text + size, " ");
    return true;
}

void fo_split_range(fo_scenario *scenario, const char *text, const char *ends[2]) {
    const char *dots = strstr(text, "..");
    ends[0] = trimmed(scenario, text, dots ? (size_t)(dots - text) : strlen(text));
    ends[1] = dots ? trimmed(scenario, dots + 2, strlen(dots + 2)) : ends[0];
}

bool fo_read_moment(fo_scenario *scenario, const fo_node *node, const char *text, int64_t *tick) {
    *tick = 0;
    const char *term = text;
    for (int sign = 1; sign;) {
        size_t size = strcspn(term, "+-");
        fo_time time;
        if (!fo_parse_time(trimmed(scenario, term, size), &time)) {
            return fo_refuse(scenario->reader, node,
                             "expected a tick or a time such as 1.5s, not \"%.60s\"", text);
        }
        *tick += sign * fo_time_ticks(time, scenario->game->tick_rate);
        sign = term[size] == '+' ? 1 : term[size] == '-' ? -1 : 0;
        term += size + 1;
    }
    return (*tick >= 0 && *tick <= FO_TICK_MAX) ||
           fo_refuse(scenario->reader, node, "\"%.60s\" is not between ticks 0 and 2147483647",
                     text);
}

static bool read_end(fo_scenario *scenario, const fo_node *key, const char *text, int64_t *tick) {
    if (strcmp(text, "end") == 0) {
        *tick = FO_END;
    } else if (*text) {
        if (!fo_read_moment(scenario, key, text, tick)) {
            return false;
        }
        scenario->latest_named = FO_MAX(scenario->latest_named, *tick);
    }
    return true;
}

// Reads "10, 20, 30..35". No text at all is the whole run, if that is allowed.
static bool read_ranges(fo_scenario *scenario, const fo_node *key, const char *text,
                        bool may_be_empty, fo_phrase *phrase) {
    for (bool has_more = true; has_more;) {
        size_t size = strcspn(text, ",");
        const char *item = trimmed(scenario, text, size), *ends[2];
        has_more = text[size];
        if (!*item && (!may_be_empty || has_more || phrase->ticks.count)) {
            return fo_refuse(scenario->reader, key, "a time is missing from \"%.60s\"", key->text);
        }
        fo_split_range(scenario, item, ends);
        fo_interval range = {FO_OPEN_START, FO_END};
        if (!read_end(scenario, key, ends[0], &range.first) ||
            !read_end(scenario, key, ends[1], &range.last)) {
            return false;
        }
        if (range.first > range.last) {
            return fo_refuse(scenario->reader, key, "\"%.60s\" ends before it begins", item);
        }
        *FO_ADD(scenario->arena, phrase->ticks) = range;
        text += size + has_more;
    }
    return true;
}

// Reads what follows "6 times" or "every 1s": nothing, or "in" and ranges.
static bool read_within(fo_scenario *scenario, const fo_node *key, const char *text,
                        fo_phrase *phrase) {
    bool is_bounded = take(&text, "in");
    if (*text && !is_bounded) {
        return fo_refuse(scenario->reader, key, "expected \"in\" and a span, not \"%.60s\"", text);
    }
    return read_ranges(scenario, key, text, !is_bounded, phrase);
}

static bool read_amount(const char *text, int64_t *amount) {
    uint64_t whole;
    if (*text && fo_parse_whole(text, &whole) && whole <= FO_INTEGER_MAX) {
        *amount = (int64_t)whole;
        return true;
    }
    return !*text;
}

static bool read_count(fo_scenario *scenario, const fo_node *key, fo_phrase *phrase) {
    size_t size = strcspn(key->text, " ");
    const char *text = key->text + size + strspn(key->text + size, " "), *ends[2];
    fo_split_range(scenario, trimmed(scenario, key->text, size), ends);
    phrase->amount = (fo_interval){0, FO_END};
    bool is_times = take(&text, "times") || take(&text, "time");
    if (!(is_times || take(&text, "ticks") || take(&text, "tick")) || !(*ends[0] || *ends[1]) ||
        !read_amount(ends[0], &phrase->amount.first) ||
        !read_amount(ends[1], &phrase->amount.last) || phrase->amount.first > phrase->amount.last) {
        return fo_refuse(scenario->reader, key,
                         "expected a count such as \"6 times\", \"2..4 times\" or \"24 ticks\", "
                         "not \"%.60s\"",
                         key->text);
    }
    phrase->verb = is_times ? FO_SO_MANY_TIMES : FO_SO_MANY_TICKS;
    return read_within(scenario, key, text, phrase);
}

bool fo_read_expectation_phrase(fo_scenario *scenario, const fo_node *key, fo_phrase *phrase) {
    static const struct {
        const char *words;
        fo_verb verb;
        bool may_be_empty;
    } verbs[] = {
        {"at", FO_THROUGHOUT},           {"always", FO_THROUGHOUT, true},
        {"sometime", FO_SOMETIME, true}, {"never", FO_AT_NO_TICK, true},
        {"first at", FO_FIRST_AT},       {"only at", FO_ONLY_AT},
    };
    const char *text = key->text;
    if (*text && strchr("0123456789.", *text)) {
        return read_count(scenario, key, phrase);
    }
    if (take(&text, "by")) {
        phrase->verb = FO_SOMETIME;
        const char *span = *text ? fo_arena_format(scenario->arena, "..%s", text) : "";
        return read_ranges(scenario, key, span, false, phrase);
    }
    fo_guess guess = {.wrong = trimmed(scenario, text, strcspn(text, " "))};
    fo_guess_consider(&guess, "by");
    fo_guess_consider(&guess, "share");
    for (size_t i = 0; i < FO_COUNT(verbs); i++) {
        if (take(&text, verbs[i].words)) {
            phrase->verb = verbs[i].verb;
            if (verbs[i].may_be_empty) {
                take(&text, "in");
            }
            return read_ranges(scenario, key, text, verbs[i].may_be_empty, phrase);
        }
        fo_guess_consider(&guess, verbs[i].words);
    }
    return fo_refuse(scenario->reader, key,
                     "\"%.60s\" does not say when, as \"at 3s\", \"always\" and \"6 times\" do%s",
                     key->text, fo_guess_hint(&guess));
}

bool fo_read_input_phrase(fo_scenario *scenario, const fo_node *key, fo_phrase *phrase) {
    const char *text = key->text;
    phrase->period = 1;
    if (take(&text, "at")) {
        return read_ranges(scenario, key, text, false, phrase);
    }
    if (!take(&text, "every")) {
        return fo_refuse(scenario->reader, key,
                         "\"%.60s\" does not say when, as \"at 1s\" and \"every 0.5s\" do, and "
                         "there is no `tick`",
                         key->text);
    }
    size_t size = strcspn(text, " ");
    if (!fo_read_moment(scenario, key, trimmed(scenario, text, size), &phrase->period)) {
        return false;
    }
    if (!phrase->period) {
        return fo_refuse(scenario->reader, key, "an input comes at most once a tick: \"every 1\"");
    }
    return read_within(scenario, key, text + size + strspn(text + size, " "), phrase);
}
