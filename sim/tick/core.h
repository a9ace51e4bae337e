// A world's insides, and what its phases share.
#pragma once

#include "sim/base/mix.h"
#include "sim/base/sort.h"
#include "sim/kernels/kernels.h"
#include "sim/query.h"
#include "sim/space/sweep.h"
#include "sim/tick/directory.h"
#include "sim/tick/effect.h"
#include "sim/tick/store.h"

// Groups, as they stood when they were gathered --------------------------------------------------

typedef struct fo_member {
    fo_id id;
    fo_row row;
    fo_vec position;
} fo_member;

typedef enum fo_outline { FO_AS_POINTS, FO_AS_BOXES, FO_AS_PATHS, FO_SHAPES } fo_outline;

// A group's members in one space, in id order. Its trees are built when first wanted.
typedef struct fo_crowd {
    const fo_member *members;
    uint32_t count;
    fo_tree trees[FO_SHAPES];
    fo_sieve sieve; // Of the paths.
    FO_LIST(uint64_t) sieve_words;
    unsigned built; // A bit for each shape.
    fo_few few;     // Filled in with the tree of points, if there are few enough.
} fo_crowd;

typedef struct fo_roster {
    FO_LIST(fo_member) members; // By space, then by id.
    FO_LIST(fo_path) paths;     // The same, once touches have asked.
    fo_crowd *crowds;           // By space; NULL until first gathered.
    bool is_current;
} fo_roster;

// Workers ----------------------------------------------------------------------------------------

enum { FO_MAX_WORKERS = 256 };

// An entity's queue: a run of rows in the table of signals.
typedef struct fo_mail {
    uint32_t row, first, count;
} fo_mail;

// One entity meeting another, or with no victim, meeting a solid.
typedef struct fo_contact {
    fo_row row, victim;
    fo_vec normal;
} fo_contact;

typedef struct fo_host_arguments {
    fo_value values[FO_MAX_HOST_ARGUMENTS];
} fo_host_arguments;

// What one thread owns. Workers never write to anything but their own rows and this.
typedef struct fo_worker {
    _Alignas(128) fo_world *world; // Aligned so that no two share a cache line.
    size_t index;

    // The batch in hand.
    fo_frame frame;
    size_t frame_capacity;
    fo_store *store; // NULL in a query.
    const fo_machine_plan *machine;
    uint32_t *rows;
    bool has_entered; // Some row of this machine has entered a state in this step.
    fo_vec answer;
    fo_host_arguments *arguments; // For each lane; NULL until a host function is called.

    uint32_t *queues, *queue_sizes; // For each state, as in fo_deal.
    FO_LIST(fo_mail) reading;
    fo_sorter taking;
    fo_indices found;

    FO_LIST(fo_effect) effects;
    FO_LIST(fo_contact) contacts;
    int64_t load, passes;
    int64_t *blame;         // Load by culprit.
    const fo_site *runaway; // The loop that passed the limit.
    bool is_out_of_memory;
} fo_worker;

// The world --------------------------------------------------------------------------------------

// A spawn that waits for phase 6, with what it takes from an actor who may be gone by then.
typedef struct fo_birth {
    size_t effect;   // Its place in the order of effects.
    uint64_t elders; // Those of its kind that the actor spawned before it in this tick.
    uint64_t key;
    fo_cell zone, facing;
} fo_birth;

typedef struct fo_trip {
    fo_id id;
    fo_cell zone;
    fo_vec position;
} fo_trip;

// What is known of a zone beyond its state.
typedef struct fo_zone_notes {
    size_t wave_size; // Entities of the active wave that remain.
    bool has_player, must_reset;
} fo_zone_notes;

struct fo_world {
    fo_world_def def;
    const fo_game *game;
    fo_game *own_game; // The same, if it is to be destroyed with the world.
    fo_kernels kernels;
    fo_observer observer;

    // The state: all else is an index, or means something only during a tick.
    int64_t tick;
    fo_store *stores;
    size_t store_count;

    fo_table *tables;
    fo_directory directory;
    size_t entity_count;
    uint32_t creator; // The culprit, should the entities now being made pass their limit.
    fo_zone_notes *zones;
    fo_roster *rosters;

    fo_worker *workers;
    size_t worker_count, busy_workers;
    FO_LIST(fo_mail) mail;
    fo_store spare_signals;
    fo_sorter sorter, effect_order;
    FO_LIST(fo_birth) births;
    FO_LIST(fo_trip) trips;
    FO_LIST(fo_id) arrivals; // Players' entities that have come into a zone.
    FO_LIST(fo_box) boxes;
    fo_sieve sieve; // Of whatever touches the group being gathered.
    FO_LIST(uint64_t) sieve_words;
    fo_error failure;
};

static inline bool fo_has_failed(const fo_world *world) {
    return world->failure.code != FO_OK;
}

// Stops the tick unless `had_memory`, which it returns.
bool fo_check_memory(fo_world *world, bool had_memory);

