// The one description of state. A row here declares a field's column, and is all that it takes to
// have it hashed, saved, loaded, diffed, shown and streamed.
//
//     X(CONSTANT, path, type, default, flags, who has it)
//
// A kind stores only the fields that it can use, and the rest read as their defaults. Fields that a
// game declares follow these; sim/tick/layout.c adds them:
//
//     states.MACHINE                  the innermost active state
//     entered.MACHINE.DEPTH           the entity's own clock when each active state was entered
//     fresh.MACHINE                   it has yet to take its first step
//     halted.MACHINE                  it read `died` and stopped for good
//     vars.NAME
//     state_vars.MACHINE.STATE.NAME   zero while the state is not active, as are the next two
//     timers.MACHINE.STATE.tN         transition N's `after`, unless that is a constant
//     taken.MACHINE.STATE.tN          transition N has an `after` and was taken
//     chosen.MACHINE.STATE.tN         the last choice, from 1, of a `to` that never repeats
//     input.NAME                      a held input
//     pierced.N                       those whom a piercing shot has passed through
//     shared.NAME, zones.NAME.FIELD, zones.NAME.waves.N   in the world's table
#pragma once

#define FO_SEEN (FO_STREAMED | FO_SHOWN)

// An entity's own clock is the tick less its `lag`.
// clang-format off
#define FO_ENTITY_FIELDS(X)                                                                       \
    X(ID,         "id",            FO_INTEGER, 0,      FO_SEEN,                   FO_ALL)         \
    X(POSITION,   "position",      FO_VEC,     0,      FO_SEEN | FO_EDITABLE,     FO_ALL)         \
    X(VELOCITY,   "velocity",      FO_VEC,     0,      FO_SEEN | FO_EDITABLE,     FO_ALL)         \
    X(HEALTH,     "health",        FO_NUMBER,  0,      FO_SEEN | FO_EDITABLE,     FO_MORTALS)     \
    X(LUCK,       "key",           FO_KEY,     0,      FO_PRIVATE,                FO_ALL)         \
    X(OWNER,      "owner",         FO_ENTITY,  0,      FO_PRIVATE,                FO_OWNED)       \
    X(PLAYER,     "player",        FO_INTEGER, 0,      FO_STREAMED,               FO_PLAYERS)     \
    X(ZONE,       "zone",          FO_NAME,    0,      FO_STREAMED,               FO_ZONED)       \
    X(WAVE,       "wave",          FO_NAME,    0,      FO_PRIVATE,                FO_ZONED)       \
    X(BONE,       "bone",          FO_NAME,    0,      FO_PRIVATE,                FO_PARTS)       \
    X(FACING,     "facing",        FO_NUMBER,  FO_ONE, FO_STREAMED | FO_EDITABLE, FO_TURNING)     \
    X(FLYING,     "flying",        FO_BOOL,    0,      FO_EDITABLE,               FO_TAKING_OFF)  \
    X(IMMORTAL,   "immortal",      FO_BOOL,    0,      FO_EDITABLE,               FO_SHIELDING)   \
    X(STOPPED,    "stopped",       FO_VEC,     0,      FO_PRIVATE,                FO_BOXES)       \
    X(GROUNDED,   "grounded",      FO_BOOL,    0,      FO_PRIVATE,                FO_BOXES)       \
    X(GRAZED,     "grazed_at",     FO_INTEGER, 0,      FO_PRIVATE,                FO_GRACED)      \
    X(SPENT,      "spent",         FO_BOOL,    0,      FO_PRIVATE,                FO_SHOTS)       \
    X(TELEPORTED, "teleported_at", FO_INTEGER, 0,      FO_STREAMED,               FO_TELEPORTING) \
    X(SLOW,       "slow",          FO_NUMBER,  FO_ONE, FO_EDITABLE,               FO_SLOWING)     \
    X(SLOW_UNTIL, "slow_until",    FO_INTEGER, 0,      FO_PRIVATE,                FO_SLOWING)     \
    X(PACE,       "pace",          FO_NUMBER,  FO_ONE, FO_STREAMED,               FO_SLOWING)     \
    X(LAG,        "lag",           FO_NUMBER,  0,      FO_STREAMED,               FO_SLOWING)     \
    X(ANIMATION,  "animation",     FO_NAME,    0,      FO_STREAMED,               FO_ANIMATED)    \
    X(PLAYED,     "played",        FO_NUMBER,  0,      FO_PRIVATE,                FO_ANIMATED)    \
    X(FRAME,      "frame",         FO_NUMBER,  0,      FO_STREAMED,               FO_ANIMATED)

#define FO_WORLD_FIELDS(X)                                          \
    X(LAST_ID,     "last_id",    FO_INTEGER, 0, FO_PRIVATE,  FO_ALL) \
    X(LAST_EVENT,  "last_event", FO_INTEGER, 0, FO_PRIVATE,  FO_ALL) \
    X(OUTCOME,     "outcome",    FO_NAME,    0, FO_SEEN,     FO_ALL)

