// Turns an LDtk project into ordinary game text, by the mapping in a game's `levels`. The text is
// kept among the game's sources, so a save needs neither the project nor this code to load.
#pragma once

#include "sim/ldtk/project.h"
#include "sim/load/loader.h"

typedef struct fo_converter {
    fo_loader *loader;
    const fo_node *mapping, *player; // In the game's files.
    fo_reader *reader;               // Of the project's files.
    fo_ldtk project;
    fo_buffer *out;
} fo_converter;

// Each reports what is wrong. The second needs the first to have found nothing.
void fo_check_mapping(fo_converter *converter);
void fo_convert_project(fo_converter *converter);

// Writes an entity's fields as the `vars` and `facing` of its placement. `rule` is its pair in the
// mapping's `entities`.
void fo_convert_fields(fo_converter *converter, const fo_ldtk_entity *entity, const fo_pair *rule,
                       const fo_kind *kind);

// Writes the level's layers that the mapping's `tiles` chooses, as its zone's `look`.
void fo_convert_tiles(fo_converter *converter, const fo_ldtk_level *level);

// The kind that a value in the mapping's `entities` names. NULL, with the cause reported, if none.
const fo_kind *fo_mapped_kind(fo_converter *converter, const fo_node *rule);
// The number of the IntGrid value that `node` gives by number or name; or 0, with the cause
// reported.
uint32_t fo_mapped_value(fo_converter *converter, const fo_node *layer, const fo_node *node);

void fo_put_text(fo_buffer *out, const char *text);
void fo_put_point(fo_buffer *out, fo_vec point);
