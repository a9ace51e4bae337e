#include "tools/cli/help.h"

#include "foliot.h"
#include "sim/base/buffer.h"
#include "sim/base/list.h"
#include "sim/world.h"
#include "tools/cli/output.h"

#include <ctype.h>
#include <string.h>

enum { PAGE_WIDTH = 100 };

fo_label fo_flag_variable(const fo_flag *flag) {
    fo_label label;
    (void)snprintf(label.text, sizeof label.text, "FOLIOT_%s", flag->name);
    for (char *c = label.text; *c; c++) {
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
    }
    return label;
}

// Prints a term, and beside it a text that wraps within its own column.
static void print_entry(FILE *out, const char *term, int width, const char *text) {
    fo_paint(out, FO_BOLD, "  %-*s ", width, term);
    int indent = width + 3, column = indent;
    while (*text) {
        int size = (int)strcspn(text, " ");
        if (column > indent && column + 1 + size > PAGE_WIDTH) {
            fo_print(out, "\n%*s", indent, "");
            column = indent;
        }
        fo_print(out, " %.*s", size, text);
        column += 1 + size;
        text += size + (text[size] != '\0');
    }
    fo_print(out, "\n");
}

void fo_print_overview(FILE *out, const fo_command *const *commands) {
    fo_print(out, "foliot is a deterministic game simulation server.\n\n"
                  "usage: foliot COMMAND [FLAGS]\n\n");
    int width = 0;
    for (size_t i = 0; commands[i]; i++) {
        width = FO_MAX(width, (int)strlen(commands[i]->name));
    }
    for (size_t i = 0; commands[i]; i++) {
        print_entry(out, commands[i]->name, width, commands[i]->help);
    }
    fo_print(out, "\n`foliot COMMAND --help` describes a command, and `foliot --version` this "
                  "build.\n"
                  "GAME is a path or the name of a built-in game. A tick may be written as a "
                  "time, such as 39m30s.\n"
                  "Exit status: 0 fine, 1 a finding, 2 bad usage or input.\n");
}

void fo_print_usage(FILE *out, const fo_command *command) {
    fo_print(out, "usage: foliot %s", command->name);
    for (size_t i = 0; i < FO_MAX_OPERANDS && command->operands[i]; i++) {
        fo_print(out, " %s", command->operands[i]);
    }
    bool has_optional = false;
    for (const fo_flag *flag = command->flags; flag && flag->name; flag++) {
        has_optional |= !flag->required;
        if (flag->required) {
            fo_print(out, " --%s %s", flag->name, flag->value);
        }
    }
    fo_print(out, "%s\n", has_optional ? " [FLAGS]" : "");
}

static fo_label flag_term(const fo_flag *flag) {
    fo_label label;
    (void)snprintf(label.text, sizeof label.text, "--%s%s%s", flag->name, flag->value ? " " : "",
                   flag->value ? flag->value : "");
    return label;
}

static void print_flag(const fo_flag *flag, int width) {
    fo_buffer text = {0};
    fo_buffer_text(&text, flag->help);
    if (flag->choices) {
        fo_buffer_format(&text, " One of %s.", flag->choices);
    }
    if (flag->repeats) {
        fo_buffer_text(&text, " May be repeated.");
    }
    if (flag->fallback) {
        fo_buffer_format(&text, " Default: %s.", flag->fallback);
    }
    if (flag->environment) {
        fo_buffer_format(&text, " [%s]", fo_flag_variable(flag).text);
    }
    print_entry(stdout, flag_term(flag).text, width, text.failed ? flag->help : text.bytes);
    fo_buffer_free(&text);
}

void fo_print_help(const fo_command *command) {
    fo_print(stdout, "%s\n\n", command->help);
    fo_print_usage(stdout, command);
    int width = 0;
    for (const fo_flag *flag = command->flags; flag && flag->name; flag++) {
        width = FO_MAX(width, (int)strlen(flag_term(flag).text));
    }
    fo_print(stdout, "%s", width ? "\n" : "");
    for (const fo_flag *flag = command->flags; flag && flag->name; flag++) {
        print_flag(flag, width);
    }
    if (command->details) {
        bool is_ended = command->details[strlen(command->details) - 1] == '\n';
        fo_print(stdout, "\n%s%s", command->details, is_ended ? "" : "\n");
    }
}

void fo_print_version(void) {
    fo_print(stdout, "foliot %s (rules %d)\n", fo_version(), FO_RULES);
}
