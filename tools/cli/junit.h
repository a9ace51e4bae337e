// Verdicts, for people and as the JUnit XML that CI services display.
#pragma once

#include "sim/base/buffer.h"

typedef enum fo_verdict {
    FO_PASSED,
    FO_FAILED, // A finding.
    FO_BROKEN, // It could not be run.
} fo_verdict;

void fo_print_verdict(fo_verdict verdict); // Five letters on stdout, to begin a line.

typedef struct fo_junit_case {
    const char *group, *name; // The group, usually a file, is JUnit's `classname`.
    fo_verdict verdict;
    const char *message; // Optional; its first line is the summary.
    uint64_t milliseconds;
} fo_junit_case;

// A zeroed report is empty and ready.
typedef struct fo_junit {
    fo_buffer cases;
    size_t counts[FO_BROKEN + 1]; // By verdict.
    uint64_t milliseconds;
} fo_junit;

void fo_junit_add(fo_junit *report, fo_junit_case result); // Copies its texts.
bool fo_junit_write(const fo_junit *report, const char *suite, const char *path, fo_error *error);
void fo_junit_free(fo_junit *report);
