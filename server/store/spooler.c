#include "server/store/spooler.h"

#include "server/store/folder.h"

#include <string.h>

#define PERIOD (100 * FO_MILLISECOND) // What a kill can lose, and how many writes a room costs.
#define STALL_TIME (2 * FO_SECOND)

enum {
    MAX_WAITING = 4 << 20, // A spool with more refuses. One write may be of any size.
    KEPT_CAPACITY = 64 << 10,
    BUDGET_CHECKS = 16, // The folder is measured each time this share of the budget is written.
};

struct fo_spool {
    fo_spooler *spooler;
    char *room, *path;
    bool is_in_folder;
    fo_nanos opened_at;
    uint64_t size; // All that it has taken; the room's thread's.
    atomic_bool has_failed;
    _Atomic fo_nanos waiting_since; // Of the oldest byte that is not in the file; or FO_NEVER.

    uv_mutex_t lock; // Guards this group.
    fo_buffer waiting, note;
    bool is_closed, is_forgotten;

    // The spooler's thread's.
    fo_spool *next;
    int file;
    fo_buffer writing, writing_note;
    size_t written;
};

struct fo_spooler {
    fo_spooler_def def;
    uv_thread_t thread;
    atomic_size_t open_count;
    atomic_bool has_budget;

    uv_mutex_t lock; // Guards this group.
    uv_cond_t call;
    fo_spool *arrivals; // Newest first.
    bool is_called, is_stopping;

    // The spooler's thread's.
    fo_spool *spools; // Oldest first.
    uint64_t unmeasured_bytes;
};

// The spooler's thread ---------------------------------------------------------------------------

static bool create_file(fo_spool *spool, fo_error *error) {
    if (spool->file < 0 &&
        (!spool->is_in_folder || fo_disk_make_folder(spool->spooler->def.folder, false, error))) {
        spool->file = fo_disk_create(spool->path, error);
    }
    return spool->file >= 0;
}

// What the disk refuses is kept and offered again, so that the file never has a hole.
static bool write_out(fo_spool *spool, fo_error *error) {
    fo_spooler *spooler = spool->spooler;
    fo_buffer *bytes = &spool->writing;
    if (spool->written < bytes->size && create_file(spool, error)) {
        size_t size = fo_disk_append(spool->file, bytes->bytes + spool->written,
                                     bytes->size - spool->written, error);
        spool->written += size;
        spooler->unmeasured_bytes += size;
        fo_count(spooler->def.metrics, FO_BYTES_RECORDED, size);
        spooler->def.metrics->values[FO_BYTES_UNWRITTEN] -= size;
    }
    if (spool->written < bytes->size) {
        return false;
    }
    spool->written = 0;
    (bytes->capacity > KEPT_CAPACITY ? fo_buffer_free : fo_buffer_clear)(bytes);
    return true;
}

// A room's note is its newest spool's, even while a slow room of the same name is still closing.
static bool owns_note(const fo_spool *spool) {
    for (const fo_spool *newer = spool->next; newer; newer = newer->next) {
        if (strcmp(newer->room, spool->room) == 0) {
            return false;
        }
    }
    return true;
}

static bool write_note(fo_spool *spool, fo_error *error) {
    fo_buffer *note = &spool->writing_note;
    if (note->size > 0 && owns_note(spool) &&
        !fo_disk_write_private(fo_note_path(spool->spooler->def.folder, spool->room).text,
                               note->bytes, note->size, error)) {
        return false;
    }
    fo_buffer_free(note);
    return true;
}

static void swap(fo_buffer *a, fo_buffer *b) {
    fo_buffer held = *a;
    *a = *b;
    *b = held;
}

