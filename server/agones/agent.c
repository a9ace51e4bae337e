#include "server/agones/agent.h"

#include "server/agones/sidecar.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUND_TIME (250 * FO_MILLISECOND) // Between looks at the vitals.
#define HEALTH_TIME (2 * FO_SECOND)
#define STALE_TIME (3 * FO_SECOND)   // Vitals this old mean that the loop is stuck.
#define REFUSED_TIME (2 * FO_SECOND) // Before a request that was refused is made again.
// An allocation may add to a counter for a match that never comes. This puts it right.
#define RECOUNT_TIME (30 * FO_SECOND)

enum { FAREWELL_SECONDS = 30 };

static const int stop_signals[] = {SIGTERM, SIGINT};
enum { STOP_SIGNALS = sizeof stop_signals / sizeof *stop_signals };

// One thing that the sidecar is kept told of.
typedef struct topic {
    fo_sidecar_request accepted; // The last that was; zeroed before any.
    fo_nanos accepted_at, retry_at;
    bool is_failing;
} topic;

typedef struct news {
    fo_vitals vitals;
    fo_nanos taken_at; // 0 until the server runs.
    bool is_in_use;
} news;

struct fo_agent {
    unsigned port;
    fo_log *log;
    uv_thread_t thread;

    // The loop's.
    fo_server *server;
    fo_nanos empty_time, in_use_until;
    uv_signal_t signals[STOP_SIGNALS];
    bool was_signalled;

    // Shared.
    uv_mutex_t lock;
    uv_cond_t closing;
    news latest;
    _Atomic bool is_closing;

    // The thread's.
    topic health, rooms, players, state;
    bool is_unreachable;
};

// The thread -------------------------------------------------------------------------------------

// Each trouble is logged as it begins, and not on every try.
static void log_reply(fo_agent *agent, topic *about, const fo_sidecar_request *request,
                      const fo_sidecar_reply *reply) {
    bool is_unreachable = reply->status == 0, is_refused = !is_unreachable && reply->problem[0];
    if (is_unreachable && !agent->is_unreachable) {
        fo_log_write(agent->log, FO_WARNING, NULL, "waiting for the Agones sidecar: %s",
                     reply->problem);
    } else if (!is_unreachable && agent->is_unreachable) {
        fo_log_write(agent->log, FO_INFO, NULL, "the Agones sidecar answers");
    }
    if (is_refused && !about->is_failing) {
        fo_log_write(agent->log, FO_WARNING, NULL, "Agones refused %s %s: %s", request->method,
                     request->path, reply->problem);
    }
    agent->is_unreachable = is_unreachable;
    about->is_failing = is_unreachable ? about->is_failing : is_refused;
}

// Makes the request if it is news, or if it was last made more than `repeat_time` ago.
static void tell(fo_agent *agent, topic *about, fo_sidecar_request request, fo_nanos repeat_time) {
    fo_nanos now = fo_clock_now();
    bool is_known = about->accepted.path && strcmp(about->accepted.path, request.path) == 0 &&
                    strcmp(about->accepted.body, request.body) == 0 &&
                    now - about->accepted_at < repeat_time;
    if (is_known || now < about->retry_at || agent->is_closing) {
        return;
    }
    fo_sidecar_reply reply = fo_sidecar_ask(agent->port, &request);
    log_reply(agent, about, &request, &reply);
    if (!reply.problem[0]) {
        about->accepted = request;
        about->accepted_at = now;
    } else if (reply.status != 0) {
        about->retry_at = now + REFUSED_TIME;
    }
}

static fo_sidecar_request post(const char *path) {
    return (fo_sidecar_request){"POST", path, "{}"}; // An empty body is refused.
}

// Agones refuses a count above the capacity. The API takes its 64-bit integers as strings.
static fo_sidecar_request counter(const char *path, uint64_t count, uint64_t capacity) {
    fo_sidecar_request request = {"PATCH", path};
    (void)snprintf(request.body, sizeof request.body,
                   "{\"count\":\"%" PRIu64 "\",\"capacity\":\"%" PRIu64 "\"}", count,
                   capacity > count ? capacity : count);
    return request;
}

static void report(fo_agent *agent, const news *latest) {
    const fo_vitals *vitals = &latest->vitals;
    bool is_healthy = vitals->is_healthy && fo_clock_now() - latest->taken_at < STALE_TIME;
    if (is_healthy) {
        tell(agent, &agent->health, post("/health"), HEALTH_TIME);
    }

    // A server that is stopping has no space to spare, so that no match is sent to it.
    uint64_t rooms = vitals->is_stopping ? 0 : vitals->max_rooms;
    tell(agent, &agent->rooms, counter("/v1beta1/counters/rooms", vitals->rooms, rooms),
         RECOUNT_TIME);
    tell(agent, &agent->players,
         counter("/v1beta1/counters/players", vitals->players, rooms * vitals->max_players),
         RECOUNT_TIME);

    // Scaling down removes Ready servers and spares Allocated ones. Ready is never repeated, since
    // that would undo an allocation whose players are still on their way.
    if (is_healthy && !vitals->is_stopping) {
        bool is_allocated = latest->is_in_use && agent->state.accepted.path;
        tell(agent, &agent->state, post(is_allocated ? "/allocate" : "/ready"), FO_NEVER);
    }
}

