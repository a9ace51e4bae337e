// The totals of a load test: messages, latencies and errors, over all the bots.
#pragma once

#include "server/system/clock.h"

#include <stdbool.h>

#define FO_LATENCY_STEP (FO_MILLISECOND / 10)

enum { FO_LATENCY_STEPS = 100000, FO_MAX_ERROR_CODES = 16 };

// Errors with the same code, and the words of the first.
typedef struct fo_error_count {
    char code[32], message[512];
    uint64_t count;
} fo_error_count;

// A zeroed one is empty. It is too large for the stack.
typedef struct fo_tally {
    uint64_t joined, inputs, answered, frames, bytes, errors;
    fo_nanos played; // The time in which inputs were sent and frames counted.
    fo_nanos slowest;
    uint64_t latencies[FO_LATENCY_STEPS]; // How many fell in each step; the last has all beyond.
    fo_error_count error_counts[FO_MAX_ERROR_CODES];
    size_t error_code_count;
} fo_tally;

void fo_tally_latency(fo_tally *tally, fo_nanos latency);
void fo_tally_error(fo_tally *tally, const char *code, const char *message);

// A time within which so many thousandths of the answers came, at most one step too high.
fo_nanos fo_tally_percentile(const fo_tally *tally, unsigned thousandths);
