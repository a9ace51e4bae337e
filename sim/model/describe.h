// A game as JSON, for those who draw it. It holds no private value.
//
//     {"name": "duel", "tick_rate": 60, "dimensions": 2, "look": LOOK,
//      "player": "hero",                       the kind that a player gets; absent if none
//      "public": {"score": "number"},          shared vars; types: number vec bool entity name
//      "inputs": {"move": {"type": "vec", "max": 1, "look": LOOK}},     or number, bool, signal
//      "animations": {"fly": {"frames": 6, "frame_time": 4.5, "loop": true, "look": LOOK}},
//      "kinds": {"hero": {"size": [16, 24], "health": 5, "tags": ["team"], "machines": ["walk"],
//                         "public": {"mana": "number"}, "look": LOOK,
//                         "bones": [{"name": "arm", "parent": "chest", "at": [0, 30], "angle": 0}],
//                         "parts": [{"kind": "gun", "bone": "arm"}]}},
//      "world": {"gravity": [0, 0], "bounds": BOX, "solids": [BOX]},
//      "zones": {"crypt": {"bounds": BOX, "solids": [BOX], "waves": 2, "repeat": false,
//                          "portals": [{"min": V, "max": V, "to": "hall", "at": V, "look": LOOK}],
//                          "look": LOOK}}}
//
// A BOX is {"min": [x, y], "max": [x, y]}, and times are in ticks. `look`, `max`, `size`, `health`,
// `bounds` and `parent` are absent where the game gives none; lists and maps are always there. A
// parent comes before its bones. An `angle` is a number, a public var's name, or null if private.
//
// docs/protocol.md lists the keys that are there only if the game uses them.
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
