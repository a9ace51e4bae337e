// One idle thread, the lookout, sleeps until the next deadline. The others are spares. When the
// lookout takes a task, a spare takes its place.
#include "server/system/pool.h"

#include "sim/base/fail.h"
#include "sim/base/list.h"

// With every core in use, another thread would only take turns with those that are running. So as
// many tasks run at once as there are cores, not counting slow ones. Slowness goes by processor
// time: by the wall, every task is slow on a machine that is overloaded, and the threads started
// for them would crowd out the one that reads the sockets.
#define PATIENCE FO_MILLISECOND             // Between looks, while no task starts.
#define SLOW_TIME (PATIENCE / 2)            // Of the processor's, since the first look.
#define BLOCKED_TIME (100 * FO_MILLISECOND) // By the wall, for a task that is waiting.

enum { STACK_BYTES = 8 << 20 }; // Tasks load games, which recurses as it may on the main thread.

// A running task that is not known to be slow.
typedef struct turn {
    fo_task *task;
    uv_thread_t thread;
    fo_nanos began;
    fo_nanos first_used; // The thread's processor time at the first look; FO_NEVER before it.
} turn;

struct fo_pool {
    uv_mutex_t lock;
    uv_cond_t lookout_call, spare_call;
    FO_LIST(fo_task *) queue; // A binary heap, by `due`.
    FO_LIST(uv_thread_t) threads;
    FO_LIST(turn) brisk;
    size_t max_threads, cores, running;
    bool has_lookout, is_stopping;
    fo_nanos alarm; // When the lookout will wake by itself.
    fo_nanos next_look;
};

static void put(fo_pool *pool, fo_task *task, size_t place) {
    pool->queue.items[place] = task;
    task->place = place;
}

// Puts a task where it belongs in the heap, starting from the free `place`.
static void settle(fo_pool *pool, fo_task *task, size_t place) {
    fo_task **heap = pool->queue.items;
    while (place > 0 && task->due < heap[(place - 1) / 2]->due) {
        put(pool, heap[(place - 1) / 2], place);
        place = (place - 1) / 2;
    }
    for (size_t child; (child = 2 * place + 1) < pool->queue.count; place = child) {
        child += child + 1 < pool->queue.count && heap[child + 1]->due < heap[child]->due;
        if (task->due <= heap[child]->due) {
            break;
        }
        put(pool, heap[child], place);
    }
    put(pool, task, place);
}

static void enqueue(fo_pool *pool, fo_task *task, fo_nanos due) {
    FO_ASSERT(pool->queue.count < pool->queue.capacity);
    task->state = FO_TASK_QUEUED;
    task->due = due;
    settle(pool, task, pool->queue.count++);
}

static fo_task *dequeue(fo_pool *pool) {
    fo_task *first = pool->queue.items[0];
    if (--pool->queue.count > 0) {
        settle(pool, pool->queue.items[pool->queue.count], 0);
    }
    return first;
}

static fo_nanos next_due(const fo_pool *pool) {
    return pool->queue.count > 0 ? pool->queue.items[0]->due : FO_NEVER;
}

static bool has_free_core(const fo_pool *pool) {
    return pool->brisk.count < pool->cores;
}

// When an idle thread should try to take the next task.
static fo_nanos next_start(const fo_pool *pool) {
    return FO_MAX(next_due(pool), has_free_core(pool) ? 0 : pool->next_look);
}

static void stop_counting(fo_pool *pool, const fo_task *task) {
    for (size_t i = pool->brisk.count; i-- > 0;) {
        if (pool->brisk.items[i].task == task) {
            pool->brisk.items[i] = pool->brisk.items[--pool->brisk.count];
        }
    }
}

static void look_for_slow_tasks(fo_pool *pool, fo_nanos now) {
    pool->next_look = now + PATIENCE;
    for (size_t i = pool->brisk.count; i-- > 0;) {
        turn *each = &pool->brisk.items[i];
        fo_nanos used = fo_clock_used_by(each->thread);
        each->first_used = FO_MIN(each->first_used, used);
        each->task->is_slow = used - each->first_used >= SLOW_TIME;
        if (each->task->is_slow || now - each->began >= BLOCKED_TIME) {
            stop_counting(pool, each->task);
        }
    }
}

static void work(void *context);

static bool add_thread(fo_pool *pool) {
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_BYTES};
    if (pool->threads.count == pool->max_threads ||
        uv_thread_create_ex(&pool->threads.items[pool->threads.count], &options, work, pool) != 0) {
        return false;
    }
    pool->threads.count++;
    return true;
}

