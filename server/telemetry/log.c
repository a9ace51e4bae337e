#include "server/telemetry/log.h"

#include "server/system/clock.h"
#include "server/system/disk.h"
#include "sim/base/text.h"
#include "sim/state/writer.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_WAITING = 1024 * 1024 };

struct fo_log {
    bool is_json;
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t call;
    fo_buffer waiting;
    size_t dropped;
    bool is_stopping;
};

// Replaces what a terminal might obey, and what is not UTF-8.
static void sanitize(char *text) {
    size_t size = strlen(text);
    for (size_t at = 0; (at += fo_utf8_prefix(text + at, size - at)) < size;) {
        text[at] = '?';
    }
    for (char *at = text; *at; at++) {
        memset(at, '?', fo_control_size(at));
    }
}

static void add_line(fo_log *log, fo_log_level level, const char *room, const char *text) {
    static const char *const levels[] = {"info", "warning", "error"};
    int64_t now = fo_clock_unix_ms();
    struct tm date;
    char stamp[40];
    size_t size =
        strftime(stamp, sizeof stamp, "%FT%T", gmtime_r(&(time_t){(time_t)(now / 1000)}, &date));
    (void)snprintf(stamp + size, sizeof stamp - size, ".%03dZ", (int)(now % 1000));
    if (log->is_json) {
        fo_writer writer = fo_json_writer(&log->waiting);
        fo_write_map(&writer);
        fo_write_text(fo_key(&writer, "time"), stamp);
        fo_write_text(fo_key(&writer, "level"), levels[level]);
        if (room) {
            fo_write_text(fo_key(&writer, "room"), room);
        }
        fo_write_text(fo_key(&writer, "message"), text);
        fo_write_end(&writer);
    } else {
        fo_buffer_format(&log->waiting, "%s %-7s %s%s%s", stamp, levels[level], room ? room : "",
                         room ? ": " : "", text);
    }
    fo_buffer_text(&log->waiting, "\n");
}

static void drain(void *context) {
    fo_log *log = context;
    uv_mutex_lock(&log->lock);
    while (log->waiting.size > 0 || !log->is_stopping) {
        if (log->waiting.size == 0) {
            uv_cond_wait(&log->call, &log->lock);
            continue;
        }
        fo_buffer lines = log->waiting;
        log->waiting = (fo_buffer){0};
        if (log->dropped > 0) {
            char text[80];
            (void)snprintf(text, sizeof text, "dropped %zu lines of the log", log->dropped);
            add_line(log, FO_WARNING, NULL, text);
            log->dropped = 0;
        }
        uv_mutex_unlock(&log->lock);
        (void)fo_disk_append(STDERR_FILENO, lines.bytes, lines.size, NULL);
        fo_buffer_free(&lines);
        uv_mutex_lock(&log->lock);
    }
    uv_mutex_unlock(&log->lock);
}

fo_log *fo_log_create(bool is_json, fo_error *error) {
    fo_log *log = calloc(1, sizeof *log);
    if (log) {
        log->is_json = is_json;
        FO_ASSERT(uv_mutex_init(&log->lock) == 0 && uv_cond_init(&log->call) == 0);
    }
    if (!log || uv_thread_create(&log->thread, drain, log) != 0) {
        free(log);
        fo_fail_memory(error);
        return NULL;
    }
    return log;
}

void fo_log_destroy(fo_log *log) {
    if (!log) {
        return;
    }
    uv_mutex_lock(&log->lock);
    log->is_stopping = true;
    uv_cond_signal(&log->call);
    uv_mutex_unlock(&log->lock);
    (void)uv_thread_join(&log->thread);
    uv_cond_destroy(&log->call);
    uv_mutex_destroy(&log->lock);
    fo_buffer_free(&log->waiting);
    free(log);
}

void fo_log_write(fo_log *log, fo_log_level level, const char *room, const char *format, ...) {
    char text[2048];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
    sanitize(text);

    uv_mutex_lock(&log->lock);
    if (log->waiting.size < MAX_WAITING) {
        add_line(log, level, room, text);
        uv_cond_signal(&log->call);
    } else {
        log->dropped++;
    }
    if (log->waiting.failed) {
        fo_buffer_clear(&log->waiting);
        log->dropped++;
    }
    uv_mutex_unlock(&log->lock);
}

fo_sentence fo_error_sentence(const fo_error *error) {
    fo_sentence sentence;
    char place[32] = "";
    if (error->line > 0) {
        (void)snprintf(place, sizeof place, ":%u:%u", error->line, error->column);
    }
    (void)snprintf(sentence.text, sizeof sentence.text, "%s%s%s%s", error->file,
                   error->file[0] ? place : "", error->file[0] ? ": " : "", error->message);
    return sentence;
}

void fo_log_error(fo_log *log, fo_log_level level, const char *room, const char *what,
                  const fo_error *error) {
    fo_log_write(log, level, room, "%s: %s", what, fo_error_sentence(error).text);
}
