#include "tools/bots/swarm.h"

#include "server/server.h"
#include "server/system/signals.h"
#include "server/system/socket.h"
#include "tools/bots/bot.h"

#include <signal.h>
#include <stdio.h>

enum {
    PULSE_MS = 10,
    JOINING_AT_ONCE = 16, // Players come one by one; a whole swarm at once would be another test.
    TICKET_SECONDS = 3600,
};

typedef enum phase { JOINING, PLAYING, SETTLING } phase;

typedef struct member {
    fo_player_bot bot;
    uv_poll_t poll;
    uv_timer_t timer; // For its next input.
} member;

typedef struct swarm {
    const fo_swarm_def *def;
    fo_tally *tally;
    fo_error *error;
    bool has_failed;
    uv_loop_t loop;
    uv_timer_t pulse;
    uv_signal_t interrupt;
    phase phase;
    fo_nanos phase_began;
    uint64_t frames, bytes; // The tally's, as play ended.
    member *members;
    size_t opened, count;
} swarm;

// Members ----------------------------------------------------------------------------------------

static void retire_if_gone(member *one) {
    if (!fo_bot_is_connected(&one->bot)) {
        (void)uv_poll_stop(&one->poll);
        (void)uv_timer_stop(&one->timer);
    }
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)events;
    member *one = poll->data;
    fo_bot_listen(&one->bot);
    if (status < 0) { // libuv has stopped polling, perhaps with the server's last words unread.
        (void)uv_poll_start(poll, UV_READABLE, on_readable);
    }
    retire_if_gone(one);
}

static void on_turn(uv_timer_t *timer);

// Gaps vary around their mean. At an even pace, each input would meet the frames at the same
// point, and latency would depend on when the bot began.
static void await_turn(member *one) {
    const swarm *all = one->timer.loop->data;
    uint64_t mean = 1000 / all->def->input_rate;
    uint64_t gap = mean - mean / 2 + fo_random_below(&one->bot.gamepad.random, mean / 2 * 2 + 1);
    (void)uv_timer_start(&one->timer, on_turn, gap, 0);
}

static void on_turn(uv_timer_t *timer) {
    member *one = timer->data;
    fo_bot_act(&one->bot);
    await_turn(one);
    retire_if_gone(one);
}

static bool find_token(const fo_swarm_def *def, const fo_bot_hello *hello, fo_ticket_text *token,
                       fo_error *error) {
    (void)snprintf(token->text, sizeof token->text, "%s", def->secret ? def->secret : "");
    if (!def->key) {
        return true;
    }
    fo_ticket ticket;
    if (!fo_ticket_fill(&ticket, hello->room ? hello->room : FO_MAIN_ROOM, hello->name,
                        fo_clock_unix_ms() / 1000 + TICKET_SECONDS, error)) {
        return false;
    }
    *token = fo_ticket_sign(&ticket, def->key);
    return true;
}

// The client library takes a descriptor. Returns a negative number on failure.
static int connect_socket(const fo_swarm_def *def, fo_error *error) {
    fo_socket *connected = fo_socket_connect(def->host, def->port, def->patience, error);
    if (!connected) {
        return -1;
    }
    int socket = fo_duplicate_socket(fo_socket_stream(connected));
    fo_socket_close(connected);
    if (socket < 0) {
        fo_fail(error, FO_IO, "cannot open another socket: %s", uv_strerror(socket));
    }
    return socket;
}

static bool open_next(swarm *all) {
    const fo_swarm_def *def = all->def;
    size_t index = all->opened;
    fo_word name, room;
    fo_ticket_text token;
    (void)snprintf(name.text, sizeof name.text, "bot-%zu", index + 1);
    (void)snprintf(room.text, sizeof room.text, "%s-%zu", def->room ? def->room : "bots",
                   index / def->players + 1);
    fo_bot_hello hello = {def->encoding, name.text, def->rooms > 1 ? room.text : def->room,
                          .rate = def->frame_rate};
    if (!find_token(def, &hello, &token, all->error)) {
        return false;
    }
    hello.token = token.text[0] ? token.text : NULL;

    int socket = connect_socket(def, all->error);
    member *one = &all->members[index];
    if (socket < 0) {
        return false;
    }
    FO_ASSERT(uv_poll_init_socket(&all->loop, &one->poll, socket) == 0);
    FO_ASSERT(uv_timer_init(&all->loop, &one->timer) == 0);
    all->opened++;
    one->poll.data = one->timer.data = one;
    one->bot = (fo_player_bot){all->tally, .gamepad.random.seed = fo_mix(def->seed, index)};
    (void)uv_poll_start(&one->poll, UV_READABLE, on_readable);
    fo_bot_open(&one->bot, socket, &hello);
    retire_if_gone(one);
    return true;
}

