#include "tools/play/diff_report.h"

#include "tools/cli/output.h"

#include <inttypes.h>
#include <string.h>

enum { PATH_WIDTH = 24, EXAMPLE_WIDTH = 40 };

// The changes to one field in one kind, and the first of them.
typedef struct fo_tally {
    fo_change example;
    size_t count;
} fo_tally;

// Changes ----------------------------------------------------------------------------------------

// Its four texts share one block, which begins at `path`. That is NULL if memory runs out.
static fo_change copy_change(const fo_change *change) {
    const char *texts[] = {change->path, change->a, change->b, change->kind ? change->kind : ""};
    size_t starts[FO_COUNT(texts)];
    fo_buffer block = {0};
    for (size_t i = 0; i < FO_COUNT(texts); i++) {
        starts[i] = block.size;
        fo_buffer_add(&block, texts[i], strlen(texts[i]) + 1);
    }
    if (block.failed) {
        fo_buffer_free(&block);
        return (fo_change){0};
    }
    char *at = block.bytes;
    return (fo_change){at, at + starts[1], at + starts[2], change->entity, at + starts[3]};
}

static bool is_in(const fo_change *change, const char *list) {
    size_t size = strlen(list);
    return strncmp(change->path, list, size) == 0 && change->path[size] == '.';
}

// What a change is summed up under.
static const char *group_of(const fo_change *change) {
    return change->entity             ? change->kind
           : is_in(change, "players") ? "players"
           : is_in(change, "events")  ? "events"
                                      : "world";
}

// Its path within its entity, player or event. Empty if only one side has that row at all.
static const char *field_of(const fo_change *change) {
    if (!change->entity && !is_in(change, "players") && !is_in(change, "events")) {
        return change->path;
    }
    const char *below = strchr(strchr(change->path, '.') + 1, '.');
    return below ? below + 1 : "";
}

static bool is_new_row(const fo_change *change) {
    return !*field_of(change) && strcmp(change->a, "null") == 0;
}

static void print_values(const fo_change *change, size_t width) {
    fo_paint(stdout, FO_RED, "%.*s%s", (int)width, change->a,
             strlen(change->a) > width ? "..." : "");
    fo_print(stdout, " -> ");
    fo_paint(stdout, FO_GREEN, "%.*s%s\n", (int)width, change->b,
             strlen(change->b) > width ? "..." : "");
}

static void print_change(fo_diff_report *report, const fo_change *change) {
    bool is_new = change->entity && is_new_row(change);
    bool needs_no_heading = strcmp(change->path, "tick") == 0 || strcmp(change->path, "seed") == 0;
    if (!needs_no_heading && (!report->has_heading || change->entity != report->heading ||
                              is_new != report->is_heading_new)) {
        report->has_heading = true;
        report->heading = change->entity;
        report->is_heading_new = is_new;
        if (change->entity) {
            fo_paint(stdout, FO_BOLD, "\nentity %" PRId64 " (%s)\n", change->entity, change->kind);
        } else {
            fo_paint(stdout, FO_BOLD, "\nworld\n");
        }
    }
    if (change->entity && !*field_of(change)) {
        fo_paint(stdout, is_new ? FO_GREEN : FO_RED, "  only in %s\n", report->names[is_new]);
    } else {
        fo_print(stdout, "  %-*s ", PATH_WIDTH, change->entity ? field_of(change) : change->path);
        print_values(change, INT32_MAX);
    }
}

// Summing up -------------------------------------------------------------------------------------

static bool is_same_group(const fo_change *a, const fo_change *b) {
    return !a->entity == !b->entity && strcmp(group_of(a), group_of(b)) == 0;
}

static bool tally(fo_diff_report *report, const fo_change *change) {
    size_t place = report->tallies.count; // A new one goes at the end of its group.
    FO_EACH (known, report->tallies) {
        if (!is_same_group(&known->example, change)) {
            continue;
        }
        if (strcmp(field_of(&known->example), field_of(change)) == 0 &&
            is_new_row(&known->example) == is_new_row(change)) {
            known->count++;
            return true;
        }
        place = (size_t)(known - report->tallies.items) + 1;
    }
    fo_tally added = {copy_change(change), 1};
    if (!added.example.path || !FO_PUSH(report->tallies, added)) {
        free((void *)added.example.path);
        return false;
    }
    fo_tally *at = &report->tallies.items[place];
    memmove(at + 1, at, (report->tallies.count - 1 - place) * sizeof *at);
    *at = added;
    return true;
}

static void print_tally(const fo_diff_report *report, const fo_tally *tally) {
    const fo_change *example = &tally->example;
    const char *field = field_of(example);
    int row_size = (int)(strlen(example->path) - strlen(field)) - (*field != '\0');
    if (field == example->path) {
        fo_print(stdout, "  %-*s ", PATH_WIDTH, field);
    } else if (*field) {
        fo_print(stdout, "  %-*s %zu, %s%.*s: ", PATH_WIDTH, field, tally->count,
                 tally->count > 1 ? "such as " : "", row_size, example->path);
    } else {
        fo_print(stdout, "  only in %-*s %zu, %s%s\n", PATH_WIDTH - (int)strlen("only in "),
                 report->names[is_new_row(example)], tally->count,
                 tally->count > 1 ? "such as " : "", example->path);
        return;
    }
    print_values(example, EXAMPLE_WIDTH);
}

static void print_summary(const fo_diff_report *report) {
    fo_print(stdout, "%zu differences, counted by kind and field; `diff --full` lists them\n",
             report->count);
    FO_EACH (each, report->tallies) {
        if (each == report->tallies.items || !is_same_group(&each[-1].example, &each->example)) {
            fo_paint(stdout, FO_BOLD, "\n%s\n", group_of(&each->example));
        }
        print_tally(report, each);
    }
}

// The report -------------------------------------------------------------------------------------

static bool keep(fo_diff_report *report, const fo_change *change) {
    fo_change copy = copy_change(change);
    if (copy.path && FO_PUSH(report->first, copy)) {
        return true;
    }
    free((void *)copy.path);
    return false;
}

bool fo_diff_report_add(void *context, const fo_change *change) {
    fo_diff_report *report = context;
    if (report->is_full) {
        print_change(report, change);
    } else if (change->entity && strcmp(field_of(change), "id") == 0) {
        if (report->shifted_count++ == 0) {
            report->shifted[0] = change->entity;
            report->shifted[1] = strtoll(change->b, NULL, 10);
        }
    } else {
        bool is_listed = ++report->count <= FO_MOST_LISTED_CHANGES;
        report->is_out_of_memory |= !tally(report, change) || (is_listed && !keep(report, change));
    }
    return !report->is_out_of_memory && !fo_output_failed();
}

bool fo_diff_report_end(fo_diff_report *report, fo_error *error) {
    bool is_long = report->count > FO_MOST_LISTED_CHANGES;
    if (is_long) {
        print_summary(report);
    }
    FO_EACH (change, report->first) {
        if (!is_long) {
            print_change(report, change);
        }
        free((void *)change->path);
    }
    if (report->shifted_count) {
        fo_print(stdout, "\n%zu matched by key %s in %s: %" PRId64 " is %" PRId64 " there%s\n",
                 report->shifted_count,
                 report->shifted_count == 1 ? "has another id" : "have other ids", report->names[1],
                 report->shifted[0], report->shifted[1],
                 report->shifted_count == 1 ? "" : ", and so on");
    }
    FO_EACH (each, report->tallies) {
        free((void *)each->example.path);
    }
    FO_FREE(report->first);
    FO_FREE(report->tallies);
    return !report->is_out_of_memory || fo_fail_memory(error);
}
