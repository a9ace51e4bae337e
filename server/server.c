// Starting, the loop's pulse, and stopping.
#include "server/inside.h"

#include "server/system/signals.h"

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
    fo_log_write(server->house.log, FO_INFO, NULL, "stopping");
    fo_exit_after(STOP_SECONDS, &server->metrics.values[FO_BYTES_UNWRITTEN]);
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
    fo_log_write(server->house.log, FO_INFO, NULL, "waiting for matches to end");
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

static bool build_house(fo_server *server, fo_error *error) {
    const fo_server_def *def = &server->def;
    fo_house *house = &server->house;
    *house = (fo_house){
        .max_players = def->max_players,
        .grace_time = def->grace_time,
        .empty_time = def->empty_time,
        .keeps_notes = def->resumes,
        .metrics = &server->metrics,
        .on_finished = ring_room_finished,
        .context = server,
    };
    // Rooms that are closing linger beside the open ones, for a moment.
    if (!(house->log = fo_log_create(def->logs_json, error)) ||
        !(house->pool = fo_pool_create(def->max_threads, 2 * def->max_rooms, error))) {
        return false;
    }
    fo_spooler_def spooler = {def->folder, def->rotate_bytes, def->budget_bytes, house->log,
                              house->metrics};
    return !def->folder || (house->spooler = fo_spooler_create(&spooler, error));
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
        .log = server->house.log,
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
    def->stage.edition = server->edition;
    if (server->def.resumes && !fo_resume_rooms(server, error)) {
        return false;
    }
    const char *code;
    server->first_room = fo_find_room(server, FO_MAIN_ROOM);
    return server->first_room || (server->first_room = fo_add_room(server, def, &code, error));
}

fo_server *fo_server_create(const fo_server_def *def, fo_error *error) {
    fo_edition *edition = fo_edition_create(def->game, error);
    fo_server *server = calloc(1, sizeof *server);
    if (!edition || !server || sodium_init() < 0 || uv_loop_init(&server->loop) != 0) {
        fo_edition_release(edition);
        free(server);
        fo_fail(error, FO_NO_MEMORY, "cannot start: out of memory or descriptors");
        return NULL;
    }
    server->def = *def;
    server->edition = edition;
    server->folder_lock = -1;
    json_object_seed(0); // Jansson would do it on first use, on whichever threads got there.
    fo_prepare_process();
    start_loop(server);
    if (!build_house(server, error) || !open_port(server, error) ||
        !open_first_rooms(server, error)) {
        fo_server_destroy(server);
        return NULL;
    }
    return server;
}

bool fo_server_run(fo_server *server) {
    server->phase = FO_SERVING;
    FO_EACH (room, server->rooms) {
        fo_room_wake(*room);
    }
    if (server->house.spooler) {
        fo_spooler_enforce_budget(server->house.spooler);
    }
    (void)uv_timer_start(&server->pulse, on_pulse, 0, PULSE_MS);
    (void)uv_run(&server->loop, UV_RUN_DEFAULT);
    return !server->has_failed;
}

void fo_server_destroy(fo_server *server) {
    if (!server) {
        return;
    }
    for (size_t i = 0; i < server->hook_count; i++) {
        if (server->hooks[i].close) {
            server->hooks[i].close(server->hooks[i].context);
        }
    }
    fo_pool_destroy(server->house.pool);
    fo_net_destroy(server->net);
    FO_EACH (room, server->rooms) {
        fo_room_destroy(*room);
    }
    fo_spooler_destroy(server->house.spooler);
    uv_close((uv_handle_t *)&server->pulse, NULL);
    uv_close((uv_handle_t *)&server->room_finished, NULL);
    uv_close((uv_handle_t *)&server->interrupt, NULL);
    uv_close((uv_handle_t *)&server->terminate, NULL);
    (void)uv_run(&server->loop, UV_RUN_DEFAULT);
    FO_ASSERT(uv_loop_close(&server->loop) == 0);
    fo_log_destroy(server->house.log);
    fo_exit_after(0, NULL);
    fo_disk_close(server->folder_lock);
    fo_edition_release(server->edition);
    fo_buffer_free(&server->page);
    FO_FREE(server->rooms);
    free(server);
}

const fo_address *fo_server_address(const fo_server *server) {
    return fo_net_address(server->net);
}

void fo_server_attach(fo_server *server, fo_server_hook hook) {
    FO_ASSERT(server->hook_count < FO_MAX_SERVER_HOOKS);
    server->hooks[server->hook_count++] = hook;
}

uv_loop_t *fo_server_loop(fo_server *server) {
    return &server->loop;
}

fo_log *fo_server_log(fo_server *server) {
    return server->house.log;
}
