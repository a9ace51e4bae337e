// The one description of state. A row here is all that it takes for a field to be stored, hashed,
// saved, checked on loading, migrated, diffed, shown, streamed, and known to scripts and to `why`.
//
//     X(CONSTANT, path, type, any other members of fo_builtin_field)
//
// A kind stores only the fields that it can use, and the rest read as their defaults. The fields
// that a game declares come after these, and sim/script/layout_*.c adds them:
//
//     states.MACHINE                  the innermost active state
//     entered.MACHINE.DEPTH           the entity's own clock when each active state was entered
//     fresh.MACHINE                   it has yet to take its first step
//     halted.MACHINE                  it read `died` and stopped for good
//     vars.NAME                       also in the table of players, for a var that they keep
//     vars.NAME.length, vars.NAME.N   a list var
//     state_vars.MACHINE.STATE.NAME   zero while the state is not active, as are the next two
//     timers.MACHINE.STATE.tN         transition N's `after`, unless that is one literal or name
//     taken.MACHINE.STATE.tN          transition N has an `after` and was taken
//     chosen.MACHINE.STATE.tN         the last choice, from 1, of a `to` that never repeats
//     input.NAME                      a held input
//     pierced.N                       the entities that a piercing shot has passed through
//     shared.NAME, zones.NAME.FIELD, zones.NAME.waves.N   in the world's table
#pragma once

#include "sim/state.h"

#include <stdbool.h>

// The values that a field can hold, beyond what its type allows. A file or an edit with any other
// is refused, and a script's assignment is brought into the range.
typedef enum fo_range {
    FO_ANY_VALUE,
    FO_FRACTION,     // From 0 to 1.
    FO_NOT_NEGATIVE, // In each component.
    FO_SIGN,         // 1 or -1.
    FO_UP_TO_MAX_HEALTH,
    FO_PAST_TICK,     // A whole number from 0 to the present tick.
    FO_PAST_TIME,     // The same, as a number of ticks that may have a fraction.
    FO_A_ZONE,        // The name of one, or none.
    FO_AN_ANIMATION,  // The name of one, or none.
    FO_A_PLAYER_KIND, // The name of a kind that a player can be, or none.
} fo_range;

typedef struct fo_builtin_field {
    uint32_t column;
    const char *path;
    fo_type type;
    unsigned flags;
    fo_cell blank; // Its default, which must mean "as before this field existed".
    fo_range range;
    // The first game formats whose scripts may read it, and may assign it, by its path. 0 is never.
    unsigned reads, writes;
    uint32_t with;  // If set, a kind has this field exactly when it has that one.
    unsigned since; // If set, games of an earlier format never have it.
} fo_builtin_field;

#define FO_SEEN (FO_STREAMED | FO_SHOWN)

// clang-format off
// In format 2, slows that are not as slow as the one in `slow`, and that wait for it to end.
#define FO_MORE_SLOWS(X, of, who)                                                                  \
    FO_ONE_SLOW(X, of, 2, who) FO_ONE_SLOW(X, of, 3, who) FO_ONE_SLOW(X, of, 4, who)
