// Starting, the loop's pulse, and stopping.
#include "server/inside.h"

#include "server/system/signals.h"

#include <inttypes.h>
#include <signal.h>
#include <sodium.h>

enum {
    PULSE_MS = 100,
    STOP_SECONDS = 4, // Supervisors allow five.
};

static void end_rooms(fo_server *server, fo_ending ending) {
    FO_EACH (room, server->rooms) {
        fo_room_end(*room, ending);
    }
}

static void stop_now(fo_server *server) {
    if (server->phase == FO_STOPPING) {
        return;
    }
    server->phase = FO_STOPPING;
    fo_log_write(server->services.log, FO_INFO, NULL, "stopping");
    fo_exit_after(STOP_SECONDS, &server->metrics.bytes_not_on_disk);
    end_rooms(server, FO_END_FOR_NOW);
    fo_net_stop(server->net);
}

void fo_server_stop(fo_server *server) {
    if (server->phase != FO_SERVING || server->def.drain_time == 0) {
        stop_now(server);
        return;
    }
    server->phase = FO_DRAINING;
    server->drain_deadline = fo_clock_now() + server->def.drain_time;
    fo_log_write(server->services.log, FO_INFO, NULL, "waiting for matches to end");
    end_rooms(server, FO_END_AFTER_MATCH);
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    (signal_number == SIGINT ? stop_now : fo_server_stop)(handle->data);
}

// A server that exists for one world ends with it, unless somebody is at work on the world.
static void follow_first_room(fo_server *server) {
    fo_room_facts facts = fo_room_about(server->first_room);
    bool is_alone = server->rooms.count == 1 && !server->def.creates_rooms;
    bool is_held = !facts.is_closing && (server->def.holds_failure || facts.is_attended);
    if (facts.is_failed && (facts.is_done || (is_alone && !is_held))) {
        server->has_failed = true;
        fo_room_end(server->first_room, FO_END_FOR_GOOD);
    }
    if (facts.is_done || server->has_failed) {
        stop_now(server);
    }
}

static void take_stock(fo_server *server) {
    if (server->phase == FO_SERVING && server->first_room) {
        follow_first_room(server);
    }
    fo_remove_finished_rooms(server);
    if (server->phase == FO_DRAINING &&
        (server->rooms.count == 0 || fo_clock_now() > server->drain_deadline)) {
        stop_now(server);
    }
    if (server->phase == FO_STOPPING && server->rooms.count + fo_net_count(server->net) == 0) {
        uv_stop(&server->loop);
    }
}

static void on_pulse(uv_timer_t *timer) {
    fo_server *server = timer->data;
    fo_net_sweep(server->net);
    for (size_t i = 0; i < server->hook_count; i++) {
        server->hooks[i].poll(server->hooks[i].context);
    }
    take_stock(server);
}

static void on_room_finished(uv_async_t *handle) {
    take_stock(handle->data);
}

static void ring_room_finished(void *context) {
    (void)uv_async_send(&((fo_server *)context)->room_finished);
}

// Signals are caught from here on, so one that comes before the run still stops it cleanly.
static void start_loop(fo_server *server) {
    uv_loop_t *loop = &server->loop;
    FO_ASSERT(uv_timer_init(loop, &server->pulse) == 0);
    FO_ASSERT(uv_async_init(loop, &server->room_finished, on_room_finished) == 0);
    FO_ASSERT(uv_signal_init(loop, &server->interrupt) == 0);
    FO_ASSERT(uv_signal_init(loop, &server->terminate) == 0);
    server->pulse.data = server->room_finished.data = server;
    server->interrupt.data = server->terminate.data = server;
    (void)uv_signal_start(&server->interrupt, on_signal, SIGINT);
    (void)uv_signal_start(&server->terminate, on_signal, SIGTERM);
}

static bool start_services(fo_server *server, fo_error *error) {
    const fo_server_def *def = &server->def;
    fo_room_services *services = &server->services;
    *services = (fo_room_services){
        .max_players = def->max_players,
        .max_room_bytes = def->max_room_bytes,
        .max_tick_time = def->max_tick_time,
        .grace_time = def->grace_time,
        .empty_time = def->empty_time,
        .keeps_notes = def->resumes,
        .metrics = &server->metrics,
        .on_finished = ring_room_finished,
        .context = server,
    };
    // Rooms that are closing linger beside the open ones, for a moment.
    if (!(services->log = fo_log_create(def->logs_json, error)) ||
        !(services->pool = fo_pool_create(def->max_threads, 2 * def->max_rooms, error))) {
        return false;
    }
    fo_disk_writer_def writer = {.folder = def->folder,
                                 .rotate_bytes = def->rotate_bytes,
                                 .budget_bytes = def->folder ? def->budget_bytes : 0,
                                 .sync_time = def->sync_time,
                                 .log = services->log,
                                 .metrics = services->metrics};
    if ((def->folder || def->results_path) &&
        !(server->disk_writer = fo_disk_writer_create(&writer, error))) {
        return false;
    }
    services->disk_writer = def->folder ? server->disk_writer : NULL;
    fo_disk_queue_def results = {.path = def->results_path, .opens_now = true, .is_log = true};
    return !def->results_path ||
           (services->results = fo_disk_queue_open(server->disk_writer, results, error));
}

