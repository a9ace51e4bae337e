// What both ends of the packed encoding must agree on before the first frame.
#pragma once

#include "proto/wire/scene.h"
#include "sim/state/writer.h"

// Positions and velocities are rounded to multiples of this.
fo_number fo_packed_step(const fo_game *game); // 0 if memory runs out.

typedef enum fo_packing { FO_PACK_EXACT, FO_PACK_VELOCITY, FO_PACK_POSITION } fo_packing;

// Visits the fields of one of a scene's tables, in the order in which they are sent:
//
//     for (fo_packed_field each = {0}; fo_next_packed_field(scene, table, &each);) { ... }
typedef struct fo_packed_field {
    const fo_field *field;
    fo_packing packing;
    size_t step;
} fo_packed_field;

bool fo_next_packed_field(const fo_scene *scene, size_t table, fo_packed_field *each);

// The `layout` of a welcome.
void fo_write_layout(fo_writer *writer, const fo_game *game);
