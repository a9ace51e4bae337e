// What both ends of the packed encoding must agree on before the first frame.
#pragma once

#include "proto/wire/scene.h"
#include "sim/state/writer.h"

// Positions and velocities are rounded to multiples of this.
fo_number fo_packed_step(const fo_game *game); // 0 if memory runs out.

typedef enum fo_packing { FO_PACK_EXACT, FO_PACK_VELOCITY, FO_PACK_POSITION } fo_packing;

// The field that is sent `n`th of those in one of a scene's tables, and how.
const fo_field *fo_packed_field(const fo_scene *scene, size_t table, size_t n, fo_packing *packing);

void fo_write_layout(fo_writer *writer, const fo_game *game);
