#include "sim/base/text.h"
#include "tools/hosting/control.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct action {
    const char *name;
    const char *words; // Those in brackets are optional.
    fo_control_step *ask, *show;
    const char *command; // The request's, if it is not `name`.
} action;

static const action actions[] = {
    {"status", "", NULL, fo_show_status},
    {"pause", "", NULL, fo_show_status},
    {"resume", "", NULL, fo_show_status},
    {"step", "[N]", fo_ask_steps, fo_show_status},
    {"seek", "TICK", fo_ask_tick, fo_show_status},
    {"rewind", "[TICK]", fo_ask_tick, fo_show_status},
    {"takeover", "[TICK]", fo_ask_tick, fo_show_status},
    {"marks", "", NULL, fo_show_marks},
    {"state", "[TICK]", fo_ask_tick, fo_show_json},
    {"inspect", "ID [TICK]", fo_ask_entity, fo_show_json},
    {"game", "", NULL, fo_show_json},
    {"save", "FILE [TICK]", fo_ask_save, fo_keep_data},
    {"history", "FILE", NULL, fo_keep_data},
    {"spawn", "KIND X,Y [ZONE]", fo_ask_spawn, fo_show_status, "input"},
    {"signal", "ID NAME [VALUE] [X,Y]", fo_ask_signal, fo_show_status, "input"},
    {"edit", "ID|world FIELD VALUE", fo_ask_edit, fo_show_status, "input"},
    {"bookmark", "NAME", fo_ask_bookmark, fo_show_status},
    {"load", "SAVE", fo_ask_load, fo_show_status},
    {"reload", "GAME", fo_ask_reload, fo_show_status},
    {"rooms", "", NULL, fo_show_rooms},
    {"create", "ROOM [GAME]", fo_ask_create, fo_show_status},
    {"close", "ROOM", fo_ask_close, fo_show_nothing},
    {"link", "", NULL, fo_show_link, "status"},
};

static bool takes(const action *row, size_t count) {
    size_t most = row->words[0] ? 1 : 0, optional = 0;
    for (const char *letter = row->words; *letter; letter++) {
        most += *letter == ' ';
        optional += *letter == '[';
    }
    return count <= most && count + optional >= most;
}

// Going on from a past tick drops the ticks after it. A person is asked first, and a script is
// told.
static bool check_future(fo_control *control) {
    const char *command = fo_text_at(control->request, "command");
    if (fo_flag_given(control->args, "force") ||
        (strcmp(command, "resume") != 0 && strcmp(command, "input") != 0 &&
         strcmp(command, "load") != 0 && strcmp(command, "reload") != 0)) {
        return true;
    }
    json_t *status = fo_ask_first(control, "status");
    int64_t tick = fo_whole_at(status, "tick"), last = fo_whole_at(status, "last");
    bool has_status = status,
         drops = tick < last && strcmp(fo_text_at(status, "mode"), "live") == 0;
    json_decref(status);
    if (!drops) {
        return has_status;
    }
    FO_WARN("this drops ticks %" PRId64 " to %" PRId64 ", and their bookmarks", tick + 1, last);
    if (!fo_is_terminal(stdin) || !fo_is_terminal(stderr)) {
        return true;
    }
    fo_print(stderr, "Go on? [y/N] ");
    return tolower(getchar()) == 'y' ||
           fo_fail(&control->error, FO_BAD_INPUT, "nothing was changed");
}

static bool perform(const action *row, fo_control *control) {
    if (!fo_remote_open(&control->remote, control->args, &control->error)) {
        return false;
    }
    control->request = json_pack("{s:s, s:s}", "command", row->command ? row->command : row->name,
                                 "room", fo_flag_text(control->args, "room"));
    if (row->ask && !row->ask(control)) {
        return false;
    }
    if (!check_future(control)) {
        return false;
    }
    control->result =
        fo_remote_ask(&control->remote, json_incref(control->request), &control->error);
    if (fo_text_at(control->result, "warning")[0]) {
        FO_WARN("%s", fo_text_at(control->result, "warning"));
    }
    bool is_raw = fo_flag_given(control->args, "json") && row->show != fo_keep_data &&
                  row->show != fo_show_link;
    return control->result && (is_raw ? fo_show_json : row->show)(control);
}

