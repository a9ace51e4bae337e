// What `serve` and `view` share: the server's usual settings, starting from a file, and the run.
#pragma once

#include "server/hook.h"
#include "server/server.h"
#include "tools/art/art.h"
#include "tools/cli/cli.h"
#include "tools/hosting/tokens.h"

// A server on its way to running. Start with fo_serving_begin, and end with fo_serving_end.
typedef struct fo_serving {
    fo_server_def def;
    fo_buffer file;        // The save or recording that the first room starts from.
    fo_buffer second_file; // The one that it is compared with.
    fo_art art;
    fo_file_path art_folder; // Empty if there is none.
    fo_word token;
    bool is_token_made;
    fo_server *server;
    fo_file_path token_file, launcher; // Empty unless they were written.
} fo_serving;

// Reads --host, --port, --art and the operator token, and gives every other setting its default.
bool fo_serving_begin(fo_serving *serving, const fo_args *args, fo_error *error);
// Starts the first room from a file, at --from. If the def has no game, it gets the file's own.
bool fo_serving_start_from(fo_serving *serving, const fo_args *args, const char *path,
                           fo_error *error);
// The game of a save, or the last game of a recording. An error names `path`.
fo_game *fo_game_in_file(fo_bytes file, const char *path, fo_error *error);
// Unless --art was given, images come from the folder that this file is in.
void fo_serving_take_art_beside(fo_serving *serving, const char *path);
// Serves the images that `game` names in place of any others, and logs each that cannot be had.
bool fo_serving_show_art(fo_serving *serving, const fo_game *game, fo_error *error);
// Makes the server, which then listens. Attach any hooks before announcing it.
bool fo_serving_listen(fo_serving *serving, fo_error *error);
// Says where it is, runs it, and returns the exit status.
int fo_serving_run(fo_serving *serving);
// Returns `status`, unless part of a recording was lost, which is worse.
int fo_serving_end(fo_serving *serving, int status);

// Reloads the game at `path` whenever one of its images or `files`, which this takes, changes.
bool fo_watch_game(fo_serving *serving, const char *path, fo_paths *files, fo_error *error);
