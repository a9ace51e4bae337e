#include "tools/scenario/expectation.h"

#include "sim/number/decimal.h"
#include "tools/cli/files.h"
#include "tools/cli/values.h"
#include "tools/scenario/scenario.h"

#include <inttypes.h>
#include <string.h>

// Reading ----------------------------------------------------------------------------------------

static bool read_percentage(const char *text, fo_number *percentage) {
    size_t size = strlen(text);
    return !size ||
           (text[size - 1] == '%' && fo_parse_number(text, size - 1, percentage) == FO_PARSED);
}

static void read_share(fo_scenario *scenario, fo_expectation *expectation) {
    const char *text = fo_read_text(scenario->reader, expectation->share), *ends[2];
    if (!text) {
        return;
    }
    fo_number *least = &expectation->least_share, *most = &expectation->most_share;
    *most = 100 * FO_ONE;
    fo_split_range(scenario, text, ends);
    if (!(*ends[0] || *ends[1]) || !read_percentage(ends[0], least) ||
        !read_percentage(ends[1], most) || *least < 0 || *least > *most || *most > 100 * FO_ONE) {
        fo_refuse(scenario->reader, expectation->share,
                  "expected a share such as 70%%..80%%, not \"%.60s\"", text);
    } else if (scenario->seed_count < 2) {
        fo_refuse(scenario->reader, expectation->share, "a share needs `seeds`, such as 1..200");
    }
}

static void read_pair(fo_scenario *scenario, const fo_pair *pair, fo_expectation expectation) {
    expectation.key = &pair->key;
    if (!fo_read_expectation_phrase(scenario, &pair->key, &expectation.phrase)) {
        return;
    }
    size_t listed = fo_count_of(&pair->value, FO_SEQUENCE);
    for (size_t i = 0; i < FO_MAX(listed, 1); i++) {
        expectation.node = listed ? &pair->value.items[i] : &pair->value;
        expectation.what = (fo_happening){0};
        if (fo_read_happening(scenario, expectation.node, &expectation.what)) {
            *FO_ADD(scenario->arena, scenario->expectations) = expectation;
        }
    }
}

void fo_read_expectations(fo_scenario *scenario, const fo_node *list) {
    FO_EACH_ITEM (item, fo_read_list(scenario->reader, list, "expectations")) {
        const fo_pair *share = fo_find_pair(item, "share");
        if (fo_count_of(item, FO_MAP) == (share != NULL)) {
            fo_refuse_shape(scenario->reader, item,
                            "when and what, such as `at 3s: count(orb) == 6`");
        }
        fo_expectation expectation = {.share = share ? &share->value : NULL};
        read_share(scenario, &expectation);
        FO_EACH_PAIR (pair, item) {
            if (pair != share) {
                read_pair(scenario, pair, expectation);
            }
        }
    }
}

// Judging ----------------------------------------------------------------------------------------

static bool is_within(const fo_scenario *scenario, const fo_phrase *phrase, int64_t tick,
                      bool is_last) {
    FO_EACH (range, phrase->ticks) {
        int64_t first = range->first == FO_OPEN_START ? scenario->start_tick + 1 : range->first;
        if (first == FO_END ? is_last : tick >= first && tick <= range->last) {
            return true;
        }
    }
    return false;
}

static void keep_held(fo_standing *standing, int64_t tick) {
    size_t count = standing->held_count;
    if (count > FO_RANGES_SHOWN) {
        return;
    }
    if (count && standing->held[count - 1].last == tick - 1) {
        standing->held[count - 1].last = tick;
    } else if (standing->held_count++ < FO_RANGES_SHOWN) {
        standing->held[count] = (fo_interval){tick, tick};
    }
}

// Whether this one tick breaks the expectation.
static bool is_wrong(const fo_expectation *expectation, bool is_inside, bool holds) {
    switch (expectation->phrase.verb) {
    case FO_THROUGHOUT:
        return is_inside && !holds;
    case FO_AT_NO_TICK:
        return is_inside && holds;
    case FO_ONLY_AT:
        return is_inside != holds;
    case FO_FIRST_AT:
        return holds && !is_inside && !expectation->standing.count;
    default:
        return false;
    }
}

static bool must_happen(fo_verb verb) {
    return verb == FO_SOMETIME || verb == FO_FIRST_AT;
}

bool fo_judge_tick(fo_scenario *scenario, fo_expectation *expectation, int64_t tick, bool is_last,
                   const char *stop, fo_error *error) {
    const fo_phrase *phrase = &expectation->phrase;
    fo_standing *standing = &expectation->standing;
    int64_t count;
    if (!fo_count_happening(scenario, &expectation->what, stop, &count, error)) {
        return false;
    }
    bool is_inside = is_within(scenario, phrase, tick, is_last);
    standing->judged_to = tick == scenario->last_tick && !stop ? FO_END : tick;
    standing->has_seen_end = is_last;
    if (tick == scenario->start_tick && !is_inside) {
        return true;
    }
    if (count) {
        keep_held(standing, tick);
    }
    if (standing->wrong_tick >= 0) {
        return true;
    }
    if (is_wrong(expectation, is_inside, count)) {
        standing->wrong_tick = tick;
        standing->wrongly_held = count;
    }
    standing->count += !is_inside ? 0 : phrase->verb == FO_SO_MANY_TICKS ? count > 0 : count;
    bool is_last_chance = must_happen(phrase->verb) && is_inside && !standing->count &&
                          (is_last || !is_within(scenario, phrase, tick + 1, false));
    if (!expectation->what.condition || !(standing->wrong_tick >= 0 || is_last_chance)) {
        return true;
    }
    fo_value value;
    standing->parts_tick = tick;
    fo_buffer_clear(&expectation->parts);
    return fo_evaluate(expectation->what.condition, scenario->tracker.world, &value,
                       &expectation->parts, error);
}

