#include "proto/wire/receipts.h"
#include "proto/wire/reply.h"
#include "proto/wire/request.h"
#include "sim/base/list.h"
#include "tests/proto/audience.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define HELLO "{'type': 'hello', 'protocol': 1, 'role': 'player'"
#define BYTES(text) text, sizeof(text) - 1

// JSON, written with single quotes.
static fo_request request_of(const char *text) {
    char json[512] = "";
    for (size_t i = 0; text[i]; i++) {
        json[i] = text[i] == '\'' ? '"' : text[i];
    }
    fo_request request;
    fo_error error;
    cr_assert(fo_request_read(&request, json, strlen(json), &error), "%s", error.message);
    return request;
}

Test(request, what_is_not_one_map_with_a_type_is_refused) {
    const fo_bytes bad[] = {
        {BYTES("")},
        {BYTES("\x01")},
        {BYTES("\x80")},
        {BYTES("\x81\xa4type\x01")},
        {BYTES("\x81\xa4type\xa4pin")},
        {BYTES("\x81\xa4type\xa4ping\x01")},
        {BYTES("\x81\xa4type\xa5ping\0")},
        {BYTES("\x81\xa4type\xa1\xff")},
        {BYTES("\x82\xa4type\xa4ping\xa4type\xa4ping")},
        {BYTES("\x82\xa4type\xa4ping\xa1x\xdd\xff\xff\xff\xff")},
        {BYTES("{\"type\": \"ping\"")},
        {BYTES("{\"type\": \"ping\", \"x\": [[[[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]]]]}")},
    };
    for (size_t i = 0; i < FO_COUNT(bad); i++) {
        fo_request request;
        fo_error error;
        cr_assert_not(fo_request_read(&request, bad[i].data, bad[i].size, &error), "case %zu", i);
        cr_assert_eq(error.code, FO_BAD_INPUT);
    }
}

Test(request, a_hello_gives_all_its_keys) {
    fo_request request =
        request_of(HELLO ", 'name': 'Zoë', 'room': null, 'rate': 20.0, 'new': [1],"
                         "'view': {'zone': 'a', 'radius': 2.5, 'center': [1, -2]}}");
    fo_hello hello;
    cr_assert(fo_read_hello(&request, &hello, NULL));
    cr_assert(hello.is_player && !hello.room && hello.rate == 20 && hello.encoding == FO_WIRE_JSON);
    cr_assert_str_eq(hello.name, "Zoë");
    cr_assert(hello.view.scope == FO_SEE_ZONE && hello.view.radius == 5 * FO_ONE / 2);
    cr_assert(hello.view.has_center && hello.view.center.y == -2 * FO_ONE);
    fo_request_free(&request);
}

Test(request, a_wrong_hello_is_refused_by_the_name_of_its_key) {
    const char *cases[][2] = {
        {"{'type': 'hello', 'role': 'player'}", "\"protocol\""},
        {"{'type': 'hello', 'protocol': 2}", "protocol 1, not 2"},
        {"{'type': 'hello', 'protocol': 1}", "\"role\""},
        {HELLO ", 'encoding': 'xml'}", "\"encoding\""},
        {HELLO ", 'name': 7}", "\"name\""},
        {HELLO ", 'name': 'a\\u001b[2J'}", "control character"},
        {HELLO ", 'name': 'a\\u009b2J'}", "control character"},
        {HELLO ", 'name': 'ééééééééééééééééééééééééééééééééé'}", "at most 64 bytes"},
        {HELLO ", 'rate': 0}", "\"rate\""},
        {HELLO ", 'view': 'near'}", "\"view\""},
        {HELLO ", 'view': {'radius': -1}}", "\"view.radius\""},
        {HELLO ", 'view': {'center': [0, 0]}}", "\"view.center\""},
    };
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        fo_request request = request_of(cases[i][0]);
        fo_hello hello;
        fo_error error;
        cr_assert_not(fo_read_hello(&request, &hello, &error), "%s", cases[i][0]);
        cr_assert(strstr(error.message, cases[i][1]), "%s", error.message);
        fo_request_free(&request);
    }
}