// Phases -----------------------------------------------------------------------------------------

typedef struct headcount {
    size_t connected, joining, waiting; // The last are those with an input unanswered.
} headcount;

static headcount take_headcount(const swarm *all) {
    headcount found = {0};
    for (size_t i = 0; i < all->opened; i++) {
        const fo_player_bot *bot = &all->members[i].bot;
        if (fo_bot_is_connected(bot)) {
            found.connected++;
            found.joining += !bot->has_joined;
            found.waiting += bot->acked < bot->sent;
        }
    }
    return found;
}

static void count_timeouts(swarm *all, size_t count, const char *message) {
    for (size_t i = 0; i < count; i++) {
        fo_tally_error(all->tally, "timeout", message);
    }
}

static void begin_playing(swarm *all) {
    all->phase = PLAYING;
    all->phase_began = fo_clock_now();
    all->tally->frames = all->tally->bytes = 0;
    for (size_t i = 0; i < all->opened; i++) {
        if (fo_bot_is_connected(&all->members[i].bot)) {
            await_turn(&all->members[i]);
        }
    }
}

static void begin_settling(swarm *all) {
    all->tally->played = fo_clock_now() - all->phase_began;
    all->phase = SETTLING;
    all->phase_began = fo_clock_now();
    all->frames = all->tally->frames;
    all->bytes = all->tally->bytes;
    for (size_t i = 0; i < all->opened; i++) {
        (void)uv_timer_stop(&all->members[i].timer);
    }
}

static void go_on_joining(swarm *all, size_t joining, bool is_late) {
    if (is_late || (joining == 0 && all->opened == all->count)) {
        count_timeouts(all, joining + all->count - all->opened, "no frame came in time");
        begin_playing(all);
        return;
    }
    for (; joining < JOINING_AT_ONCE && all->opened < all->count; joining++) {
        if (!open_next(all)) {
            all->has_failed = true;
            uv_stop(&all->loop);
            return;
        }
    }
}

static void on_pulse(uv_timer_t *timer) {
    swarm *all = timer->loop->data;
    headcount now = take_headcount(all);
    fo_nanos elapsed = fo_clock_now() - all->phase_began;
    bool is_late = elapsed >= all->def->patience;
    if (all->phase == JOINING) {
        go_on_joining(all, now.joining, is_late);
    } else if (all->phase == PLAYING) {
        if (elapsed >= all->def->play_time || now.connected == now.joining) {
            begin_settling(all);
        }
    } else if (now.waiting == 0 || is_late) {
        count_timeouts(all, now.waiting, "an input was not answered in time");
        uv_stop(&all->loop);
    }
}

// Ctrl-C during play still gives the figures so far.
static void on_interrupt(uv_signal_t *handle, int signal_number) {
    (void)signal_number;
    swarm *all = handle->loop->data;
    if (all->phase == PLAYING) {
        begin_settling(all);
    } else {
        uv_stop(&all->loop);
    }
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    uv_close(handle, NULL);
}

static void disperse(swarm *all) {
    uv_walk(&all->loop, close_handle, NULL);
    (void)uv_run(&all->loop, UV_RUN_DEFAULT);
    FO_ASSERT(uv_loop_close(&all->loop) == 0);
    for (size_t i = 0; i < all->opened; i++) {
        fo_bot_close(&all->members[i].bot);
    }
    free(all->members);
}

bool fo_swarm_run(const fo_swarm_def *def, fo_tally *tally, fo_error *error) {
    fo_prepare_process(); // For its descriptors.
    swarm all = {def, tally, error, .count = def->rooms * def->players};
    all.members = calloc(all.count, sizeof *all.members);
    if (!all.members || uv_loop_init(&all.loop) != 0) {
        free(all.members);
        return fo_fail(error, FO_NO_MEMORY, "cannot start: out of memory or descriptors");
    }
    all.loop.data = &all;
    all.phase_began = fo_clock_now();
    FO_ASSERT(uv_timer_init(&all.loop, &all.pulse) == 0);
    FO_ASSERT(uv_signal_init(&all.loop, &all.interrupt) == 0);
    (void)uv_timer_start(&all.pulse, on_pulse, 0, PULSE_MS);
    (void)uv_signal_start(&all.interrupt, on_interrupt, SIGINT);
    (void)uv_run(&all.loop, UV_RUN_DEFAULT);
    tally->frames = all.frames;
    tally->bytes = all.bytes;
    disperse(&all);
    return !all.has_failed;
}
