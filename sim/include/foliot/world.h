// A world: one running game. The next world is a pure function of this one and a tick's inputs.
// Worlds share nothing but their game, so each may be used by one thread at a time.
#pragma once

#include "foliot/game.h"
#include "foliot/host.h"
#include "foliot/input.h"

FO_BEGIN_API

typedef struct fo_world fo_world;

// Calls `job` once for each worker from 0 to `count` - 1, on any threads, and waits for them all.
typedef void fo_job(void *work, size_t worker);
typedef void fo_run_jobs(void *pool, fo_job *job, void *work, size_t count);

typedef struct fo_world_def {
    const fo_game *game; // Borrowed; must outlive the world.
    uint64_t seed;
    // None of the next four changes any result.
    fo_run_jobs *run_jobs; // Optional; the host's thread pool, used when a world is large.
    void *pool;
    size_t threads;
    bool portable; // Use the portable kernels even where the CPU has faster ones.
    // Borrowed. A world that lacks one of its game's can be read, saved and diffed, but not
    // stepped.
    const fo_host_function *functions;
    size_t function_count;
    // Optional. It is asked every so often during a tick, on any of the world's threads. Once it
    // gives true, the tick is abandoned as FO_INTERRUPTED.
    bool (*should_stop)(void *stop_context);
    void *stop_context;
    void *reserved[6]; // Room for later releases. Leave it zero.
} fo_world_def;

// Makes tick 0. Returns NULL and fills `error` when it passes a limit or memory runs out.
fo_world *fo_world_create(const fo_world_def *def, fo_error *error);
void fo_world_destroy(fo_world *world); // Accepts NULL.

// Computes the next tick. On failure `error` says what became of the world:
// - FO_BAD_INPUT, FO_NO_FUNCTION: nothing has changed.
// - FO_INVARIANT: the tick is complete, and the world can be read, hashed and saved.
// - FO_LIMIT, FO_NO_MEMORY, FO_INTERRUPTED: the tick is half done. The world can only be destroyed
//   or rolled back.
bool fo_world_step(fo_world *world, const fo_input *inputs, size_t count, fo_error *error);

// Reading ----------------------------------------------------------------------------------------

const fo_game *fo_world_game(const fo_world *world);
int64_t fo_world_tick(const fo_world *world);
uint64_t fo_world_hash(const fo_world *world); // Of all the state; the same on every machine.

// Gives how many entities there are, and if `capacity` is enough, puts their ids in `ids`, in
// order.
size_t fo_world_entities(const fo_world *world, fo_id *ids, size_t capacity);
// A player's entity: FO_NONE if it has none or has not joined.
fo_id fo_world_player_entity(const fo_world *world, int64_t player);
const char *fo_world_kind(const fo_world *world, fo_id entity); // NULL if it is gone.

// A field by its path in `foliot show --json`, such as "position" or "vars.target"; for FO_NONE,
// one of the world's own, such as "shared.score". False if there is no such entity or field.
bool fo_world_get(const fo_world *world, fo_id entity, const char *path, fo_value *value);
// The text of a field that is a name, such as "states.stalker" or "outcome"; it lasts as long as
// the game. NULL for none, or if there is no such entity or field.
const char *fo_world_get_name(const fo_world *world, fo_id entity, const char *path);

// Its texts last until the next change.
typedef struct fo_change {
    const char *path;  // "entities.1.health"
    const char *a, *b; // JSON; "null" on the side that lacks it.
    fo_id entity;      // FO_NONE if it is not about one.
    const char *kind;  // That entity's.
} fo_change;

typedef bool fo_hear_change(void *context, const fo_change *change); // False to hear no more.

// Tells of each field that differs. The worlds may be of different games. False if memory runs out.
bool fo_world_diff(const fo_world *a, const fo_world *b, fo_hear_change *hear, void *context);

// Rolling back -----------------------------------------------------------------------------------

// A copy of a world's columns in one block. It is as fast as memcpy, and means something only to
// this process and the same game.
typedef struct fo_snapshot fo_snapshot;

// Reuses the memory of `old`, which may be NULL. Returns NULL, and frees `old`, if memory runs out.
fo_snapshot *fo_snapshot_take(const fo_world *world, fo_snapshot *old);
void fo_snapshot_destroy(fo_snapshot *snapshot); // Accepts NULL.
bool fo_world_roll_back(fo_world *world, const fo_snapshot *snapshot, fo_error *error);

FO_END_API
