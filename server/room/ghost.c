#include "server/room/ghost.h"

static bool open_file(fo_ghost *ghost, fo_bytes file, const fo_room_session_def *own,
                      fo_error *error) {
    if (fo_file_type_of(file) != FO_RECORDING_FILE) {
        if (!fo_load(&(fo_load_def){.file = file, .world = own->world}, &ghost->save, error)) {
            return false;
        }
        ghost->range.first = ghost->range.last = fo_world_tick(ghost->save.world);
        return true;
    }
    if (!(ghost->recording = fo_recording_open(file, error))) {
        return false;
    }
    fo_recording_warn(ghost->recording, own->listener);
    const fo_recording_info *about = fo_recording_about(ghost->recording);
    ghost->range = (fo_tick_range){about->first_tick, about->last_tick};
    fo_replay_def def = {.recording = ghost->recording, .world = own->world};
    ghost->replay = fo_replay_create(&def, FO_FIRST_TICK, error);
    return ghost->replay != NULL;
}

// Two recordings are compared by their hashes. A save can be compared only at its own tick.
static int64_t find_difference(fo_ghost *ghost, fo_room_session *session) {
    if (ghost->recording && session->replay) {
        return fo_first_difference(session->recording, ghost->recording, 0);
    }
    fo_tick_range range = fo_room_session_range(session);
    int64_t tick =
        session->replay ? FO_MIN(FO_MAX(ghost->range.first, range.first), range.last) : range.last;
    const fo_world *own = fo_room_session_peek(session, tick, NULL);
    const fo_world *other = fo_ghost_at(ghost, tick, NULL);
    bool is_same = own && other && fo_world_hash(own) == fo_world_hash(other);
    fo_room_session_settle(session);
    return is_same ? -1 : tick;
}

bool fo_ghost_open(fo_ghost *ghost, const fo_ghost_def *def, fo_room_session *session,
                   fo_error *error) {
    if (!def->file.data) {
        return true;
    }
    if (!open_file(ghost, def->file, &session->def, error)) {
        return false;
    }
    ghost->name = def->name;
    ghost->difference = find_difference(ghost, session);
    return true;
}

void fo_ghost_close(fo_ghost *ghost) {
    fo_replay_destroy(ghost->replay);
    fo_recording_close(ghost->recording);
    fo_loaded_free(&ghost->save);
    *ghost = (fo_ghost){0};
}

const fo_world *fo_ghost_at(fo_ghost *ghost, int64_t tick, fo_error *error) {
    if (!ghost->replay) {
        return ghost->save.world;
    }
    return fo_replay_seek(ghost->replay, tick, error) ? fo_replay_world(ghost->replay) : NULL;
}
