// Reporting failure. A bad file or packet earns an fo_error; a bug of ours trips FO_ASSERT.
#pragma once

#include "foliot/error.h"

#include <stdarg.h>

#define FO_PRINTF(text, first) __attribute__((format(printf, text, first)))

// Checked in release builds too: a wrong world is worse than a stopped one.
#define FO_ASSERT(claim) ((claim) ? (void)0 : fo_abort(#claim, __FILE__, __LINE__))
_Noreturn void fo_abort(const char *claim, const char *file, int line);

// A place in source text. Lines and columns count from 1, and columns count characters.
typedef struct fo_where {
    const char *file;
    uint32_t line, column;
} fo_where;

// Each fills `error`, which may be NULL, and returns false: `return fo_fail(error, ...)`.
bool fo_fail(fo_error *error, fo_status code, const char *format, ...) FO_PRINTF(3, 4);
bool fo_fail_at(fo_error *error, fo_status code, fo_where where, const char *format, ...)
    FO_PRINTF(4, 5);
bool fo_vfail_at(fo_error *error, fo_status code, fo_where where, const char *format,
                 va_list values) FO_PRINTF(4, 0);
bool fo_fail_memory(fo_error *error);
bool fo_pass_on(fo_error *error, const fo_error *cause);

void fo_hear(fo_listener listener, const fo_error *problem); // If there is one.
// Tells it of a warning that has no place in source text.
void fo_hear_warning(fo_listener listener, const char *format, ...) FO_PRINTF(2, 3);

// Gathers the problems of a job that goes on after the first.
typedef struct fo_report {
    fo_listener listener;
    fo_status code; // What errors are filed as.
    fo_error first;
    size_t error_count;
    uint64_t heard[128]; // Digests of the problems so far; its size caps how many are passed on.
    size_t heard_count;
} fo_report;

// A problem that was already reported, word for word, is not passed on again. Returns false.
bool fo_report_error(fo_report *report, fo_where where, const char *format, ...) FO_PRINTF(3, 4);
void fo_report_warning(fo_report *report, fo_where where, const char *format, ...) FO_PRINTF(3, 4);
void fo_report_problem(fo_report *report, const fo_error *problem);
