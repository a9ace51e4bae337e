// Writing an account: the steps of its tick, or the causes of the change in the question's field.
#pragma once

#include "proto/why/account.h"

// Each adds keys to an open map: `machines` and `steps`, or `changes`. If memory runs out, the
// writer's buffer fails.
void fo_write_steps(fo_writer *out, const fo_account *account);
void fo_write_changes(fo_writer *out, const fo_account *account);

// One note, as a map. A transition or an `if` that was tried comes with the values that decided it.
void fo_write_step(fo_writer *out, const fo_account *account, size_t index);
// The same, for a cause: it also lists the `if`s that enclose its statement, under `because`.
// `actor` is the account of whoever ran that statement, and may be NULL.
void fo_write_cause(fo_writer *out, const fo_account *account, size_t index,
                    const fo_account *actor);

// Writes a value that fo_read_field gave, or null if it gave none.
void fo_write_reading(fo_writer *out, const fo_buffer *value);
// Writes a key and a buffer's text, and frees the buffer.
void fo_write_sentence(fo_writer *out, const char *key, fo_buffer *text);
