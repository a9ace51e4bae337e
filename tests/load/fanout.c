// A benchmark: the CPU that a server spends on many spectators, against a process that does nothing
// but `send` the same bytes at the same pace to the same reader.
//
//     fanout FOLIOT GAME ENCODING [SPECTATORS]
#include "server/room/metronome.h"
#include "sim/base/buffer.h"
#include "sim/base/list.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 7, SECONDS = 3, MAX_SPECTATORS = 1000 };

typedef struct audience {
    int sockets[MAX_SPECTATORS];
    size_t count;
    fo_buffer first; // All that the first of them received.
} audience;

static fo_nanos cpu_time(pid_t process) {
    clockid_t clock;
    struct timespec used;
    FO_ASSERT(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return (fo_nanos)used.tv_sec * FO_SECOND + (fo_nanos)used.tv_nsec;
}

static void sleep_until(fo_nanos time) {
    struct timespec until = {(time_t)(time / FO_SECOND), (long)(time % FO_SECOND)};
    (void)clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

// It reads by the clock and never waits on a socket, so that neither sender pays for waking it.
static void read_for(audience *all, fo_nanos time) {
    static char block[1 << 18];
    for (fo_nanos end = fo_clock_now() + time; fo_clock_now() < end;) {
        sleep_until(fo_clock_now() + 47 * FO_MILLISECOND);
        for (size_t i = 0; i < all->count; i++) {
            ssize_t size = recv(all->sockets[i], block, sizeof block, MSG_DONTWAIT);
            FO_ASSERT(size > 0 || (size < 0 && errno == EAGAIN));
            fo_buffer_add(&all->first, block, i == 0 && size > 0 ? (size_t)size : 0);
        }
    }
}

static size_t message_size(const fo_buffer *stream, size_t at) {
    const uint8_t *length = (const uint8_t *)stream->bytes + at;
    size_t size = at + 4 > stream->size
                      ? 0
                      : 4 + ((size_t)length[1] << 16 | (size_t)length[2] << 8 | length[3]);
    return at + size <= stream->size ? size : 0;
}

static size_t count_messages(const fo_buffer *stream, size_t *end) {
    size_t count = 0;
    for (size_t size; (size = message_size(stream, *end)); *end += size) {
        count++;
    }
    return count;
}

static struct sockaddr_in loopback(unsigned port) {
    struct sockaddr_in address;
    FO_ASSERT(uv_ip4_addr("127.0.0.1", (int)port, &address) == 0);
    return address;
}

static int join(unsigned port, const char *hello) {
    struct sockaddr_in address = loopback(port);
    int spectator = socket(AF_INET, SOCK_STREAM, 0);
    struct iovec parts[] = {{(char[]){0, 0, 0, (char)strlen(hello)}, 4},
                            {(void *)hello, strlen(hello)}};
    FO_ASSERT(spectator >= 0);
    FO_ASSERT(connect(spectator, (struct sockaddr *)&address, sizeof address) == 0);
    FO_ASSERT(writev(spectator, parts, 2) > 0);
    return spectator;
}

// Returns the sender's nanoseconds of CPU for each message to each spectator, and ends it.
// What was sent in that time is left in `sample`.
static double measure(pid_t sender, unsigned port, const char *hello, size_t count,
                      fo_buffer *sample) {
    audience all = {.count = count};
    for (size_t i = 0; i < count; i++) {
        all.sockets[i] = join(port, hello);
    }
    read_for(&all, FO_SECOND);
    size_t start = 0;
    (void)count_messages(&all.first, &start);
    fo_nanos before = cpu_time(sender);
    read_for(&all, SECONDS * FO_SECOND);
    fo_nanos used = cpu_time(sender) - before;
    size_t end = start, messages = count_messages(&all.first, &end);
    FO_ASSERT(messages > 0 && !all.first.failed);
    fo_buffer_add(sample, all.first.bytes + start, end - start);

    FO_ASSERT(kill(sender, SIGKILL) == 0 && waitpid(sender, NULL, 0) == sender);
    for (size_t i = 0; i < count; i++) {
        (void)close(all.sockets[i]);
    }
    fo_buffer_free(&all.first);
    return (double)used / (double)(messages * count);
}

static pid_t start_server(const char *foliot, const char *game, unsigned *port) {
    int ends[2];
    FO_ASSERT(pipe(ends) == 0);
    pid_t server = fork();
    if (server == 0) {
        (void)dup2(ends[1], STDOUT_FILENO);
        (void)close(STDERR_FILENO);
        (void)setenv("FOLIOT_OPERATOR_TOKEN", "not used here", 1);
        execl(foliot, foliot, "serve", game, "--port=0", "--seed=1", "--ticks=1m", "--no-record",
              (char *)NULL);
        _exit(2);
    }
    (void)close(ends[1]);
    char line[128] = "";
    FO_ASSERT(server > 0 && read(ends[0], line, sizeof line - 1) > 0);
    (void)close(ends[0]);
    *port = (unsigned)strtoul(strrchr(line, ':') + 1, NULL, 10);
    return server;
}

static _Noreturn void send_plainly(int listener, size_t count, const fo_buffer *sample) {
    (void)alarm(60);
    int sockets[MAX_SPECTATORS];
    for (size_t i = 0; i < count; i++) {
        FO_ASSERT((sockets[i] = accept(listener, NULL, NULL)) >= 0);
        FO_ASSERT(setsockopt(sockets[i], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0);
    }
    size_t rate = (count_messages(sample, &(size_t){0}) + SECONDS / 2) / SECONDS;
    fo_metronome metronome = fo_metronome_start((unsigned)rate, fo_clock_now());
    for (size_t at = 0;; at = (at + message_size(sample, at)) % sample->size) {
        sleep_until(fo_metronome_due(&metronome));
        (void)fo_metronome_beat(&metronome, fo_clock_now());
        size_t size = message_size(sample, at);
        for (size_t i = 0; i < count; i++) {
            FO_ASSERT(send(sockets[i], sample->bytes + at, size, MSG_NOSIGNAL) == (ssize_t)size);
        }
    }
}

static pid_t start_baseline(size_t count, const fo_buffer *sample, unsigned *port) {
    struct sockaddr_in address = loopback(0);
    struct sockaddr *any = (struct sockaddr *)&address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    FO_ASSERT(listener >= 0 && bind(listener, any, sizeof address) == 0);
    FO_ASSERT(listen(listener, SOMAXCONN) == 0);
    FO_ASSERT(getsockname(listener, any, &(socklen_t){sizeof address}) == 0);
    pid_t sender = fork();
    FO_ASSERT(sender >= 0);
    if (sender == 0) {
        send_plainly(listener, count, sample);
    }
    (void)close(listener);
    *port = ntohs(address.sin_port);
    return sender;
}

static int compare_ratios(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

int main(int count, char **words) {
    size_t spectators = count > 4 ? strtoul(words[4], NULL, 10) : 500;
    if (count < 4 || spectators < 1 || spectators > MAX_SPECTATORS) {
        (void)fputs("usage: fanout FOLIOT GAME ENCODING [SPECTATORS, up to 1000]\n", stderr);
        return 2;
    }
    char hello[128];
    (void)snprintf(
        hello, sizeof hello,
        "{\"type\":\"hello\",\"protocol\":1,\"role\":\"spectator\",\"encoding\":\"%.9s\"}",
        words[3]);
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        fo_buffer sample = {0}, echo = {0};
        unsigned port;
        pid_t sender = start_server(words[1], words[2], &port);
        double served = measure(sender, port, hello, spectators, &sample);
        sender = start_baseline(spectators, &sample, &port);
        double plain = measure(sender, port, hello, spectators, &echo);
        size_t frames = count_messages(&sample, &(size_t){0});
        FO_ASSERT(frames > 0);
        ratios[round] = served / plain;
        printf("%5zu bytes a frame: served in %5.0f ns, sent in %5.0f ns, ratio %.2f\n",
               sample.size / frames, served, plain, ratios[round]);
        (void)fflush(stdout);
        fo_buffer_free(&sample);
        fo_buffer_free(&echo);
    }
    qsort(ratios, ROUNDS, sizeof *ratios, compare_ratios);
    printf("median ratio %.2f\n", ratios[ROUNDS / 2]);
    return 0;
}
