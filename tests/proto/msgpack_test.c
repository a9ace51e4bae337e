#include "proto/inputs.h"
#include "tests/support/play.h"

#include <criterion/criterion.h>
#include <string.h>

#define BYTES(literal) ((fo_bytes){literal, sizeof(literal) - 1})

static void check_refused(bool is_json, fo_bytes bytes, const char *cause) {
    fo_unpacked value = {0};
    fo_error error;
    cr_assert_not((is_json ? fo_unpack_json : fo_unpack)(&value, bytes, &error), "%s", cause);
    cr_assert(strstr(error.message, cause), "\"%s\" lacks \"%s\"", error.message, cause);
    fo_unpacked_free(&value);
}

Test(msgpack, what_the_library_would_let_through_is_refused) {
    check_refused(false, BYTES("\xdd\x7f\xff\xff\xff"), "cut short");
    check_refused(false, BYTES("\xdf\xff\xff\xff\xff\x01\x01"), "cut short");
    check_refused(false, BYTES("\xdb\xff\xff\xff\xffx"), "cut short");
    check_refused(false, BYTES("\xc1"), "not msgpack");
    check_refused(false, BYTES(""), "cut short");
    check_refused(false, BYTES("\x01\x02"), "more bytes");
    check_refused(false, BYTES("\x91\xa2\xc0\x80"), "UTF-8");
    check_refused(false, BYTES("\x82\xa1k\x01\xa1k\x02"), "\"k\" is repeated");
    check_refused(true, BYTES("{\"k\": 1, \"k\": 2}"), "duplicate");

    fo_buffer out = {0};
    fo_writer writer = fo_msgpack_writer(&out);
    fo_write_map(&writer);
    for (uint64_t i = 0; i <= 40; i++) {
        fo_write_hex(&writer, i % 40);
        fo_write_null(&writer);
    }
    fo_write_end(&writer);
    check_refused(false, (fo_bytes){out.bytes, out.size}, "is repeated");
    fo_buffer_free(&out);
}

Test(msgpack, an_empty_text_is_never_null) {
    fo_unpacked value = {0};
    cr_assert(fo_unpack(&value, BYTES("\x81\xa0\xc4\x00"), NULL));
    cr_assert(value.root.via.map.ptr->key.via.str.ptr && value.root.via.map.ptr->val.via.bin.ptr);
    fo_unpacked_free(&value);
    check_refused(false, BYTES("\x82\xa0\x01\xa0\x02"), "\"\" is repeated");
}

Test(msgpack, nesting_is_allowed_up_to_its_limit_and_named_past_it) {
    char packed[1001], json[2000];
    memset(packed, 0x91, 1000);
    packed[1000] = 1;
    memset(json, '[', 1000);
    memset(json + 1000, ']', 1000);
    fo_unpacked value = {0};
    const char *deepest = packed + 1000 - FO_UNPACK_DEPTH;
    cr_assert(fo_unpack(&value, (fo_bytes){deepest, FO_UNPACK_DEPTH + 1}, NULL));
    fo_unpacked_free(&value);
    check_refused(false, (fo_bytes){deepest - 1, FO_UNPACK_DEPTH + 2}, "nested");
    check_refused(true, (fo_bytes){json, sizeof json}, "nested");
}

static void write_sample(fo_writer *writer) {
    fo_write_map(writer);
    fo_write_list(fo_key(writer, "n"));
    fo_write_integer(writer, INT64_MIN);
    fo_write_number(writer, -FO_ONE * 3 / 2);
    fo_write_number(writer, 2 * FO_ONE);
    fo_write_end(writer);
    fo_write_text(fo_key(writer, "t"), "\"\n\x1b");
    fo_write_bytes(fo_key(writer, "b"), "hi", 2);
    fo_write_end(writer);
}

Test(writer, one_walk_gives_json_and_msgpack) {
    fo_buffer json = {0}, packed = {0};
    fo_writer writer = fo_json_writer(&json);
    write_sample(&writer);
    cr_assert_str_eq(json.bytes, "{\"n\":[-9223372036854775808,-1.5,2],\"t\":\"\\\"\\n\\u001b\","
                                 "\"b\":\"aGk=\"}");
    writer = fo_msgpack_writer(&packed);
    write_sample(&writer);
    fo_bytes expected = BYTES("\x83\xa1n\x93\xd3\x80\0\0\0\0\0\0\0\xcb\xbf\xf8\0\0\0\0\0\0\x02"
                              "\xa1t\xa3\"\n\x1b\xa1\x62\xc4\x02hi");
    cr_assert_eq(packed.size, expected.size);
    cr_assert_arr_eq(packed.bytes, expected.data, expected.size);
    fo_buffer_free(&json);
    fo_buffer_free(&packed);
}

Test(writer, a_list_of_any_length_gets_its_count_afterwards) {
    const uint32_t counts[] = {0, 15, 16, 65535, 65536};
    for (size_t i = 0; i < FO_COUNT(counts); i++) {
        fo_buffer out = {0};
        fo_writer writer = fo_msgpack_writer(&out);
        fo_write_list(&writer);
        for (uint32_t n = 0; n < counts[i]; n++) {
            fo_write_unsigned(&writer, n);
        }
        fo_write_end(&writer);
        fo_unpacked value = {0};
        cr_assert(fo_unpack(&value, (fo_bytes){out.bytes, out.size}, NULL));
        msgpack_object_array list = value.root.via.array;
        cr_assert(list.size == counts[i] &&
                  (!i || list.ptr[list.size - 1].via.u64 == list.size - 1));
        fo_unpacked_free(&value);
        fo_buffer_free(&out);
    }
}

Test(inputs, a_players_message_cannot_speak_for_another_or_for_the_operator) {
    fo_game *game = play_game("{inputs: {jump: signal}, kinds: {dot: {}}}", false);
    fo_unpacked value = {0};
    cr_assert(fo_unpack_json(&value,
                             BYTES("{\"player\": 9, \"tick\": 1, \"spawn\": \"dot\", "
                                   "\"leave\": true, \"signal\": \"jump\", \"other\": 1}"),
                             NULL));
    fo_inputs inputs = {0};
    cr_assert(fo_read_input(&inputs, &value.root, (fo_input_source){game, 50, 2}, NULL));
    cr_assert(inputs.count == 1 && inputs.items[0].type == FO_SIGNAL);
    cr_assert(inputs.items[0].player == 2 && inputs.items[0].tick == 50);
    fo_inputs_free(&inputs);
    fo_unpacked_free(&value);
    fo_game_destroy(game);
}