// `waited` is the zone's own time since its last wave was destroyed, or since it started.
#define FO_ZONE_FIELDS(X)                                                   \
    X(ZONE_CLEARED,    "cleared",    FO_INTEGER, 0,      FO_SEEN,     FO_ALL) \
    X(ZONE_ROUND,      "round",      FO_INTEGER, 0,      FO_STREAMED, FO_ALL) \
    X(ZONE_ASLEEP,     "asleep",     FO_BOOL,    0,      FO_STREAMED, FO_ALL) \
    X(ZONE_OCCUPIED,   "occupied",   FO_BOOL,    0,      FO_PRIVATE,  FO_ALL) \
    X(ZONE_WAITED,     "waited",     FO_NUMBER,  0,      FO_PRIVATE,  FO_ALL) \
    X(ZONE_SLOW,       "slow",       FO_NUMBER,  FO_ONE, FO_STREAMED, FO_ALL) \
    X(ZONE_SLOW_UNTIL, "slow_until", FO_INTEGER, 0,      FO_PRIVATE,  FO_ALL)

#define FO_PLAYER_FIELDS(X)                                         \
    X(PLAYER_NUMBER, "player",  FO_INTEGER, 0, FO_SEEN,    FO_ALL) \
    X(PLAYER_NAME,   "name",    FO_TEXT,    0, FO_SEEN,    FO_ALL) \
    X(PLAYER_ENTITY, "entity",  FO_ENTITY,  0, FO_SEEN,    FO_ALL) \
    X(PLAYER_LOST,   "lost_at", FO_INTEGER, 0, FO_PRIVATE, FO_ALL)

// `until` is the last tick on which a buffered press may be read.
#define FO_SIGNAL_FIELDS(X)                                      \
    X(SIGNAL_TO,     "to",     FO_ENTITY,  0, FO_SHOWN,   FO_ALL) \
    X(SIGNAL_NAME,   "name",   FO_NAME,    0, FO_SHOWN,   FO_ALL) \
    X(SIGNAL_SENDER, "sender", FO_ENTITY,  0, FO_SHOWN,   FO_ALL) \
    X(SIGNAL_VALUE,  "value",  FO_NUMBER,  0, FO_SHOWN,   FO_ALL) \
    X(SIGNAL_VECTOR, "vector", FO_VEC,     0, FO_SHOWN,   FO_ALL) \
    X(SIGNAL_UNTIL,  "until",  FO_INTEGER, 0, FO_PRIVATE, FO_ALL)

#define FO_EVENT_FIELDS(X)                                             \
    X(EVENT_NUMBER,   "number",   FO_INTEGER, 0, FO_SEEN,     FO_ALL) \
    X(EVENT_NAME,     "name",     FO_NAME,    0, FO_SEEN,     FO_ALL) \
    X(EVENT_ENTITY,   "entity",   FO_ENTITY,  0, FO_SEEN,     FO_ALL) \
    X(EVENT_ZONE,     "zone",     FO_NAME,    0, FO_STREAMED, FO_ALL) \
    X(EVENT_POSITION, "position", FO_VEC,     0, FO_SEEN,     FO_ALL) \
    X(EVENT_VALUE,    "value",    FO_NUMBER,  0, FO_SEEN,     FO_ALL)

// Each constant is its field's first column in any table of that sort, whether or not the game is
// in three dimensions: columns[FO_POSITION + 1] is y. A column that a table lacks is NULL.
#define FO_ROOM_FOR(type) ((type) == FO_VEC ? 3 : (type) == FO_TEXT ? FO_TEXT_MAX / 8 : 1)
#define FO_COLUMNS(constant, path, type, blank, flags, who) \
    FO_##constant, FO_##constant##_END = FO_##constant + FO_ROOM_FOR(type) - 1,
// clang-format on

#include "sim/state.h"

enum { FO_ENTITY_FIELDS(FO_COLUMNS) FO_ENTITY_COLUMNS };
enum { FO_WORLD_FIELDS(FO_COLUMNS) FO_WORLD_COLUMNS };
enum { FO_ZONE_FIELDS(FO_COLUMNS) FO_ZONE_COLUMNS };
enum { FO_PLAYER_FIELDS(FO_COLUMNS) FO_PLAYER_COLUMNS };
enum { FO_SIGNAL_FIELDS(FO_COLUMNS) FO_SIGNAL_COLUMNS };
enum { FO_EVENT_FIELDS(FO_COLUMNS) FO_EVENT_COLUMNS };

enum { FO_WAVE_HIDDEN, FO_WAVE_ACTIVE, FO_WAVE_DESTROYED };
