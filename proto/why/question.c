#include "proto/why/question.h"

#include "proto/values.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <string.h>

enum { FIRST_WINDOW = 256 }; // Ticks searched at first; each further look goes twice as far back.

// Fields -----------------------------------------------------------------------------------------

const fo_table *fo_subject_table(const fo_question *question, const fo_world *world, size_t *row) {
    size_t table = FO_WORLD_TABLE;
    *row = 0;
    fo_id entity = question->def.entity;
    return !entity || fo_world_find(world, entity, &table, row)
               ? &fo_world_state(world).tables[table]
               : NULL;
}

// Whether the first `size` bytes of `name` are the first `length` of `path`, or their last parts.
static bool is_tail(const char *path, size_t length, const char *name, size_t size) {
    return length >= size && memcmp(path + length - size, name, size) == 0 &&
           (length == size || path[length - size - 1] == '.');
}

// The axis that a name such as "position.x" ends in, or -1.
static int axis_of(const char *name) {
    size_t size = strlen(name);
    return size > 2 && name[size - 2] == '.' && strchr("xyz", name[size - 1]) ? name[size - 1] - 'x'
                                                                              : -1;
}

bool fo_names_field(const fo_question *question, const char *name) {
    int axis = axis_of(name);
    const char *path = question->def.field;
    size_t length = strlen(path), whole = length;
    while (whole > 0 && path[whole - 1] >= '0' && path[whole - 1] <= '9') {
        whole--;
    }
    bool is_item = whole > 0 && whole < length && path[whole - 1] == '.'; // Its list changes it.
    return is_tail(path, length, name, strlen(name)) ||
           (is_item && is_tail(path, whole - 1, name, strlen(name))) ||
           (axis >= 0 && (question->axis < 0 || question->axis == axis) &&
            is_tail(path, length, name, strlen(name) - 2));
}

// By its whole path. A list is found by its first field.
static const fo_field *find_var(const fo_table *table, const char *path) {
    size_t size = strlen(path);
    for (const fo_field *field = table->fields; field < table->fields + table->field_count;
         field++) {
        if (strncmp(field->path, path, size) == 0 && fo_var_path_size(field) == size) {
            return field;
        }
    }
    return NULL;
}

static const fo_field *match_field(const fo_table *table, const char *name, int *axis) {
    const fo_field *best = find_var(table, name);
    *axis = -1;
    for (size_t i = 0; !best && i < table->field_count; i++) {
        const fo_field *field = &table->fields[i];
        if (is_tail(field->path, fo_var_path_size(field), name, strlen(name)) ||
            (strcmp(name, "state") == 0 && fo_starts_with(field->path, "states."))) {
            best = field;
        } else if (field->type == FO_VEC && (unsigned)axis_of(name) < field->width &&
                   is_tail(field->path, fo_var_path_size(field), name, strlen(name) - 2)) {
            best = field;
            *axis = axis_of(name);
        }
    }
    return best;
}

static bool choose_field(fo_question *question, fo_error *error) {
    size_t row;
    const char *name = question->def.field;
    const fo_table *table = fo_subject_table(question, fo_replay_world(question->replay), &row);
    const fo_field *field = match_field(table, name, &question->axis);
    if (field) {
        question->def.field = question->path = strndup(field->path, fo_var_path_size(field));
        return question->path || fo_fail_memory(error);
    }
    fo_guess guess = {.wrong = name};
    for (size_t i = 0; i < table->field_count; i++) {
        const char *path = table->fields[i].path, *dot = strrchr(path, '.');
        fo_guess_consider(&guess, path);
        fo_guess_consider(&guess, dot && strstr(path, "vars.") ? dot + 1 : NULL);
    }
    return fo_fail(error, FO_BAD_INPUT, "%s has no field \"%.100s\"%s",
                   question->def.entity ? table->name
                                        : "without --entity this is about the world, which",
                   name, fo_guess_hint(&guess));
}

void fo_read_field(const fo_question *question, const fo_world *world, fo_buffer *value) {
    fo_buffer_clear(value);
    size_t row;
    const fo_table *table = fo_subject_table(question, world, &row);
    const fo_field *field = table ? find_var(table, question->def.field) : NULL;
    fo_writer writer = fo_msgpack_writer(value);
    if (field && question->axis >= 0) {
        fo_write_number(&writer, fo_cell_at(table, field, (size_t)question->axis, row));
    } else if (field) {
        fo_write_var(&writer, table, field, row);
    }
}

bool fo_is_same_reading(const fo_buffer *a, const fo_buffer *b) {
    return a->size == b->size && (a->size == 0 || memcmp(a->bytes, b->bytes, a->size) == 0);
}

// Searching --------------------------------------------------------------------------------------

typedef struct search {
    const fo_question *question;
    bool is_found; // On the tick that has just been played.
} search;

static void watch_transition(void *context, const fo_note *note) {
    search *s = context;
    const fo_why_def *def = &s->question->def;
    s->is_found |= note->type == FO_NOTE_TAKEN && note->transition == def->transition &&
                   strcmp(note->machine, def->machine) == 0 && strcmp(note->state, def->state) == 0;
}

