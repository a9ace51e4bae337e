// Completion of commands, flags, their choices, built-in games and files.
#include "tools/cli/cli.h"
#include "tools/cli/help.h"
#include "tools/package/describe.h"

#include <string.h>

// What may be typed in one place.
typedef struct offer {
    char words[1024]; // Each is followed by a space.
    bool has_files;
} offer;

// Adds each word of a list such as "plain|packed" or "arena, duel".
static void add_words(offer *to, const char *list) {
    while (list && *list) {
        size_t used = strlen(to->words), size = strcspn(list, "|, ");
        FO_ASSERT(used + size + 1 < sizeof to->words);
        (void)snprintf(to->words + used, sizeof to->words - used, "%.*s ", (int)size, list);
        list += size + strspn(list + size, "|, ");
    }
}

// `name` is what --help calls the operand or the value.
static offer offer_text(const char *name) {
    offer made = {.has_files = name != NULL};
    if (name && strstr(name, "GAME")) {
        char games[256];
        fo_list_builtin_games(games, sizeof games);
        add_words(&made, games);
    }
    return made;
}

static offer offer_value(const fo_flag *flag) {
    offer made = offer_text(flag->type == FO_FLAG_TEXT && !flag->choices ? flag->value : NULL);
    add_words(&made, flag->choices);
    return made;
}

static offer offer_operand(const fo_command *command) {
    offer made = offer_text(command->operands[0]);
    for (size_t i = 0; command->action && command->action(i); i++) {
        add_words(&made, command->action(i));
    }
    return made;
}

// bash -------------------------------------------------------------------------------------------

static void print_bash_offer(offer given) {
    fo_print(stdout, " words='%s' files=%s ;;\n", given.words, given.has_files ? "1" : "");
}

static void print_bash_cases(const fo_command *command) {
    offer flags = {"--help "};
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        add_words(&flags, fo_flag_term(&(fo_flag){flag->name}).text);
        if (flag->type != FO_FLAG_SWITCH) {
            fo_print(stdout, "    %s,--%s,*)", command->name, flag->name);
            print_bash_offer(offer_value(flag));
        }
    }
    fo_print(stdout, "    %s,*,-*)", command->name);
    print_bash_offer(flags);
    fo_print(stdout, "    %s,*)", command->name);
    print_bash_offer(offer_operand(command));
}

void fo_print_bash_completion(void) {
    fo_print(stdout, "_foliot() {\n"
                     "    local word=$2 before=$3 command=${COMP_WORDS[1]} words files\n"
                     "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                     "    ((COMP_CWORD == 1)) && command=help\n"
                     "    case $command,$before,$word in\n"
                     "    help,*) words='--help --version help");
    for (size_t i = 0; fo_commands[i]; i++) {
        fo_print(stdout, " %s", fo_commands[i]->name);
    }
    fo_print(stdout, "' ;;\n");
    for (size_t i = 0; fo_commands[i]; i++) {
        print_bash_cases(fo_commands[i]);
    }
    fo_print(stdout,
             "    esac\n"
             "    mapfile -t COMPREPLY < <(compgen -W \"$words\" ${files:+-f} -- \"$word\")\n"
             "}\n"
             "complete -o filenames -F _foliot foliot\n");
}

// zsh --------------------------------------------------------------------------------------------

// For a description inside single quotes, in a spec of _arguments or _describe.
static void print_zsh_text(const char *text) {
    for (; *text; text++) {
        const char *escape = *text == '\'' ? "'\\'" : strchr("[]:\\", *text) ? "\\" : "";
        fo_print(stdout, "%s%c", escape, *text);
    }
}

static void print_zsh_offer(const char *name, offer given) {
    fo_print(stdout, ":");
    print_zsh_text(name);
    if (given.words[0] && given.has_files) {
        fo_print(stdout, ":{compadd %s; _files}'", given.words);
    } else if (given.words[0]) {
        fo_print(stdout, ":(%s)'", given.words);
    } else {
        fo_print(stdout, ":%s'", given.has_files ? "_files" : " ");
    }
}

static void print_zsh_case(const fo_command *command) {
    fo_print(stdout, "%s) _arguments -S '--help[Describe the command.]'", command->name);
    for (const fo_flag *flag = NULL; (flag = fo_next_flag(command, flag));) {
        bool is_switch = flag->type == FO_FLAG_SWITCH;
        fo_print(stdout, " \\\n    '%s--%s%s[", flag->repeats ? "*" : "", flag->name,
                 is_switch ? "" : "=");
        print_zsh_text(flag->help);
        fo_print(stdout, "]%s", is_switch ? "'" : "");
        if (!is_switch) {
            print_zsh_offer(flag->value, offer_value(flag));
        }
    }
    if (command->operands[0]) {
        fo_print(stdout, " \\\n    '*");
        print_zsh_offer("operand", offer_operand(command));
    }
    fo_print(stdout, " ;;\n");
}

void fo_print_zsh_completion(void) {
    fo_print(stdout, "#compdef foliot\n"
                     "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
                     "    local -a names=(\n");
    for (size_t i = 0; fo_commands[i]; i++) {
        fo_print(stdout, "        '%s:", fo_commands[i]->name);
        print_zsh_text(fo_commands[i]->help);
        fo_print(stdout, "'\n");
    }
    fo_print(stdout, "    )\n"
                     "    _describe command names\n"
                     "    return\n"
                     "fi\n"
                     "shift words\n"
                     "((CURRENT--))\n"
                     "case $words[1] in\n");
    for (size_t i = 0; fo_commands[i]; i++) {
        print_zsh_case(fo_commands[i]);
    }
    fo_print(stdout, "esac\n");
}
