// Errors that carry their facts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Later releases may add to the end.
typedef enum fo_status {
    FO_OK,
    FO_BAD_GAME,  // A mistake in a game, level, script or scenario.
    FO_BAD_INPUT, // An input, message or argument that the rules refuse.
    FO_BAD_FILE,  // A save or recording that is damaged, impossible or too new.
    FO_LOST,      // A migration would lose state.
    FO_LIMIT,     // A tick would pass one of the game's limits.
    FO_INVARIANT, // An invariant failed.
    FO_DIVERGED,  // A replay's hash differs from the recorded one.
    FO_IO,        // The system refused to read or write.
    FO_NO_MEMORY,
    FO_NO_FUNCTION, // The game needs a host function that was not given.
    FO_INTERRUPTED, // The host asked a tick to stop.
} fo_status;

typedef struct fo_error {
    fo_status code;        // For programs to branch on.
    uint32_t line, column; // From 1; 0 when no source text is at fault.
    char file[256];        // Empty when no file is at fault, or the caller knows which.
    char message[512];     // For people: what we found and what would fit.
} fo_error;

// Hears of each problem where one call can find many. A warning has the code FO_OK.
typedef struct fo_listener {
    void (*hear)(void *context, const fo_error *problem); // Optional.
    void *context;
} fo_listener;