// Returns false once the spool is closed and nothing more can be done for it.
static bool flush(fo_spool *spool) {
    fo_error error = {0};
    bool is_written = write_out(spool, &error);

    uv_mutex_lock(&spool->lock);
    bool is_closed = spool->is_closed;
    if (is_written) {
        swap(&spool->waiting, &spool->writing);
        if (spool->note.size > 0) {
            swap(&spool->note, &spool->writing_note);
            fo_buffer_free(&spool->note);
        }
    }
    uv_mutex_unlock(&spool->lock);

    is_written = is_written && write_out(spool, &error) && write_note(spool, &error);
    if (is_written) {
        uv_mutex_lock(&spool->lock);
        spool->waiting_since = spool->waiting.size > 0 ? fo_clock_now() : FO_NEVER;
        uv_mutex_unlock(&spool->lock);
    } else if (!spool->has_failed) {
        fo_log_write(spool->spooler->def.log, FO_ALARM, spool->room, "cannot record to %s: %s",
                     spool->path, error.message);
    }
    spool->has_failed = !is_written;
    return !is_closed;
}

static void destroy_spool(fo_spool *spool) {
    const fo_spooler_def *def = &spool->spooler->def;
    size_t lost = spool->waiting.size + spool->writing.size - spool->written;
    if (lost > 0) {
        fo_log_write(def->log, FO_ALARM, spool->room, "the last %zu bytes of %s are lost", lost,
                     spool->path);
        def->metrics->values[FO_BYTES_UNWRITTEN] -= lost;
    }
    if (spool->is_forgotten && owns_note(spool)) {
        (void)fo_disk_remove(fo_note_path(def->folder, spool->room).text);
    }
    fo_disk_close(spool->file);
    fo_buffer_free(&spool->waiting);
    fo_buffer_free(&spool->writing);
    fo_buffer_free(&spool->note);
    fo_buffer_free(&spool->writing_note);
    uv_mutex_destroy(&spool->lock);
    free(spool->room);
    free(spool->path);
    free(spool);
}

static void flush_all(fo_spooler *spooler, fo_spool *arrivals) {
    fo_spool **end = &spooler->spools;
    while (*end) {
        end = &(*end)->next;
    }
    for (fo_spool *spool; (spool = arrivals); *end = spool) {
        arrivals = spool->next;
        spool->next = *end;
    }
    for (fo_spool **link = &spooler->spools, *spool; (spool = *link);) {
        if (flush(spool)) {
            link = &spool->next;
        } else {
            *link = spool->next;
            destroy_spool(spool);
        }
    }
}

static void keep_budget(fo_spooler *spooler) {
    const fo_spooler_def *def = &spooler->def;
    uint64_t step = def->budget_bytes / BUDGET_CHECKS;
    if (spooler->has_budget && spooler->unmeasured_bytes >= step) {
        spooler->unmeasured_bytes = 0;
        fo_count(def->metrics, FO_RECORDINGS_REMOVED,
                 fo_prune_recordings(def->folder, def->budget_bytes - step, def->log));
    }
}

static void work(void *context) {
    fo_spooler *spooler = context;
    for (bool is_last = false; !is_last;) {
        uv_mutex_lock(&spooler->lock);
        if (!spooler->is_called) {
            fo_clock_wait(&spooler->call, &spooler->lock, fo_clock_now() + PERIOD);
        }
        fo_spool *arrivals = spooler->arrivals;
        spooler->arrivals = NULL;
        spooler->is_called = false;
        is_last = spooler->is_stopping;
        uv_mutex_unlock(&spooler->lock);
        flush_all(spooler, arrivals);
        keep_budget(spooler);
    }
}

// Other threads -----------------------------------------------------------------------------------

static void call(fo_spooler *spooler, bool to_stop) {
    uv_mutex_lock(&spooler->lock);
    spooler->is_called = true;
    spooler->is_stopping |= to_stop;
    uv_cond_signal(&spooler->call);
    uv_mutex_unlock(&spooler->lock);
}

fo_spooler *fo_spooler_create(const fo_spooler_def *def, fo_error *error) {
    fo_spooler *spooler = calloc(1, sizeof *spooler);
    if (spooler) {
        spooler->def = *def;
        spooler->unmeasured_bytes = def->budget_bytes / BUDGET_CHECKS;
        FO_ASSERT(uv_mutex_init(&spooler->lock) == 0 && uv_cond_init(&spooler->call) == 0);
    }
    if (!spooler || uv_thread_create(&spooler->thread, work, spooler) != 0) {
        free(spooler);
        fo_fail_memory(error);
        return NULL;
    }
    return spooler;
}

