// The server's log, on stderr. Any thread may write to it and none waits: lines go through a
// bounded buffer to a thread of their own, and those that do not fit are counted and dropped.
#pragma once

#include "sim/base/fail.h"

typedef enum fo_log_level { FO_INFO, FO_WARNING, FO_ALARM } fo_log_level;

typedef struct fo_log fo_log;

fo_log *fo_log_create(bool is_json, fo_error *error);
void fo_log_destroy(fo_log *log); // Writes what is left. Accepts NULL.

// `room` is optional. The text may come from anyone: it stays one line, and stays text.
void fo_log_write(fo_log *log, fo_log_level level, const char *room, const char *format, ...)
    FO_PRINTF(4, 5);
// As `file:line:column: message`, after `what`.
void fo_log_error(fo_log *log, fo_log_level level, const char *room, const char *what,
                  const fo_error *error);

// The same form of an error, for a message to an operator.
typedef struct fo_sentence {
    char text[1024];
} fo_sentence;

fo_sentence fo_error_sentence(const fo_error *error);