static bool search_window(const fo_question *question, int64_t first, int64_t last, int64_t *tick,
                          fo_error *error) {
    fo_replay *replay = question->replay;
    search s = {question};
    fo_buffer values[2] = {{0}};
    bool ok = fo_replay_seek(replay, first, error);
    if (!question->def.field) {
        fo_replay_observe(replay, (fo_observer){watch_transition, &s, question->def.entity});
    }
    for (size_t turn = 0; ok; turn++) {
        const fo_world *world = fo_replay_world(replay);
        if (question->def.field) {
            fo_read_field(question, world, &values[turn % 2]);
            ok = !values[turn % 2].failed || fo_fail_memory(error);
            s.is_found = turn > 0 && !fo_is_same_reading(&values[0], &values[1]);
        }
        *tick = s.is_found ? fo_world_tick(world) : *tick;
        if (!ok || fo_world_tick(world) >= last) {
            break;
        }
        s.is_found = false;
        ok = fo_replay_step(replay, error) || error->code == FO_INVARIANT;
    }
    fo_replay_observe(replay, (fo_observer){0});
    fo_buffer_free(&values[0]);
    fo_buffer_free(&values[1]);
    return ok;
}

bool fo_search_back(const fo_question *question, int64_t *tick, fo_error *error) {
    const fo_why_def *def = &question->def;
    int64_t last = FO_MIN(def->tick, fo_recording_about(def->recording)->last_tick);
    int64_t origin = question->origin->tick;
    bool ok = true;
    *tick = -1;
    for (int64_t window = FIRST_WINDOW; ok && *tick < 0 && last > origin; window *= 2) {
        if (def->progress) {
            def->progress(def->context, def->tick - last, def->tick - origin);
        }
        int64_t first = FO_MAX(last - window, origin);
        ok = search_window(question, first, last, tick, error);
        last = first;
    }
    return ok;
}

// Opening ----------------------------------------------------------------------------------------

// What was played before a load is another world's past, and a gap's ticks are not there to search.
static const fo_mark *find_origin(const fo_recording_info *about, int64_t tick) {
    const fo_mark *origin = NULL;
    for (const fo_mark *mark = about->marks; mark < about->marks + about->mark_count; mark++) {
        bool is_cut = mark->type != FO_MARK_BOOKMARK && mark->type != FO_MARK_FAILURE;
        bool is_break = mark->type == FO_MARK_LOAD || mark->type == FO_MARK_GAP;
        if (!mark->is_abandoned && mark->tick <= tick && is_cut && (!origin || is_break)) {
            origin = mark;
        }
    }
    FO_ASSERT(origin); // The first keyframe that survives has a cause.
    return origin;
}

bool fo_check_why_tick(const fo_recording *recording, int64_t *tick, fo_error *error) {
    const fo_recording_info *about = fo_recording_about(recording);
    int64_t last = about->last_tick + about->has_unfinished_tick;
    *tick = *tick == FO_LAST_TICK ? about->last_tick + about->hit_limit : *tick;
    if (*tick <= about->first_tick || *tick > last) {
        return fo_fail(error, FO_BAD_INPUT,
                       "it does not compute tick %" PRId64 "; it starts from tick %" PRId64
                       " and ends with tick %" PRId64,
                       *tick, about->first_tick, last);
    }
    const fo_mark *origin = find_origin(about, *tick);
    return origin->tick != *tick ||
           fo_fail(error, FO_BAD_INPUT,
                   "it does not compute tick %" PRId64 ", which comes from a %s", *tick,
                   fo_mark_name(origin->type));
}

static bool is_there(const fo_question *question) {
    size_t row;
    return fo_subject_table(question, fo_replay_world(question->replay), &row);
}

// The entity may have been removed in the very tick that is asked about.
static bool find_subject(const fo_question *question, fo_error *error) {
    int64_t tick = fo_world_tick(fo_replay_world(question->replay));
    if (!is_there(question) && tick > question->origin->tick &&
        !fo_replay_seek(question->replay, tick - 1, error)) {
        return false;
    }
    if (is_there(question)) {
        return true;
    }
    fo_question existence = *question;
    existence.def.field = "id";
    if (!fo_search_back(&existence, &tick, error)) {
        return false;
    }
    fo_id entity = question->def.entity;
    return tick < 0 ? fo_fail(error, FO_BAD_INPUT,
                              "there is no entity %" PRId64 " from tick %" PRId64 " to %" PRId64,
                              entity, question->origin->tick, question->def.tick)
                    : fo_fail(error, FO_BAD_INPUT,
                              "entity %" PRId64 " was removed at tick %" PRId64
                              "; ask with --at %" PRId64,
                              entity, tick, tick);
}

bool fo_question_open(fo_question *question, const fo_why_def *def, fo_error *error) {
    *question = (fo_question){*def, .axis = -1};
    if (!fo_check_why_tick(def->recording, &question->def.tick, error)) {
        return false;
    }
    const fo_recording_info *about = fo_recording_about(def->recording);
    question->origin = find_origin(about, question->def.tick);
    question->replay = fo_replay_create(&(fo_replay_def){def->recording, def->world},
                                        FO_MIN(question->def.tick, about->last_tick), error);
    return question->replay && find_subject(question, error) &&
           (!def->field || choose_field(question, error));
}

void fo_question_close(fo_question *question) {
    fo_replay_destroy(question->replay);
    free(question->path);
}