static void keep_reporting(void *context) {
    fo_agent *agent = context;
    uv_mutex_lock(&agent->lock);
    while (!agent->is_closing) {
        fo_clock_wait(&agent->closing, &agent->lock, fo_clock_now() + ROUND_TIME);
        news latest = agent->latest;
        uv_mutex_unlock(&agent->lock);
        if (latest.taken_at) {
            report(agent, &latest);
        }
        uv_mutex_lock(&agent->lock);
    }
    uv_mutex_unlock(&agent->lock);
}

// The loop ---------------------------------------------------------------------------------------

static void beat(void *context) {
    fo_agent *agent = context;
    news latest = {fo_server_vitals(agent->server), fo_clock_now()};
    if (latest.vitals.players > 0) {
        agent->in_use_until = latest.taken_at + agent->empty_time;
    }
    latest.is_in_use = latest.vitals.rooms > 1 || latest.taken_at <= agent->in_use_until;
    uv_mutex_lock(&agent->lock);
    agent->latest = latest;
    uv_mutex_unlock(&agent->lock);
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    (void)signal_number;
    ((fo_agent *)handle->data)->was_signalled = true;
}

static void stop_reporting(void *context) {
    fo_agent *agent = context;
    uv_mutex_lock(&agent->lock);
    agent->is_closing = true;
    uv_cond_signal(&agent->closing);
    uv_mutex_unlock(&agent->lock);
    (void)uv_thread_join(&agent->thread);
    for (size_t i = 0; i < STOP_SIGNALS; i++) {
        uv_close((uv_handle_t *)&agent->signals[i], NULL);
    }
}

// Starting and finishing -------------------------------------------------------------------------

static void free_agent(fo_agent *agent) {
    uv_cond_destroy(&agent->closing);
    uv_mutex_destroy(&agent->lock);
    free(agent);
}

static fo_agent *start(fo_server *server, unsigned port, fo_nanos empty_time) {
    fo_agent *agent = malloc(sizeof *agent);
    if (!agent) {
        return NULL;
    }
    *agent = (fo_agent){port, fo_server_log(server), .server = server, .empty_time = empty_time};
    FO_ASSERT(uv_mutex_init(&agent->lock) == 0 && uv_cond_init(&agent->closing) == 0);
    if (uv_thread_create(&agent->thread, keep_reporting, agent) != 0) {
        free_agent(agent);
        return NULL;
    }
    for (size_t i = 0; i < STOP_SIGNALS; i++) {
        FO_ASSERT(uv_signal_init(fo_server_loop(server), &agent->signals[i]) == 0);
        agent->signals[i].data = agent;
        (void)uv_signal_start(&agent->signals[i], on_signal, stop_signals[i]);
    }
    fo_server_attach(server, (fo_server_hook){agent, beat, stop_reporting});
    return agent;
}

bool fo_agent_attach(fo_server *server, fo_nanos empty_time, fo_agent **agent, fo_error *error) {
    *agent = NULL;
    const char *text = getenv("AGONES_SDK_HTTP_PORT");
    if (!text || !text[0]) {
        return true;
    }
    char *end;
    long port = strtol(text, &end, 10);
    if (*end || port < 1 || port > UINT16_MAX) {
        return fo_fail(error, FO_BAD_INPUT,
                       "AGONES_SDK_HTTP_PORT must be a port from 1 to 65535, not \"%s\"", text);
    }
    *agent = start(server, (unsigned)port, empty_time);
    return *agent || fo_fail(error, FO_NO_MEMORY, "cannot start a thread to report to Agones");
}

bool fo_agent_finish(fo_agent *agent, fo_error *error) {
    if (!agent) {
        return true;
    }
    sigset_t stops;
    (void)sigemptyset(&stops);
    for (size_t i = 0; i < STOP_SIGNALS; i++) {
        (void)sigaddset(&stops, stop_signals[i]);
    }
    (void)pthread_sigmask(SIG_BLOCK, &stops, NULL);

    fo_sidecar_request request = post("/shutdown");
    fo_sidecar_reply reply = fo_sidecar_ask(agent->port, &request);
    // Kubernetes restarts a container that exits before Agones has had its pod deleted.
    if (!reply.problem[0] && !agent->was_signalled) {
        (void)sigtimedwait(&stops, NULL, &(struct timespec){.tv_sec = FAREWELL_SECONDS});
    }
    free_agent(agent);
    return !reply.problem[0] ||
           fo_fail(error, FO_IO, "could not tell Agones of the shutdown: %s", reply.problem);
}
