// A question once it has been checked against its recording, and the searches back through time
// that find the tick to explain.
#pragma once

#include "proto/replay.h"
#include "proto/why/why.h"

typedef struct fo_question {
    fo_why_def def;        // With its tick as a number, and its field as a whole path.
    int axis;              // The component of a vec that is asked about, or -1 for the whole field.
    const fo_mark *origin; // The start, load or gap that the tick was played from.
    // At the tick, or the one before if the entity was removed in it. It was compiled without
    // `explain`, which would slow a search.
    fo_replay *replay;
    char *path; // What `def.field` points to. It is a copy, since a seek may replace the game.
} fo_question;

// Close it whether or not this fails.
bool fo_question_open(fo_question *question, const fo_why_def *def, fo_error *error);
void fo_question_close(fo_question *question);

// The table that holds the entity, or the world's own. NULL if the entity is not there.
const fo_table *fo_subject_table(const fo_question *question, const fo_world *world, size_t *row);

// Whether a name that a statement or an input uses, such as "rage", means the question's field.
bool fo_names_field(const fo_question *question, const char *name);

// Replaces `value` with the field as msgpack, or with nothing if there is no such entity or field.
void fo_read_field(const fo_question *question, const fo_world *world, fo_buffer *value);
bool fo_is_same_reading(const fo_buffer *a, const fo_buffer *b);

// The last tick, after the question's origin and up to its own, on which its field changed or its
// transition was taken; -1 if there is none. It moves the question's replay.
bool fo_search_back(const fo_question *question, int64_t *tick, fo_error *error);
