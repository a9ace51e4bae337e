#include "server/system/signals.h"

#include "server/system/clock.h"
#include "sim/base/fail.h"
#include "sim/base/list.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LAST_WORDS_MS = 500, ENOUGH_DESCRIPTORS = 1 << 20 };

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static struct sigaction former[FO_COUNT(crashes)]; // A sanitizer's, perhaps.

// libuv hands a signal to a loop later, and a thread that has crashed cannot go on until then. So
// these few are caught directly.
static void on_crash(int signal_number) {
    uv_sleep(LAST_WORDS_MS);
    for (size_t i = 0; i < FO_COUNT(crashes); i++) {
        (void)sigaction(crashes[i], &former[i], NULL);
    }
    (void)raise(signal_number);
}

void fo_prepare_process(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < FO_COUNT(crashes); i++) {
        struct sigaction old;
        (void)sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash}, &old);
        if (old.sa_handler != on_crash) {
            former[i] = old;
        }
    }
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = FO_MAX(files.rlim_cur, FO_MIN(files.rlim_max, ENOUGH_DESCRIPTORS));
        (void)setrlimit(RLIMIT_NOFILE, &files);
    }
}

// The deadline has a thread of its own, since what is stuck may be any other.
static struct {
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t called_off;
    bool is_set;
    fo_nanos deadline;
    const _Atomic uint64_t *unwritten;
} watchdog;

static void watch(void *context) {
    (void)context;
    uv_mutex_lock(&watchdog.lock);
    while (watchdog.is_set) {
        if (fo_clock_now() >= watchdog.deadline) {
            _exit(watchdog.unwritten && *watchdog.unwritten > 0 ? 2 : 0);
        }
        fo_clock_wait(&watchdog.called_off, &watchdog.lock, watchdog.deadline);
    }
    uv_mutex_unlock(&watchdog.lock);
}

static void create_watchdog(void) {
    FO_ASSERT(uv_mutex_init(&watchdog.lock) == 0 && uv_cond_init(&watchdog.called_off) == 0);
}

void fo_exit_after(unsigned seconds, const _Atomic uint64_t *unwritten) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, create_watchdog);
    uv_mutex_lock(&watchdog.lock);
    bool was_set = watchdog.is_set;
    watchdog.deadline = fo_clock_now() + seconds * FO_SECOND;
    watchdog.unwritten = unwritten;
    watchdog.is_set =
        seconds > 0 && (was_set || uv_thread_create(&watchdog.thread, watch, NULL) == 0);
    uv_cond_signal(&watchdog.called_off);
    uv_mutex_unlock(&watchdog.lock);
    if (was_set && seconds == 0) {
        (void)uv_thread_join(&watchdog.thread);
    }
}
