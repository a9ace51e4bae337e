#include "proto/file/recovery.h"

#include <string.h>

// A version 1 recording has no spare copy of its game, so a damaged keyframe may hold the only one.
// The damage may well be elsewhere in that record, and the hashes of later ticks show if it is not.
static void salvage_game(fo_recovery *recovery, size_t from) {
    fo_bytes skipped = {recovery->cursor.file.data + from, recovery->cursor.at - from};
    fo_bytes game;
    if (fo_find_game(skipped, &game)) {
        recovery->game = game;
        recovery->is_game_doubtful = true;
    }
}

static void take_own_game(fo_recovery *recovery) {
    const fo_keyframe *frame = &recovery->frame;
    fo_bytes own = frame->game.size ? frame->game : frame->spare_game;
    if (!own.size) {
        return;
    }
    // Readers tell games apart by their address, so a copy of the same one keeps the old address.
    if (own.size != recovery->game.size || memcmp(own.data, recovery->game.data, own.size) != 0) {
        recovery->game = own;
    }
    recovery->is_game_doubtful = false;
}

// The damage may have hidden a change of game, so the checksum alone does not show that it loads.
static bool loads(fo_recovery *recovery, fo_error *error) {
    recovery->frame.game = recovery->game;
    fo_game *game = recovery->game.size ? fo_keyframe_game(&recovery->frame, false, error) : NULL;
    if (!game) {
        recovery->game = (fo_bytes){0};
        return false;
    }
    fo_world *world = fo_keyframe_world(&recovery->frame, &(fo_world_def){.game = game}, error);
    bool ok = world;
    fo_world_destroy(world);
    fo_game_destroy(game);
    return ok;
}

static bool read_keyframe(fo_recovery *recovery, fo_cursor *cursor, fo_error *error) {
    fo_bytes record;
    fo_unpacked scratch = {0};
    bool ok = fo_next_record(cursor, &record) == FO_RECORD_READ &&
              fo_read_keyframe(record, &scratch, &recovery->frame, error);
    fo_unpacked_free(&scratch);
    return ok;
}

bool fo_recover(fo_recovery *recovery, fo_error *error) {
    fo_error cause = {0};
    recovery->is_game_doubtful = false;
    while (cause.code != FO_NO_MEMORY && recovery->bad_records++ < FO_MOST_BAD_RECORDS) {
        size_t from = recovery->cursor.at;
        if (!fo_skip_to_keyframe(&recovery->cursor)) {
            break;
        }
        salvage_game(recovery, from);
        fo_cursor after = recovery->cursor;
        if (!read_keyframe(recovery, &after, &cause)) {
            continue;
        }
        if (fo_opens_file(&recovery->frame)) {
            break; // Another recording has been joined on to this one.
        }
        take_own_game(recovery);
        if (loads(recovery, &cause)) {
            recovery->cursor = after;
            return true;
        }
    }
    return fo_fail_part(error, &cause, "no whole keyframe follows the damage");
}
