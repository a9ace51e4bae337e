// An entity's bones. They have no state of their own: each is worked out from the entity's
// position, its facing, and the vars that the kind names as angles.
#pragma once

#include "sim/world/store.h"

fo_vec fo_bone_position(fo_row entity, uint32_t bone);
uint32_t fo_find_bone(const fo_kind *kind, fo_cell name); // Or FO_NO_INDEX.
