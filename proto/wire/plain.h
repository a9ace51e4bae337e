// Frames as maps and lists, for the `plain` and `json` encodings.
#pragma once

#include "proto/wire/scene.h"
#include "sim/state/writer.h"

// Writes a frame's contents into an open map: what changed since `before`, with which `scene` has
// been matched, or everything if `before` is NULL.
void fo_write_plain(fo_writer *writer, const fo_scene *scene, const fo_scene *before);
