#include "server/agones/agent.h"

#include "server/agones/reporter.h"

#include <signal.h>
#include <string.h>
#include <strings.h>

#define ROUND_TIME (250 * FO_MILLISECOND)

enum { FAREWELL_MS = 30000, STOP_SIGNALS = 2 };

struct fo_agent {
    fo_reporter reporter; // The thread's own.
    uv_thread_t thread;

    // The main thread's.
    fo_server *server;
    fo_nanos empty_time, in_use_until;
    // This loop runs only at the very end, and then hears of any signal that has come meanwhile.
    uv_loop_t farewell;
    uv_signal_t signals[STOP_SIGNALS];
    uv_timer_t patience;

    uv_mutex_t lock; // Guards the rest.
    uv_cond_t closing;
    atomic_bool is_closing;
    fo_server_report report; // Zeroed until the server runs.
    fo_fleet_news news;
};

static void keep_reporting(void *context) {
    fo_agent *agent = context;
    uv_mutex_lock(&agent->lock);
    while (!agent->is_closing) {
        fo_clock_wait(&agent->closing, &agent->lock, fo_clock_now() + ROUND_TIME);
        fo_server_report report = agent->report;
        uv_mutex_unlock(&agent->lock);
        if (report.taken_at) {
            fo_reporter_run_round(&agent->reporter, &report);
        }
        uv_mutex_lock(&agent->lock);
        agent->news = agent->reporter.news;
    }
    uv_mutex_unlock(&agent->lock);
}

// The server's hook -------------------------------------------------------------------------------

static void exchange_news(void *context) {
    fo_agent *agent = context;
    fo_server_report report = {fo_server_vitals(agent->server), fo_clock_now()};
    if (report.vitals.players > 0) {
        agent->in_use_until = report.taken_at + agent->empty_time;
    }
    report.is_in_use = report.vitals.rooms > 1 || report.taken_at <= agent->in_use_until;
    uv_mutex_lock(&agent->lock);
    agent->report = report;
    bool should_stop = agent->news.should_stop;
    uv_mutex_unlock(&agent->lock);
    if (should_stop && !report.is_in_use && !report.vitals.is_stopping) {
        fo_server_stop(agent->server);
    }
}

static bool is_node_name(void *context, const char *name) {
    fo_agent *agent = context;
    bool is_known = false;
    uv_mutex_lock(&agent->lock);
    for (size_t i = 0; name[0] && i < FO_MAX_NODE_NAMES; i++) {
        is_known |= strcasecmp(agent->news.node_names[i], name) == 0;
    }
    uv_mutex_unlock(&agent->lock);
    return is_known;
}

static void stop_reporting(void *context) {
    fo_agent *agent = context;
    uv_mutex_lock(&agent->lock);
    agent->is_closing = true;
    uv_cond_signal(&agent->closing);
    uv_mutex_unlock(&agent->lock);
    (void)uv_thread_join(&agent->thread);
}

// Starting and finishing --------------------------------------------------------------------------

static void on_signal(uv_signal_t *handle, int signal_number) {
    (void)signal_number;
    uv_stop(handle->loop);
}

static void on_patience_over(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

static void free_agent(fo_agent *agent) {
    for (size_t i = 0; i < STOP_SIGNALS; i++) {
        uv_close((uv_handle_t *)&agent->signals[i], NULL);
    }
    uv_close((uv_handle_t *)&agent->patience, NULL);
    (void)uv_run(&agent->farewell, UV_RUN_DEFAULT);
    FO_ASSERT(uv_loop_close(&agent->farewell) == 0);
    fo_reservations_free(&agent->reporter.reservations);
    uv_cond_destroy(&agent->closing);
    uv_mutex_destroy(&agent->lock);
    free(agent);
}

static fo_agent *start(fo_server *server, unsigned port, const fo_agent_def *def) {
    fo_agent *agent = calloc(1, sizeof *agent);
    if (!agent || uv_loop_init(&agent->farewell) != 0) {
        free(agent);
        return NULL;
    }
    agent->server = server;
    agent->empty_time = def->empty_time;
    // The first room is in the counter as the Fleet declares it, and is nobody's reservation.
    agent->reporter = (fo_reporter){
        port, fo_server_log(server), &agent->is_closing,
        .reservations = {def->allocation_time, .expected_count = 1, .rooms_opened = 1}};
    FO_ASSERT(uv_mutex_init(&agent->lock) == 0 && uv_cond_init(&agent->closing) == 0);
    FO_ASSERT(uv_timer_init(&agent->farewell, &agent->patience) == 0);
    for (size_t i = 0; i < STOP_SIGNALS; i++) {
        FO_ASSERT(uv_signal_init(&agent->farewell, &agent->signals[i]) == 0);
        (void)uv_signal_start(&agent->signals[i], on_signal, i == 0 ? SIGTERM : SIGINT);
    }
    if (uv_thread_create(&agent->thread, keep_reporting, agent) != 0) {
        free_agent(agent);
        return NULL;
    }
    fo_server_attach(server, (fo_server_hook){agent, exchange_news, stop_reporting, is_node_name});
    return agent;
}

bool fo_agent_start(fo_server *server, const fo_agent_def *def, fo_agent **agent, fo_error *error) {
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
    *agent = start(server, (unsigned)port, def);
    return *agent || fo_fail(error, FO_NO_MEMORY, "cannot start a thread to report to Agones");
}

bool fo_agent_finish(fo_agent *agent, fo_error *error) {
    if (!agent) {
        return true;
    }
    fo_sidecar_request request = {"POST", "/shutdown", "{}"};
    fo_sidecar_reply reply = fo_sidecar_ask(agent->reporter.port, &request);
    json_decref(reply.body);
    // Kubernetes restarts a container that exits before Agones has had its pod deleted.
    if (!reply.problem[0]) {
        uv_update_time(&agent->farewell);
        (void)uv_timer_start(&agent->patience, on_patience_over, FAREWELL_MS, 0);
        (void)uv_run(&agent->farewell, UV_RUN_DEFAULT);
    }
    free_agent(agent);
    return !reply.problem[0] ||
           fo_fail(error, FO_IO, "could not tell Agones of the shutdown: %s", reply.problem);
}
