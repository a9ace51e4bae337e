// What --help and --version print.
#pragma once

#include "tools/cli/command.h"

#include <stdio.h>

void fo_print_overview(FILE *out, const fo_command *const *commands);
void fo_print_usage(FILE *out, const fo_command *command);
void fo_print_help(const fo_command *command);
void fo_print_version(void);

// The parts, which the man page shares.
typedef struct fo_help_text {
    char text[512];
} fo_help_text;

extern const char fo_general_help[];
fo_help_text fo_usage(const fo_command *command); // "foliot run [GAME] --ticks N [FLAGS]"
fo_help_text fo_flag_help(const fo_flag *flag);   // With its choices, default and variable.
fo_label fo_flag_term(const fo_flag *flag);       // "--max-rooms N"
fo_label fo_flag_variable(const fo_flag *flag);   // "FOLIOT_MAX_ROOMS"
