#include "server/admission/gate.h"
#include "server/system/base64.h"
#include "tools/hosting/control.h"
#include "tools/play/outputs.h"

#include <inttypes.h>
#include <string.h>

static bool is_true(const json_t *map, const char *key) {
    return json_is_true(json_object_get(map, key));
}

bool fo_show_status(fo_control *control) {
    const json_t *status = control->result;
    int64_t tick = fo_whole_at(status, "tick"), players = fo_whole_at(status, "players");
    int64_t spectators = fo_whole_at(status, "spectators");
    unsigned rate = (unsigned)FO_MAX(fo_whole_at(status, "tick_rate"), 1);
    fo_paint(stdout, FO_BOLD, "%s", fo_text_at(status, "room"));
    fo_print(stdout, ": %s, %s, %s at tick %" PRId64 " (%s)\n", fo_text_at(status, "game"),
             fo_text_at(status, "mode"), is_true(status, "paused") ? "paused" : "running", tick,
             fo_time_label(tick, rate).text);
    fo_print(stdout,
             "history %" PRId64 " to %" PRId64 "; %" PRId64 " player%s, %" PRId64
             " spectator%s; recorder %s; hash %s\n",
             fo_whole_at(status, "first"), fo_whole_at(status, "last"), players,
             fo_plural((uint64_t)players), spectators, fo_plural((uint64_t)spectators),
             fo_text_at(status, "recorder"), fo_text_at(status, "hash"));
    if (fo_text_at(status, "failure")[0]) {
        fo_paint(stdout, FO_RED, "stopped: %s\n", fo_text_at(status, "failure"));
    }
    const char *notice = fo_text_at(json_object_get(status, "notice"), "text");
    if (notice[0]) {
        fo_paint(stdout, FO_RED, "%s\n", notice);
    }
    return true;
}

bool fo_show_marks(fo_control *control) {
    size_t i;
    json_t *mark;
    json_array_foreach (json_object_get(control->result, "marks"), i, mark) {
        fo_print(stdout, "%8" PRId64 "  %-8s  %s", fo_whole_at(mark, "tick"),
                 fo_text_at(mark, "type"), fo_text_at(mark, "name"));
        int64_t number = fo_whole_at(mark, "wave") + fo_whole_at(mark, "entity");
        if (number > 0) {
            fo_print(stdout, " %" PRId64, number);
        }
        if (fo_whole_at(mark, "player") > 0) {
            fo_print(stdout, " (player %" PRId64 ")", fo_whole_at(mark, "player"));
        }
        if (fo_whole_at(mark, "until") > 0) {
            fo_print(stdout, " (until %" PRId64 ")", fo_whole_at(mark, "until"));
        }
        fo_print(stdout, "\n");
    }
    return true;
}

bool fo_show_rooms(fo_control *control) {
    fo_paint(stdout, FO_BOLD, "%-24s %-16s %9s %8s %11s  %s\n", "room", "game", "tick", "players",
             "spectators", "state");
    size_t i;
    json_t *room;
    json_array_foreach (json_object_get(control->result, "rooms"), i, room) {
        const char *state = is_true(room, "paused") ? "paused" : "running";
        fo_print(stdout, "%-24s %-16s %9" PRId64 " %8" PRId64 " %11" PRId64 "  %s\n",
                 fo_text_at(room, "room"), fo_text_at(room, "game"), fo_whole_at(room, "tick"),
                 fo_whole_at(room, "players"), fo_whole_at(room, "spectators"),
                 is_true(room, "failed") ? "failed" : state);
    }
    return true;
}

bool fo_show_json(fo_control *control) {
    fo_remote_print_result(&control->remote);
    return true;
}

bool fo_show_nothing(fo_control *control) {
    (void)control;
    return true;
}

bool fo_show_link(fo_control *control) {
    const char *room = fo_flag_text(control->args, "room");
    fo_file_path link =
        fo_page_address(&control->remote.address, strcmp(room, FO_MAIN_ROOM) == 0 ? NULL : room,
                        control->remote.token.text);
    fo_print(stdout, "%s\n", link.text);
    return true;
}

bool fo_keep_data(fo_control *control) {
    const char *text = fo_text_at(control->result, "data"), *path = control->words[0];
    fo_buffer file = {0};
    bool is_kept =
        fo_read_base64(text, strlen(text), &file) ||
        (file.failed ? fo_fail_memory(&control->error)
                     : fo_fail(&control->error, FO_IO, "the server's data is not base64"));
    is_kept =
        is_kept &&
        fo_check_output(path, fo_file_type_of((fo_bytes){file.bytes, file.size}), &(fo_paths){0},
                        fo_flag_given(control->args, "force"), &control->error) &&
        fo_write_buffer(path, &file, &control->error);
    fo_buffer_free(&file);
    if (!is_kept) {
        return false;
    }
    bool is_save = json_object_get(control->result, "tick");
    int64_t first = fo_whole_at(control->result, is_save ? "tick" : "first");
    int64_t last = fo_whole_at(control->result, is_save ? "tick" : "last");
    if (fo_flag_given(control->args, "json")) {
        fo_print(stdout, "{\"first\":%" PRId64 ",\"last\":%" PRId64 "}\n", first, last);
    } else if (is_save) {
        fo_print(stderr, "saved tick %" PRId64 " to %s\n", last, path);
    } else {
        fo_print(stderr, "wrote ticks %" PRId64 " to %" PRId64 " to %s\n", first, last, path);
    }
    return true;
}
