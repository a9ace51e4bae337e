// Making an event reader's rows: from the notes of a tick as it is played, from a new world, and
// from a recording's marks. reader.c does the playing.
#pragma once

#include "tools/events/reader.h"

const fo_world *fo_reader_world(const fo_event_reader *reader);
bool fo_wants_rows(const fo_event_reader *reader, fo_row_type type);
fo_cell fo_outcome_cell(const fo_world *world);

void fo_note_rows(void *context, const fo_note *note); // An observer, whose context is the reader.
void fo_add_creation_rows(fo_event_reader *reader);
void fo_add_mark_rows(fo_event_reader *reader, int64_t last_tick);
