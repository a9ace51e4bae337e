#include "server/agones/agent.h"
#include "tools/hosting/serving.h"

#include <sodium.h>
#include <string.h>

enum { MAX_ALLOWED = 64 };

// The values of a flag that repeats, each of which may be a list with commas.
typedef struct allowed {
    fo_buffer text;
    const char *names[MAX_ALLOWED + 1];
} allowed;

typedef struct setup {
    fo_serving serving;
    allowed hosts, origins;
    fo_paths game_files;
    fo_agent *agent;
} setup;

static bool read_allowed(const fo_args *args, const char *flag, allowed *list, fo_error *error) {
    fo_buffer_text(&list->text, "");
    for (size_t i = 0; fo_flag_nth(args, flag, i); i++) {
        fo_buffer_format(&list->text, "%s,", fo_flag_nth(args, flag, i));
    }
    if (list->text.failed) {
        return fo_fail_memory(error);
    }
    char *rest = NULL, *name = strtok_r(list->text.bytes, ", ", &rest);
    for (size_t count = 0; name && count < MAX_ALLOWED; name = strtok_r(NULL, ", ", &rest)) {
        list->names[count++] = name;
    }
    return !name || fo_fail(error, FO_BAD_INPUT, "--%s takes at most %d", flag, MAX_ALLOWED);
}

static bool read_admission(const fo_args *args, setup *all, fo_error *error) {
    fo_server_def *def = &all->serving.def;
    fo_word secret, key;
    if (!fo_find_token(args, "secret-file", "FOLIOT_SECRET", &secret, error) ||
        !fo_find_token(args, "ticket-key-file", "FOLIOT_TICKET_KEY", &key, error)) {
        return false;
    }
    if (strcmp(secret.text, all->serving.token.text) == 0) {
        return fo_fail(error, FO_BAD_INPUT, "the players' secret must not be the operator token");
    }
    def->gate.secret = fo_secret_of(secret.text[0] ? secret.text : NULL);
    def->gate.has_key = key.text[0];
    def->is_public = fo_flag_given(args, "public");
    def->allowed_hosts = all->hosts.names;
    def->allowed_origins = all->origins.names;
    return (!def->gate.has_key || fo_key_parse(key.text, false, &def->gate.key, error)) &&
           read_allowed(args, "allow-host", &all->hosts, error) &&
           read_allowed(args, "allow-origin", &all->origins, error);
}

static size_t amount(const fo_args *args, const char *flag) {
    return (size_t)FO_MIN(fo_flag_whole(args, flag), SIZE_MAX);
}

static void read_settings(const fo_args *args, fo_server_def *def) {
    def->holds_failure = fo_flag_given(args, "hold") || fo_flag_given(args, "watch");
    def->creates_rooms = fo_flag_given(args, "create-rooms");
    def->max_rooms = amount(args, "max-rooms");
    def->max_players = amount(args, "max-players");
    def->max_connections = amount(args, "max-connections");
    def->max_threads = amount(args, "threads");
    def->io_threads = fo_flag_given(args, "io-threads") ? amount(args, "io-threads") : 0;
    def->history_bytes = amount(args, "room-history");
    def->hello_time = fo_flag_nanoseconds(args, "hello-timeout");
    def->stall_time = fo_flag_nanoseconds(args, "stall-timeout");
    def->grace_time = fo_flag_nanoseconds(args, "grace");
    def->empty_time = fo_flag_nanoseconds(args, "empty-timeout");
    def->drain_time = fo_flag_nanoseconds(args, "drain");
    def->folder = fo_flag_given(args, "no-record") ? NULL : fo_flag_text(args, "record-dir");
    def->rotate_bytes = fo_flag_whole(args, "rotate");
    def->budget_bytes = fo_flag_whole(args, "disk-budget");
    def->resumes = fo_flag_given(args, "resume");
    def->logs_json = strcmp(fo_flag_text(args, "log"), "json") == 0;
    def->results_path = fo_flag_text(args, "results");
    def->sync_time = fo_flag_nanoseconds(args, "sync");
    def->max_tick_time = fo_flag_nanoseconds(args, "max-tick-time");
    def->max_room_bytes = fo_flag_whole(args, "room-memory");
}

static void read_first_match(const fo_args *args, fo_match_def *match) {
    bool takes_over = fo_flag_given(args, "takeover");
    match->record_path = fo_flag_text(args, "record");
    match->is_paused = fo_flag_given(args, "paused");
    match->awaits_player = match->are_seats_free = match->session.keeps_lead_up = takes_over;
    match->has_tick_limit = fo_flag_given(args, "ticks");
    match->session.is_playback = fo_flag_given(args, "play") && !takes_over;
    match->session.history_bytes = amount(args, "history");
    match->session.seed = fo_flag_whole(args, "seed");
    if (!fo_flag_given(args, "seed")) {
        FO_ASSERT(sodium_init() >= 0);
        randombytes_buf(&match->session.seed, sizeof match->session.seed);
    }
}

