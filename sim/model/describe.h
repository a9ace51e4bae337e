// A game as JSON, for those who draw it: the `game` of a welcome, which docs/protocol.md describes.
// It holds no private value.
//
// For operators it adds each machine, with parents before their children:
//
//      "machines": {"stalker": {"initial": "idle", "states": [
//          {"name": "chase", "path": "alive.chase", "parent": "alive", "initial": null,
//           "transitions": [{"signal": "hurt", "after": "1s", "when": "x > 1", "do": "x = 0",
//                            "to": [{"state": "idle", "weight": 1}]}]}]}}
//
// Any part of a transition may be null, but `to` is always a list.
#pragma once

#include "sim/base/buffer.h"
#include "sim/game.h"

// Appends one JSON object, on one line. False if memory runs out.
bool fo_game_describe(const fo_game *game, bool for_operators, fo_buffer *out);
