#include "server/agones/reporter.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define HEALTH_TIME (2 * FO_SECOND)
#define STALE_TIME (3 * FO_SECOND)   // A report this old means that the main loop is stuck.
#define REFUSED_TIME (2 * FO_SECOND) // Before a request that was refused is made again.
#define STATE_TIME (2 * FO_SECOND)   // For a change of state to show, before it is asked for again.
#define RECOUNT_TIME (30 * FO_SECOND)

#define ROOMS_PATH "/v1beta1/counters/rooms"

// Requests ----------------------------------------------------------------------------------------

// Each trouble is logged as it begins, and not on every try.
static void log_reply(fo_reporter *reporter, fo_topic *topic, const fo_sidecar_request *request,
                      const fo_sidecar_reply *reply) {
    bool is_unreachable = reply->status == 0, is_refused = !is_unreachable && !reply->body;
    if (is_unreachable && !reporter->is_unreachable) {
        fo_log_write(reporter->log, FO_WARNING, NULL, "waiting for the Agones sidecar: %s",
                     reply->problem);
    } else if (!is_unreachable && reporter->is_unreachable) {
        fo_log_write(reporter->log, FO_INFO, NULL, "the Agones sidecar answers");
    }
    if (is_refused && !topic->is_failing) {
        fo_log_write(reporter->log, FO_WARNING, NULL, "Agones refused %s %s: %s", request->method,
                     request->path, reply->problem);
    }
    reporter->is_unreachable = is_unreachable;
    topic->is_failing = is_unreachable ? topic->is_failing : is_refused;
}

// Returns the answer, which the caller releases, or NULL.
static json_t *ask(fo_reporter *reporter, fo_topic *topic, fo_sidecar_request request) {
    fo_nanos now = fo_clock_now();
    if (now < topic->retry_at || *reporter->is_cancelled) {
        return NULL;
    }
    fo_sidecar_reply reply = fo_sidecar_ask(reporter->port, &request);
    log_reply(reporter, topic, &request, &reply);
    if (reply.body) {
        topic->accepted = request;
        topic->accepted_at = now;
    } else if (reply.status != 0) {
        topic->retry_at = now + REFUSED_TIME;
    }
    return reply.body;
}