Test(request, an_input_message_is_taken_whole_or_not_at_all_and_only_plays) {
    const struct {
        const char *text;
        int count; // -1 if it is refused.
    } cases[] = {
        {"{'type': 'input', 'seq': 9, 'set': {'move': [1, 0], 'brace': true}, 'signal': 'retire'}",
         3},
        {"{'type': 'input', 'seq': 9, 'spawn': 'bird', 'leave': true, 'player': 2}", 0},
        {"{'type': 'input', 'seq': 9, 'set': {'move': [1, 0], 'brace': 1}}", -1},
        {"{'type': 'input', 'seq': 9, 'set': {'move': [1, 0, 0]}}", -1},
        {"{'type': 'input', 'seq': 9, 'set': {'move': [1e300, 0]}}", -1},
        {"{'type': 'input', 'seq': 9, 'signal': 'died'}", -1},
        {"{'type': 'input', 'seq': 9, 'signal': 'retire', 'tick': 'soon'}", -1},
    };
    show stage = open_show(NULL, 0);
    for (size_t i = 0; i < FO_COUNT(cases); i++) {
        fo_request request = request_of(cases[i].text);
        static fo_play play;
        cr_assert_eq(fo_read_play(&request, stage.game, 4, &play, NULL), cases[i].count >= 0, "%zu",
                     i);
        fo_request_free(&request);
        cr_assert(play.seq == 9 && play.count == (size_t)FO_MAX(cases[i].count, 0));
        for (size_t n = 0; n < play.count; n++) {
            cr_assert(play.inputs[n].player == 4 && play.inputs[n].tick == 0);
            cr_assert_str_eq(play.inputs[n].name, ((const char *[]){"move", "brace", "retire"})[n]);
        }
    }
    close_show(&stage);
}

Test(request, a_refusal_never_ends_in_half_a_character) {
    fo_buffer out = {0};
    fo_write_error(&out, FO_WIRE_JSON, "bad_input", "no \xc3", NULL);
    cr_assert_str_eq(out.bytes, "{\"type\":\"error\",\"code\":\"bad_input\",\"message\":\"no \"}");
    fo_buffer_free(&out);
}

Test(request, texts_in_msgpack_end_in_a_zero_and_spoil_no_neighbour) {
    fo_request request;
    cr_assert(
        fo_request_read(&request, BYTES("\x83\xa4type\xa1x\xa1k\x92\xa0\xa2hi\xa1n\xa2me"), NULL));
    const msgpack_object *list = fo_request_get(&request, "k");
    cr_assert_str_eq(request.name, "x");
    cr_assert_str_eq(list->via.array.ptr[0].via.str.ptr, "");
    cr_assert_str_eq(list->via.array.ptr[1].via.str.ptr, "hi");
    cr_assert_str_eq(fo_request_get(&request, "n")->via.str.ptr, "me");
    fo_request_free(&request);
}

static bool give_receipt(fo_receipts *receipts, int frames, uint64_t now) {
    char text[64];
    (void)snprintf(text, sizeof text, "{'type': 'receipt', 'frames': %d}", frames);
    fo_request request = request_of(text);
    bool is_taken = fo_receipts_read(receipts, &request, now, NULL);
    fo_request_free(&request);
    return is_taken;
}

// A frame is sent every 10 ms, and its receipt takes 800 ms.
Test(receipts, a_long_link_is_learned_and_only_a_stall_is_overdue) {
    fo_receipts receipts = {0};
    for (int frame = 1; frame <= 1000; frame++) {
        uint64_t now = 10 * (uint64_t)frame;
        fo_receipts_note_sent(&receipts, now);
        cr_assert(frame <= 80 || give_receipt(&receipts, frame - 80, now));
        cr_assert_eq(fo_receipts_are_overdue(&receipts, now), frame > 51 && frame <= 80, "%d",
                     frame);
    }
    // Frame 921, sent at 9210, is the first without a receipt.
    cr_assert_not(fo_receipts_are_overdue(&receipts, 9210 + 800 + 500));
    cr_assert(fo_receipts_are_overdue(&receipts, 9210 + 800 + 501));
    cr_assert_not(give_receipt(&receipts, 1001, 60000));
    cr_assert(give_receipt(&receipts, 1000, 60000));
    cr_assert_not(fo_receipts_are_overdue(&receipts, 99000));
}
