#include "tools/hosting/serving.h"

#include "sim/base/text.h"
#include "tools/play/archive.h"

#include <string.h>

bool fo_serving_begin(fo_serving *serving, const fo_args *args, fo_error *error) {
    *serving = (fo_serving){.def = {
                                .host = fo_flag_text(args, "host"),
                                .port = (unsigned)fo_flag_whole(args, "port"),
                                .max_rooms = 1,
                                .max_players = 64,
                                .max_connections = 64,
                                .max_threads = 1,
                                .hello_time = 10 * FO_SECOND,
                                .stall_time = 120 * FO_SECOND,
                                .grace_time = 10 * FO_SECOND,
                                .max_tick_time = 10 * FO_SECOND,
                                .main.match.session.history_bytes = 64 << 20,
                            }};
    const char *art_folder = fo_flag_text(args, "art");
    if (art_folder && !fo_art_check_folder(art_folder, error)) {
        return false;
    }
    serving->art_folder = fo_path_format("%s", art_folder ? art_folder : "");
    if (!fo_read_operator_token(args, &serving->token, error)) {
        return false;
    }
    serving->is_token_made = !serving->token.text[0];
    if (serving->is_token_made) {
        memcpy(serving->token.text, fo_random_token().text, sizeof(fo_token));
    }
    serving->def.gate.operator_token = fo_secret_of(serving->token.text);
    return true;
}

static fo_game *game_in(fo_bytes file, fo_error *error) {
    if (fo_file_type_of(file) == FO_RECORDING_FILE) {
        fo_recording *recording = fo_recording_open(file, error);
        fo_game *game = recording
                            ? fo_recording_game(recording, fo_recording_about(recording)->last_tick,
                                                false, error)
                            : NULL;
        fo_recording_close(recording);
        return game;
    }
    fo_loaded loaded;
    (void)fo_load(&(fo_load_def){.file = file}, &loaded, error);
    fo_world_destroy(loaded.world);
    return loaded.game;
}

fo_game *fo_game_in_file(fo_bytes file, const char *path, fo_error *error) {
    fo_game *game = game_in(file, error);
    if (!game && !error->file[0]) {
        (void)snprintf(error->file, sizeof error->file, "%s", path);
    }
    return game;
}

static bool find_tick(fo_room_session_def *session, const char *path, const char *text,
                      fo_error *error) {
    if (fo_file_type_of(session->file) != FO_RECORDING_FILE) {
        return fo_fail(error, FO_BAD_INPUT, "--from needs a recording, and %s is not one", path);
    }
    fo_archive archive = {path, session->file, fo_recording_open(session->file, error)};
    bool ok = archive.recording && fo_archive_tick(&archive, text, &session->tick, error);
    fo_archive_close(&archive);
    return ok;
}

bool fo_serving_start_from(fo_serving *serving, const fo_args *args, const char *path,
                           fo_error *error) {
    fo_server_def *def = &serving->def;
    fo_room_session_def *session = &def->main.match.session;
    if (!fo_read_file(path, FO_MAX_DATA_FILE, &serving->file, error)) {
        return false;
    }
    session->file = (fo_bytes){serving->file.bytes, serving->file.size};
    session->has_tick = fo_flag_given(args, "from");
    session->keeps_file_game = !def->game;
    if (!def->game && !(def->game = fo_game_in_file(session->file, path, error))) {
        return false;
    }
    return !session->has_tick || find_tick(session, path, fo_flag_text(args, "from"), error);
}

static bool leave_file(unsigned port, const char *ending, const fo_file_path *text,
                       fo_file_path *written, fo_error *error) {
    fo_file_path path;
    if (!fo_token_path(port, ending, &path, error) ||
        !fo_disk_write_private(path.text, text->text, strlen(text->text), error)) {
        return false;
    }
    *written = path;
    return true;
}

// The launcher takes a browser to the debugger without the token being printed or typed.
static void leave_token(fo_serving *serving) {
    const fo_address *address = fo_server_address(serving->server);
    fo_file_path line = fo_path_format("%s\n", serving->token.text);
    fo_file_path page = fo_path_format("<!doctype html>\n<title>foliot</title>\n"
                                       "<meta http-equiv=\"refresh\" content=\"0; url=%s\">\n",
                                       fo_page_address(address, NULL, serving->token.text).text);
    fo_error error;
    if (!leave_file(address->port, ".token", &line, &serving->token_file, &error) ||
        !leave_file(address->port, ".html", &page, &serving->launcher, &error)) {
        fo_log_error(fo_server_log(serving->server), FO_WARNING, NULL,
                     "nobody can operate this server without FOLIOT_OPERATOR_TOKEN", &error);
    }
}

void fo_serving_take_art_beside(fo_serving *serving, const char *path) {
    int size = (int)fo_folder_size(path);
    if (!serving->art_folder.text[0]) {
        serving->art_folder = size ? fo_path_format("%.*s", size, path) : fo_path_format(".");
    }
}

bool fo_serving_show_art(fo_serving *serving, const fo_game *game, fo_error *error) {
    const char *folder = serving->art_folder.text[0] ? serving->art_folder.text : NULL;
    fo_art art = {0};
    size_t count;
    const fo_source *site =
        fo_art_gather(&art, game, folder, error) ? fo_art_site(&art, &count) : NULL;
    if (!site) {
        fo_art_free(&art);
        return fo_fail_memory(error);
    }
    fo_server_set_site(serving->server, site, count);
    fo_art_free(&serving->art);
    serving->art = art;
    FO_EACH (image, art.images) {
        if (image->warning[0]) {
            fo_log_write(fo_server_log(serving->server), FO_WARNING, NULL, "%s", image->warning);
        }
    }
    return true;
}

bool fo_serving_listen(fo_serving *serving, fo_error *error) {
    const fo_game *game = serving->def.game; // The server keeps it until a reload.
    serving->server = fo_server_create(&serving->def, error);
    serving->def.game = NULL;
    if (!serving->server || !fo_serving_show_art(serving, game, error)) {
        return false;
    }
    if (serving->is_token_made) {
        leave_token(serving);
    }
    return true;
}

int fo_serving_run(fo_serving *serving) {
    const fo_address *address = fo_server_address(serving->server);
    fo_print(stdout, "listening on %s\n", address->text);
    (void)fflush(stdout);
    fo_log *log = fo_server_log(serving->server);
    fo_log_write(log, FO_INFO, NULL, "open %s in a browser",
                 fo_page_address(address, NULL, NULL).text);
    if (serving->launcher.text[0]) {
        fo_log_write(log, FO_INFO, NULL,
                     "for the debugger, open file://%s, or paste the token in %s",
                     serving->launcher.text, serving->token_file.text);
    }
    return fo_server_run(serving->server) ? FO_EXIT_FINE : FO_EXIT_FINDING;
}

int fo_serving_end(fo_serving *serving, int status) {
    // The port is free by now, so the files may already be those of the next server.
    fo_word left;
    if (serving->token_file.text[0] && fo_read_token_file(serving->token_file.text, &left, NULL) &&
        strcmp(left.text, serving->token.text) == 0) {
        (void)fo_disk_remove(serving->token_file.text);
        (void)fo_disk_remove(serving->launcher.text);
    }
    bool is_all_written = fo_server_destroy(serving->server);
    fo_game_destroy(serving->def.game);
    fo_art_free(&serving->art);
    fo_buffer_free(&serving->file);
    fo_buffer_free(&serving->second_file);
    return is_all_written ? status : FO_EXIT_BAD;
}
