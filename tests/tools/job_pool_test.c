#include "tools/play/job_pool.h"

#include <criterion/criterion.h>
#include <uv.h>

enum { JOBS = 7 };

static void count_call(void *work, size_t worker) {
    ((unsigned *)work)[worker]++;
}

Test(job_pool, every_job_runs_once_whether_the_threads_spin_or_sleep) {
    fo_job_pool *pool = fo_job_pool_create(3);
    unsigned calls[JOBS] = {0}, expected[JOBS] = {0};
    for (unsigned round = 0; round < 2000; round++) {
        size_t count = round % (JOBS + 1);
        fo_job_pool_run(pool, count_call, calls, count);
        for (size_t i = 0; i < count; i++) {
            expected[i]++;
        }
        if (round % 100 == 0) {
            cr_assert_arr_eq(calls, expected, sizeof calls);
            uv_sleep(2);
        }
    }
    cr_assert_arr_eq(calls, expected, sizeof calls);
    fo_job_pool_destroy(pool);
}

static void meet(void *work, size_t worker) {
    (void)worker;
    uv_barrier_wait(work);
}

Test(job_pool, jobs_run_side_by_side, .timeout = 120) {
    fo_job_pool *pool = fo_job_pool_create(3);
    uv_barrier_t all_three;
    cr_assert_eq(uv_barrier_init(&all_three, 3), 0);
    fo_job_pool_run(pool, meet, &all_three, 3); // It would never return if they took turns.
    uv_barrier_destroy(&all_three);
    fo_job_pool_destroy(pool);
}
