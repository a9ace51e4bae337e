// Notes as sentences. An entity is always written "#12 kind", so that a page can make it a link.
#pragma once

#include "proto/why/account.h"
#include "sim/model/game.h"

// Each appends to `out`.
void fo_word_note(fo_buffer *out, const fo_account *account, const fo_note *note);
void fo_word_value(fo_buffer *out, const fo_account *account, fo_value value);
// " on hurt when anger > 3 -> open"
void fo_word_transition(fo_buffer *out, const fo_game *game, const fo_machine *machine,
                        const fo_transition *transition);
