#include "tools/cli/command.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const fo_command bake = {
    .name = "bake",
    .operands = {"LOAF", "[TIN]"},
    .flags = FO_FLAGS(
        {"for", FO_FLAG_TIME, "N", "", .fallback = "2s"},
        {"oven-heat", FO_FLAG_WHOLE, "N", "", .least = 50, .most = 300, .environment = true},
        {"salt", FO_FLAG_NUMBER, "X", ""}, {"rest", FO_FLAG_SPAN, "TIME", ""},
        {"seed", FO_FLAG_TEXT, "NAME", "", .repeats = true},
        {"crust", FO_FLAG_TEXT, "HOW", "", .choices = "soft|hard"},
        {"cold", FO_FLAG_SWITCH, NULL, "", .excludes = "oven-heat"}),
};

static bool parse(const char *const *words, fo_args *args, fo_error *error) {
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    return fo_parse_args(&bake, count, words, args, error);
}

static fo_args accepted(const char *const *words) {
    fo_args args;
    fo_error error;
    cr_assert(parse(words, &args, &error), "%s", error.message);
    return args;
}

static void assert_refused(const char *const *words, const char *part) {
    fo_args args;
    fo_error error;
    cr_assert_not(parse(words, &args, &error), "accepted, and not refused with %s", part);
    cr_assert(strstr(error.message, part), "%s", error.message);
    fo_args_free(&args);
}

Test(args, flags_and_operands_mix_in_any_order) {
    fo_args args =
        accepted(WORDS("--seed=a=b", "rye", "--salt", "-0.5", "--seed", "poppy", "--rest=1.5s"));
    cr_assert_eq(args.operand_count, 1);
    cr_assert_str_eq(args.operands[0], "rye");
    cr_assert_null(args.operands[1]);
    cr_assert_str_eq(fo_flag_nth(&args, "seed", 0), "a=b");
    cr_assert_str_eq(fo_flag_nth(&args, "seed", 1), "poppy");
    cr_assert_null(fo_flag_nth(&args, "seed", 2));
    cr_assert_eq(fo_flag_number(&args, "salt"), -FO_ONE / 2);
    cr_assert_eq(fo_flag_milliseconds(&args, "rest"), 1500);
    cr_assert_not(fo_flag_given(&args, "for"));
    cr_assert_eq(fo_flag_ticks(&args, "for", 30), 60);
    fo_args_free(&args);
}

Test(args, negative_numbers_and_all_after_two_dashes_are_operands) {
    fo_args args = accepted(WORDS("-3", "--", "--cold"));
    cr_assert_str_eq(args.operands[0], "-3");
    cr_assert_str_eq(args.operands[1], "--cold");
    cr_assert_not(fo_flag_given(&args, "cold"));
    fo_args_free(&args);
}

Test(args, each_misuse_is_named) {
    assert_refused(WORDS("--cold"), "LOAF is missing");
    assert_refused(WORDS("a", "b", "c"), "\"c\" is one word too many");
    assert_refused(WORDS("a", "--slat", "1"), "did you mean \"salt\"");
    assert_refused(WORDS("a", "-cold"), "two dashes");
    assert_refused(WORDS("a", "--salt"), "--salt needs a value");
    assert_refused(WORDS("a", "--seed", "--cold"), "--seed needs a value");
    assert_refused(WORDS("a", "--salt=1", "--salt=2"), "twice");
    assert_refused(WORDS("a", "--oven-heat=301"), "from 50 to 300");
    assert_refused(WORDS("a", "--oven-heat=49"), "from 50 to 300");
    assert_refused(WORDS("a", "--rest=5"), "with a unit");
    assert_refused(WORDS("a", "--crust=sof"), "soft|hard");
    assert_refused(WORDS("a", "--oven-heat=99", "--cold"), "cannot go with");
}

Test(args, the_environment_yields_to_the_command_line) {
    setenv("FOLIOT_OVEN_HEAT", "200", 1);
    const char *const *lines[] = {WORDS("a"), WORDS("a", "--oven-heat=90"), WORDS("a", "--cold")};
    const uint64_t heats[] = {200, 90, 0};
    for (size_t i = 0; i < 3; i++) {
        fo_args args = accepted(lines[i]);
        cr_assert_eq(fo_flag_whole(&args, "oven-heat"), heats[i]);
        fo_args_free(&args);
    }
    setenv("FOLIOT_OVEN_HEAT", "hot", 1);
    assert_refused(WORDS("a"), "FOLIOT_OVEN_HEAT takes a whole number");
}