static const char *start_file(const fo_args *args) {
    return fo_flag_text(args, fo_flag_given(args, "play") ? "play" : "load");
}

// What the flags' own rows cannot say; NULL if all is well.
static const char *find_misuse(const fo_args *args) {
    bool plays = fo_flag_given(args, "play"), takes_over = fo_flag_given(args, "takeover");
    if (!start_file(args) && fo_flag_given(args, "from")) {
        return "--from needs --play or --load";
    }
    if (takes_over && !plays) {
        return "--takeover needs --play";
    }
    if (plays && !takes_over && args->operands[0]) {
        return "a recording plays its own game; GAME needs --takeover";
    }
    return NULL;
}

static bool open_world(const fo_args *args, setup *all, fo_error *error) {
    fo_server_def *def = &all->serving.def;
    if (start_file(args) && !fo_serving_start_from(&all->serving, args, start_file(args), error)) {
        return false;
    }
    if (def->main.match.session.is_playback &&
        fo_file_type_of(def->main.match.session.file) != FO_RECORDING_FILE) {
        return fo_fail(error, FO_BAD_INPUT, "%s is not a recording; a save needs --load",
                       start_file(args));
    }
    def->main.match.tick_limit = fo_flag_ticks(args, "ticks", fo_game_tick_rate(def->game));
    return all->game_files.count > 0 || !fo_flag_given(args, "watch") ||
           fo_fail(error, FO_BAD_INPUT, "--watch needs a GAME that is a file");
}

static int serve(const fo_args *args, setup *all) {
    fo_serving *serving = &all->serving;
    fo_error error;
    if (!fo_serving_begin(serving, args, &error) || !read_admission(args, all, &error)) {
        return fo_complain(NULL, &error);
    }
    read_settings(args, &serving->def);
    read_first_match(args, &serving->def.main.match);
    const char *game = args->operands[0];
    fo_opening opening = {fo_error_complainer(), .files = &all->game_files};
    if ((game || !start_file(args)) && !(serving->def.game = fo_open_game(game, opening, &error))) {
        return FO_EXIT_BAD;
    }
    if (all->game_files.count > 0) {
        fo_serving_take_art_beside(serving, game);
    }
    if (!open_world(args, all, &error) || !fo_serving_listen(serving, &error) ||
        (fo_flag_given(args, "watch") && !fo_watch_game(serving, game, &all->game_files, &error))) {
        return fo_complain(error.code == FO_BAD_FILE ? start_file(args) : NULL, &error);
    }
    fo_agent_def agent = {serving->def.empty_time, fo_flag_nanoseconds(args, "allocation-timeout")};
    if (!fo_agent_start(serving->server, &agent, &all->agent, &error)) {
        return fo_complain(NULL, &error);
    }
    return fo_serving_run(serving);
}

static int run(const fo_args *args) {
    const char *misuse = find_misuse(args);
    if (misuse) {
        return fo_misuse(args, "%s", misuse);
    }
    setup all = {0};
    int status = fo_serving_end(&all.serving, serve(args, &all));
    fo_error error;
    if (!fo_agent_finish(all.agent, &error)) {
        FO_WARN("%s", error.message);
    }
    fo_paths_free(&all.game_files);
    fo_buffer_free(&all.hosts.text);
    fo_buffer_free(&all.origins.text);
    return status;
}

#define SETTING .environment = true

