// Editing a saved world: what `foliot edit` does, without its files. docs/editing.md is the manual.
//
// Open a draft of the world, make any of these changes, and then ask the draft for the new world.
// Each fails as FO_BAD_INPUT, naming the path at fault, and may then have been done in part.
#pragma once

#include "proto/edit/draft.h"

// Takes the state that `show --json` printed, in any encoding that a game's file may have. Without
// an `entities` key, it changes only what it names.
bool fo_edit_from_json(fo_state_draft *draft, fo_bytes text, fo_listener listener, fo_error *error);

// Adds an entity from a map with its `kind` and any of its fields.
bool fo_edit_add_entity(fo_state_draft *draft, const msgpack_object *entity, fo_listener listener,
                        fo_error *error);

// These three take a flag's value. The listener hears of a change that does nothing.
// PATH=VALUE, with a path as `diff` prints it. A kind in place of an id means all of that kind.
bool fo_edit_set(fo_state_draft *draft, const char *text, fo_listener listener, fo_error *error);
// KIND, KIND@X,Y or a JSON map.
bool fo_edit_add(fo_state_draft *draft, const char *text, fo_listener listener, fo_error *error);
// An id, or a kind.
bool fo_edit_remove(fo_state_draft *draft, const char *text, fo_listener listener, fo_error *error);

// Sets one of the state's top-level keys, such as "tick" or "shared.score".
bool fo_edit_top(fo_state_draft *draft, const char *path, const msgpack_object *value,
                 fo_error *error);
// Finds a kind's table, or fails with the name that was probably meant.
fo_draft_table *fo_edit_kind(const fo_state_draft *draft, const char *name, fo_error *error);
