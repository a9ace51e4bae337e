#include "server/room/input_buffer.h"

#include <criterion/criterion.h>

// Presses a bool as `script` says, with | for each tick. Checks what each tick is given, with - for
// nothing.
static void expect(const char *script, const char *expected) {
    fo_input_buffer buffer = {0};
    char given[16] = "";
    for (size_t ticks = 0; *script; script++) {
        fo_input guard = {FO_SET, .player = 1, .name = "guard", .value = {FO_BOOL}};
        guard.value.cell = *script == '1';
        if (*script != '|') {
            cr_assert(fo_input_buffer_press(&buffer, &guard, 1, NULL));
            continue;
        }
        cr_assert_leq(buffer.next.count, 1);
        given[ticks++] = "-01"[buffer.next.count ? 1 + buffer.next.items[0].value.cell : 0];
        fo_input_buffer_advance(&buffer);
    }
    cr_assert_str_eq(given, expected, "got %s, not %s", given, expected);
    fo_input_buffer_free(&buffer);
}

Test(input_buffer, every_press_is_seen_and_the_last_word_stands) {
    expect("1|0||", "10-");
    expect("10|||", "10-");
    expect("01||", "1-");
    expect("101|||", "11-");
    expect("1010|||", "10-");
    expect("10|1||", "11-");
    expect("10|10|||", "110-");
}
