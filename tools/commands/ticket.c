#include "proto/json.h"
#include "server/system/clock.h"
#include "tools/cli/cli.h"
#include "tools/hosting/tokens.h"

#include <string.h>

static int make_keys(const char *path) {
    fo_ticket_key key = fo_key_generate(), public_key = fo_key_public(&key);
    fo_file_path public_path = fo_path_format("%s.pub", path);
    fo_file_path line = fo_path_format("%s\n", fo_key_spell(&key).text);
    fo_file_path public_line = fo_path_format("%s\n", fo_key_spell(&public_key).text);
    fo_error error;
    if (fo_disk_examine(path).version || fo_disk_examine(public_path.text).version) {
        fo_fail(&error, FO_IO, "%s or %s already exists", path, public_path.text);
        return fo_complain(NULL, &error);
    }
    if (!fo_disk_write_private(path, line.text, strlen(line.text), &error) ||
        !fo_write_file(public_path.text, public_line.text, strlen(public_line.text), &error)) {
        return fo_complain(NULL, &error);
    }
    fo_print(stderr, "Give %s to the matchmaker, and %s to the servers.\n", path, public_path.text);
    return FO_EXIT_FINE;
}

static bool add_extras(const fo_args *args, fo_ticket *ticket, fo_error *error) {
    const char *text = fo_flag_text(args, "vars");
    bool sees_hidden = fo_flag_given(args, "sees-hidden");
    if (!text && !sees_hidden) {
        return true;
    }
    json_t *vars =
        text ? fo_parse_json((fo_bytes){text, strlen(text)}, JSON_REJECT_DUPLICATES, NULL) : NULL;
    if (text && !json_is_object(vars)) {
        json_decref(vars);
        return fo_fail(error, FO_BAD_INPUT, "--vars takes a JSON object, such as {\"gold\": 40}");
    }
    json_t *extras =
        json_pack("{s:o*, s:o*}", "vars", vars, "sees_hidden", sees_hidden ? json_true() : NULL);
    char *json = json_dumps(extras, FO_TICKET_JSON);
    bool is_added = json ? fo_ticket_add_extras(ticket, json, error) : fo_fail_memory(error);
    free(json);
    json_decref(extras);
    return is_added;
}

static int mint(const fo_args *args) {
    fo_word text;
    fo_error error;
    if (!fo_find_token(args, "key-file", "FOLIOT_TICKET_PRIVATE_KEY", &text, &error)) {
        return fo_complain(NULL, &error);
    }
    if (!text.text[0]) {
        return fo_misuse(args, "give the private key with --key-file, or make one with --new-key");
    }
    uint64_t seconds = FO_MIN(fo_flag_milliseconds(args, "valid") / 1000, FO_LATEST_EXPIRY);
    int64_t expires = fo_clock_unix_ms() / 1000 + (int64_t)seconds;
    fo_ticket_key key;
    fo_ticket ticket;
    if (!fo_key_parse(text.text, true, &key, &error) ||
        !fo_ticket_fill(&ticket, args->operands[0], args->operands[1], expires, &error) ||
        !add_extras(args, &ticket, &error)) {
        return fo_complain(NULL, &error);
    }
    fo_print(stdout, "%s\n", fo_ticket_sign(&ticket, &key).text);
    return FO_EXIT_FINE;
}

static int run(const fo_args *args) {
    bool makes_keys = fo_flag_given(args, "new-key");
    if (args->operand_count != (makes_keys ? 0 : 2)) {
        return fo_misuse(args, "give either a ROOM and a PLAYER, or --new-key");
    }
    return makes_keys ? make_keys(fo_flag_text(args, "new-key")) : mint(args);
}

const fo_command fo_command_ticket = {
    .name = "ticket",
    .operands = {"[ROOM]", "[PLAYER]"},
    .help = "Mint a ticket that admits one player to one room, or make the keys for it.",
    .flags = FO_FLAGS(
        {"key-file", FO_FLAG_TEXT, "FILE", "The private key; or set FOLIOT_TICKET_PRIVATE_KEY."},
        {"valid", FO_FLAG_SPAN, "TIME", "How long until it expires.", "5m"},
        {"vars", FO_FLAG_TEXT, "JSON", "First values for the vars that the player keeps."},
        {"sees-hidden", FO_FLAG_SWITCH, NULL, "As a spectator, see hidden kinds too."},
        {"new-key", FO_FLAG_TEXT, "FILE",
         "Write a private key to FILE and its public one to FILE.pub.",
         .excludes = "key-file|valid|vars|sees-hidden"}),
    .run = run,
};
