#include "server/system/signals.h"

#include "sim/base/list.h"

#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LAST_WORDS_MS = 500, ENOUGH_DESCRIPTORS = 1 << 20 };

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static struct sigaction former[FO_COUNT(crashes)]; // A sanitizer's, perhaps.
static const _Atomic uint64_t *_Atomic watched;

static void on_crash(int signal_number) {
    (void)poll(NULL, 0, LAST_WORDS_MS);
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

static void on_alarm(int signal_number) {
    (void)signal_number;
    const _Atomic uint64_t *unwritten = watched;
    _exit(unwritten && *unwritten > 0 ? 2 : 0);
}

void fo_exit_after(unsigned seconds, const _Atomic uint64_t *unwritten) {
    watched = unwritten;
    (void)sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    (void)alarm(seconds);
}