static int run_action(const action *row, const fo_args *args) {
    fo_control control = {args, args->operands + 1, args->operand_count - 1};
    if (!takes(row, control.word_count)) {
        return fo_misuse(args, "%s takes %s", row->name, row->words[0] ? row->words : "nothing");
    }
    if (row->ask != fo_ask_create &&
        (fo_flag_given(args, "seed") || fo_flag_given(args, "paused"))) {
        return fo_misuse(args, "--seed and --paused are for create");
    }
    bool sends_game = row->ask == fo_ask_reload || (row->ask == fo_ask_create && control.words[1]);
    if (!sends_game && fo_flag_given(args, "set")) {
        return fo_misuse(args, "--set is for reload, and for create with a GAME");
    }
    int status = perform(row, &control) ? FO_EXIT_FINE : fo_complain(NULL, &control.error);
    json_decref(control.request);
    json_decref(control.result);
    fo_remote_close(&control.remote);
    return status;
}

static int run(const fo_args *args) {
    fo_guess guess = {.wrong = args->operands[0]};
    for (size_t i = 0; i < FO_COUNT(actions); i++) {
        if (strcmp(actions[i].name, guess.wrong) == 0) {
            return run_action(&actions[i], args);
        }
        fo_guess_consider(&guess, actions[i].name);
    }
    return fo_misuse(args, "no action \"%s\"%s", guess.wrong, fo_guess_hint(&guess));
}

static const char *nth_action(size_t n) {
    return n < FO_COUNT(actions) ? actions[n].name : NULL;
}

const fo_command fo_command_ctl = {
    .name = "ctl",
    .operands = {"ACTION", "[WORD...]"},
    .help = "Pause, rewind, inspect or change a running server.",
    .details =
        "  status, pause, resume          Where the room is; stop or start its clock.\n"
        "  step [N]                       Pause, and move by N ticks.\n"
        "  seek TICK                      Pause and show a tick; the future is kept.\n"
        "  rewind [TICK]                  Go back, and drop what came after.\n"
        "  takeover [TICK]                Turn a recording into live play.\n"
        "  marks, bookmark NAME           List the timeline's marks; name the tick shown.\n"
        "  state [TICK], game             Print the state, or the game, as JSON.\n"
        "  inspect ID [TICK]              Print one entity.\n"
        "  save FILE [TICK]               Save any tick in history.\n"
        "  history FILE                   Write the history as a recording.\n"
        "  spawn KIND X,Y [ZONE]          Make an entity, on the next tick.\n"
        "  signal ID NAME [VALUE] [X,Y]   Send it a signal.\n"
        "  edit ID|world FIELD VALUE      Set a field.\n"
        "  load SAVE, reload GAME         Replace the world, or its game.\n"
        "  rooms                          List the rooms.\n"
        "  create ROOM [GAME], close ROOM\n"
        "  link                           Print the debugger's address, with the token.\n\n"
        "A TICK may be a time (39m30s), a distance from the tick shown (-5s), start, end or a\n"
        "bookmark.",
    .flags = FO_FLAGS(
        {"host", FO_FLAG_TEXT, "H", "The server's address.", "127.0.0.1"},
        {"port", FO_FLAG_WHOLE, "P", "Its port.", FO_DEFAULT_PORT, 1, 65535, .environment = true},
        {"room", FO_FLAG_TEXT, "ROOM", "The room.", "main", .environment = true},
        FO_OPERATOR_TOKEN_FLAG,
        {"timeout", FO_FLAG_SPAN, "TIME", "How long to wait for the server.", "60s"},
        {"seed", FO_FLAG_WHOLE, "S", "A new room's seed; random unless given."},
        {"paused", FO_FLAG_SWITCH, NULL, "Create the room paused."},
        {"force", FO_FLAG_SWITCH, NULL, "Overwrite any file, and drop a future without asking."},
        {"json", FO_FLAG_SWITCH, NULL, "Print the result as JSON."}),
    .run = run,
    .action = nth_action,
    .opens_games = true,
};
