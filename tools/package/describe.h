// Files that describe the `foliot` command to other programs. The build writes them from the table
// of commands, so they cannot drift from it. Each goes to stdout.
#pragma once

void fo_print_man_page(void);
void fo_print_bash_completion(void);
void fo_print_zsh_completion(void);
