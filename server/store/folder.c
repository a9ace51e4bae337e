#include "server/store/folder.h"

#include "proto/json.h"
#include "server/system/clock.h"

#include <fnmatch.h>
#include <sodium.h>
#include <string.h>
#include <time.h>

#define DIGITS "[0-9][0-9]"
#define HEX "[0-9a-f][0-9a-f][0-9a-f]"
#define PATTERN DIGITS DIGITS DIGITS DIGITS "-" DIGITS DIGITS DIGITS "-*-" HEX HEX ".replay"

fo_file_path fo_fresh_path(const char *folder, const char *room) {
    struct tm date;
    char stamp[32];
    (void)strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S",
                   gmtime_r(&(time_t){(time_t)(fo_clock_unix_ms() / 1000)}, &date));
    return fo_path_format("%s/%s-%s-%06x.replay", folder, stamp, room,
                          (unsigned)randombytes_uniform(1U << 24));
}

fo_file_path fo_note_path(const char *folder, const char *room) {
    return fo_path_format("%s/%s" FO_NOTE_ENDING, folder, room);
}

typedef struct pruning {
    const char *folder;
    uint64_t budget, total;
    size_t removed;
    fo_log *log;
    json_t *needed; // A map whose keys are the recordings that notes name.
    bool is_unsure; // Some note could not be read, so any recording may be needed.
} pruning;

static void read_note(void *context, const char *name) {
    pruning *job = context;
    if (fnmatch("*" FO_NOTE_ENDING, name, 0) != 0) {
        return;
    }
    fo_file_path path = fo_path_format("%s/%s", job->folder, name);
    fo_buffer text = {0};
    fo_error error = {0};
    json_t *note = fo_disk_read(path.text, &text, &error)
                       ? fo_parse_json((fo_bytes){text.bytes, text.size}, 0, &error)
                       : NULL;
    const char *recording = json_string_value(json_object_get(note, FO_NOTE_RECORDING));
    if (recording && json_object_set_new(job->needed, recording, json_true()) != 0) {
        fo_fail_memory(&error);
    }
    // A note that is damaged, or has just gone, needs nothing.
    if (error.code != FO_OK && error.code != FO_BAD_INPUT && fo_disk_examine(path.text).version) {
        fo_log_error(job->log, FO_ALARM, NULL, "cannot keep to the disk budget", &error);
        job->is_unsure = true;
    }
    json_decref(note);
    fo_buffer_free(&text);
}

static void measure(void *context, const char *name) {
    pruning *job = context;
    if (fnmatch(PATTERN, name, 0) == 0) {
        job->total += fo_disk_examine(fo_path_format("%s/%s", job->folder, name).text).size;
    }
}

static void remove_if_over(void *context, const char *name) {
    pruning *job = context;
    if (job->total <= job->budget || fnmatch(PATTERN, name, 0) != 0 || job->is_unsure ||
        json_object_get(job->needed, name)) {
        return;
    }
    fo_file_path path = fo_path_format("%s/%s", job->folder, name);
    uint64_t size = fo_disk_examine(path.text).size;
    if (size <= job->total && fo_disk_remove(path.text)) {
        fo_log_write(job->log, FO_INFO, NULL, "removed %s to keep within the budget", path.text);
        job->total -= size;
        job->removed++;
    }
}

size_t fo_prune_recordings(const char *folder, uint64_t budget, fo_log *log) {
    pruning job = {.folder = folder, .budget = budget, .log = log};
    fo_disk_list(folder, measure, &job);
    if (job.total > budget) {
        job.needed = json_object();
        fo_disk_list(folder, read_note, &job);
        fo_disk_list(folder, remove_if_over, &job);
        json_decref(job.needed);
    }
    return job.removed;
}