// Makes the request, unless the same one was accepted within `repeat_time`. False if it failed.
static bool tell(fo_reporter *reporter, fo_topic *topic, fo_sidecar_request request,
                 fo_nanos repeat_time) {
    if (strcmp(topic->accepted.path, request.path) == 0 &&
        strcmp(topic->accepted.body, request.body) == 0 &&
        fo_clock_now() - topic->accepted_at < repeat_time) {
        return true;
    }
    json_t *answer = ask(reporter, topic, request);
    bool is_accepted = answer != NULL;
    json_decref(answer);
    return is_accepted;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// Counters ----------------------------------------------------------------------------------------

// The API writes its 64-bit integers as strings.
static int64_t amount_at(const json_t *counter, const char *key) {
    long long amount = strtoll(text_at(counter, key), NULL, 10);
    return FO_MAX(0, FO_MIN(amount, INT32_MAX));
}

static bool change_rooms(fo_reporter *reporter, const char *key, int64_t amount) {
    fo_sidecar_request request = {"PATCH", ROOMS_PATH};
    (void)snprintf(request.body, sizeof request.body, "{\"%s\":\"%" PRId64 "\"}", key, amount);
    return tell(reporter, &reporter->rooms, request, 0);
}

// The count is only ever changed by a difference. Setting it would erase an allocation that was
// made since it was read.
static void report_rooms(fo_reporter *reporter, const fo_vitals *vitals, bool takes_matches) {
    json_t *counter =
        ask(reporter, &reporter->rooms_reading, (fo_sidecar_request){"GET", ROOMS_PATH});
    if (!counter) {
        return;
    }
    int64_t count = amount_at(counter, "count"), capacity = amount_at(counter, "capacity");
    json_decref(counter);
    fo_reservations *reservations = &reporter->reservations;
    reporter->reserved_rooms =
        fo_reservations_update(reservations, count, vitals->rooms_opened, fo_clock_now());

    int64_t most = (int64_t)vitals->max_rooms;
    int64_t wanted = FO_MIN((int64_t)vitals->rooms + reporter->reserved_rooms, most);
    int64_t wanted_capacity = takes_matches ? most : wanted;
    if (capacity != wanted_capacity) { // Agones cuts the count down to fit, so it is read again.
        (void)change_rooms(reporter, "capacity", wanted_capacity);
        fo_reservations_note_change(reservations, FO_MIN(count, wanted_capacity), false);
    } else if (count != wanted) {
        fo_reservations_note_change(reservations, wanted,
                                    change_rooms(reporter, "countDiff", wanted - count));
    }
}

// Nobody else changes this counter, so it is simply set. Agones refuses a count over the capacity.
static void report_players(fo_reporter *reporter, const fo_vitals *vitals, bool takes_matches) {
    uint64_t count = vitals->players;
    uint64_t capacity = takes_matches ? (uint64_t)vitals->max_rooms * vitals->max_players : 0;
    fo_sidecar_request request = {"PATCH", "/v1beta1/counters/players"};
    (void)snprintf(request.body, sizeof request.body,
                   "{\"count\":\"%" PRIu64 "\",\"capacity\":\"%" PRIu64 "\"}", count,
                   FO_MAX(count, capacity));
    (void)tell(reporter, &reporter->players, request, RECOUNT_TIME);
}

// The GameServer ----------------------------------------------------------------------------------

static void note_node_names(fo_fleet_news *news, const json_t *status) {
    const json_t *addresses = json_object_get(status, "addresses");
    for (size_t i = 0; i < FO_MAX_NODE_NAMES; i++) {
        const json_t *holder = i == 0 ? status : json_array_get(addresses, i - 1);
        (void)snprintf(news->node_names[i], FO_MAX_NODE_NAME, "%s", text_at(holder, "address"));
    }
}

// Every allocation stamps the annotation, even of a server that is Allocated already.
static void note_allocation(fo_reporter *reporter, const json_t *metadata, const char *state) {
    char stamp[sizeof reporter->last_allocated];
    (void)snprintf(stamp, sizeof stamp, "%s",
                   text_at(json_object_get(metadata, "annotations"), "agones.dev/last-allocated"));
    bool is_allocated = strcmp(state, "Allocated") == 0;
    bool is_own_doing = strcmp(reporter->state.accepted.path, "/allocate") == 0;
    if (strcmp(stamp, reporter->last_allocated) != 0 ||
        (is_allocated && !reporter->was_allocated && !is_own_doing)) {
        reporter->awaited_until = fo_clock_now() + reporter->reservations.lifetime;
    }
    memcpy(reporter->last_allocated, stamp, sizeof stamp);
    reporter->was_allocated = is_allocated;
}

static void note_retirement(fo_reporter *reporter, const json_t *metadata) {
    if (!reporter->is_retiring &&
        strcmp(text_at(json_object_get(metadata, "labels"), FO_RETIRING_LABEL), "true") == 0) {
        reporter->is_retiring = true;
        fo_log_write(reporter->log, FO_INFO, NULL,
                     "the Fleet is retiring this server, which stops when its matches are over");
    }
}

// Scaling down removes Ready servers and spares Allocated ones. An allocation can come just as the
// server says that it is Ready; the next round then finds it needed, and makes it Allocated again.
static void report_state(fo_reporter *reporter, const char *state, bool is_needed) {
    bool is_new = !reporter->state.accepted.method && !reporter->was_allocated;
    if (reporter->is_retiring && !is_needed) {
        reporter->news.should_stop = true;
    } else if (is_new || (reporter->was_allocated && !is_needed)) {
        (void)tell(reporter, &reporter->state, (fo_sidecar_request){"POST", "/ready", "{}"},
                   STATE_TIME);
    } else if (is_needed && strcmp(state, "Ready") == 0) {
        (void)tell(reporter, &reporter->state, (fo_sidecar_request){"POST", "/allocate", "{}"},
                   STATE_TIME);
    }
}

void fo_reporter_run_round(fo_reporter *reporter, const fo_server_report *report) {
    const fo_vitals *vitals = &report->vitals;
    bool is_healthy = vitals->is_healthy && fo_clock_now() - report->taken_at < STALE_TIME;
    if (is_healthy) {
        (void)tell(reporter, &reporter->health, (fo_sidecar_request){"POST", "/health", "{}"},
                   HEALTH_TIME);
    }
    bool takes_matches = !vitals->is_stopping && !reporter->is_retiring;
    report_players(reporter, vitals, takes_matches);
    report_rooms(reporter, vitals, takes_matches);

    // This is read last, so that little time passes between seeing no allocation and acting on it.
    json_t *game_server =
        ask(reporter, &reporter->game_server, (fo_sidecar_request){"GET", "/gameserver"});
    if (!game_server) {
        return;
    }
    const json_t *metadata = json_object_get(game_server, "object_meta");
    const json_t *status = json_object_get(game_server, "status");
    note_node_names(&reporter->news, status);
    note_allocation(reporter, metadata, text_at(status, "state"));
    note_retirement(reporter, metadata);
    if (is_healthy && !vitals->is_stopping) {
        report_state(reporter, text_at(status, "state"),
                     report->is_in_use || reporter->reserved_rooms > 0 ||
                         fo_clock_now() < reporter->awaited_until);
    }
    json_decref(game_server);
}