void fo_spooler_destroy(fo_spooler *spooler) {
    if (spooler) {
        call(spooler, true);
        (void)uv_thread_join(&spooler->thread);
        uv_cond_destroy(&spooler->call);
        uv_mutex_destroy(&spooler->lock);
        free(spooler);
    }
}

void fo_spooler_enforce_budget(fo_spooler *spooler) {
    spooler->has_budget = spooler->def.budget_bytes > 0;
}

fo_spool *fo_spool_open(fo_spooler *spooler, fo_spool_def def, fo_error *error) {
    fo_spool *spool = malloc(sizeof *spool);
    char *room = strdup(def.room);
    char *path = strdup(def.path ? def.path : fo_fresh_path(spooler->def.folder, def.room).text);
    if (!spool || !room || !path) {
        free(spool);
        free(room);
        free(path);
        fo_fail_memory(error);
        return NULL;
    }
    *spool = (fo_spool){
        .spooler = spooler,
        .room = room,
        .path = path,
        .is_in_folder = !def.path,
        .opened_at = fo_clock_now(),
        .waiting_since = FO_NEVER,
        .file = -1,
    };
    FO_ASSERT(uv_mutex_init(&spool->lock) == 0);
    if (def.opens_now && !create_file(spool, error)) {
        destroy_spool(spool);
        return NULL;
    }
    spooler->open_count++;
    uv_mutex_lock(&spooler->lock);
    spool->next = spooler->arrivals;
    spooler->arrivals = spool;
    uv_mutex_unlock(&spooler->lock);
    return spool;
}

void fo_spool_close(fo_spool *spool, bool forget) {
    if (!spool) {
        return;
    }
    spool->spooler->open_count--;
    uv_mutex_lock(&spool->lock);
    spool->is_closed = true;
    spool->is_forgotten = forget;
    uv_mutex_unlock(&spool->lock);
}

static bool take(void *context, const void *bytes, size_t size) {
    fo_spool *spool = context;
    uv_mutex_lock(&spool->lock);
    bool is_taken = spool->waiting.size <= MAX_WAITING;
    if (is_taken) {
        fo_buffer_add(&spool->waiting, bytes, size);
        is_taken = !spool->waiting.failed;
        spool->waiting.failed = false; // What it held is still whole.
    }
    if (is_taken) {
        fo_count(spool->spooler->def.metrics, FO_BYTES_UNWRITTEN, size);
        spool->size += size;
        if (spool->waiting_since == FO_NEVER) {
            spool->waiting_since = fo_clock_now();
        }
    }
    uv_mutex_unlock(&spool->lock);
    return is_taken;
}

fo_sink fo_spool_sink(fo_spool *spool) {
    return (fo_sink){take, spool};
}

const char *fo_spool_path(const fo_spool *spool) {
    return spool->path;
}

void fo_spool_leave_note(fo_spool *spool, const fo_buffer *note) {
    uv_mutex_lock(&spool->lock);
    fo_buffer_clear(&spool->note);
    fo_buffer_add(&spool->note, note->bytes, note->size);
    uv_mutex_unlock(&spool->lock);
    call(spool->spooler, false); // A client may already hold a token that only this note knows.
}

bool fo_spool_is_failing(const fo_spool *spool, fo_nanos now) {
    fo_nanos since = spool->waiting_since;
    return spool->has_failed || (since != FO_NEVER && now > since + STALL_TIME);
}

// Open files cannot be removed, so together they may take only half of the budget.
bool fo_spool_should_rotate(const fo_spool *spool, fo_nanos now) {
    const fo_spooler *spooler = spool->spooler;
    uint64_t most = spooler->def.rotate_bytes ? spooler->def.rotate_bytes : UINT64_MAX;
    if (spooler->def.budget_bytes) {
        uint64_t share = spooler->def.budget_bytes / 2 / spooler->open_count;
        most = FO_MIN(most, share);
    }
    // Names go by the second, and a file should hold some play beside its first keyframe.
    return spool->is_in_folder && spool->size >= most && now > spool->opened_at + FO_SECOND &&
           !fo_spool_is_failing(spool, now);
}
