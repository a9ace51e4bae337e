#include "sim/base/fail.h"

#include "sim/base/list.h"
#include "sim/base/mix.h"
#include "sim/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fo_abort(const char *claim, const char *file, int line) {
    (void)fprintf(stderr, "foliot has a bug: %s:%d: expected %s\n", file, line, claim);
    abort();
}

// Truncation may split a character, and messages go into JSON, which must be valid UTF-8.
static void drop_broken_end(char *text) {
    text[fo_utf8_prefix(text, strlen(text))] = '\0';
}

bool fo_vfail_at(fo_error *error, fo_status code, fo_where where, const char *format,
                 va_list values) {
    if (!error) {
        return false;
    }
    // Built aside, so that the arguments may point into the error that they replace.
    fo_error made = {.code = code, .line = where.line, .column = where.column};
    (void)snprintf(made.file, sizeof made.file, "%s", where.file ? where.file : "");
    (void)vsnprintf(made.message, sizeof made.message, format, values);
    drop_broken_end(made.message);
    *error = made;
    return false;
}

bool fo_fail(fo_error *error, fo_status code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fo_vfail_at(error, code, (fo_where){0}, format, values);
    va_end(values);
    return false;
}

bool fo_fail_at(fo_error *error, fo_status code, fo_where where, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fo_vfail_at(error, code, where, format, values);
    va_end(values);
    return false;
}

bool fo_pass_on(fo_error *error, const fo_error *cause) {
    if (error) {
        *error = *cause;
    }
    return false;
}

void fo_hear(fo_listener listener, const fo_error *problem) {
    if (listener.hear) {
        listener.hear(listener.context, problem);
    }
}

void fo_hear_warning(fo_listener listener, const char *format, ...) {
    fo_error warning;
    va_list values;
    va_start(values, format);
    fo_vfail_at(&warning, FO_OK, (fo_where){0}, format, values);
    va_end(values);
    fo_hear(listener, &warning);
}

bool fo_fail_memory(fo_error *error) {
    return fo_fail(error, FO_NO_MEMORY, "out of memory");
}

static bool is_news(fo_report *report, const fo_error *problem) {
    uint64_t digest = fo_mix(fo_digest(problem->file), fo_digest(problem->message));
    digest = fo_mix(digest, (uint64_t)problem->line << 32 | problem->column);
    for (size_t i = 0; i < report->heard_count; i++) {
        if (report->heard[i] == digest) {
            return false;
        }
    }
    if (report->heard_count == FO_COUNT(report->heard)) {
        return false;
    }
    report->heard[report->heard_count++] = digest;
    return true;
}

void fo_report_problem(fo_report *report, const fo_error *problem) {
    bool is_first = problem->code != FO_OK && report->error_count++ == 0;
    if (is_first) {
        report->first = *problem;
    }
    if (is_news(report, problem) || is_first) {
        fo_hear(report->listener, problem);
    }
}

bool fo_report_error(fo_report *report, fo_where where, const char *format, ...) {
    FO_ASSERT(report->code != FO_OK); // Or the error would pass for a warning, and be lost.
    fo_error problem;
    va_list values;
    va_start(values, format);
    fo_vfail_at(&problem, report->code, where, format, values);
    va_end(values);
    fo_report_problem(report, &problem);
    return false;
}

void fo_report_warning(fo_report *report, fo_where where, const char *format, ...) {
    fo_error problem;
    va_list values;
    va_start(values, format);
    fo_vfail_at(&problem, FO_OK, where, format, values);
    va_end(values);
    fo_report_problem(report, &problem);
}
