#include "server/system/pool.h"

#include <criterion/criterion.h>

typedef struct job {
    fo_task task;
    uv_sem_t *finished;
    uv_sem_t *started, *gate; // Optional: it announces its first turn, and is stuck there.
    unsigned turns, turns_wanted;
    fo_nanos period, due;
    bool was_early;
} job;

static fo_nanos take_turn(void *context) {
    job *self = context;
    self->was_early |= fo_clock_now() < self->due;
    if (self->gate && self->turns == 0) {
        uv_sem_post(self->started);
        uv_sem_wait(self->gate);
    }
    if (++self->turns == self->turns_wanted) {
        return FO_TASK_DONE;
    }
    self->due = self->period == FO_NEVER ? 0 : fo_clock_now() + self->period;
    return self->period == FO_NEVER ? FO_NEVER : self->due;
}

static void finish(void *context) {
    uv_sem_post(((job *)context)->finished);
}

static uv_sem_t finished, started, gate;

static void set_up(void) {
    cr_assert(uv_sem_init(&finished, 0) == 0 && uv_sem_init(&started, 0) == 0 &&
              uv_sem_init(&gate, 0) == 0);
}

static void add(fo_pool *pool, job *each) {
    each->finished = &finished;
    each->task = (fo_task){take_turn, finish, each};
    fo_pool_wake(pool, &each->task);
}

static void wait_for(uv_sem_t *semaphore, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uv_sem_wait(semaphore);
    }
}

TestSuite(pool, .init = set_up, .timeout = 120);

Test(pool, stuck_tasks_hold_up_no_other_though_they_outnumber_the_cores) {
    enum { STUCK = 20, LIVELY = 100 };
    static job jobs[STUCK + LIVELY];
    fo_pool *pool = fo_pool_create(STUCK + 1, STUCK + LIVELY, NULL);
    for (size_t i = 0; i < STUCK; i++) {
        jobs[i] = (job){.started = &started, .gate = &gate, .turns_wanted = 1};
        add(pool, &jobs[i]);
    }
    wait_for(&started, STUCK);
    for (size_t i = STUCK; i < STUCK + LIVELY; i++) {
        jobs[i] = (job){.turns_wanted = 20, .period = i % 7 * FO_MILLISECOND};
        add(pool, &jobs[i]);
    }
    wait_for(&finished, LIVELY);
    for (size_t i = 0; i < STUCK + LIVELY; i++) {
        cr_assert_eq(jobs[i].turns, i < STUCK ? 0 : 20);
        cr_assert(i < STUCK || !jobs[i].was_early);
    }
    for (size_t i = 0; i < STUCK; i++) {
        uv_sem_post(&gate);
    }
    wait_for(&finished, STUCK);
    fo_pool_destroy(pool);
}

Test(pool, a_wake_during_a_turn_is_not_lost) {
    fo_pool *pool = fo_pool_create(2, 1, NULL);
    job sleeper = {.started = &started, .gate = &gate, .turns_wanted = 2, .period = FO_NEVER};
    add(pool, &sleeper);
    uv_sem_wait(&started);
    fo_pool_wake(pool, &sleeper.task);
    uv_sem_post(&gate);
    uv_sem_wait(&finished);
    fo_pool_wake(pool, &sleeper.task);
    fo_pool_destroy(pool);
    cr_assert_eq(sleeper.turns, 2);
}

enum { DAWDLERS = 10 };
static _Atomic unsigned dawdling, most_dawdling;

// To the pool, this looks like a quick task whose thread is waiting for a core.
static fo_nanos dawdle(void *context) {
    (void)context;
    unsigned count = ++dawdling;
    most_dawdling = count > most_dawdling ? count : most_dawdling;
    uv_sleep(10);
    dawdling--;
    return FO_TASK_DONE;
}

Test(pool, an_overloaded_machine_gets_no_more_threads) {
    static job jobs[DAWDLERS];
    fo_nanos began = fo_clock_now();
    fo_pool *pool = fo_pool_create(DAWDLERS, DAWDLERS, NULL);
    for (size_t i = 0; i < DAWDLERS; i++) {
        jobs[i] = (job){{dawdle, finish, &jobs[i]}, &finished};
        fo_pool_wake(pool, &jobs[i].task);
    }
    wait_for(&finished, DAWDLERS);
    fo_pool_destroy(pool);
    // A real stall may rightly add any number, and a sanitizer's own work may add a few.
    bool has_stalled = fo_clock_now() - began >= 100 * FO_MILLISECOND;
    cr_assert(has_stalled || most_dawdling <= 2 * uv_available_parallelism(), "%u ran at once",
              (unsigned)most_dawdling);
}

static fo_nanos always_behind(void *context) {
    (void)context;
    return 0;
}

Test(pool, a_task_that_is_always_behind_starves_nobody_on_one_thread) {
    fo_pool *pool = fo_pool_create(1, 2, NULL);
    fo_task hog = {.run = always_behind};
    fo_pool_wake(pool, &hog);
    job other = {.turns_wanted = 5, .period = FO_MILLISECOND};
    add(pool, &other);
    uv_sem_wait(&finished);
    fo_pool_destroy(pool);
    cr_assert_eq(other.turns, 5);
}
