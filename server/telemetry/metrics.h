// What the server counts, and its form for Prometheus. Any thread may count. No label comes from a
// client or a game, so the number of series is fixed.
#pragma once

#include "server/system/clock.h"
#include "sim/base/buffer.h"

#include <stdatomic.h>

// A name that ends in _total is a counter; the others are gauges.
// clang-format off
#define FO_METRICS(X)                                                                             \
    X(ROOMS,               "rooms",                     "Rooms that are open.")                   \
    X(ROOMS_STUCK,         "rooms_stuck",               "Rooms whose tick is 3 s overdue.")       \
    X(ROOM_FAILURES,       "room_failures_total",       "Limits passed and invariants failed.")   \
    X(CONNECTIONS,         "connections",               "Sockets that are open to clients.")      \
    X(CONNECTIONS_REFUSED, "connections_refused_total", "Connections over the limit.")            \
    X(CLIENTS_REFUSED,     "clients_refused_total",     "Clients sent away with an error.")       \
    X(PLAYERS_CONNECTED,   "players",                   "Players who are connected.")             \
    X(SPECTATORS_CONNECTED,"spectators",                "Spectators who are connected.")          \
    X(TICKS,               "ticks_total",               "Ticks run, in all rooms.")               \
    X(TICKS_SKIPPED,       "ticks_skipped_total",       "Beats given up after a stall.")          \
    X(FRAMES_SENT,         "frames_sent_total",         "Frames sent.")                           \
    X(FRAMES_SKIPPED,      "frames_skipped_total",      "Ticks withheld from slow clients.")      \
    X(INPUTS_TAKEN,        "inputs_total",              "Input messages taken.")                  \
    X(INPUTS_REFUSED,      "inputs_refused_total",      "Input messages refused.")                \
    X(BYTES_SENT,          "sent_bytes_total",          "Bytes sent to clients.")                 \
    X(BYTES_RECEIVED,      "received_bytes_total",      "Bytes received from clients.")           \
    X(BYTES_RECORDED,      "recorded_bytes_total",      "Bytes written to recordings.")           \
    X(BYTES_UNWRITTEN,     "recorder_queue_bytes",      "Bytes waiting for the disk.")            \
    X(RECORDERS_FAILING,   "recorders_failing",         "Rooms whose disk is stalled or full.")   \
    X(RECORDING_GAPS,      "recording_gaps_total",      "Stretches of play left unrecorded.")     \
    X(RECORDING_BYTES_LOST,"recording_lost_bytes_total","Bytes that never reached a recording.")  \
    X(RECORDING_SYNCS,     "recording_syncs_total",     "Times that a recording was synced.")     \
    X(RECORDINGS_REMOVED,  "recordings_removed_total",  "Recordings removed for the disk budget.")
// clang-format on

#define FO_METRIC_CONSTANT(constant, name, help) FO_##constant,
typedef enum fo_metric { FO_METRICS(FO_METRIC_CONSTANT) FO_METRIC_COUNT } fo_metric;

enum { FO_BUCKETS = 14 };

typedef struct fo_histogram {
    _Atomic uint64_t counts[FO_BUCKETS]; // Each alone, not with those before it.
    _Atomic fo_nanos sum;
} fo_histogram;

// Zeroed, it is ready.
typedef struct fo_metrics {
    _Atomic uint64_t values[FO_METRIC_COUNT];
    fo_histogram tick_time, tick_lateness;
    // Those that wait and those that are lost. If there are any at the end, the exit status says
    // so.
    _Atomic uint64_t bytes_not_on_disk;
} fo_metrics;

static inline void fo_count(fo_metrics *metrics, fo_metric metric, uint64_t amount) {
    atomic_fetch_add_explicit(&metrics->values[metric], amount, memory_order_relaxed);
}

void fo_histogram_add(fo_histogram *histogram, fo_nanos time);
void fo_metrics_write(const fo_metrics *metrics, fo_buffer *out);
