#include "tools/play/ordered_jobs.h"

#include <criterion/criterion.h>
#include <stdatomic.h>
#include <uv.h>

enum { THREADS = 4, JOBS = 500, STOPPING_JOB = 300 };

typedef struct record {
    size_t slots[JOBS], delivered;
    atomic_size_t begun, mistakes;
} record;

static void run_unevenly(void *context, fo_ordered_job job) {
    record *seen = context;
    seen->begun++;
    if (job.index % 97 == 0) {
        uv_sleep(3);
    }
    seen->slots[job.slot] = job.index;
    if (fo_job_is_next(job)) {
        seen->mistakes += seen->delivered != job.index;
    }
}

static bool deliver(void *context, size_t index, size_t slot) {
    record *seen = context;
    seen->mistakes += index != seen->delivered++ || seen->slots[slot] != index;
    return index != STOPPING_JOB;
}

Test(ordered_jobs, results_come_in_order_until_one_says_to_stop) {
    fo_job_pool *pool = fo_job_pool_create(THREADS);
    record seen = {0};
    fo_run_in_order(pool, &(fo_ordered_jobs){JOBS, run_unevenly, deliver, &seen});
    cr_assert_eq(seen.mistakes, 0);
    cr_assert_eq(seen.delivered, STOPPING_JOB + 1);
    cr_assert_leq(seen.begun, STOPPING_JOB + fo_ordered_slot_count(pool));
    fo_job_pool_destroy(pool);
}