// clang-format off
static const fo_flag flags[] = {
    {"host", FO_FLAG_TEXT, "H", "Where to listen.", "127.0.0.1", SETTING},
    {"port", FO_FLAG_WHOLE, "P", "The port; 0 picks a free one.", FO_DEFAULT_PORT, .most = 65535,
     SETTING},

    {"seed", FO_FLAG_WHOLE, "S", "The seed; random unless given.", .excludes = "load|play"},
    {"load", FO_FLAG_TEXT, "SAVE", "Start from a save, or from a recording.", .excludes = "play"},
    {"play", FO_FLAG_TEXT, "RECORDING", "Play a recording to the clients."},
    {"from", FO_FLAG_TEXT, "TICK", "Begin a recording at this tick, time or bookmark."},
    {"takeover", FO_FLAG_SWITCH, NULL, "Wait there for a player, then go on live."},
    {"ticks", FO_FLAG_TIME, "N", "Stop after this many ticks."},
    {"paused", FO_FLAG_SWITCH, NULL, "Wait for an operator to start the clock."},
    {"watch", FO_FLAG_SWITCH, NULL, "Reload the game whenever its files change."},
    FO_ART_FLAG,
    {"hold", FO_FLAG_SWITCH, NULL, "If the world fails, pause it and do not exit.", SETTING},
    {"history", FO_FLAG_BYTES, "BYTES", "History for the first room.", "64M", SETTING},

    {"record", FO_FLAG_TEXT, "FILE", "Record the first room to this new file.",
     .excludes = "no-record|resume"},
    {"record-dir", FO_FLAG_TEXT, "FOLDER", "Where other recordings go.", "recordings", SETTING},
    {"no-record", FO_FLAG_SWITCH, NULL, "Record nothing.", .excludes = "resume", SETTING},
    {"rotate", FO_FLAG_BYTES, "BYTES", "Start a new file at this size; 0 never.", "256M", SETTING},
    {"disk-budget", FO_FLAG_BYTES, "BYTES", "Remove the oldest recordings past this; 0 never.",
     "10G", SETTING},
    {"sync", FO_FLAG_SPAN, "TIME", "Sync each recording to the disk this often; 0s never.", "1s",
     SETTING},
    {"resume", FO_FLAG_SWITCH, NULL, "Keep rooms and their players across a restart.",
     .excludes = "play", SETTING},
    {"results", FO_FLAG_TEXT, "FILE", "Add a line of JSON for each player who leaves.", SETTING},

    {"create-rooms", FO_FLAG_SWITCH, NULL, "Let a hello open the room that it names.", SETTING},
    {"max-rooms", FO_FLAG_WHOLE, "N", "Rooms at once.", "256", 1, 100000, SETTING},
    {"max-players", FO_FLAG_WHOLE, "N", "Players in one room.", "256", 1, 100000, SETTING},
    {"max-connections", FO_FLAG_WHOLE, "N", "Connections at once.", "4096", 1, 1000000, SETTING},
    {"threads", FO_FLAG_WHOLE, "N", "The most threads that rooms run on.", "64", 1, 1024, SETTING},
    {"io-threads", FO_FLAG_WHOLE, "N", "Threads for players' sockets; half the cores unless given.",
     NULL, 1, 64, SETTING},
    {"room-history", FO_FLAG_BYTES, "BYTES", "History for each other room.", "256K", SETTING},
    {"room-memory", FO_FLAG_BYTES, "BYTES", "The most for a room's world and frames; 0 any.", "1G",
     SETTING},
    {"max-tick-time", FO_FLAG_SPAN, "TIME", "Fail a room whose tick computes this long; 0s never.",
     "10s", SETTING},
    {"grace", FO_FLAG_SPAN, "TIME", "How long a disconnected player stays.", "10s", SETTING},
    {"empty-timeout", FO_FLAG_SPAN, "TIME", "How long an empty room stays.", "60s", SETTING},
    {"hello-timeout", FO_FLAG_SPAN, "TIME", "How long a client has to say hello.", "10s", SETTING},
    {"stall-timeout", FO_FLAG_SPAN, "TIME", "How long a client may read nothing.", "2m", SETTING},
    {"drain", FO_FLAG_SPAN, "TIME", "How long SIGTERM waits for matches to end.", "0s", SETTING},
    {"allocation-timeout", FO_FLAG_SPAN, "TIME", "How long a match that Agones sent has to arrive.",
     "5m", SETTING},

    FO_OPERATOR_TOKEN_FLAG,
    {"secret-file", FO_FLAG_TEXT, "FILE", "Admit those who know this; or set FOLIOT_SECRET.",
     SETTING},
    {"ticket-key-file", FO_FLAG_TEXT, "FILE",
     "Admit tickets that fit this public key; or set FOLIOT_TICKET_KEY.", SETTING},
    {"public", FO_FLAG_SWITCH, NULL, "Admit anyone, even beyond loopback.", SETTING},
    {"allow-host", FO_FLAG_TEXT, "NAME", "A name by which browsers reach this server.",
     .repeats = true, SETTING},
    {"allow-origin", FO_FLAG_TEXT, "URL", "Another site whose pages may connect.", .repeats = true,
     SETTING},
    {"log", FO_FLAG_TEXT, "FORMAT", "The form of the log.", "text", .choices = "text|json", SETTING},
    {0},
};
// clang-format on

const fo_command fo_command_serve = {
    .name = "serve",
    .operands = {"[GAME]"},
    .help = "Run a game in real time and stream it to clients.",
    .details =
        "Once ready, it prints `listening on HOST:PORT`. That port speaks TCP and WebSocket,\n"
        "and serves the viewer at /, health at /healthz and metrics at /metrics.",
    .flags = flags,
    .run = run,
};