// Whether the run stopped before a tick that the expectation names.
static bool was_cut_short(const fo_expectation *expectation) {
    const fo_standing *standing = &expectation->standing;
    FO_EACH (range, expectation->phrase.ticks) {
        int64_t named = range->last == FO_END ? range->first : range->last;
        if (named == FO_END ? !standing->has_seen_end : named > standing->judged_to) {
            return true;
        }
    }
    return false;
}

bool fo_has_passed(const fo_expectation *expectation) {
    const fo_phrase *phrase = &expectation->phrase;
    const fo_standing *standing = &expectation->standing;
    if (standing->wrong_tick >= 0) {
        return false;
    }
    if (must_happen(phrase->verb)) {
        return standing->count > 0;
    }
    bool counts = phrase->verb == FO_SO_MANY_TIMES || phrase->verb == FO_SO_MANY_TICKS;
    return !was_cut_short(expectation) && (!counts || (standing->count >= phrase->amount.first &&
                                                       standing->count <= phrase->amount.last));
}

// Explaining -------------------------------------------------------------------------------------

void fo_quote_expectation(fo_buffer *out, const fo_expectation *expectation) {
    const fo_node *node = expectation->node;
    fo_buffer_format(out, "%s: ", expectation->key->text);
    if (node->shape == FO_SCALAR) {
        fo_buffer_add(out, node->text, strlen(node->text) - fo_ends_with(node->text, "\n"));
    }
    FO_EACH_PAIR (pair, node) {
        fo_buffer_format(out, "%s%s: %s%s", pair == node->pairs ? "{" : ", ", pair->key.text,
                         pair->value.shape == FO_SCALAR ? pair->value.text : "",
                         pair == node->pairs + node->count - 1 ? "}" : "");
    }
}

static void quote_with_place(fo_buffer *out, const fo_scenario *scenario,
                             const fo_expectation *expectation) {
    fo_where where = fo_node_where(scenario->reader, expectation->node);
    fo_buffer_format(out, "%s:%" PRIu32 ": ", where.file, where.line);
    fo_quote_expectation(out, expectation);
    fo_buffer_text(out, "\n");
}

static void list_held(fo_buffer *out, const fo_standing *standing, const char *held) {
    fo_buffer_format(out, standing->held_count ? "  It %s at " : "  It never %s", held);
    for (size_t i = 0; i < FO_MIN(standing->held_count, FO_COUNT(standing->held)); i++) {
        fo_buffer_format(out, "%s%" PRId64, i ? ", " : "", standing->held[i].first);
        if (standing->held[i].last > standing->held[i].first) {
            fo_buffer_format(out, "..%" PRId64, standing->held[i].last);
        }
    }
    fo_buffer_text(out, standing->held_count > FO_RANGES_SHOWN ? " and later.\n" : ".\n");
}

void fo_explain_failure(fo_buffer *out, const fo_scenario *scenario,
                        const fo_expectation *expectation) {
    const fo_standing *standing = &expectation->standing;
    fo_verb verb = expectation->phrase.verb;
    bool is_condition = expectation->what.type == FO_HOLDS;
    const char *held = is_condition ? "held" : "happened";
    const char *failed = is_condition ? "was false" : "did not happen";
    quote_with_place(out, scenario, expectation);
    if (standing->parts_tick >= 0 || standing->wrong_tick >= 0) {
        int64_t tick = FO_MAX(standing->parts_tick, standing->wrong_tick);
        fo_buffer_format(out, "  At %s it %s%s\n%s", fo_show_tick(scenario->game, tick).text,
                         standing->wrongly_held ? held : failed,
                         expectation->parts.size ? ":" : ".",
                         expectation->parts.size ? expectation->parts.bytes : "");
    } else if (was_cut_short(expectation)) {
        fo_buffer_text(out, "  The run stopped before then.\n");
    } else if (verb == FO_SO_MANY_TIMES || verb == FO_SO_MANY_TICKS) {
        fo_buffer_format(out, "  The count was %" PRId64 ".\n", standing->count);
    }
    list_held(out, standing, held);
}

bool fo_judge_share(fo_scenario *scenario, const fo_expectation *expectation) {
    int64_t seeds = (int64_t)scenario->seed_count;
    int64_t passed = (int64_t)expectation->seeds_passed * 100 * FO_ONE;
    if (passed >= expectation->least_share * seeds && passed <= expectation->most_share * seeds) {
        return true;
    }
    quote_with_place(&scenario->message, scenario, expectation);
    fo_buffer_format(&scenario->message,
                     "  It passed for %" PRIu64 " of %" PRId64 " seeds (%.1f%%), not %s.\n",
                     expectation->seeds_passed, seeds, fo_number_to_double(passed / seeds),
                     expectation->share->text);
    return false;
}
