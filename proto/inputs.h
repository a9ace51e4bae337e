// Inputs that own their names, and their written form. It is the same in JSON and in msgpack:
//
//     {"tick": 1, "player": 1, "join": "ann", "vars": {"gold": 40}}
//     {"tick": 5, "player": 1, "set": {"move": [1, 0]}}
//     {"tick": 9, "player": 1, "signal": "punch", "value": 0, "vector": [3, 0], "label": "left"}
//     {"tick": 30, "player": 1, "leave": true}
//     {"tick": 40, "spawn": "ghoul", "at": [10, 0], "zone": "crypt"}
//     {"tick": 41, "entity": 2, "send": "wake", "value": 0, "vector": [3, 0]}
//     {"tick": 42, "entity": 2, "edit": {"health": 1}}        without `entity`, the world's fields
#pragma once

#include "proto/msgpack.h"
#include "sim/base/list.h"
#include "sim/input.h"

// A zeroed list is empty and ready. FO_EACH works on it.
typedef struct fo_inputs {
    fo_input *items;
    size_t count, capacity;
    FO_LIST(char *) texts; // Each stays where it is until the list is cleared.
    size_t text_bytes;
} fo_inputs;

bool fo_inputs_add(fo_inputs *inputs, const fo_input *input); // False if memory runs out.
void fo_inputs_clear(fo_inputs *inputs);
void fo_inputs_free(fo_inputs *inputs);
size_t fo_inputs_size(const fo_inputs *inputs); // The bytes of memory that it holds.
bool fo_inputs_sort(fo_inputs *inputs);         // By tick, stably. False if memory runs out.
// In a sorted list, the place of the first input stamped after `tick`.
size_t fo_inputs_after(const fo_inputs *inputs, int64_t tick);

// Leaves out a `tick` of 0.
void fo_write_input(fo_writer *writer, const fo_input *input, unsigned dimensions);

typedef struct fo_input_source {
    const fo_game *game;
    int64_t tick;   // If not 0, the stamp; the map's own `tick` is not looked at.
    int64_t player; // If not 0, the sender; only `set` and `signal` are looked at.
    bool is_strict; // Refuse unknown keys, and a map that holds no input.
} fo_input_source;

// Adds the inputs in one map (`set` and `edit` give one for each name), checked against the game.
// If it fails, as FO_BAD_INPUT, it has added none.
bool fo_read_input(fo_inputs *inputs, const msgpack_object *map, fo_input_source source,
                   fo_error *error);

// Adds a whole input log, and sorts the list. An error has the line.
bool fo_read_input_log(fo_inputs *inputs, fo_bytes text, const fo_game *game, fo_error *error);
