#include "tools/cli/folders.h"
#include "tools/cli/output.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/foliot-files-XXXXXX";

static void enter_folder(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

// The folder can only go if each test has left nothing in it but what it knows of.
static void leave_folder(const char *const *names) {
    for (; *names; names++) {
        cr_assert_eq(remove(*names), 0, "%s", *names);
    }
    cr_assert_eq(rmdir(folder), 0);
}

static void assert_holds(const char *path, const char *text) {
    fo_buffer contents = {0};
    cr_assert(fo_read_file(path, 100, &contents, NULL));
    cr_assert_str_eq(contents.bytes, text);
    fo_buffer_free(&contents);
}

TestSuite(whole_files, .init = enter_folder);

Test(whole_files, a_write_that_fails_half_way_leaves_the_old_file) {
    cr_assert(fo_write_file("save", "old", 3, NULL));
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){5, usual.rlim_max}), 0);
    fo_error error;
    bool is_written = fo_write_file("save", "much longer", 11, &error);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
    cr_assert(!is_written && error.code == FO_IO);
    cr_assert_str_eq(error.file, "save");
    assert_holds("save", "old");
    leave_folder((const char *[]){"save", NULL});
}

Test(whole_files, replacing_follows_a_link_and_keeps_permissions) {
    cr_assert(fo_write_file("real", "old", 3, NULL));
    cr_assert(chmod("real", 0600) == 0 && symlink("real", "link") == 0);
    cr_assert(fo_write_file("link", "", 0, NULL));
    assert_holds("real", "");
    struct stat facts;
    cr_assert(stat("real", &facts) == 0 && (facts.st_mode & 0777) == 0600);
    leave_folder((const char *[]){"real", "link", NULL});
}

Test(whole_files, reading_stops_at_the_cap_even_if_the_file_has_no_end) {
    fo_buffer contents = {0};
    fo_error error;
    cr_assert_not(fo_read_file("/dev/zero", 1 << 20, &contents, &error));
    cr_assert(strstr(error.message, "1.0 MiB"), "%s", error.message);
    fo_buffer_free(&contents);
    leave_folder((const char *[]){NULL});
}

Test(whole_files, files_are_found_in_name_order_and_not_through_links) {
    static const char *const names[] = {"b.x", "a/z.x", "B.x", "a/z.y", ".hidden.x"};
    cr_assert(fo_make_folders("a", NULL) && symlink("..", "a/loop") == 0);
    for (size_t i = 0; i < FO_COUNT(names); i++) {
        cr_assert(fo_write_file(names[i], "", 0, NULL));
    }
    fo_paths found = {0};
    cr_assert(fo_find_files(".", ".x", &found, NULL));
    cr_assert_eq(found.count, 3);
    cr_assert_str_eq(found.items[0], "B.x");
    cr_assert_str_eq(found.items[1], "a/z.x");
    cr_assert_str_eq(found.items[2], "b.x");
    fo_paths_free(&found);
    leave_folder(
        (const char *[]){"b.x", "a/z.x", "B.x", "a/z.y", ".hidden.x", "a/loop", "a", NULL});
}

Test(whole_files, a_title_cannot_lead_out_of_its_folder_or_onto_another) {
    fo_paths written = {0};
    cr_assert(fo_write_named("out", "../Get up!", ".x", &(fo_buffer){0}, false, &written, NULL));
    cr_assert(fo_write_named("out/", "Get up", ".x", &(fo_buffer){0}, false, &written, NULL));
    fo_paths_free(&written);
    leave_folder((const char *[]){"out/Get-up.x", "out/Get-up-2.x", "out", NULL});
}

Test(whole_files, printed_text_cannot_steer_a_terminal) {
    FILE *out = fopen("out", "w");
    cr_assert(out);
    fo_paint(out, FO_RED, "%s\n", "é\033[2J\r\xc2\x9b\xff\t.");
    cr_assert_eq(fclose(out), 0);
    assert_holds("out", "é\\x1b[2J\\x0d\\xc2\\x9b\\xff\t.\n");
    leave_folder((const char *[]){"out", NULL});
}
