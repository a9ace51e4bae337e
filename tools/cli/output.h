// Talking to people. Results go to stdout, and all else to stderr.
#pragma once

#include "sim/base/buffer.h"

#include <stdio.h>

typedef enum fo_style { FO_PLAIN, FO_BOLD, FO_DIM, FO_RED, FO_GREEN, FO_YELLOW, FO_CYAN } fo_style;

// Like fprintf, but safe for text from a file or a client: control characters other than newline
// and tab, and bytes that are not UTF-8, come out as \xNN. That would spoil JSON.
void fo_print(FILE *out, const char *format, ...) FO_PRINTF(2, 3);
// The same, in a style if `out` is a terminal and NO_COLOR is not set.
void fo_paint(FILE *out, fo_style style, const char *format, ...) FO_PRINTF(3, 4);
// Prints it on stdout as it is, adds a newline, and clears it. Fails if it had run out of memory.
bool fo_print_line(fo_buffer *line, fo_error *error);
// A buffer's text. If it had run out of memory that is empty, and the command ends by saying so.
const char *fo_text_to_print(const fo_buffer *text);
bool fo_is_terminal(FILE *out); // False too if TERM is "dumb".

// Prints `file:line:column: message` on stderr, and returns the exit status that it calls for.
// `file`, which may be NULL, is named if the error names none. FO_OK makes it a warning.
int fo_complain(const char *file, const fo_error *error);
const char *fo_advice_on(const fo_error *error); // What to add to its message; often nothing.
int fo_exit_status(fo_status code);
fo_listener fo_complainer(void); // Complains of each problem that it hears.
#define FO_WARN(...) fo_hear_warning(fo_complainer(), __VA_ARGS__)

// True once stdout has refused a write, so that long work can stop. fo_finish_output reports it.
bool fo_output_failed(void);

// Ignores SIGPIPE and SIGXFSZ, and keeps files from taking the place of a closed standard stream.
void fo_start_output(void);
// Returns `status`, or FO_EXIT_BAD if results were lost. A reader that left, as `head` does, has
// lost nothing.
int fo_finish_output(int status);
