#include "server/net/io_loop.h"

#include "server/net/connection.h"

enum {
    SWEEP_MS = 100,
    // Waking a thread costs more than a write does. So a loop that finds work more often than this
    // between sweeps wakes by the clock instead, and writes all that has gathered.
    BUSY_ROUNDS = 60,
    BATCH_MS = 1,
};

void fo_io_loop_schedule(fo_connection *connection) {
    if (connection->is_scheduled) {
        return;
    }
    connection->is_scheduled = true;
    fo_io_loop *loop = connection->loop;
    uv_mutex_lock(&loop->lock);
    bool needs_waking = !loop->scheduled && !loop->is_batching;
    connection->next_scheduled = loop->scheduled;
    loop->scheduled = fo_connection_hold(connection);
    uv_mutex_unlock(&loop->lock);
    if (needs_waking) {
        (void)uv_async_send(&loop->wakeup);
    }
}

static void attend_to_scheduled(fo_io_loop *loop) {
    uv_mutex_lock(&loop->lock);
    fo_connection *newest = loop->scheduled;
    loop->scheduled = NULL;
    uv_mutex_unlock(&loop->lock);

    loop->busy_rounds += newest != NULL;
    fo_connection *oldest = NULL;
    for (fo_connection *each; (each = newest); oldest = each) {
        newest = each->next_scheduled;
        each->next_scheduled = oldest;
    }
    for (fo_connection *each; (each = oldest);) {
        oldest = each->next_scheduled;
        fo_connection_attend(each, loop);
        fo_connection_release(each);
    }
}

static void on_before_sleep(uv_prepare_t *handle) {
    attend_to_scheduled(handle->data);
}

static void on_batch_timer(uv_timer_t *timer) {
    (void)timer; // It only ends the loop's sleep.
}

static void set_batching(fo_io_loop *loop, bool is_batching) {
    uv_mutex_lock(&loop->lock);
    loop->is_batching = is_batching;
    uv_mutex_unlock(&loop->lock);
    if (is_batching) {
        (void)uv_timer_start(&loop->batch_timer, on_batch_timer, BATCH_MS, BATCH_MS);
    } else {
        (void)uv_timer_stop(&loop->batch_timer);
    }
}

void fo_io_loop_sweep(fo_io_loop *loop) {
    set_batching(loop, loop->busy_rounds > BUSY_ROUNDS);
    loop->busy_rounds = 0;
    fo_nanos now = fo_clock_now();
    for (size_t i = loop->connections.count; i-- > 0;) { // One that ends is replaced by the last.
        fo_connection_check_time(loop->connections.items[i], now);
    }
}

static void on_sweep_timer(uv_timer_t *timer) {
    fo_io_loop_sweep(timer->data);
}

static void drop_connections(fo_io_loop *loop) {
    attend_to_scheduled(loop);
    while (loop->connections.count > 0) {
        fo_connection_drop(loop->connections.items[0]);
    }
    attend_to_scheduled(loop);
    FO_FREE(loop->connections);
}

static void on_handle_closed(uv_handle_t *handle) {
    fo_io_loop *loop = handle->data;
    if (--loop->open_handles == 0) {
        uv_mutex_destroy(&loop->lock);
        if (loop->events != &loop->own_events) {
            free(loop);
        }
    }
}

static void close_handles(fo_io_loop *loop) {
    uv_handle_t *handles[] = {(uv_handle_t *)&loop->wakeup, (uv_handle_t *)&loop->before_sleep,
                              (uv_handle_t *)&loop->sweep_timer, (uv_handle_t *)&loop->batch_timer};
    loop->open_handles = FO_COUNT(handles);
    for (size_t i = 0; i < FO_COUNT(handles); i++) {
        handles[i]->data = loop;
        uv_close(handles[i], on_handle_closed);
    }
}

static void on_wakeup(uv_async_t *handle) {
    const fo_io_loop *loop = handle->data;
    if (loop->is_stopping) {
        uv_stop(loop->events);
    }
}

static void open_handles(fo_io_loop *loop, uv_loop_t *events) {
    loop->events = events;
    FO_ASSERT(uv_mutex_init(&loop->lock) == 0);
    FO_ASSERT(uv_async_init(events, &loop->wakeup, on_wakeup) == 0);
    FO_ASSERT(uv_prepare_init(events, &loop->before_sleep) == 0);
    FO_ASSERT(uv_timer_init(events, &loop->sweep_timer) == 0);
    FO_ASSERT(uv_timer_init(events, &loop->batch_timer) == 0);
    loop->wakeup.data = loop->before_sleep.data = loop->sweep_timer.data = loop;
    (void)uv_prepare_start(&loop->before_sleep, on_before_sleep);
}

static void run_thread(void *context) {
    fo_io_loop *loop = context;
    (void)uv_timer_start(&loop->sweep_timer, on_sweep_timer, SWEEP_MS, SWEEP_MS);
    (void)uv_run(loop->events, UV_RUN_DEFAULT);
}

fo_io_loop *fo_io_loop_create(fo_net *net, uv_loop_t *events) {
    fo_io_loop *loop = calloc(1, sizeof *loop);
    if (!loop || (!events && uv_loop_init(&loop->own_events) != 0)) {
        free(loop);
        return NULL;
    }
    loop->net = net;
    open_handles(loop, events ? events : &loop->own_events);
    if (!events && !(loop->has_thread = uv_thread_create(&loop->thread, run_thread, loop) == 0)) {
        fo_io_loop_destroy(loop);
        return NULL;
    }
    return loop;
}

void fo_io_loop_destroy(fo_io_loop *loop) {
    if (!loop) {
        return;
    }
    if (loop->has_thread) {
        loop->is_stopping = true;
        (void)uv_async_send(&loop->wakeup);
        (void)uv_thread_join(&loop->thread);
    }
    drop_connections(loop);
    close_handles(loop);
    if (loop->events == &loop->own_events) {
        (void)uv_run(loop->events, UV_RUN_DEFAULT);
        FO_ASSERT(uv_loop_close(loop->events) == 0);
        free(loop);
    }
}
