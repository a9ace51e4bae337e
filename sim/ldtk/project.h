// What an LDtk project holds, in the same form whichever version of LDtk wrote it. It is read as
// data, like a game, so its numbers are exact and every error has a line. All is in pixels from
// the top left of a level, and lives in the reader.
#pragma once

#include "sim/data/read.h"
#include "sim/space/tree.h"

enum {
    FO_MAX_LEVELS = 4096,
    FO_MAX_CELLS = 32 << 20, // In all the IntGrid layers of a project.
};

typedef struct fo_ldtk_layer {
    const char *name;
    size_t columns, rows;
    fo_number cell_size;
    fo_vec offset;
    const uint32_t *cells; // An IntGrid's values, row by row, with 0 for empty; else NULL.
} fo_ldtk_layer;

typedef struct fo_ldtk_entity {
    const fo_node *node;
    const char *name, *id; // Old projects have no ids.
    const struct fo_ldtk_level *level;
    const fo_ldtk_layer *layer;
    fo_vec point, size;
    fo_vec pivot;        // Where `point` is in its box, from 0 to 1 on each axis.
    bool is_referred_to; // By an EntityRef field of some entity.
} fo_ldtk_entity;

typedef struct fo_ldtk_level {
    const fo_node *node;
    const char *name, *id;
    fo_vec size;
    // Its top left in its world. Only levels of the same world and depth can touch.
    fo_vec place;
    const fo_node *world;
    fo_number depth;
    FO_LIST(fo_ldtk_layer) layers;
    FO_LIST(fo_ldtk_entity) entities;
} fo_ldtk_level;

typedef struct fo_ldtk {
    const fo_node *definitions;
    FO_LIST(fo_ldtk_level) levels;
    FO_LIST(fo_ldtk_entity *) by_id;
} fo_ldtk;

// Reads the project at `source`. For a level in a file of its own it calls `read` with the path
// from the project's folder, and `read` also names the source. False if an error was reported.
bool fo_read_ldtk(fo_reader *reader, fo_source source, fo_read_source *read, void *context,
                  fo_ldtk *project);

// The last step of that: fills in `by_id`, and each entity's `level` and `is_referred_to`.
void fo_index_references(fo_ldtk *project, fo_arena *arena);
fo_ldtk_entity *fo_ldtk_entity_with_id(const fo_ldtk *project, const char *id); // Or NULL.

// Whether its size is no longer the one that its definition gives.
bool fo_ldtk_is_resized(const fo_ldtk *project, fo_reader *reader, const fo_ldtk_entity *entity);
// Whether two levels share a stretch of an edge.
bool fo_ldtk_levels_touch(const fo_ldtk_level *a, const fo_ldtk_level *b);

// The text under `key`, or "".
const char *fo_ldtk_text(const fo_node *map, const char *key);
// The first item of `list` whose `key` is `text`, or NULL.
const fo_node *fo_ldtk_find(const fo_node *list, const char *key, const char *text);

// The centre of a box of `size` that is held by the entity's pivot.
fo_vec fo_ldtk_centre(const fo_ldtk_entity *entity, fo_vec size);
// The corner of a cell, which may be outside the layer.
fo_vec fo_ldtk_corner(const fo_ldtk_layer *layer, int64_t column, int64_t row);

// Covers the marked cells of a layer with few boxes, none overlapping, and clears the marks.
typedef void fo_take_box(void *context, fo_box box);
void fo_cover_cells(const fo_ldtk_layer *layer, bool *marks, fo_take_box *take, void *context);
// The same, with boxes that are one row high.
void fo_cover_rows(const fo_ldtk_layer *layer, bool *marks, fo_take_box *take, void *context);
