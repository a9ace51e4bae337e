// An excerpt is the part of a game that a client needs to predict its own player. It is itself a
// game, as nodes that are already parsed (see sim/data/parsed.h), and it holds:
//
// - the kinds that players steer, with their machines;
// - the constants, functions, tables and shared vars that those mention;
// - the inputs, the animations and the level, without placements or waves;
// - a stand-in for each other kind: its box, its states' names, and no script. A stand-in keeps the
//   velocity that the server last gave it.
#pragma once

#include "sim/load/loader.h"

enum { FO_MAX_EXCERPT_SIZE = 8 << 20 };

// Gives a compiled game its `excerpt`, and marks which kinds are steered and which are noticed.
// What prevents it is reported at the key `predict`.
void fo_make_excerpt(fo_loader *loader);

// The root of an excerpt, to load as any game's. NULL, with the cause reported, if it is damaged.
const fo_node *fo_read_excerpt(fo_loader *loader, fo_source source);
// Makes known the names that only the rest of the game gave a meaning.
void fo_load_excerpt_names(fo_loader *loader, const fo_node *root);
