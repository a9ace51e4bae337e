#include "sim/base/list.h"
#include "sim/state/writer.h"
#include "tools/bots/swarm.h"
#include "tools/cli/cli.h"
#include "tools/hosting/tokens.h"

#include <inttypes.h>

enum { MAX_BOTS = 100000 };

static const struct {
    const char *name;
    unsigned thousandths;
} marks[] = {{"p50", 500}, {"p90", 900}, {"p99", 990}, {"p999", 999}, {"max", 1000}};

static double in_units(fo_nanos time, fo_nanos unit) {
    fo_nanos thousandths = time / (unit / 1000);
    return (double)thousandths / 1000;
}

static double latency_ms(const fo_tally *tally, size_t mark) {
    return in_units(fo_tally_percentile(tally, marks[mark].thousandths), FO_MILLISECOND);
}

static void print_for_people(const fo_swarm_def *def, const fo_tally *tally) {
    double seconds = in_units(tally->played, FO_SECOND);
    double bot_seconds = FO_MAX(seconds * (double)tally->joined, 0.001);
    fo_print(stdout, "bots     %" PRIu64 " of %zu joined, and played for %.1f s\n", tally->joined,
             def->rooms * def->players, seconds);
    fo_print(stdout, "frames   %" PRIu64 ": %.1f a second for each bot, in %.0f bytes a second\n",
             tally->frames, (double)tally->frames / bot_seconds,
             (double)tally->bytes / bot_seconds);
    fo_print(stdout, "inputs   %" PRIu64 " sent, %" PRIu64 " answered\n", tally->inputs,
             tally->answered);
    for (size_t i = 0; tally->answered && i < FO_COUNT(marks); i++) {
        fo_print(stdout, "%s%s %.1f%s", i ? ", " : "latency  ", marks[i].name, latency_ms(tally, i),
                 i + 1 < FO_COUNT(marks) ? "" : " ms from input to frame\n");
    }
    fo_print(stdout, "errors   %" PRIu64 "\n", tally->errors);
    for (size_t i = 0; i < tally->error_code_count; i++) {
        const fo_error_count *entry = &tally->error_counts[i];
        fo_paint(stdout, FO_RED, "  %" PRIu64 " %s: %s\n", entry->count, entry->code,
                 entry->message);
    }
}

static void write_latency(fo_writer *out, const fo_tally *tally) {
    if (!tally->answered) {
        fo_write_null(out);
        return;
    }
    fo_write_map(out);
    for (size_t i = 0; i < FO_COUNT(marks); i++) {
        fo_write_real(fo_key(out, marks[i].name), latency_ms(tally, i));
    }
    fo_write_end(out);
}

static void write_errors(fo_writer *out, const fo_tally *tally) {
    fo_write_list(out);
    for (size_t i = 0; i < tally->error_code_count; i++) {
        fo_write_map(out);
        fo_write_text(fo_key(out, "code"), tally->error_counts[i].code);
        fo_write_unsigned(fo_key(out, "count"), tally->error_counts[i].count);
        fo_write_text(fo_key(out, "message"), tally->error_counts[i].message);
        fo_write_end(out);
    }
    fo_write_end(out);
}

static bool print_json(const fo_swarm_def *def, const fo_tally *tally, fo_error *error) {
    fo_buffer json = {0};
    fo_writer writer = fo_json_writer(&json), *out = &writer;
    fo_write_map(out);
    fo_write_unsigned(fo_key(out, "bots"), def->rooms * def->players);
    fo_write_unsigned(fo_key(out, "joined"), tally->joined);
    fo_write_real(fo_key(out, "seconds"), in_units(tally->played, FO_SECOND));
    fo_write_unsigned(fo_key(out, "frames"), tally->frames);
    fo_write_unsigned(fo_key(out, "bytes"), tally->bytes);
    fo_write_unsigned(fo_key(out, "inputs"), tally->inputs);
    fo_write_unsigned(fo_key(out, "answered"), tally->answered);
    write_latency(fo_key(out, "latency_ms"), tally);
    write_errors(fo_key(out, "errors"), tally);
    fo_write_end(out);
    bool ok = fo_print_line(&json, error);
    fo_buffer_free(&json);
    return ok;
}

