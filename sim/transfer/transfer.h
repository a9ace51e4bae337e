// Filling a world from a state that came from elsewhere. Restoring takes a state of the same game,
// and migrating a world of an edited one. Both match kinds, fields and names by their text, never
// by their place, and both end by validating the result.
#pragma once

#include "sim/world/world.h"

// Copies one field's cells into a store's first `rows` rows. Names are matched by their text, and
// then by their new text if `renames` is given. Gives the first that this game lacks, or NULL.
const char *fo_copy_field(fo_world *world, fo_store *store, const fo_field *to,
                          const fo_table *table, const fo_field *from, const fo_renaming *renames);

const char *fo_renamed(const fo_renames *renames, const char *name);
fo_store *fo_store_named(const fo_world *world, const char *kind); // Or NULL.

// Refuses, with `code`, a world that no play could reach. Rebuilds its indexes on the way.
void fo_validate(fo_world *world, fo_status code);
