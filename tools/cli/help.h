// What --help and --version print.
#pragma once

#include "tools/cli/command.h"

#include <stdio.h>

void fo_print_overview(FILE *out, const fo_command *const *commands);
void fo_print_usage(FILE *out, const fo_command *command);
void fo_print_help(const fo_command *command);
void fo_print_version(void);

fo_label fo_flag_variable(const fo_flag *flag); // "FOLIOT_MAX_ROOMS"
