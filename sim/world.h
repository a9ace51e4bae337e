// A world: one running game. The next world is a pure function of this one and a tick's inputs.
#pragma once

#include "sim/input.h"
#include "sim/state.h"

// The version of the simulation's rules. A later change in behaviour is gated on it.
#define FO_RULES 1

typedef struct fo_world fo_world;

// Calls `job` once for each worker from 0 to `count` - 1, on any threads, and waits for them all.
typedef void fo_job(void *work, size_t worker);
typedef void fo_run_jobs(void *pool, fo_job *job, void *work, size_t count);

typedef struct fo_world_def {
    const fo_game *game; // Borrowed; must outlive the world.
    uint64_t seed;
    // None of the rest changes any result.
    fo_run_jobs *run_jobs; // Optional; the host's thread pool, used when a world is large.
    void *pool;
    size_t threads;
    bool portable; // Use the portable kernels even where the CPU has faster ones.
} fo_world_def;

// Makes tick 0. Returns NULL and fills `error` when it passes a limit or memory runs out.
fo_world *fo_world_create(const fo_world_def *def, fo_error *error);
void fo_world_destroy(fo_world *world); // Accepts NULL.

// Makes a world from a state, by name, with the state's seed, and without running any game logic.
// Tables of kinds and fields may come in any order, and only their paths, types, columns, widths
// and names are read. A state that no play could reach is refused as FO_BAD_FILE.
fo_world *fo_world_restore(const fo_world_def *def, const fo_state *state, fo_error *error);

// Makes a world of another game, all or nothing. New vars take their first values and the game's
// `renames` apply. Each thing that would be lost goes to `losses`, and the first, as FO_LOST, to
// `error`.
fo_world *fo_world_migrate(const fo_world_def *def, const fo_world *from, fo_listener losses,
                           fo_error *error);

// Computes the next tick. On failure `error` says what became of the world:
// - FO_BAD_INPUT: nothing has changed.
// - FO_INVARIANT: the tick is complete, and the world can be read, hashed and saved.
// - FO_LIMIT, FO_NO_MEMORY: the tick is half done. The world can only be destroyed or rolled back.
bool fo_world_step(fo_world *world, const fo_input *inputs, size_t count, fo_error *error);

const fo_game *fo_world_game(const fo_world *world);
int64_t fo_world_tick(const fo_world *world);
uint64_t fo_world_hash(const fo_world *world);
fo_state fo_world_state(const fo_world *world); // Borrowed until the world next changes.

// Where an entity is in the state. False if it is gone.
bool fo_world_find(const fo_world *world, fo_id id, size_t *table, size_t *row);
// A player's entity: FO_NONE if it has none or has not joined.
fo_id fo_world_player_entity(const fo_world *world, int64_t player);
// Like fo_game_check_input, but also refuses an operator's input that a step would ignore.
bool fo_world_check_input(const fo_world *world, const fo_input *input, fo_error *error);

// A copy of a world's columns in one block, for history and rollback. It is as fast as memcpy,
// and means something only to this process and the same game.
typedef struct fo_snapshot fo_snapshot;

// Reuses the memory of `old`, which may be NULL. Returns NULL, and frees `old`, if memory runs out.
fo_snapshot *fo_snapshot_take(const fo_world *world, fo_snapshot *old);
size_t fo_snapshot_size(const fo_snapshot *snapshot);
void fo_snapshot_destroy(fo_snapshot *snapshot); // Accepts NULL.
bool fo_world_roll_back(fo_world *world, const fo_snapshot *snapshot, fo_error *error);
