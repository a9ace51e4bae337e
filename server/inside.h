// What the server's own files share. All of it is for the loop's thread.
#pragma once

#include "server/hook.h"
#include "server/server.h"

struct fo_server {
    fo_server_def def;
    fo_room_services services;
    fo_metrics metrics;
    fo_shared_game *game;
    fo_net *net;
    FO_LIST(fo_room *) rooms; // By name. Those that are closing stay until they are finished.
    fo_room *first_room;      // NULL once it is finished, or if a restart had no place for it.
    uint64_t rooms_opened;
    int folder_lock;
    fo_disk_writer *disk_writer; // NULL if nothing is written.
    const fo_source *site;
    size_t site_count;
    fo_buffer page; // The body of the last HTTP response, if it had to be made.

    uv_loop_t loop;
    uv_timer_t pulse;
    uv_signal_t interrupt, terminate;
    uv_async_t room_finished;
    fo_server_hook hooks[FO_MAX_SERVER_HOOKS];
    size_t hook_count;

    enum { FO_STARTING, FO_SERVING, FO_DRAINING, FO_STOPPING } phase;
    fo_nanos drain_deadline;
    bool has_failed;
};

// rooms.c
fo_room *fo_find_room(fo_server *server, const char *name); // NULL unless it is open.
// A room with the server's game and settings, and a random seed.
fo_room_def fo_usual_room(const fo_server *server, const char *name);
// Before the run, this opens the room at once. During it, the room starts with its first letter.
// On failure `code` is the error's.
fo_room *fo_add_room(fo_server *server, const fo_room_def *def, const char **code, fo_error *error);
void fo_remove_finished_rooms(fo_server *server);

// requests.c
void fo_route_request(fo_server *server, fo_caller caller, const char *own_room,
                      const fo_request *request, fo_bytes bytes);

// resume.c
bool fo_resume_rooms(fo_server *server, fo_error *error);

// lobby.c
fo_handler fo_lobby_handler(fo_server *server);

// site.c
fo_http_response fo_serve_http(void *context, const fo_http_request *request);
