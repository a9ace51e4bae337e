// C functions that a host lends to scripts. A game declares each one that it uses, so the name and
// version are in every save and recording:
//
//     functions:
//       spiral(centre, turn): {host_version: 1, takes: [vec, number], gives: vec}
#pragma once

#include "foliot/api.h"
#include "foliot/value.h"

FO_BEGIN_API

#define FO_MAX_HOST_ARGUMENTS 8

// The result must depend on the arguments alone, with the same bits on every machine. It may be
// called on any of the world's threads, in any order, once for two like calls, and not at all if
// its result is unused. There are always FO_MAX_HOST_ARGUMENTS; those past the game's are zero.
// The result is read as the type that the game declares, and is brought into range.
typedef fo_value fo_host_call(void *context, const fo_value *arguments);

// Raise `version` whenever a result changes. To keep old recordings playing, lend both versions.
typedef struct fo_host_function {
    const char *name;
    uint32_t version;
    fo_host_call *call;
    void *context;
} fo_host_function;

FO_END_API