fo_world *fo_world_allocate(const fo_world_def *def, fo_error *error); // With no rows at all.
// Gives the world, or destroys it and fills `error` if it has failed.
fo_world *fo_world_unless_failed(fo_world *world, fo_error *error);
void fo_publish(fo_world *world); // Brings the state's view up to date.

static inline fo_row fo_globals(const fo_world *world) {
    FO_ASSERT(world->stores);
    return (fo_row){&world->stores[FO_WORLD_TABLE], 0};
}

static inline fo_store *fo_store_of(const fo_world *world, uint32_t kind) {
    return &world->stores[FO_FIRST_KIND_TABLE + kind];
}

#define FO_EACH_KIND(store, world)                                \
    for (fo_store *store = (world)->stores + FO_FIRST_KIND_TABLE; \
         (store) < (world)->stores + (world)->store_count; (store)++)

static inline fo_row fo_find(const fo_world *world, fo_id id) {
    const fo_whereabouts *slot = fo_directory_slot(&world->directory, id);
    return slot->id == FO_NONE || slot->table == FO_GONE
               ? (fo_row){0}
               : (fo_row){&world->stores[slot->table], slot->row};
}

// For one that must exist: an actor before phase 6, a part's holder, or a signal's receiver.
static inline fo_row fo_find_present(const fo_world *world, fo_id id) {
    fo_row row = fo_find(world, id);
    FO_ASSERT(row.store);
    return row;
}

static inline bool fo_is_alive(fo_row entity) {
    return !entity.store->kind->health || fo_get(entity, FO_HEALTH) > 0;
}

// The zone that a name stands for, or NULL.
static inline const fo_zone *fo_zone_named(const fo_game *game, fo_cell name) {
    uint32_t index = name ? fo_meaning_of(game, name)->zone : FO_NO_INDEX;
    return index == FO_NO_INDEX ? NULL : &game->zones.items[index];
}

static inline const fo_animation *fo_animation_named(const fo_game *game, fo_cell name) {
    uint32_t index = name ? fo_meaning_of(game, name)->animation : FO_NO_INDEX;
    return index == FO_NO_INDEX ? NULL : &game->animations.items[index];
}

static inline bool fo_is_finished(const fo_animation *animation, fo_number played) {
    return !animation->loops && played >= animation->frame_time * animation->frames;
}

static inline uint32_t fo_zone_column(const fo_game *game, const fo_zone *zone, uint32_t field) {
    return game->layout->zone_columns[zone - game->zones.items] + field;
}

static inline uint32_t fo_space_of(const fo_world *world, fo_row entity) {
    if (world->game->spaces.count == 1) {
        return 0;
    }
    const fo_zone *zone = fo_zone_named(world->game, fo_get(entity, FO_ZONE));
    return zone ? zone->space : 0;
}

static inline fo_number fo_clock_of(const fo_world *world, fo_row entity) {
    return world->tick * FO_ONE - fo_get(entity, FO_LAG);
}

// A box around all of a body's move in this tick, and a hair more.
static inline fo_box fo_swept_box(const fo_game *game, fo_row body) {
    fo_box swept = {0};
    for (unsigned axis = 0; axis < game->dimensions; axis++) {
        fo_number from = body.store->columns[FO_ORIGIN + axis][body.index];
        fo_number to = body.store->columns[FO_POSITION + axis][body.index];
        fo_number reach = body.store->kind->plan->half.axis[axis] + 1;
        swept.min.axis[axis] = FO_MIN(from, to) - reach;
        swept.max.axis[axis] = FO_MAX(from, to) + reach;
    }
    return swept;
}

// The phases, in order ---------------------------------------------------------------------------

void fo_apply_inputs(fo_world *world, const fo_input *inputs, size_t count);
void fo_step_machines(fo_world *world);
void fo_land_effects(fo_world *world);
void fo_move_bodies(fo_world *world);
void fo_find_touches(fo_world *world);
void fo_turn_life_cycle(fo_world *world);
void fo_check_invariants(fo_world *world);

// workers.c --------------------------------------------------------------------------------------

// Has every worker do its share of a phase, on threads if the world is large enough to gain.
void fo_share_out(fo_world *world, void (*job)(fo_worker *worker));
void fo_share_of(const fo_worker *worker, const fo_store *store, uint32_t *first, uint32_t *end);

// Stands for an item of a worker's list in a sort by actor. All of one actor's items are in one
// list, in order, so that a stable sort gives the same result however the rows were shared out.
static inline fo_sort_item fo_noted_by(size_t worker, size_t index, fo_id actor) {
    return (fo_sort_item){(uint64_t)actor, (uint64_t)index * FO_MAX_WORKERS + worker};
}

static inline const fo_worker *fo_noter(const fo_world *world, fo_sort_item item) {
    return &world->workers[item.value % FO_MAX_WORKERS];
}

static inline size_t fo_note_index(fo_sort_item item) {
    return (size_t)(item.value / FO_MAX_WORKERS);
}

