// Putting values into a draft's fields. Values are as `show --json` prints them.
#pragma once

#include "proto/edit/draft.h"

// Sets what lies at `path` in a row: a field, one component of a vec, or a map or list of fields.
// A map sets only the keys that it has. An empty path is the whole row. A value that does not fit
// fails as FO_BAD_INPUT, with its path.
bool fo_draft_assign(const fo_state_draft *draft, fo_draft_row row, const char *path,
                     const msgpack_object *value, fo_error *error);

// The same, for someone who names one thing and expects the rest to follow. A machine that is put
// in another state enters it, without its scripts; health that is set to 0 brings `died`; and
// `signals` is an entity's queue. The listener hears of each timer that this leaves at 0.
bool fo_draft_change(fo_state_draft *draft, fo_draft_row row, const char *path,
                     const msgpack_object *value, fo_listener listener, fo_error *error);

// Appends a list of signals to an entity's queue.
bool fo_draft_queue(fo_state_draft *draft, fo_id entity, const msgpack_object *signals,
                    fo_error *error);
