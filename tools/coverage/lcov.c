// Coverage as an lcov tracefile, for the tools that draw it over source files.

#include "tools/cli/files.h"
#include "tools/coverage/coverage.h"

#include <inttypes.h>
#include <string.h>

typedef struct lcov_totals {
    size_t lines, lines_hit, branches, branches_hit;
} lcov_totals;

static void write_lcov_line(fo_buffer *out, const fo_goal *first, const fo_goal *end,
                            lcov_totals *totals) {
    uint64_t count = 0;
    size_t branch = 0;
    for (const fo_goal *goal = first; goal < end; goal++) {
        if (goal->type != FO_GOAL_KIND) {
            fo_buffer_format(out, "BRDA:%" PRIu32 ",0,%zu,%" PRIu64 "\n", goal->where.line,
                             branch++, goal->count);
            count += goal->count;
            totals->branches_hit += goal->count > 0;
        }
    }
    if (branch) {
        fo_buffer_format(out, "DA:%" PRIu32 ",%" PRIu64 "\n", first->where.line, count);
        totals->branches += branch;
        totals->lines++;
        totals->lines_hit += count > 0;
    }
}

static void write_lcov_file(fo_buffer *out, const fo_goal *first, const fo_goal *end) {
    lcov_totals totals = {0};
    fo_buffer_format(out, "TN:\nSF:%s\n", first->where.file);
    for (const fo_goal *next = first; first < end; first = next) {
        while (next < end && next->where.line == first->where.line) {
            next++;
        }
        write_lcov_line(out, first, next, &totals);
    }
    fo_buffer_format(out, "BRF:%zu\nBRH:%zu\nLF:%zu\nLH:%zu\nend_of_record\n", totals.branches,
                     totals.branches_hit, totals.lines, totals.lines_hit);
}

void fo_write_lcov(fo_buffer *out, const fo_coverage *coverage) {
    const fo_goal *goals = coverage->goals.items;
    for (size_t first = 0, next = 0; first < coverage->goals.count; first = next) {
        const char *file = goals[first].where.file;
        bool has_states = false;
        for (; next < coverage->goals.count && strcmp(goals[next].where.file, file) == 0; next++) {
            has_states |= goals[next].type != FO_GOAL_KIND;
        }
        // The format has no way to write a line break within a path.
        if (has_states && fo_file_exists(file) && !strpbrk(file, "\r\n")) {
            write_lcov_file(out, goals + first, goals + next);
        }
    }
}
