#include "tools/cli/help.h"

#include "foliot.h"
#include "sim/base/list.h"
#include "sim/world.h"
#include "tools/cli/output.h"

#include <ctype.h>
#include <string.h>

enum { PAGE_WIDTH = 100 };

const char fo_general_help[] =
    "`foliot COMMAND --help` describes a command, and `foliot --version` this build.\n"
    "GAME is a path or the name of a built-in game. A tick may be written as a time, such as "
    "39m30s.\n"
    "Exit status: 0 fine, 1 a finding, 2 bad usage or input.\n";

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
    fo_print(out, "\n%s", fo_general_help);
}

static void append(fo_help_text *to, const char *format, ...) FO_PRINTF(2, 3);
static void append(fo_help_text *to, const char *format, ...) {
    size_t used = strlen(to->text);
    va_list values;
    va_start(values, format);
    int size = vsnprintf(to->text + used, sizeof to->text - used, format, values);
    va_end(values);
    FO_ASSERT(size >= 0 && used + (size_t)size < sizeof to->text);
}

fo_help_text fo_usage(const fo_command *command) {
    fo_help_text usage = {0};
    append(&usage, "foliot %s", command->name);
    for (size_t i = 0; i < FO_MAX_OPERANDS && command->operands[i]; i++) {
        append(&usage, " %s", command->operands[i]);
    }
    bool has_optional = false;
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        has_optional |= !flag->required;
        if (flag->required) {
            append(&usage, " %s", fo_flag_term(flag).text);
        }
    }
    append(&usage, "%s", has_optional ? " [FLAGS]" : "");
    return usage;
}

void fo_print_usage(FILE *out, const fo_command *command) {
    fo_print(out, "usage: %s\n", fo_usage(command).text);
}

fo_label fo_flag_term(const fo_flag *flag) {
    fo_label label;
    (void)snprintf(label.text, sizeof label.text, "--%s%s%s", flag->name, flag->value ? " " : "",
                   flag->value ? flag->value : "");
    return label;
}

fo_help_text fo_flag_help(const fo_flag *flag) {
    fo_help_text help = {0};
    append(&help, "%s", flag->help);
    if (flag->choices) {
        append(&help, " One of %s.", flag->choices);
    }
    if (flag->repeats) {
        append(&help, " May be repeated.");
    }
    if (flag->fallback) {
        append(&help, " Default: %s.", flag->fallback);
    }
    if (flag->environment) {
        append(&help, " [%s]", fo_flag_variable(flag).text);
    }
    return help;
}

void fo_print_help(const fo_command *command) {
    fo_print(stdout, "%s\n\n", command->help);
    fo_print_usage(stdout, command);
    int width = 0;
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        width = FO_MAX(width, (int)strlen(fo_flag_term(flag).text));
    }
    fo_print(stdout, "%s", width ? "\n" : "");
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        print_entry(stdout, fo_flag_term(flag).text, width, fo_flag_help(flag).text);
    }
    if (command->details) {
        bool is_ended = command->details[strlen(command->details) - 1] == '\n';
        fo_print(stdout, "\n%s%s", command->details, is_ended ? "" : "\n");
    }
}

void fo_print_version(void) {
    fo_print(stdout, "foliot %s (rules %d)\n", fo_version(), FO_RULES);
}
