#include "server/net/websocket.h"

#include "sim/base/list.h"

#include <criterion/criterion.h>
#include <string.h>

enum { FINAL = 0x80, LIMIT = 70000 };

static void add_frame(fo_buffer *out, unsigned first_byte, const char *payload, size_t size) {
    static const char mask[4] = {0x37, 0x7a, 0x21, 0x3d};
    uint8_t header[FO_WS_HEADER_MAX];
    size_t header_size = fo_websocket_header(header, FO_WS_TEXT, size);
    header[0] = (uint8_t)first_byte;
    header[1] |= 0x80;
    fo_buffer_add(out, header, header_size);
    fo_buffer_add(out, mask, sizeof mask);
    for (size_t i = 0; i < size; i++) {
        *fo_buffer_extend(out, 1) = (char)(payload[i] ^ mask[i % 4]);
    }
}

// Feeds `bytes` in pieces, and checks the events as "opcode:size:start " or the fault's name.
static void expect(fo_buffer bytes, size_t piece, const char *expected) {
    fo_websocket *websocket = fo_websocket_create();
    fo_buffer heard = {0};
    fo_buffer_text(&heard, "");
    fo_websocket_event event = {FO_WS_NOTHING};
    for (size_t at = 0; at < bytes.size && event.type == FO_WS_NOTHING; at += piece) {
        fo_websocket_feed(websocket, bytes.bytes + at, FO_MIN(piece, bytes.size - at));
        do {
            event = fo_websocket_next(websocket, LIMIT);
            if (event.type == FO_WS_MESSAGE) {
                fo_buffer_format(&heard, "%d:%zu:%.*s ", event.opcode, event.size,
                                 (int)FO_MIN(event.size, 8), event.bytes);
            }
        } while (event.type == FO_WS_MESSAGE || event.type == FO_WS_FRAGMENT);
    }
    fo_buffer_text(&heard, event.type == FO_WS_BROKEN ? "broken" : "");
    fo_buffer_text(&heard, event.type == FO_WS_TOO_LARGE ? "too large" : "");
    cr_assert_str_eq(heard.bytes, expected, "in pieces of %zu: %s", piece, heard.bytes);
    fo_buffer_free(&heard);
    fo_websocket_destroy(websocket);
}

Test(websocket, the_handshake_gives_the_answer_in_rfc_6455) {
    char accept[FO_WS_ACCEPT_SIZE + 1];
    cr_assert(fo_websocket_accept("dGhlIHNhbXBsZSBub25jZQ==", accept));
    cr_assert_str_eq(accept, "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
    cr_assert_not(fo_websocket_accept("short", accept));
}

Test(websocket, messages_arrive_whole_however_the_bytes_are_cut) {
    static char large[66000];
    memset(large, 'x', sizeof large);
    fo_buffer bytes = {0};
    add_frame(&bytes, FO_WS_TEXT, "hel", 3);
    add_frame(&bytes, FINAL | FO_WS_PING, "hm", 2);
    add_frame(&bytes, 0, "", 0);
    add_frame(&bytes, FINAL, "lo", 2);
    add_frame(&bytes, FINAL | FO_WS_BINARY, "", 0);
    add_frame(&bytes, FINAL | FO_WS_BINARY, large, 126);
    add_frame(&bytes, FINAL | FO_WS_BINARY, large, sizeof large);
    add_frame(&bytes, FINAL | FO_WS_CLOSE, "", 0);
    const size_t pieces[] = {1, 2, 3, 7, 100, 4096, 4097, 100000};
    for (size_t i = 0; i < FO_COUNT(pieces); i++) {
        expect(bytes, pieces[i], "9:2:hm 1:5:hello 2:0: 2:126:xxxxxxxx 2:66000:xxxxxxxx 8:0: ");
    }
    fo_buffer_free(&bytes);
}

Test(websocket, a_claimed_size_is_refused_at_the_first_byte_of_it) {
    char claim[] = "\x82\xff\0\0\0\0\x7f\xff\xff\xff"
                   "mask!";
    expect((fo_buffer){claim, sizeof claim - 1}, 100, "too large");
}

Test(websocket, fragments_count_towards_one_limit) {
    static const char half[LIMIT / 2 + 1];
    fo_buffer bytes = {0};
    add_frame(&bytes, FO_WS_BINARY, half, sizeof half);
    add_frame(&bytes, 0, half, sizeof half);
    expect(bytes, 5000, "too large");
    fo_buffer_free(&bytes);
}

Test(websocket, frames_that_break_the_rules_are_refused) {
    const unsigned first_bytes[] = {FINAL, FINAL | 3, FINAL | 0x40 | FO_WS_TEXT, FO_WS_PING};
    for (size_t i = 0; i < FO_COUNT(first_bytes); i++) {
        fo_buffer bytes = {0};
        add_frame(&bytes, first_bytes[i], "a", 1);
        expect(bytes, 1, "broken");
        fo_buffer_free(&bytes);
    }
    char unmasked[] = "\x81\x01x";
    expect((fo_buffer){unmasked, 3}, 3, "broken");
}
