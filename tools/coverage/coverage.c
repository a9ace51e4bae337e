#include "tools/coverage/coverage.h"

#include "sim/base/mix.h"
#include "tools/cli/files.h"
#include "tools/cli/output.h"

#include <inttypes.h>
#include <string.h>

// Gathering --------------------------------------------------------------------------------------

static uint64_t digest_of(const fo_coverage *coverage, const fo_goal *goal) {
    uint64_t digest = fo_mix(goal->type, goal->transition);
    const char *texts[] = {goal->name, goal->state, goal->target, goal->signal};
    for (size_t i = 0; i < FO_COUNT(texts); i++) {
        digest = fo_mix(digest, texts[i] ? fo_digest(texts[i]) : 0);
    }
    return coverage->ignores_lines
               ? digest
               : fo_mix(fo_mix(digest, fo_digest(goal->where.file)), goal->where.line);
}

static bool keep_text(fo_coverage *coverage, const char **text) {
    if (!*text) {
        return true;
    }
    char *copy = strdup(*text);
    if (!copy || !FO_PUSH(coverage->texts, copy)) {
        free(copy);
        return false;
    }
    *text = copy;
    return true;
}

static bool add_unreached(fo_coverage *coverage, fo_goal goal) {
    goal.count = 0;
    return keep_text(coverage, &goal.name) && keep_text(coverage, &goal.state) &&
           keep_text(coverage, &goal.target) && keep_text(coverage, &goal.signal) &&
           keep_text(coverage, &goal.where.file) && FO_PUSH(coverage->goals, goal);
}

void fo_coverage_add(fo_coverage *coverage, const fo_goal *goal) {
    uint64_t digest = digest_of(coverage, goal);
    size_t place = (size_t)fo_counts_get(&coverage->places, digest);
    if (!place) {
        if (!add_unreached(coverage, *goal)) {
            coverage->failed = true;
            return;
        }
        place = coverage->goals.count;
        fo_counts_add(&coverage->places, digest, place);
        coverage->failed |= coverage->places.failed;
        coverage->total[goal->type]++;
    }
    fo_goal *kept = &coverage->goals.items[place - 1];
    coverage->reached[goal->type] += goal->count && !kept->count;
    kept->count += goal->count;
    kept->is_beyond &= goal->is_beyond;
}

static void hear_goal(void *coverage, const fo_goal *goal) {
    fo_coverage_add(coverage, goal);
}

void fo_coverage_add_game(fo_coverage *coverage, const fo_game *game, const fo_counts *counts) {
    coverage->failed |= counts->failed;
    fo_list_goals(game, counts, hear_goal, coverage);
}

static int compare_texts(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "");
}

// No two goals are equal by this, so every C library sorts them alike.
static int compare_goals(const void *left, const void *right) {
    const fo_goal *a = left, *b = right;
    const int64_t orders[] = {
        compare_texts(a->where.file, b->where.file),
        (int64_t)a->where.line - b->where.line,
        (int64_t)a->where.column - b->where.column,
        (int64_t)a->type - b->type,
        compare_texts(a->name, b->name),
        compare_texts(a->state, b->state),
        (int64_t)a->transition - (int64_t)b->transition,
        compare_texts(a->target, b->target),
        compare_texts(a->signal, b->signal),
    };
    for (size_t i = 0; i < FO_COUNT(orders); i++) {
        if (orders[i]) {
            return orders[i] < 0 ? -1 : 1;
        }
    }
    return 0;
}

void fo_coverage_sort(fo_coverage *coverage) {
    if (coverage->goals.count) {
        qsort(coverage->goals.items, coverage->goals.count, sizeof(fo_goal), compare_goals);
    }
}

void fo_coverage_free(fo_coverage *coverage) {
    FO_EACH (text, coverage->texts) {
        free(*text);
    }
    FO_FREE(coverage->texts);
    FO_FREE(coverage->goals);
    fo_counts_free(&coverage->places);
    *coverage = (fo_coverage){0};
}

// For people -------------------------------------------------------------------------------------

const char *const fo_goal_plurals[FO_GOAL_TYPES] = {"kinds", "states", "transitions"};

void fo_describe_missed_goal(fo_buffer *out, const fo_goal *goal) {
    static const char *const verbs[FO_GOAL_TYPES] = {"made", "entered", "taken"};
    fo_buffer_format(out, "never %s: %s", verbs[goal->type], goal->name);
    if (goal->state) {
        fo_buffer_format(out, ": %s", goal->state);
    }
    if (goal->signal) {
        fo_buffer_format(out, " on %s", goal->signal);
    }
    if (goal->target) {
        fo_buffer_format(out, " -> %s", goal->target);
    }
}

void fo_print_missed_goals(const fo_coverage *coverage, bool all) {
    fo_buffer line = {0};
    FO_EACH (goal, coverage->goals) {
        if (!goal->count && (all || !goal->is_beyond)) {
            fo_buffer_clear(&line);
            fo_describe_missed_goal(&line, goal);
            fo_paint(stdout, FO_BOLD, "%s:%" PRIu32 ": ", goal->where.file, goal->where.line);
            fo_print(stdout, "%s\n", fo_text_to_print(&line));
        }
    }
    fo_buffer_free(&line);
}

void fo_print_goal_totals(const fo_coverage *coverage) {
    for (size_t i = 0; i < FO_GOAL_TYPES; i++) {
        fo_print(stdout, "%zu of %zu %s%s", coverage->reached[i], coverage->total[i],
                 fo_goal_plurals[i], i + 1 < FO_GOAL_TYPES ? ", " : ".\n");
    }
}

// For programs -----------------------------------------------------------------------------------

static void write_goal(fo_writer *writer, const fo_goal *goal) {
    static const char *const types[FO_GOAL_TYPES] = {"kind", "state", "transition"};
    fo_write_map(writer);
    fo_write_text(fo_key(writer, "type"), types[goal->type]);
    fo_write_text(fo_key(writer, goal->type == FO_GOAL_KIND ? "kind" : "machine"), goal->name);
    if (goal->type != FO_GOAL_KIND) {
        fo_write_text(fo_key(writer, "state"), goal->state);
    }
    if (goal->type == FO_GOAL_TRANSITION) {
        fo_write_text(fo_key(writer, "signal"), goal->signal);
        fo_write_text(fo_key(writer, "to"), goal->target);
    }
    fo_write_text(fo_key(writer, "file"), goal->where.file);
    fo_write_integer(fo_key(writer, "line"), goal->where.line);
    fo_write_end(writer);
}

void fo_write_coverage(fo_writer *writer, const fo_coverage *coverage) {
    fo_write_list(fo_key(writer, "unreached"));
    FO_EACH (goal, coverage->goals) {
        if (!goal->count) {
            write_goal(writer, goal);
        }
    }
    fo_write_end(writer);
    for (size_t i = 0; i < FO_GOAL_TYPES; i++) {
        fo_write_map(fo_key(writer, fo_goal_plurals[i]));
        fo_write_unsigned(fo_key(writer, "reached"), coverage->reached[i]);
        fo_write_unsigned(fo_key(writer, "total"), coverage->total[i]);
        fo_write_end(writer);
    }
}
