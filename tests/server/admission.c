#include "server/admission/gate.h"
#include "server/admission/origin.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

static fo_ticket_key key;
static fo_gate gate;

static void set_up(void) {
    key = fo_key_generate();
    gate = (fo_gate){fo_secret_of("operator"), .has_key = true, .key = fo_key_public(&key)};
}

static fo_ticket_text mint(const char *room, const char *player, int64_t expires) {
    fo_ticket ticket;
    cr_assert(fo_ticket_fill(&ticket, room, player, expires, NULL));
    return fo_ticket_sign(&ticket, &key);
}

static bool admits(const char *token, const char *room, int64_t now, fo_pass *pass) {
    fo_hello hello = {.is_player = true, .name = "claimed", .token = token, .room = room};
    return fo_gate_admit(&gate, &hello, now, pass, NULL);
}

TestSuite(admission, .init = set_up);

Test(admission, a_ticket_names_the_room_and_the_player_until_it_expires) {
    fo_ticket_text ticket = mint("den", "ann.\xc3\xa9", 1000);
    fo_pass pass;
    cr_assert(admits(ticket.text, NULL, 999, &pass));
    cr_assert_str_eq(pass.room, "den");
    cr_assert_str_eq(pass.name, "ann.\xc3\xa9");
    cr_assert(pass.has_ticket && !pass.is_operator);
    cr_assert_not(admits(ticket.text, NULL, 1000, &pass));
    cr_assert_not(admits(ticket.text, "hall", 999, &pass));
    cr_assert_not(admits(NULL, "den", 999, &pass));
}

Test(admission, a_ticket_changed_or_cut_anywhere_is_refused) {
    const fo_ticket_text ticket = mint("den", "ann", 1000);
    fo_pass pass;
    for (size_t i = 0; ticket.text[i]; i++) {
        fo_ticket_text forged = ticket;
        forged.text[i] = forged.text[i] == '2' ? '3' : '2';
        cr_assert_not(admits(forged.text, NULL, 0, &pass), "changed at %zu", i);
        forged.text[i] = '\0';
        cr_assert_not(admits(forged.text, NULL, 0, &pass), "cut at %zu", i);
    }
    key = fo_key_generate();
    cr_assert_not(admits(mint("den", "ann", 1000).text, NULL, 0, &pass));
}

Test(admission, the_longest_ticket_fits_in_a_token) {
    char name[FO_TEXT_MAX + 1] = "";
    memset(name, 'n', FO_TEXT_MAX);
    fo_ticket ticket;
    cr_assert(fo_ticket_fill(&ticket, name, name, FO_LATEST_EXPIRY, NULL));
    char extras[FO_TICKET_EXTRAS_MAX + 2];
    (void)snprintf(extras, sizeof extras, "%*s", FO_TICKET_EXTRAS_MAX + 1, "{}");
    cr_assert_not(fo_ticket_add_extras(&ticket, extras, NULL));
    cr_assert(fo_ticket_add_extras(&ticket, extras + 1, NULL));
    fo_pass pass;
    cr_assert(admits(fo_ticket_sign(&ticket, &key).text, name, 0, &pass));
    cr_assert_str_eq(pass.name, name);
}

Test(admission, only_extras_or_the_operators_token_give_vars_or_show_what_is_hidden) {
    fo_ticket ticket;
    fo_pass pass;
    cr_assert(fo_ticket_fill(&ticket, "den", "ann", 1000, NULL));
    cr_assert(admits(fo_ticket_sign(&ticket, &key).text, NULL, 0, &pass));
    cr_assert(!pass.vars[0] && !pass.sees_hidden);
    cr_assert(admits("operator", "den", 0, &pass) && !pass.vars[0] && pass.sees_hidden);

    cr_assert(fo_ticket_add_extras(
        &ticket, "{\"vars\": {\"gold\": 0.1}, \"sees_hidden\": true, \"later\": 1}", NULL));
    fo_ticket_text token = fo_ticket_sign(&ticket, &key);
    cr_assert(admits(token.text, NULL, 0, &pass) && pass.sees_hidden);
    cr_assert_str_eq(pass.vars, "{\"gold\":0.1}");
    strrchr(token.text, '.')[-8] ^= 1;
    cr_assert_not(admits(token.text, NULL, 0, &pass));
}

Test(admission, extras_of_the_wrong_form_are_refused) {
    const char *const wrong[] = {"", "[]", "{\"vars\": 3}", "{\"sees_hidden\": \"no\"}",
                                 "{\"vars\": {\"a\": 1, \"a\": 2}}"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        cr_assert_not(fo_ticket_add_extras(&(fo_ticket){0}, wrong[i], NULL), "%s", wrong[i]);
    }
}