// Counts one effect, signal or touch. False once the worker alone has passed the limit.
static inline bool fo_charge(fo_worker *worker, uint32_t culprit) {
    worker->blame[culprit]++;
    return ++worker->load <= worker->world->game->limits.effects;
}

// The same, between parallel phases; past the limit it stops the tick.
bool fo_charge_world(fo_world *world, uint32_t culprit);
void fo_clear_charges(fo_world *world);
void fo_collect_workers(fo_world *world); // Sums their charges, and stops the tick if one must.
// Stops the tick, naming the culprit with the most in `blame`.
void fo_pass_limit(fo_world *world, const char *limit, int64_t value, const int64_t *blame);

// rosters.c --------------------------------------------------------------------------------------

typedef enum fo_census {
    FO_BY_SPACE,
    FO_TOUCHABLE,  // By space, and only those not despawned who pass the world's sieve.
    FO_ALL_SPACES, // As if all were in space 0.
} fo_census;

void fo_expire_rosters(fo_world *world);
fo_roster *fo_gather(fo_world *world, uint32_t group, fo_census census); // NULL if the tick stops.
void fo_index_all(fo_world *world, fo_roster *roster, fo_outline shape); // Accepts NULL.
// Replaces `found` with the members whose boxes are within `radius`. False if the tick stops.
bool fo_find_within(fo_world *world, uint32_t group, fo_crowd *crowd, fo_vec centre,
                    fo_number radius, fo_indices *found);
void fo_meet_needs(fo_world *world, const fo_needs *needs, fo_census census);
uint32_t fo_place_in(const fo_crowd *crowd, fo_id id); // FO_NO_ITEM if it is not there.
void fo_free_roster(const fo_world *world, fo_roster *roster);

// signals.c --------------------------------------------------------------------------------------

typedef struct fo_signal {
    fo_symbol name;
    fo_id sender;
    fo_number value;
    fo_vec vector;
    int64_t until;
} fo_signal;

void fo_queue_signal(fo_world *world, fo_id to, fo_signal signal);
// Queues one that has not been counted toward the tick's limit yet.
void fo_raise_signal(fo_world *world, fo_id to, fo_signal signal, uint32_t culprit);
void fo_sort_signals(fo_world *world);    // By receiver, dropping those to the gone.
void fo_deliver_signals(fo_world *world); // Sorts them, and gives each table its mail.
void fo_drop_read_signals(fo_world *world);

// entities.c -------------------------------------------------------------------------------------

// Makes an entity with its kind's first values. Nobody, if the tick stops.
fo_row fo_create(fo_world *world, uint32_t kind, uint64_t key, fo_vec position, fo_cell zone);
void fo_create_parts(fo_world *world, fo_row holder);
// The key of an entity that has `ordinal` others of its kind before it in a list.
uint64_t fo_key_in_list(const fo_game *game, uint64_t list, uint32_t kind, uint64_t ordinal);
// Makes one copy of a placement, with its parts. `key` tells it from other lists' placements.
fo_row fo_place(fo_world *world, const fo_placement *placement, uint64_t key, fo_cell zone);
// Makes them all; with `wave`, as members of that zone's wave.
void fo_place_all(fo_world *world, const fo_placements *placements, uint64_t key,
                  const fo_zone *zone, bool is_wave);
void fo_remove_doomed(fo_world *world);
bool fo_rebuild_indexes(fo_world *world); // False if an id is used twice, or memory runs out.

// A number from `low` toward `high`, which is left out, for the entity's next draw of this tick.
fo_number fo_draw(const fo_world *world, fo_row entity, fo_number low, fo_number high);

// The rest ---------------------------------------------------------------------------------------

// False if it did nothing.
bool fo_damage(fo_world *world, fo_row victim, fo_id attacker, fo_number amount, uint32_t culprit);
const fo_effect *fo_effect_at(const fo_world *world, size_t order);
void fo_tell_of_effect(const fo_world *world, const fo_effect *effect, fo_row target);

fo_number fo_zone_pace(const fo_world *world, const fo_zone *zone);
fo_number fo_frame_at(const fo_animation *animation, fo_number played);
void fo_advance_clocks(fo_world *world); // Paces and animations.
void fo_freeze_view(fo_world *world);    // Keeps what entities will see of each other as they step.

fo_vec fo_bone_position(fo_row entity, uint32_t bone);
uint32_t fo_find_bone(const fo_kind *kind, fo_cell name); // Or FO_NO_INDEX.
void fo_place_parts(fo_world *world, bool is_motion);

fo_row fo_find_player(const fo_world *world, int64_t player);
void fo_embody(fo_world *world, fo_row player);
void fo_find_portals(fo_world *world); // Plans a trip for each player who has moved into one.
void fo_turn_zones(fo_world *world);

// Whether the observer wants notes about this entity, and a note's common part.
static inline bool fo_is_watched(const fo_world *world, fo_id id) {
    return world->observer.note &&
           (world->observer.entity == id || world->observer.entity == FO_EVERYONE);
}

void fo_tell(const fo_world *world, fo_note note, fo_row entity, const fo_site *site);
