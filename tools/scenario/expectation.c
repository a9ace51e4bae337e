// Expectations: reading them, keeping their tallies, and saying how they failed.
#include "sim/number/decimal.h"
#include "tools/cli/files.h"
#include "tools/cli/values.h"
#include "tools/scenario/plot.h"

#include <inttypes.h>
#include <string.h>

// Reading ----------------------------------------------------------------------------------------

static bool read_percentage(const char *text, fo_number *percentage) {
    size_t size = strlen(text);
    return !size ||
           (text[size - 1] == '%' && fo_parse_number(text, size - 1, percentage) == FO_PARSED);
}

static void read_share(fo_plot *plot, fo_expectation *expectation) {
    const char *text = fo_read_text(plot->reader, expectation->share), *ends[2];
    if (!text) {
        return;
    }
    fo_number *least = &expectation->least_share, *most = &expectation->most_share;
    *most = 100 * FO_ONE;
    fo_split_range(plot, text, ends);
    if (!(*ends[0] || *ends[1]) || !read_percentage(ends[0], least) ||
        !read_percentage(ends[1], most) || *least < 0 || *least > *most || *most > 100 * FO_ONE) {
        fo_refuse(plot->reader, expectation->share,
                  "expected a share such as 70%%..80%%, not \"%.60s\"", text);
    } else if (plot->seed_count < 2) {
        fo_refuse(plot->reader, expectation->share, "a share needs `seeds`, such as 1..200");
    }
}

static void read_pair(fo_plot *plot, const fo_pair *pair, fo_expectation expectation) {
    expectation.key = &pair->key;
    if (!fo_read_expectation_phrase(plot, &pair->key, &expectation.phrase)) {
        return;
    }
    size_t listed = fo_count_of(&pair->value, FO_SEQUENCE);
    for (size_t i = 0; i < FO_MAX(listed, 1); i++) {
        expectation.node = listed ? &pair->value.items[i] : &pair->value;
        expectation.what = (fo_happening){0};
        if (fo_read_happening(plot, expectation.node, &expectation.what)) {
            *FO_ADD(plot->arena, plot->expectations) = expectation;
        }
    }
}

void fo_read_expectations(fo_plot *plot, const fo_node *list) {
    FO_EACH_ITEM (item, fo_read_list(plot->reader, list, "expectations")) {
        const fo_pair *share = fo_find_pair(item, "share");
        if (fo_count_of(item, FO_MAP) == (share != NULL)) {
            fo_refuse_shape(plot->reader, item, "when and what, such as `at 3s: count(orb) == 6`");
        }
        fo_expectation expectation = {.share = share ? &share->value : NULL};
        read_share(plot, &expectation);
        FO_EACH_PAIR (pair, item) {
            if (pair != share) {
                read_pair(plot, pair, expectation);
            }
        }
    }
}

// Judging ----------------------------------------------------------------------------------------

static bool is_within(const fo_plot *plot, const fo_phrase *phrase, int64_t tick, bool is_last) {
    FO_EACH (stretch, phrase->ticks) {
        int64_t first = stretch->first == FO_OPEN_START ? plot->start_tick + 1 : stretch->first;
        if (first == FO_END ? is_last : tick >= first && tick <= stretch->last) {
            return true;
        }
    }
    return false;
}

static void keep_held(fo_plot_tally *tally, int64_t tick) {
    size_t count = tally->held_count;
    if (count > FO_STRETCHES_SHOWN) {
        return;
    }
    if (count && tally->held[count - 1].last == tick - 1) {
        tally->held[count - 1].last = tick;
    } else if (tally->held_count++ < FO_STRETCHES_SHOWN) {
        tally->held[count] = (fo_stretch){tick, tick};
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
        return holds && !is_inside && !expectation->tally.count;
    default:
        return false;
    }
}

static bool must_happen(fo_verb verb) {
    return verb == FO_SOMETIME || verb == FO_FIRST_AT;
}

bool fo_judge_tick(fo_plot *plot, fo_expectation *expectation, int64_t tick, bool is_last,
                   const char *stop, fo_error *error) {
    const fo_phrase *phrase = &expectation->phrase;
    fo_plot_tally *tally = &expectation->tally;
    int64_t count;
    if (!fo_count_happening(plot, &expectation->what, stop, &count, error)) {
        return false;
    }
    bool is_inside = is_within(plot, phrase, tick, is_last);
    tally->judged_to = is_last && !stop ? FO_END : tick;
    tally->has_seen_end = is_last;
    if (tick == plot->start_tick && !is_inside) {
        return true;
    }
    if (count) {
        keep_held(tally, tick);
    }
    if (tally->wrong_tick >= 0) {
        return true;
    }
    if (is_wrong(expectation, is_inside, count)) {
        tally->wrong_tick = tick;
        tally->wrongly_held = count;
    }
    tally->count += !is_inside ? 0 : phrase->verb == FO_SO_MANY_TICKS ? count > 0 : count;
    bool is_last_chance = must_happen(phrase->verb) && is_inside && !tally->count &&
                          (is_last || !is_within(plot, phrase, tick + 1, false));
    if (!expectation->what.condition || !(tally->wrong_tick >= 0 || is_last_chance)) {
        return true;
    }
    fo_value value;
    tally->parts_tick = tick;
    fo_buffer_clear(&expectation->parts);
    return fo_evaluate(expectation->what.condition, plot->census.world, &value, &expectation->parts,
                       error);
}

