#include "tools/play/job_pool.h"

#include "sim/base/fail.h"
#include "sim/base/list.h"

#include <stdatomic.h>
#include <uv.h>

enum {
    SPIN_NANOSECONDS = 100000, // About as long as it takes to be woken a few times over.
    SPINS_BETWEEN_LOOKS = 64,  // At the clock.
    STACK_BYTES = 8 << 20,     // Jobs may load games, which recurses.
};

// A condition that threads wait for. It counts those that have stopped spinning and are asleep.
typedef struct bell {
    uv_cond_t rung;
    atomic_size_t sleepers;
} bell;

struct fo_job_pool {
    size_t size, started;
    bool has_tried_to_start;
    uv_thread_t threads[FO_MAX_THREADS];
    uv_mutex_t lock;
    bell work_is_there, work_is_done;

    fo_job *job;
    void *work;
    atomic_size_t unclaimed, unfinished;
    atomic_bool is_stopping;
};

static void relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void wait_until(fo_job_pool *pool, bell *b, bool (*holds)(fo_job_pool *)) {
    uint64_t deadline = 0;
    for (unsigned spins = 1; !holds(pool); spins++) {
        relax();
        if (spins % SPINS_BETWEEN_LOOKS != 0) {
            continue;
        }
        uint64_t now = uv_hrtime();
        deadline = deadline ? deadline : now + SPIN_NANOSECONDS;
        if (now >= deadline) {
            uv_mutex_lock(&pool->lock);
            b->sleepers++;
            while (!holds(pool)) {
                uv_cond_wait(&b->rung, &pool->lock);
            }
            b->sleepers--;
            uv_mutex_unlock(&pool->lock);
            return;
        }
    }
}

// A thread adds itself to the sleepers before it checks the condition for the last time. So either
// it sees the change, or this sees the thread and wakes it.
static void ring(fo_job_pool *pool, bell *b) {
    if (b->sleepers > 0) {
        uv_mutex_lock(&pool->lock);
        uv_cond_broadcast(&b->rung);
        uv_mutex_unlock(&pool->lock);
    }
}

static bool has_news(fo_job_pool *pool) {
    return pool->unclaimed > 0 || pool->is_stopping;
}

static bool is_finished(fo_job_pool *pool) {
    return pool->unfinished == 0;
}

// A thread reads the job only after claiming a share, and the job cannot change until that is done.
static void take_jobs(fo_job_pool *pool) {
    for (size_t left = pool->unclaimed; left > 0;) {
        if (atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) {
            pool->job(pool->work, left);
            if (--pool->unfinished == 0) {
                ring(pool, &pool->work_is_done);
            }
            left = pool->unclaimed;
        }
    }
}

static void serve(void *context) {
    fo_job_pool *pool = context;
    while (!pool->is_stopping) {
        take_jobs(pool);
        wait_until(pool, &pool->work_is_there, has_news);
    }
}

static void start_threads(fo_job_pool *pool) {
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_BYTES};
    pool->has_tried_to_start = true;
    while (pool->started + 1 < pool->size &&
           uv_thread_create_ex(&pool->threads[pool->started], &options, serve, pool) == 0) {
        pool->started++;
    }
}

// Job 0 is always the caller's, so that its share of the world stays in one core's cache.
void fo_job_pool_run(void *context, fo_job *job, void *work, size_t count) {
    fo_job_pool *pool = context;
    if (count == 0) {
        return;
    }
    if (count > 1 && !pool->has_tried_to_start) {
        start_threads(pool);
    }
    pool->job = job;
    pool->work = work;
    pool->unfinished = count - 1;
    pool->unclaimed = count - 1;
    ring(pool, &pool->work_is_there);
    job(work, 0);
    take_jobs(pool);
    wait_until(pool, &pool->work_is_done, is_finished);
}

fo_job_pool *fo_job_pool_create(size_t threads) {
    fo_job_pool *pool = calloc(1, sizeof *pool);
    if (pool) {
        threads = threads ? threads : uv_available_parallelism();
        pool->size = FO_MIN(threads, FO_MAX_THREADS);
        FO_ASSERT(uv_mutex_init(&pool->lock) == 0 && uv_cond_init(&pool->work_is_there.rung) == 0 &&
                  uv_cond_init(&pool->work_is_done.rung) == 0);
    }
    return pool;
}

void fo_job_pool_destroy(fo_job_pool *pool) {
    if (!pool) {
        return;
    }
    pool->is_stopping = true;
    ring(pool, &pool->work_is_there);
    for (size_t i = 0; i < pool->started; i++) {
        (void)uv_thread_join(&pool->threads[i]);
    }
    uv_cond_destroy(&pool->work_is_there.rung);
    uv_cond_destroy(&pool->work_is_done.rung);
    uv_mutex_destroy(&pool->lock);
    free(pool);
}

size_t fo_job_pool_size(const fo_job_pool *pool) {
    return pool->size;
}

void fo_job_pool_serve(fo_job_pool *pool, fo_world_def *def) {
    if (pool && pool->size > 1) {
        def->run_jobs = fo_job_pool_run;
        def->pool = pool;
        def->threads = pool->size;
    }
}
