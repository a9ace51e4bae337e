#include "tests/faults/sweep.h"

#include "tests/faults/heap.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <xxhash.h>

static struct {
    long asked, first, last; // Allocations from `first` to `last` are refused.
    char label[64];
} plan;

static bool refuses(void) {
    plan.asked++;
    return plan.asked >= plan.first && plan.asked <= plan.last;
}

void stop_refusing(void) {
    heap_refuses = NULL;
}

static void report_crash(int number) {
    (void)!write(STDERR_FILENO, plan.label, strlen(plan.label));
    (void)!write(STDERR_FILENO, ": crashed\n", 10);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

// False once the job needs fewer than `first` allocations.
static bool try_refusing(job *attempt, uint64_t expected, long first, bool is_lasting) {
    plan.asked = 0;
    plan.first = first;
    plan.last = is_lasting ? LONG_MAX : first;
    (void)snprintf(plan.label, sizeof plan.label, "refusing allocation %ld%s", first,
                   is_lasting ? " and all after it" : "");
    uint64_t digest = 0;
    fo_error error = {0};
    long before = heap_blocks();
    heap_refuses = refuses;
    bool ok = attempt(&digest, &error);
    stop_refusing();
    long leaked = heap_blocks() - before;
    if (leaked) {
        cr_expect_fail("%s: %ld blocks leaked", plan.label, leaked);
    } else if (ok && digest != expected) {
        cr_expect_fail("%s: no error, but another result", plan.label);
    } else if (!ok && (error.code != FO_NO_MEMORY || !strstr(error.message, "memory"))) {
        cr_expect_fail("%s: error %d, \"%s\"", plan.label, error.code, error.message);
    }
    return plan.asked >= first;
}

void sweep(job *attempt) {
    uint64_t expected = 0;
    fo_error error = {0};
    bool ok = attempt(&expected, &error);
    cr_assert(ok, "with enough memory: %s", error.message);
    (void)signal(SIGABRT, report_crash);
#ifndef __SANITIZE_ADDRESS__ // Which reports where it happened, and then aborts.
    (void)signal(SIGSEGV, report_crash);
    (void)signal(SIGFPE, report_crash);
#endif
    long first = 1;
    while (try_refusing(attempt, expected, first, false)) {
        try_refusing(attempt, expected, first++, true);
    }
    cr_assert_gt(first, 1, "nothing was refused");
}

uint64_t digest_of(const fo_buffer *buffer) {
    return XXH3_64bits(buffer->bytes, buffer->size);
}