static bool open_port(fo_server *server, fo_error *error) {
    const fo_server_def *def = &server->def;
    fo_net_def net = {
        .loop = &server->loop,
        .host = def->host,
        .port = def->port,
        .max_connections = def->max_connections,
        .io_threads = def->io_threads,
        .hello_time = def->hello_time,
        .stall_time = def->stall_time,
        .handler = fo_lobby_handler(server),
        .log = server->services.log,
        .metrics = &server->metrics,
    };
    if (!(server->net = fo_net_create(&net, error))) {
        return false;
    }
    if (fo_net_address(server->net)->is_loopback || def->gate.secret.is_set || def->gate.has_key ||
        def->is_public) {
        return true;
    }
    return fo_fail(error, FO_BAD_INPUT,
                   "%s is beyond loopback, where anyone could join: give --secret-file or "
                   "--ticket-key-file, or --public if that is what you want",
                   def->host);
}

static bool open_first_rooms(fo_server *server, fo_error *error) {
    fo_room_def *def = &server->def.main;
    def->name = FO_MAIN_ROOM;
    def->is_permanent = true;
    def->match.session.game = server->game;
    if (server->def.resumes && !fo_resume_rooms(server, error)) {
        return false;
    }
    server->first_room = fo_find_room(server, FO_MAIN_ROOM);
    if (!server->first_room && server->rooms.count >= server->def.max_rooms) {
        // An operator had closed it, and the rooms that were resumed have taken its place.
        fo_log_write(server->services.log, FO_INFO, NULL,
                     "the rooms that were resumed leave no place for \"" FO_MAIN_ROOM "\"");
        return true;
    }
    const char *code;
    return server->first_room || (server->first_room = fo_add_room(server, def, &code, error));
}

fo_server *fo_server_create(const fo_server_def *def, fo_error *error) {
    fo_shared_game *game = fo_shared_game_create(def->game, error);
    fo_server *server = calloc(1, sizeof *server);
    if (!game || !server || sodium_init() < 0 || uv_loop_init(&server->loop) != 0) {
        fo_shared_game_release(game);
        free(server);
        fo_fail(error, FO_NO_MEMORY, "cannot start: out of memory or descriptors");
        return NULL;
    }
    server->def = *def;
    server->game = game;
    server->folder_lock = -1;
    json_object_seed(0); // Jansson would do it on first use, on whichever threads got there.
    fo_prepare_process();
    start_loop(server);
    if (!start_services(server, error) || !open_port(server, error) ||
        !open_first_rooms(server, error)) {
        (void)fo_server_destroy(server);
        return NULL;
    }
    return server;
}

bool fo_server_run(fo_server *server) {
    server->phase = FO_SERVING;
    FO_EACH (room, server->rooms) {
        fo_room_wake(*room);
    }
    if (server->disk_writer) {
        fo_disk_writer_enforce_budget(server->disk_writer);
    }
    (void)uv_timer_start(&server->pulse, on_pulse, 0, PULSE_MS);
    (void)uv_run(&server->loop, UV_RUN_DEFAULT);
    return !server->has_failed;
}

// Finishes the files, and says whether they have all that was meant for them.
static bool stop_disk_writer(fo_server *server) {
    fo_disk_queue_close(server->services.results, false);
    fo_disk_writer_destroy(server->disk_writer);
    uint64_t lost = server->metrics.values[FO_RECORDING_BYTES_LOST];
    uint64_t gaps = server->metrics.values[FO_RECORDING_GAPS];
    if (lost > 0 || gaps > 0) {
        fo_log_write(server->services.log, FO_ALARM, NULL,
                     "not everything was recorded: %" PRIu64 " bytes were lost, with %" PRIu64
                     " gaps",
                     lost, gaps);
    }
    return lost == 0 && gaps == 0;
}

bool fo_server_destroy(fo_server *server) {
    if (!server) {
        return true;
    }
    for (size_t i = 0; i < server->hook_count; i++) {
        if (server->hooks[i].close) {
            server->hooks[i].close(server->hooks[i].context);
        }
    }
    fo_pool_destroy(server->services.pool);
    fo_net_destroy(server->net);
    FO_EACH (room, server->rooms) {
        fo_room_destroy(*room);
    }
    bool is_all_written = stop_disk_writer(server);
    uv_close((uv_handle_t *)&server->pulse, NULL);
    uv_close((uv_handle_t *)&server->room_finished, NULL);
    uv_close((uv_handle_t *)&server->interrupt, NULL);
    uv_close((uv_handle_t *)&server->terminate, NULL);
    (void)uv_run(&server->loop, UV_RUN_DEFAULT);
    FO_ASSERT(uv_loop_close(&server->loop) == 0);
    fo_log_destroy(server->services.log);
    fo_exit_after(0, NULL);
    fo_disk_close(server->folder_lock);
    fo_shared_game_release(server->game);
    fo_buffer_free(&server->page);
    FO_FREE(server->rooms);
    free(server);
    return is_all_written;
}

const fo_address *fo_server_address(const fo_server *server) {
    return fo_net_address(server->net);
}

void fo_server_attach(fo_server *server, fo_server_hook hook) {
    FO_ASSERT(server->hook_count < FO_MAX_SERVER_HOOKS);
    server->hooks[server->hook_count++] = hook;
}

fo_log *fo_server_log(fo_server *server) {
    return server->services.log;
}