static int play(const fo_swarm_def *def, bool as_json) {
    fo_error error;
    fo_tally *tally = calloc(1, sizeof *tally);
    if (!tally) {
        fo_fail_memory(&error);
        return fo_complain(NULL, &error);
    }
    bool ok = fo_swarm_run(def, tally, &error) && (!as_json || print_json(def, tally, &error));
    if (ok && !as_json) {
        print_for_people(def, tally);
    }
    int status = !ok ? fo_complain(NULL, &error) : tally->errors ? FO_EXIT_FINDING : FO_EXIT_FINE;
    free(tally);
    return status;
}

static int run(const fo_args *args) {
    if (fo_flag_whole(args, "rooms") * fo_flag_whole(args, "players") > MAX_BOTS) {
        return fo_misuse(args, "--rooms times --players may be at most %d", MAX_BOTS);
    }
    fo_word secret, key_text;
    fo_ticket_key key;
    fo_error error;
    if (!fo_find_token(args, "secret-file", "FOLIOT_SECRET", &secret, &error) ||
        !fo_find_token(args, "key-file", "FOLIOT_TICKET_PRIVATE_KEY", &key_text, &error) ||
        (key_text.text[0] && !fo_key_parse(key_text.text, true, &key, &error))) {
        return fo_complain(NULL, &error);
    }
    fo_swarm_def def = {
        .host = fo_flag_text(args, "host"),
        .port = (unsigned)fo_flag_whole(args, "port"),
        .room = fo_flag_text(args, "room"),
        .rooms = (size_t)fo_flag_whole(args, "rooms"),
        .players = (size_t)fo_flag_whole(args, "players"),
        .secret = secret.text,
        .key = key_text.text[0] ? &key : NULL,
        .encoding = fo_flag_text(args, "encoding"),
        .frame_rate = fo_flag_whole(args, "rate"),
        .input_rate = fo_flag_whole(args, "input-rate"),
        .seed = fo_flag_whole(args, "seed"),
        .play_time = fo_flag_nanoseconds(args, "for"),
        .patience = fo_flag_nanoseconds(args, "timeout"),
    };
    if (def.room && !fo_is_room_name(def.room)) {
        return fo_misuse(args, FO_ROOM_NAME_RULE);
    }
    return play(&def, fo_flag_given(args, "json"));
}

const fo_command fo_command_bots = {
    .name = "bots",
    .help = "Load a server with scripted players, and report latency from input to frame.",
    .details =
        "With --rooms, the rooms are bots-1, bots-2 and so on. They must exist, or the server\n"
        "must have --create-rooms. The status is 1 if any bot met an error.",
    .flags = FO_FLAGS(
        {"host", FO_FLAG_TEXT, "H", "The server's address.", "127.0.0.1"},
        {"port", FO_FLAG_WHOLE, "P", "Its port.", FO_DEFAULT_PORT, 1, 65535, .environment = true},
        {"rooms", FO_FLAG_WHOLE, "N", "How many rooms to fill.", "1", 1, MAX_BOTS},
        {"room", FO_FLAG_TEXT, "NAME", "The room; for several, what their names begin with."},
        {"players", FO_FLAG_WHOLE, "N", "Bots in each room.", "4", 1, MAX_BOTS},
        {"for", FO_FLAG_SPAN, "TIME", "How long to play, once all have joined.", "10s"},
        {"rate", FO_FLAG_WHOLE, "N", "Frames a second for each bot.", "20", 1, 1000},
        {"input-rate", FO_FLAG_WHOLE, "N", "Inputs a second from each bot, on average.", "5", 1,
         250},
        {"encoding", FO_FLAG_TEXT, "NAME", "How frames come.", "packed",
         .choices = "packed|plain|json"},
        {"seed", FO_FLAG_WHOLE, "S", "Decides what the bots press.", "0"},
        {"timeout", FO_FLAG_SPAN, "TIME", "How long to wait to join, and for the last answers.",
         "30s"},
        {"secret-file", FO_FLAG_TEXT, "FILE", "The server's secret; or set FOLIOT_SECRET."},
        {"key-file", FO_FLAG_TEXT, "FILE",
         "Mint tickets with this key; or set FOLIOT_TICKET_PRIVATE_KEY.",
         .excludes = "secret-file"},
        {"json", FO_FLAG_SWITCH, NULL, "Print the report as JSON."}),
    .run = run,
};
