// Frames in the packed encoding, which docs/packed.md defines. A client predicts each cell of the
// next frame from the last. A packer makes the same predictions, and sends only the corrections.
#pragma once

#include "proto/wire/scene.h"
#include "sim/base/buffer.h"

typedef struct fo_packer fo_packer;

fo_packer *fo_packer_create(const fo_scene *scene); // NULL if memory runs out.
void fo_packer_destroy(fo_packer *packer);          // Accepts NULL.
size_t fo_packer_size(const fo_packer *packer);     // Its memory in bytes; 0 for NULL.

// Appends the `data` of the frame that leads from `before` to `scene`, which has been matched with
// it. Call it once for each scene, in order, beginning from an empty one.
void fo_pack_changes(fo_packer *packer, const fo_scene *scene, const fo_scene *before,
                     fo_buffer *out);

// Appends the `data` of a full frame of the latest scene. A client that reads it is in step with
// those who read every change.
void fo_pack_whole(fo_packer *packer, const fo_scene *scene, fo_buffer *out);
