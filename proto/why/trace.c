// The rays and the path that one entity asked for in one tick, for the debugger to draw.

#include "proto/replay.h"
#include "proto/why/why.h"

enum { MOST_RAYS = 256 };

typedef struct ray {
    fo_vec from, to, point;
    bool is_found;
} ray;

typedef struct trace {
    FO_LIST(ray) rays;
    FO_LIST(fo_vec) path;
    bool is_out_of_memory;
} trace;

static void take_note(void *context, const fo_note *note) {
    trace *seen = context;
    const fo_vec *points = note->points;
    if (note->type == FO_NOTE_RAY && seen->rays.count < MOST_RAYS) {
        ray cast = {points[0], points[1], points[2], note->point_count > 3};
        seen->is_out_of_memory |= !FO_PUSH(seen->rays, cast);
    } else if (note->type == FO_NOTE_PATH) {
        seen->path.count = 0;
        for (size_t i = 0; i < note->point_count; i++) {
            seen->is_out_of_memory |= !FO_PUSH(seen->path, points[i]);
        }
    }
}

static void write_seen(fo_writer *out, int64_t tick, const trace *seen, unsigned dimensions) {
    fo_write_map(out);
    fo_write_integer(fo_key(out, "tick"), tick);
    fo_write_list(fo_key(out, "rays"));
    FO_EACH (cast, seen->rays) {
        fo_write_map(out);
        fo_write_vec(fo_key(out, "from"), cast->from, dimensions);
        fo_write_vec(fo_key(out, "to"), cast->to, dimensions);
        fo_write_vec(fo_key(out, "point"), cast->point, dimensions);
        fo_write_bool(fo_key(out, "found"), cast->is_found);
        fo_write_end(out);
    }
    fo_write_end(out);
    fo_write_list(fo_key(out, "path"));
    FO_EACH (point, seen->path) {
        fo_write_vec(out, *point, dimensions);
    }
    fo_write_end(out);
    fo_write_end(out);
}

bool fo_write_trace(const fo_why_def *def, fo_writer *out, fo_error *error) {
    int64_t tick = def->tick;
    if (!fo_check_why_tick(def->recording, &tick, error)) {
        return false;
    }
    fo_replay *replay =
        fo_replay_create(&(fo_replay_def){def->recording, def->world}, tick - 1, error);
    if (!replay) {
        return false;
    }
    unsigned dimensions = fo_game_dimensions(fo_world_game(fo_replay_world(replay)));
    trace seen = {0};
    fo_error cause;
    fo_replay_observe(replay, (fo_observer){take_note, &seen, def->entity});
    bool ok = (fo_replay_step(replay, &cause) || cause.code == FO_INVARIANT ||
               fo_pass_on(error, &cause)) &&
              (!seen.is_out_of_memory || fo_fail_memory(error));
    if (ok) {
        write_seen(out, tick, &seen, dimensions);
    }
    FO_FREE(seen.rays);
    FO_FREE(seen.path);
    fo_replay_destroy(replay);
    return ok;
}
