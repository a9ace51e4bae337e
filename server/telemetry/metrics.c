#include "server/telemetry/metrics.h"

#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>

// In microseconds. The last bucket has no bound.
static const uint32_t bounds[FO_BUCKETS - 1] = {25,   50,   100,   250,   500,    1000,   2000,
                                                4000, 8000, 16000, 50000, 250000, 1000000};

void fo_histogram_add(fo_histogram *histogram, fo_nanos time) {
    size_t bucket = 0;
    while (bucket < FO_BUCKETS - 1 && time > (fo_nanos)bounds[bucket] * 1000) {
        bucket++;
    }
    histogram->counts[bucket]++;
    histogram->sum += time;
}

static void introduce(fo_buffer *out, const char *name, const char *type, const char *help) {
    fo_buffer_format(out, "# HELP foliot_%s %s\n# TYPE foliot_%s %s\n", name, help, name, type);
}

static void write_seconds(fo_buffer *out, const char *name, const char *suffix, fo_nanos time) {
    fo_buffer_format(out, "foliot_%s%s %" PRIu64 ".%09" PRIu64 "\n", name, suffix, time / FO_SECOND,
                     time % FO_SECOND);
}

static void write_histogram(fo_buffer *out, const fo_histogram *histogram, const char *name,
                            const char *help) {
    introduce(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < FO_BUCKETS; i++) {
        count += histogram->counts[i];
        char bound[24] = "+Inf";
        if (i < FO_BUCKETS - 1) {
            (void)snprintf(bound, sizeof bound, "%g", bounds[i] / 1e6);
        }
        fo_buffer_format(out, "foliot_%s_bucket{le=\"%s\"} %" PRIu64 "\n", name, bound, count);
    }
    write_seconds(out, name, "_sum", histogram->sum);
    fo_buffer_format(out, "foliot_%s_count %" PRIu64 "\n", name, count);
}

static fo_nanos time_of(struct timeval time) {
    return (fo_nanos)time.tv_sec * FO_SECOND + (fo_nanos)time.tv_usec * 1000;
}

static void write_process(fo_buffer *out) {
    struct rusage usage = {0};
    size_t resident = 0;
    (void)getrusage(RUSAGE_SELF, &usage);
    (void)uv_resident_set_memory(&resident);
    introduce(out, "cpu_seconds_total", "counter", "Processor time used.");
    write_seconds(out, "cpu_seconds_total", "", time_of(usage.ru_utime) + time_of(usage.ru_stime));
    introduce(out, "resident_memory_bytes", "gauge", "Memory in use.");
    fo_buffer_format(out, "foliot_resident_memory_bytes %zu\n", resident);
}

void fo_metrics_write(const fo_metrics *metrics, fo_buffer *out) {
#define ROW(constant, name, help) {name, help},
    static const struct { const char *name, *help; } rows[] = {FO_METRICS(ROW)};

    for (size_t i = 0; i < FO_METRIC_COUNT; i++) {
        introduce(out, rows[i].name, strstr(rows[i].name, "_total") ? "counter" : "gauge",
                  rows[i].help);
        fo_buffer_format(out, "foliot_%s %" PRIu64 "\n", rows[i].name,
                         (uint64_t)metrics->values[i]);
    }
    write_histogram(out, &metrics->tick_time, "tick_duration_seconds",
                    "How long a tick took, with its recording and its frames.");
    write_histogram(out, &metrics->tick_lateness, "tick_lateness_seconds",
                    "How long after its deadline a tick began.");
    write_process(out);
}
