#include "server/room/pad.h"

#include <criterion/criterion.h>

// Presses a bool as `script` says, with | for each tick. Checks what each tick is given, with - for
// nothing.
static void expect(const char *script, const char *expected) {
    fo_pad pad = {0};
    char given[16] = "";
    for (size_t ticks = 0; *script; script++) {
        fo_input guard = {FO_SET, .player = 1, .name = "guard", .value = {FO_BOOL}};
        guard.value.cell = *script == '1';
        if (*script != '|') {
            cr_assert(fo_pad_press(&pad, &guard, 1, NULL));
            continue;
        }
        cr_assert_leq(pad.next.count, 1);
        given[ticks++] = "-01"[pad.next.count ? 1 + pad.next.items[0].value.cell : 0];
        fo_pad_advance(&pad);
    }
    cr_assert_str_eq(given, expected, "got %s, not %s", given, expected);
    fo_pad_free(&pad);
}

Test(pad, every_press_is_seen_and_the_last_word_stands) {
    expect("1|0||", "10-");
    expect("10|||", "10-");
    expect("01||", "1-");
    expect("101|||", "11-");
    expect("1010|||", "10-");
    expect("10|1||", "11-");
    expect("10|10|||", "110-");
}
