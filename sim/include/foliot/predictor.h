// Client-side prediction: runs a player's own entity ahead of the server, with the real simulation.
// The client libraries call this for you; docs/prediction.md says how to turn it on.
//
//     on a welcome:    predictor = fo_predictor_create(its "predict", ...);
//     on each frame:   fo_predictor_confirm(predictor, its "predict", ...);
//     on each input:   send it with the tick that fo_predictor_set or fo_predictor_signal gives
//     to draw:         if (fo_predictor_advance(...)) { read fo_predictor_position(...) }
//
// Its arguments are plain, so that WebAssembly and C# can call it as it is.
#pragma once

#include "foliot/api.h"
#include "foliot/error.h"

FO_BEGIN_API

typedef struct fo_predictor fo_predictor;

// NULL if the bytes are damaged or memory runs out.
fo_predictor *fo_predictor_create(const void *bytes, size_t size, fo_error *error);
void fo_predictor_destroy(fo_predictor *predictor); // Accepts NULL.

// Starts again from what the server says, and plays the inputs that it has yet to apply. After a
// failure nothing is predicted until a later call succeeds.
bool fo_predictor_confirm(fo_predictor *predictor, const void *bytes, size_t size, fo_error *error);

// Each takes an input that is about to be sent, and gives the tick to stamp it with, or 0 for none.
// A held number or bool is in `x`. `label` may be NULL.
int64_t fo_predictor_set(fo_predictor *predictor, int64_t seq, const char *name, double x, double y,
                         double z);
int64_t fo_predictor_signal(fo_predictor *predictor, int64_t seq, const char *name,
                            const char *label, double value, double x, double y, double z);

// Moves on by `seconds`, a little faster or slower to close in on `tick`, which is the server's
// tick plus the lead that the link needs. False if the player has no entity to predict.
bool fo_predictor_advance(fo_predictor *predictor, double seconds, double tick);

// The id of the nth entity to draw ahead, or 0 past the last. The first is the player's own. The
// rest are the solid entities near it, so that it is drawn on its lift and against its crate.
int64_t fo_predictor_entity(const fo_predictor *predictor, unsigned n);
// Where to draw that one: between two ticks, with corrections smoothed.
double fo_predictor_position(const fo_predictor *predictor, unsigned n, unsigned axis);

// A field of the player's entity, such as "velocity" or "states.climber"; 0 or NULL if it has none.
double fo_predictor_number(const fo_predictor *predictor, const char *path, unsigned axis);
const char *fo_predictor_name(const fo_predictor *predictor, const char *path);

double fo_predictor_tick(const fo_predictor *predictor); // Where it has got to, with a fraction.
// How far the last fo_predictor_confirm moved the entity, in units, before smoothing.
double fo_predictor_correction(const fo_predictor *predictor);

FO_END_API
