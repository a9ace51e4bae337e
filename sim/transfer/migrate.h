// What the two halves of a migration share. migrate.c moves tables and fields by name, and
// migrate_machines.c moves what machines remember, by matching states and transitions.
#pragma once

#include "sim/transfer/transfer.h"

typedef struct fo_migration {
    fo_world *world;
    const fo_world *old;
    const fo_game *game;
    fo_report report;
    fo_arena arena;
    fo_renaming renames; // The game's, and those that the ids of zones imply.
} fo_migration;

// Reports something that the new game has no place for.
#define FO_LOSE(m, ...) fo_report_error(&(m)->report, (fo_where){0}, __VA_ARGS__)

// Carries the active states, their ages, vars and timers, from one kind's rows to its new self's.
void fo_carry_machines(fo_migration *m, fo_store *to, fo_store *from);
// Works out the timers that are new. The world must be whole, and its view frozen.
void fo_arm_timers(fo_migration *m, fo_store *store);
