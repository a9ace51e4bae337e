// `foliot bench`: the engine's own measurements, and a profile of any game.
#pragma once

#include "sim/base/buffer.h"
#include "sim/world.h"
#include "tools/cli/command.h"

// Adds the text of a game with `size` creatures. Moths lean on machines and motion; a skirmish on
// searches among many, signals, spawns, touches and solids.
typedef void fo_workload(fo_buffer *text, size_t size);
fo_workload fo_moths, fo_skirmish;

// Where a workload's creature starts, in whole units. Neighbours in id are not neighbours in space.
void fo_scatter(size_t index, size_t size, int64_t width, int64_t *x, int64_t *y);
enum { FO_MOTH_FIELD = 3000 }; // How wide the moths are spread.
int64_t fo_skirmish_width(size_t size);
bool fo_is_northern(int64_t x, int64_t y); // The armies stand as on a chessboard.

double fo_seconds(void); // On a steady clock.

// Each prints its results, and returns an exit status.
int fo_run_benchmarks(const fo_args *args);
int fo_run_profile(const fo_args *args);