// Whether the run stopped before a tick that the expectation names.
static bool was_cut_short(const fo_expectation *expectation) {
    const fo_plot_tally *tally = &expectation->tally;
    FO_EACH (stretch, expectation->phrase.ticks) {
        int64_t named = stretch->last == FO_END ? stretch->first : stretch->last;
        if (named == FO_END ? !tally->has_seen_end : named > tally->judged_to) {
            return true;
        }
    }
    return false;
}

bool fo_has_passed(const fo_expectation *expectation) {
    const fo_phrase *phrase = &expectation->phrase;
    const fo_plot_tally *tally = &expectation->tally;
    if (tally->wrong_tick >= 0) {
        return false;
    }
    if (must_happen(phrase->verb)) {
        return tally->count > 0;
    }
    bool counts = phrase->verb == FO_SO_MANY_TIMES || phrase->verb == FO_SO_MANY_TICKS;
    return !was_cut_short(expectation) && (!counts || (tally->count >= phrase->amount.first &&
                                                       tally->count <= phrase->amount.last));
}

// Explaining -------------------------------------------------------------------------------------

static void quote(fo_plot *plot, const fo_expectation *expectation) {
    const fo_node *node = expectation->node;
    fo_buffer *out = &plot->message;
    fo_where where = fo_node_where(plot->reader, node);
    fo_buffer_format(out, "%s:%" PRIu32 ": %s: ", where.file, where.line, expectation->key->text);
    if (node->shape == FO_SCALAR) {
        fo_buffer_add(out, node->text, strlen(node->text) - fo_ends_with(node->text, "\n"));
    }
    FO_EACH_PAIR (pair, node) {
        fo_buffer_format(out, "%s%s: %s%s", pair == node->pairs ? "{" : ", ", pair->key.text,
                         pair->value.shape == FO_SCALAR ? pair->value.text : "",
                         pair == node->pairs + node->count - 1 ? "}" : "");
    }
    fo_buffer_text(out, "\n");
}

static void list_held(fo_buffer *out, const fo_plot_tally *tally, const char *held) {
    fo_buffer_format(out, tally->held_count ? "  It %s at " : "  It never %s", held);
    for (size_t i = 0; i < FO_MIN(tally->held_count, FO_COUNT(tally->held)); i++) {
        fo_buffer_format(out, "%s%" PRId64, i ? ", " : "", tally->held[i].first);
        if (tally->held[i].last > tally->held[i].first) {
            fo_buffer_format(out, "..%" PRId64, tally->held[i].last);
        }
    }
    fo_buffer_text(out, tally->held_count > FO_STRETCHES_SHOWN ? " and later.\n" : ".\n");
}

void fo_explain_failure(fo_plot *plot, const fo_expectation *expectation) {
    const fo_plot_tally *tally = &expectation->tally;
    fo_verb verb = expectation->phrase.verb;
    fo_buffer *out = &plot->message;
    bool is_condition = expectation->what.type == FO_HOLDS;
    const char *held = is_condition ? "held" : "happened";
    const char *failed = is_condition ? "was false" : "did not happen";
    quote(plot, expectation);
    if (tally->parts_tick >= 0 || tally->wrong_tick >= 0) {
        int64_t tick = FO_MAX(tally->parts_tick, tally->wrong_tick);
        fo_buffer_format(out, "  At %s it %s%s\n%s", fo_show_tick(plot->game, tick).text,
                         tally->wrongly_held ? held : failed, expectation->parts.size ? ":" : ".",
                         expectation->parts.size ? expectation->parts.bytes : "");
    } else if (was_cut_short(expectation)) {
        fo_buffer_text(out, "  The run stopped before then.\n");
    } else if (verb == FO_SO_MANY_TIMES || verb == FO_SO_MANY_TICKS) {
        fo_buffer_format(out, "  The count was %" PRId64 ".\n", tally->count);
    }
    list_held(out, tally, held);
}

bool fo_judge_share(fo_plot *plot, const fo_expectation *expectation) {
    int64_t seeds = (int64_t)plot->seed_count;
    int64_t passed = (int64_t)expectation->seeds_passed * 100 * FO_ONE;
    if (passed >= expectation->least_share * seeds && passed <= expectation->most_share * seeds) {
        return true;
    }
    quote(plot, expectation);
    fo_buffer_format(&plot->message,
                     "  It passed for %" PRIu64 " of %" PRId64 " seeds (%.1f%%), not %s.\n",
                     expectation->seeds_passed, seeds, fo_number_to_double(passed / seeds),
                     expectation->share->text);
    return false;
}