Test(admission, one_kind_of_key_is_not_taken_for_the_other) {
    fo_ticket_key read;
    cr_assert(fo_key_parse(fo_key_spell(&key).text, true, &read, NULL));
    cr_assert_arr_eq(read.bytes, key.bytes, sizeof key.bytes);
    cr_assert_not(fo_key_parse(fo_key_spell(&key).text, false, &read, NULL));
    cr_assert_not(fo_key_parse("foliot-public-abcd", false, &read, NULL));
}

Test(admission, an_open_gate_makes_nobody_an_operator) {
    gate.has_key = false;
    fo_pass pass;
    cr_assert(admits("operato", NULL, 0, &pass) && !pass.is_operator);
    cr_assert(admits(NULL, NULL, 0, &pass) && !pass.is_operator);
    cr_assert(admits("operator", NULL, 0, &pass) && pass.is_operator);
}

Test(admission, a_host_must_be_an_address_or_be_listed) {
    const char *const listed[] = {"play.example", NULL};
    cr_assert(fo_is_host_allowed("127.0.0.1:7777", NULL));
    cr_assert(fo_is_host_allowed("[::1]:7777", NULL));
    cr_assert(fo_is_host_allowed("LocalHost", NULL));
    cr_assert(fo_is_host_allowed("PLAY.example:443", listed));
    cr_assert_not(fo_is_host_allowed("", listed));
    cr_assert_not(fo_is_host_allowed("127.0.0.1.example", listed));
    cr_assert_not(fo_is_host_allowed("localhost.example:7777", listed));
}

Test(admission, an_origin_must_be_the_host_itself_or_be_listed) {
    const char *const listed[] = {"https://play.example", NULL};
    cr_assert(fo_is_origin_allowed("", "localhost:1", NULL));
    cr_assert(fo_is_origin_allowed("http://localhost:1", "localhost:1", NULL));
    cr_assert(fo_is_origin_allowed("https://play.example", "localhost:1", listed));
    cr_assert_not(fo_is_origin_allowed("http://play.example", "localhost:1", listed));
    cr_assert_not(fo_is_origin_allowed("http://localhost:12", "localhost:1", listed));
    cr_assert_not(fo_is_origin_allowed("null", "localhost:1", listed));
}

Test(admission, a_star_in_a_host_stands_for_any_text) {
    const char *const listed[] = {"*.nodes.example", "gs-*.example:70*", NULL};
    cr_assert(fo_is_host_allowed("a.nodes.example", listed));
    cr_assert(fo_is_host_allowed("ec2-1.eu.Nodes.example.:7042", listed));
    cr_assert(fo_is_host_allowed("gs-12.example:7042", listed));
    cr_assert_not(fo_is_host_allowed("gs-12.example:8042", listed));
    cr_assert_not(fo_is_host_allowed("nodes.example", listed));
    cr_assert_not(fo_is_host_allowed("othernodes.example", listed));
    cr_assert_not(fo_is_host_allowed("a.nodes.example.other", listed));
    cr_assert_not(fo_is_host_allowed("other/.nodes.example", listed));
    cr_assert(fo_is_host_allowed("", (const char *const[]){"*", NULL}));
}

Test(admission, a_star_in_an_origin_stays_within_its_part) {
    const char *const listed[] = {"https://*.play.example", "http://localhost:*", NULL};
    cr_assert(fo_is_origin_allowed("https://eu.play.example", "server", listed));
    cr_assert(fo_is_origin_allowed("http://localhost:5173", "server", listed));
    cr_assert_not(fo_is_origin_allowed("http://eu.play.example", "server", listed));
    cr_assert_not(fo_is_origin_allowed("https://eu.play.example:8443", "server", listed));
    cr_assert_not(fo_is_origin_allowed("http://localhost.example:5173", "server", listed));
    cr_assert(fo_is_origin_allowed("null", "server", (const char *const[]){"*", NULL}));
}

Test(admission, an_entry_means_the_same_however_it_is_typed) {
    const char *const ways[] = {"play.example", "PLAY.example.", "https://play.example",
                                "https://play.example/", "https://play.example:443/game/"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const char *const listed[] = {ways[i], NULL};
        cr_assert(fo_is_host_allowed("play.example:443", listed), "%s", ways[i]);
        cr_assert(fo_is_origin_allowed("https://play.example", "server", listed), "%s", ways[i]);
        cr_assert_not(fo_is_host_allowed("other.example:443", listed), "%s", ways[i]);
        cr_assert_not(fo_is_origin_allowed("https://other.example", "server", listed), "%s",
                      ways[i]);
    }
}

Test(admission, an_origin_that_no_page_can_have_is_a_program) {
    cr_assert(fo_is_origin_allowed("ws://10.0.0.7:7777", "10.0.0.7:7777", NULL));
    cr_assert(fo_is_origin_allowed("wss://play.example:443", "play.example", NULL));
    cr_assert_not(fo_is_origin_allowed("file://", "play.example", NULL));
}
