#include "server/room/results.h"

#include "sim/model/fields.h"
#include "sim/state/describe.h"

// Returns whether the game keeps any vars.
static bool write_kept_vars(fo_writer *out, const fo_table *players, size_t row) {
    fo_branch vars = fo_find_branch(players, "vars");
    if (vars.first < vars.end) {
        return fo_write_branch_value(out, players, vars, row, (fo_filter){.defaults = true});
    }
    fo_write_map(out);
    fo_write_end(out);
    return false;
}

void fo_report_result(const fo_room_context *room, const fo_world *world, fo_player_result result) {
    const fo_table *players = &fo_world_state(world).tables[FO_PLAYER_TABLE];
    size_t row;
    if (!fo_find_player_row(players, result.player, &row)) {
        return;
    }
    fo_buffer line = {0};
    fo_writer out = fo_json_writer(&line);
    fo_write_map(&out);
    fo_write_integer(fo_key(&out, "time"), fo_clock_unix_ms());
    fo_write_text(fo_key(&out, "room"), room->name);
    fo_write_text(fo_key(&out, "game"), fo_game_name(fo_world_game(world)));
    fo_write_integer(fo_key(&out, "tick"), fo_world_tick(world));
    fo_write_text(fo_key(&out, "outcome"), fo_world_get_name(world, FO_NONE, "outcome"));
    fo_write_text(fo_key(&out, "reason"), result.reason);
    fo_write_integer(fo_key(&out, "player"), result.player);
    fo_write_text(fo_key(&out, "name"), result.name);
    fo_write_bool(fo_key(&out, "ticket"), result.has_ticket);
    bool has_vars = write_kept_vars(fo_key(&out, "vars"), players, row);
    fo_write_end(&out);
    if (has_vars && !line.failed) {
        FO_ROOM_LOG(room, FO_INFO, "result: %s", line.bytes);
    }
    fo_buffer_text(&line, "\n");
    fo_disk_queue *queue = room->services->results;
    fo_sink file = queue ? fo_disk_queue_sink(queue) : (fo_sink){0};
    if (queue && (line.failed || !file.write(file.context, line.bytes, line.size))) {
        FO_ROOM_LOG(room, FO_ALARM, "the result of \"%s\" could not be written", result.name);
    }
    fo_buffer_free(&line);
}
