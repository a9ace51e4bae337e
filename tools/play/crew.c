#include "tools/play/crew.h"

#include "sim/base/fail.h"
#include "sim/base/list.h"

#include <stdatomic.h>
#include <uv.h>

enum {
    SPIN_NANOSECONDS = 100000, // About as long as it takes to be woken a few times over.
    SPINS_BETWEEN_LOOKS = 64,  // At the clock.
    STACK_BYTES = 8 << 20,     // Jobs may load games, which recurses.
};

// Something to wait for, and those who have given up spinning for it.
typedef struct bell {
    uv_cond_t rung;
    atomic_size_t sleepers;
} bell;

struct fo_crew {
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

static void wait_until(fo_crew *crew, bell *b, bool (*holds)(fo_crew *)) {
    uint64_t deadline = 0;
    for (unsigned spins = 1; !holds(crew); spins++) {
        relax();
        if (spins % SPINS_BETWEEN_LOOKS != 0) {
            continue;
        }
        uint64_t now = uv_hrtime();
        deadline = deadline ? deadline : now + SPIN_NANOSECONDS;
        if (now >= deadline) {
            uv_mutex_lock(&crew->lock);
            b->sleepers++;
            while (!holds(crew)) {
                uv_cond_wait(&b->rung, &crew->lock);
            }
            b->sleepers--;
            uv_mutex_unlock(&crew->lock);
            return;
        }
    }
}

// A sleeper counts itself before its last look, so either it sees the news or this sees it.
static void ring(fo_crew *crew, bell *b) {
    if (b->sleepers > 0) {
        uv_mutex_lock(&crew->lock);
        uv_cond_broadcast(&b->rung);
        uv_mutex_unlock(&crew->lock);
    }
}

static bool has_news(fo_crew *crew) {
    return crew->unclaimed > 0 || crew->is_stopping;
}

static bool is_finished(fo_crew *crew) {
    return crew->unfinished == 0;
}

// The job is read only after a claim, and cannot change until that claim is finished.
static void take_jobs(fo_crew *crew) {
    for (size_t left = crew->unclaimed; left > 0;) {
        if (atomic_compare_exchange_weak(&crew->unclaimed, &left, left - 1)) {
            crew->job(crew->work, left);
            if (--crew->unfinished == 0) {
                ring(crew, &crew->work_is_done);
            }
            left = crew->unclaimed;
        }
    }
}

static void serve(void *context) {
    fo_crew *crew = context;
    while (!crew->is_stopping) {
        take_jobs(crew);
        wait_until(crew, &crew->work_is_there, has_news);
    }
}

static void start_threads(fo_crew *crew) {
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_BYTES};
    crew->has_tried_to_start = true;
    while (crew->started + 1 < crew->size &&
           uv_thread_create_ex(&crew->threads[crew->started], &options, serve, crew) == 0) {
        crew->started++;
    }
}

// Job 0 is always the caller's, so that its share of the world stays in one core's cache.
void fo_crew_run(void *pool, fo_job *job, void *work, size_t count) {
    fo_crew *crew = pool;
    if (count == 0) {
        return;
    }
    if (count > 1 && !crew->has_tried_to_start) {
        start_threads(crew);
    }
    crew->job = job;
    crew->work = work;
    crew->unfinished = count - 1;
    crew->unclaimed = count - 1;
    ring(crew, &crew->work_is_there);
    job(work, 0);
    take_jobs(crew);
    wait_until(crew, &crew->work_is_done, is_finished);
}

fo_crew *fo_crew_create(size_t threads) {
    fo_crew *crew = calloc(1, sizeof *crew);
    if (crew) {
        threads = threads ? threads : uv_available_parallelism();
        crew->size = FO_MIN(threads, FO_MAX_THREADS);
        FO_ASSERT(uv_mutex_init(&crew->lock) == 0 && uv_cond_init(&crew->work_is_there.rung) == 0 &&
                  uv_cond_init(&crew->work_is_done.rung) == 0);
    }
    return crew;
}

void fo_crew_destroy(fo_crew *crew) {
    if (!crew) {
        return;
    }
    crew->is_stopping = true;
    ring(crew, &crew->work_is_there);
    for (size_t i = 0; i < crew->started; i++) {
        (void)uv_thread_join(&crew->threads[i]);
    }
    uv_cond_destroy(&crew->work_is_there.rung);
    uv_cond_destroy(&crew->work_is_done.rung);
    uv_mutex_destroy(&crew->lock);
    free(crew);
}

size_t fo_crew_size(const fo_crew *crew) {
    return crew->size;
}

void fo_crew_serve(fo_crew *crew, fo_world_def *def) {
    if (crew && crew->size > 1) {
        def->run_jobs = fo_crew_run;
        def->pool = crew;
        def->threads = crew->size;
    }
}
