// Reopening the rooms of an earlier run, each from its note and the recording that the note names.
#include "proto/json.h"
#include "server/inside.h"

#include "server/store/folder.h"

#include <stdio.h>
#include <string.h>

static bool reopen(fo_server *server, const char *name, const json_t *note, fo_buffer *bytes,
                   fo_error *error) {
    const char *file = json_string_value(json_object_get(note, FO_NOTE_RECORDING));
    if (!file || strchr(file, '/')) {
        return fo_fail(error, FO_BAD_FILE, "its note is damaged");
    }
    if (!fo_disk_read(fo_path_format("%s/%s", server->def.folder, file).text, bytes, error)) {
        return false;
    }
    if (fo_file_type_of((fo_bytes){bytes->bytes, bytes->size}) != FO_RECORDING_FILE) {
        return fo_fail(error, FO_BAD_FILE, "%s is not a recording", file);
    }
    bool is_first = strcmp(name, FO_MAIN_ROOM) == 0;
    fo_room_def def = is_first ? server->def.main : fo_usual_room(server, name);
    def.match.note = note;
    def.match.awaits_player = def.match.are_seats_free = false;
    def.match.session = (fo_room_session_def){.game = server->game,
                                              .keeps_file_game = true,
                                              .file = {bytes->bytes, bytes->size},
                                              .history_bytes = def.match.session.history_bytes};
    const char *code;
    return fo_add_room(server, &def, &code, error) != NULL;
}

// One room that cannot be resumed is no reason to lose the others.
static void resume_room(void *context, const char *file) {
    fo_server *server = context;
    const char *ending = strrchr(file, '.');
    char name[FO_MAX_WORD];
    (void)snprintf(name, sizeof name, "%.*s", ending ? (int)(ending - file) : 0, file);
    if (!ending || strcmp(ending, FO_NOTE_ENDING) != 0 || !fo_is_room_name(name)) {
        return;
    }
    fo_buffer bytes = {0};
    fo_error error;
    bool is_read = fo_disk_read(fo_note_path(server->def.folder, name).text, &bytes, &error);
    json_t *note = is_read ? fo_parse_json((fo_bytes){bytes.bytes, bytes.size}, 0, NULL) : NULL;
    if (!is_read || !reopen(server, name, note, &bytes, &error)) {
        fo_log_error(server->services.log, FO_ALARM, name, "cannot resume", &error);
    }
    json_decref(note);
    fo_buffer_free(&bytes);
}

bool fo_resume_rooms(fo_server *server, fo_error *error) {
    const char *folder = server->def.folder;
    if (!fo_disk_make_folder(folder, false, error) ||
        (server->folder_lock = fo_disk_lock_folder(folder, error)) < 0) {
        return false;
    }
    fo_disk_list(folder, resume_room, server);
    return true;
}
