// Values that an input carries as JSON, because an fo_value cannot hold them: the kept vars of a
// join, and a whole list in an edit. They are written as `foliot show --json` writes them.
//
// Each function checks the text, and fails as FO_BAD_INPUT or FO_NO_MEMORY. If `row` has a store,
// it also writes the values there.
#pragma once

#include "sim/world/store.h"

// An entity var is left as it is, since an id from another match means nothing in this one.
bool fo_read_kept_vars(const fo_game *game, const char *json, fo_row player, fo_error *error);
// `length` is the list's first field, and `max` its number of items.
bool fo_read_list_var(const fo_game *game, const char *json, const fo_field *length, uint32_t max,
                      fo_id last_id, fo_row row, fo_error *error);
