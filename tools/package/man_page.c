#include "foliot.h"
#include "tools/cli/help.h"
#include "tools/cli/output.h"
#include "tools/package/describe.h"

// Prints lines of plain text, so that roff takes none of it for a request or makes it typography.
static void print_lines(const char *text) {
    for (const char *at = text; *at; at++) {
        bool is_first = at == text || at[-1] == '\n';
        const char *escape = *at == '\\'   ? "\\e"
                             : *at == '-'  ? "\\-"
                             : *at == '\'' ? "\\(aq"
                             : *at == '`'  ? "\\(ga"
                             : *at == '^'  ? "\\(ha"
                                           : NULL;
        fo_print(stdout, "%s%s%s", is_first && *at == '.' ? "\\&" : "",
                 escape ? escape : (char[]){*at, '\0'}, !at[1] && *at != '\n' ? "\n" : "");
    }
}

static void print_command(const fo_command *command) {
    fo_print(stdout, ".SS ");
    print_lines(fo_usage(command).text);
    print_lines(command->help);
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        fo_print(stdout, ".TP\n.B ");
        print_lines(fo_flag_term(flag).text);
        print_lines(fo_flag_help(flag).text);
    }
    if (command->details) {
        fo_print(stdout, ".PP\n.nf\n");
        print_lines(command->details);
        fo_print(stdout, ".fi\n");
    }
}

void fo_print_man_page(void) {
    fo_print(stdout, ".TH FOLIOT 1 \"\" \"foliot %s\" \"User Commands\"\n", fo_version());
    fo_print(stdout, ".nh\n.ad l\n"
                     ".SH NAME\nfoliot \\- a deterministic game simulation server\n"
                     ".SH SYNOPSIS\n.B foliot\n.I COMMAND\n.RI [ FLAGS ]\n"
                     ".SH DESCRIPTION\n");
    print_lines("foliot runs games written as state machines in YAML, streams them to thin "
                "clients, and records each match in a file that replays to the same bits on any "
                "machine.");
    fo_print(stdout, ".PP\n");
    print_lines(fo_general_help);
    print_lines("A variable in brackets beside a flag is read if the flag is not given.");
    fo_print(stdout, ".SH COMMANDS\n");
    for (size_t i = 0; fo_commands[i]; i++) {
        print_command(fo_commands[i]);
    }
    fo_print(stdout, ".SH SEE ALSO\nThe manual, in\n.I share/doc/foliot\n"
                     "under the prefix where foliot is installed.\n");
}