// Sees to it that some thread will be awake for the next task.
static void keep_watch(fo_pool *pool) {
    if (next_due(pool) == FO_NEVER) {
        return;
    }
    if (pool->has_lookout) {
        if (next_start(pool) < pool->alarm) {
            uv_cond_signal(&pool->lookout_call);
        }
    } else if (pool->threads.count > pool->running) {
        uv_cond_signal(&pool->spare_call);
    } else if (!pool->is_stopping) {
        (void)add_thread(pool); // Without it, the task waits for a thread that is running.
    }
}

static void run_next(fo_pool *pool, fo_nanos now) {
    fo_task *task = dequeue(pool);
    task->state = FO_TASK_RUNNING;
    pool->running++;
    pool->next_look = now + PATIENCE;
    if (!task->is_slow) {
        pool->brisk.items[pool->brisk.count++] = (turn){task, uv_thread_self(), now, FO_NEVER};
    }
    keep_watch(pool);

    uv_mutex_unlock(&pool->lock);
    fo_nanos due = task->run(task->context);
    uv_mutex_lock(&pool->lock);

    fo_nanos ended = fo_clock_now();
    stop_counting(pool, task);
    task->is_slow &= ended - now >= PATIENCE;
    if (due == FO_TASK_DONE) {
        task->state = FO_TASK_FINISHED;
        uv_mutex_unlock(&pool->lock);
        task->finish(task->context);
        uv_mutex_lock(&pool->lock);
    } else {
        // A task that is behind goes to the back of those that are due, or it would starve them.
        enqueue(pool, task, task->state == FO_TASK_WOKEN ? ended : FO_MAX(due, ended));
    }
    pool->running--;
}

static void rest(fo_pool *pool) {
    if (pool->has_lookout) {
        keep_watch(pool);
        uv_cond_wait(&pool->spare_call, &pool->lock);
        return;
    }
    pool->has_lookout = true;
    pool->alarm = next_start(pool);
    fo_clock_wait(&pool->lookout_call, &pool->lock, pool->alarm);
    pool->has_lookout = false;
}

static void work(void *context) {
    fo_pool *pool = context;
    uv_mutex_lock(&pool->lock);
    while (!pool->is_stopping) {
        fo_nanos now = fo_clock_now();
        if (now < next_start(pool)) {
            rest(pool);
        } else if (has_free_core(pool)) {
            run_next(pool, now);
        } else {
            look_for_slow_tasks(pool, now);
        }
    }
    uv_mutex_unlock(&pool->lock);
}

fo_pool *fo_pool_create(size_t max_threads, size_t max_tasks, fo_error *error) {
    fo_pool *pool = calloc(1, sizeof *pool);
    if (!pool) {
        fo_fail_memory(error);
        return NULL;
    }
    FO_ASSERT(uv_mutex_init(&pool->lock) == 0);
    FO_ASSERT(uv_cond_init(&pool->lookout_call) == 0 && uv_cond_init(&pool->spare_call) == 0);
    pool->max_threads = max_threads;
    pool->cores = uv_available_parallelism();
    if (!FO_RESERVE(pool->queue, max_tasks) || !FO_RESERVE(pool->threads, max_threads) ||
        !FO_RESERVE(pool->brisk, pool->cores) || !add_thread(pool)) {
        fo_fail(error, FO_NO_MEMORY, "cannot start a thread");
        fo_pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void fo_pool_destroy(fo_pool *pool) {
    if (!pool) {
        return;
    }
    uv_mutex_lock(&pool->lock);
    pool->is_stopping = true;
    uv_cond_broadcast(&pool->lookout_call);
    uv_cond_broadcast(&pool->spare_call);
    uv_mutex_unlock(&pool->lock);
    FO_EACH (thread, pool->threads) {
        (void)uv_thread_join(thread);
    }
    uv_cond_destroy(&pool->lookout_call);
    uv_cond_destroy(&pool->spare_call);
    uv_mutex_destroy(&pool->lock);
    FO_FREE(pool->queue);
    FO_FREE(pool->threads);
    FO_FREE(pool->brisk);
    free(pool);
}

void fo_pool_wake(fo_pool *pool, fo_task *task) {
    fo_nanos now = fo_clock_now();
    uv_mutex_lock(&pool->lock);
    if (task->state == FO_TASK_NEW) {
        enqueue(pool, task, now);
        keep_watch(pool);
    } else if (task->state == FO_TASK_RUNNING) {
        task->state = FO_TASK_WOKEN;
    } else if (task->state == FO_TASK_QUEUED && task->due > now) {
        task->due = now;
        settle(pool, task, task->place);
        keep_watch(pool);
    }
    uv_mutex_unlock(&pool->lock);
}