#define FO_ONE_SLOW(X, of, n, who)                                                                 \
    X(of##SLOW_##n, "slow_" #n, FO_NUMBER, FO_DROPPABLE,                                           \
      .blank = FO_ONE, .range = FO_FRACTION, .since = 2, who)                                      \
    X(of##SLOW_##n##_UNTIL, "slow_" #n "_until", FO_INTEGER, FO_DROPPABLE, .since = 2, who)

#define FO_ENTITY_FIELDS(X)                                                                        \
    X(ID, "id", FO_INTEGER, FO_EVERY_KIND | FO_SEEN)                                               \
    X(POSITION, "position", FO_VEC, FO_EVERY_KIND | FO_SEEN | FO_EDITABLE,                         \
      .reads = 1, .writes = 1)                                                                     \
    X(VELOCITY, "velocity", FO_VEC, FO_EVERY_KIND | FO_SEEN | FO_EDITABLE,                         \
      .reads = 1, .writes = 1)                                                                     \
    X(HEALTH, "health", FO_NUMBER, FO_FROM_KEYS | FO_SEEN | FO_EDITABLE,                           \
      .range = FO_UP_TO_MAX_HEALTH, .reads = 1)                                                    \
    /* What its random draws come from. Unlike its id, it does not change if others are added. */  \
    X(RANDOM_KEY, "key", FO_KEY, FO_EVERY_KIND)                                                    \
    X(OWNER, "owner", FO_ENTITY, FO_DROPPABLE, .reads = 1)                                         \
    /* Who began the chain of spawns that made it, and whose entity that was; or none. */          \
    X(ORIGIN, "origin", FO_ENTITY, FO_DROPPABLE, .reads = 2, .with = FO_OWNER, .since = 2)         \
    X(ORIGIN_PLAYER, "origin_player", FO_INTEGER, FO_DROPPABLE, .with = FO_OWNER, .since = 2)      \
    X(PLAYER, "player", FO_INTEGER, FO_FROM_KEYS | FO_STREAMED, .reads = 1)                        \
    X(ZONE, "zone", FO_NAME, FO_FROM_KEYS | FO_STREAMED, .range = FO_A_ZONE, .reads = 1)           \
    /* The zone whose active wave it belongs to. */                                                \
    X(WAVE, "wave", FO_NAME, FO_PRIVATE, .range = FO_A_ZONE, .with = FO_ZONE)                      \
    /* For a part, the bone of its owner that it rides on. */                                      \
    X(BONE, "bone", FO_NAME, FO_FROM_KEYS)                                                         \
    X(FACING, "facing", FO_NUMBER, FO_STREAMED | FO_EDITABLE | FO_DROPPABLE,                       \
      .blank = FO_ONE, .range = FO_SIGN, .reads = 1, .writes = 1)                                  \
    X(FLYING, "flying", FO_BOOL, FO_EDITABLE | FO_DROPPABLE, .reads = 1, .writes = 1)              \
    X(IMMORTAL, "immortal", FO_BOOL, FO_EDITABLE | FO_DROPPABLE, .reads = 1, .writes = 1)          \
    /* On each axis, the direction in which a solid stopped its last move. */                      \
    X(STOPPED, "stopped", FO_VEC, FO_FROM_KEYS | FO_DROPPABLE)                                     \
    X(GROUNDED, "grounded", FO_BOOL, FO_DROPPABLE, .reads = 1, .with = FO_STOPPED)                 \
    /* When a touch last hurt it, which starts its `grace`. */                                     \
    X(GRAZED, "grazed_at", FO_INTEGER, FO_FROM_KEYS | FO_DROPPABLE, .range = FO_PAST_TICK)         \
    /* It is a shot that has hit its last victim. */                                               \
    X(SPENT, "spent", FO_BOOL, FO_FROM_KEYS | FO_DROPPABLE)                                        \
    X(TELEPORTED, "teleported_at", FO_INTEGER, FO_STREAMED | FO_DROPPABLE, .range = FO_PAST_TICK)  \
    X(SLOW, "slow", FO_NUMBER, FO_EDITABLE | FO_DROPPABLE, .blank = FO_ONE, .range = FO_FRACTION)  \
    X(SLOW_UNTIL, "slow_until", FO_INTEGER, FO_DROPPABLE, .with = FO_SLOW)                         \
    FO_MORE_SLOWS(X, , .with = FO_SLOW)                                                            \
    /* How fast its time runs: its own slow, times its zone's or its holder's. */                  \
    X(PACE, "pace", FO_NUMBER, FO_STREAMED | FO_DROPPABLE,                                         \
      .blank = FO_ONE, .range = FO_FRACTION, .reads = 1, .with = FO_SLOW)                          \
    /* The time that it has lost by being slowed. Its own clock is the tick less this. */          \
    X(LAG, "lag", FO_NUMBER, FO_STREAMED | FO_DROPPABLE, .range = FO_PAST_TIME, .with = FO_SLOW)   \
    X(ANIMATION, "animation", FO_NAME, FO_STREAMED | FO_DROPPABLE,                                 \
      .range = FO_AN_ANIMATION, .reads = 1)                                                        \
    X(PLAYED, "played", FO_NUMBER, FO_DROPPABLE, .range = FO_NOT_NEGATIVE, .with = FO_ANIMATION)   \
    X(FRAME, "frame", FO_NUMBER, FO_STREAMED | FO_DROPPABLE, .reads = 1, .with = FO_ANIMATION)     \
    /* These have no column unless something changes them, and read as the kind's own values. */   \
    X(MAX_HEALTH, "max_health", FO_NUMBER, FO_STREAMED | FO_DROPPABLE | FO_FOLLOWS_KIND,           \
      .range = FO_NOT_NEGATIVE, .reads = 1, .writes = 2)                                           \
    X(SIZE, "size", FO_VEC, FO_STREAMED | FO_EDITABLE | FO_DROPPABLE | FO_FOLLOWS_KIND,            \
      .range = FO_NOT_NEGATIVE, .reads = 1, .writes = 2)                                           \
    X(SOLID, "solid", FO_BOOL, FO_STREAMED | FO_EDITABLE | FO_DROPPABLE | FO_FOLLOWS_KIND,         \
      .reads = 2, .writes = 2)

#define FO_WORLD_FIELDS(X)                                                                         \
    X(LAST_ID, "last_id", FO_INTEGER, FO_PRIVATE)                                                  \
    X(LAST_EVENT, "last_event", FO_INTEGER, FO_PRIVATE)                                            \
    X(OUTCOME, "outcome", FO_NAME, FO_SEEN)

#define FO_ZONE_FIELDS(X)                                                                          \
    X(ZONE_CLEARED, "cleared", FO_INTEGER, FO_SEEN)                                                \
    X(ZONE_ROUND, "round", FO_INTEGER, FO_STREAMED)                                                \
    X(ZONE_ASLEEP, "asleep", FO_BOOL, FO_STREAMED)                                                 \
    X(ZONE_OCCUPIED, "occupied", FO_BOOL, FO_PRIVATE)                                              \
    /* The zone's own time since its last wave was destroyed, or since it started. */              \
    X(ZONE_WAITED, "waited", FO_NUMBER, FO_PRIVATE)                                                \
    X(ZONE_SLOW, "slow", FO_NUMBER, FO_STREAMED, .blank = FO_ONE, .range = FO_FRACTION)            \
    X(ZONE_SLOW_UNTIL, "slow_until", FO_INTEGER, FO_PRIVATE)                                         \
    FO_MORE_SLOWS(X, ZONE_, .with = 0)

#define FO_PLAYER_FIELDS(X)                                                                        \
    X(PLAYER_NUMBER, "player", FO_INTEGER, FO_SEEN, .reads = 2)                                    \
    X(PLAYER_NAME, "name", FO_TEXT, FO_SEEN)                                                       \
    X(PLAYER_ENTITY, "entity", FO_ENTITY, FO_SEEN, .reads = 2)                                     \
    /* When its last entity was removed, from which its respawn is timed. */                       \
    X(PLAYER_LOST, "lost_at", FO_INTEGER, FO_PRIVATE, .range = FO_PAST_TICK)                       \
    /* The kind that it last became, and so respawns as. */                                        \
    X(PLAYER_KIND, "kind", FO_NAME, FO_DROPPABLE, .range = FO_A_PLAYER_KIND, .since = 2)           \
    /* Where its entity is, or last was. */                                                        \
    X(PLAYER_POSITION, "position", FO_VEC, FO_DROPPABLE, .reads = 2, .since = 2)                   \
    X(PLAYER_ZONE, "zone", FO_NAME, FO_DROPPABLE, .range = FO_A_ZONE, .reads = 2, .since = 2)

#define FO_SIGNAL_FIELDS(X)                                                                        \
    X(SIGNAL_TO, "to", FO_ENTITY, FO_SHOWN)                                                        \
    X(SIGNAL_NAME, "name", FO_NAME, FO_SHOWN)                                                      \
    X(SIGNAL_SENDER, "sender", FO_ENTITY, FO_SHOWN)                                                \
    X(SIGNAL_VALUE, "value", FO_NUMBER, FO_SHOWN)                                                  \
    X(SIGNAL_VECTOR, "vector", FO_VEC, FO_SHOWN)                                                   \
    X(SIGNAL_LABEL, "label", FO_NAME, FO_DROPPABLE, .since = 2)                                    \
    X(SIGNAL_ORIGIN, "origin", FO_ENTITY, FO_DROPPABLE, .since = 2)                                \
    X(SIGNAL_PLAYER, "player", FO_INTEGER, FO_DROPPABLE, .since = 2)                               \
    /* The last tick on which a buffered press may be read. */                                     \
    X(SIGNAL_UNTIL, "until", FO_INTEGER, FO_PRIVATE)

#define FO_EVENT_FIELDS(X)                                                                         \
    X(EVENT_NUMBER, "number", FO_INTEGER, FO_SEEN)                                                 \
    X(EVENT_NAME, "name", FO_NAME, FO_SEEN)                                                        \
    X(EVENT_ENTITY, "entity", FO_ENTITY, FO_SEEN)                                                  \
    X(EVENT_ZONE, "zone", FO_NAME, FO_STREAMED, .range = FO_A_ZONE)                                \
    X(EVENT_POSITION, "position", FO_VEC, FO_SEEN)                                                 \
    X(EVENT_VALUE, "value", FO_NUMBER, FO_SEEN)

// Each constant is its field's first column in any table of that sort, whether or not the game is
// in three dimensions: columns[FO_POSITION + 1] is y. A column that a table lacks is NULL.
#define FO_ROOM_FOR(type) ((type) == FO_VEC ? 3 : (type) == FO_TEXT ? FO_TEXT_MAX / 8 : 1)
#define FO_COLUMNS(constant, path, type, ...) \
    FO_##constant, FO_##constant##_END = FO_##constant + FO_ROOM_FOR(type) - 1,

enum { FO_ENTITY_FIELDS(FO_COLUMNS) FO_ENTITY_COLUMNS };
enum { FO_WORLD_FIELDS(FO_COLUMNS) FO_WORLD_COLUMNS };
enum { FO_ZONE_FIELDS(FO_COLUMNS) FO_ZONE_COLUMNS };
enum { FO_PLAYER_FIELDS(FO_COLUMNS) FO_PLAYER_COLUMNS };
enum { FO_SIGNAL_FIELDS(FO_COLUMNS) FO_SIGNAL_COLUMNS };
enum { FO_EVENT_FIELDS(FO_COLUMNS) FO_EVENT_COLUMNS };
// clang-format on

enum { FO_WAVE_HIDDEN, FO_WAVE_ACTIVE, FO_WAVE_DESTROYED };

// The rows above, as arrays.
typedef struct fo_builtin_fields {
    const fo_builtin_field *items;
    size_t count;
} fo_builtin_fields;

extern const fo_builtin_fields fo_entity_fields, fo_zone_fields;
extern const fo_builtin_fields fo_fixed_fields[FO_FIRST_KIND_TABLE];

// The entity field that a column is part of; NULL if it is not one of FO_ENTITY_FIELDS.
const fo_builtin_field *fo_entity_field_at(uint32_t column);
const fo_builtin_field *fo_entity_field_named(const char *path); // Or NULL.
