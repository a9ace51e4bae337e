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
    bool *marks; // Work space, one for each cell of a layer. All are false between uses.
    size_t mark_count;
} fo_converter;

// Each reports what is wrong. The second needs the first to have found nothing.
void fo_check_mapping(fo_converter *converter);
void fo_convert_project(fo_converter *converter);

// Writes a level's `solids` and `regions`.
void fo_convert_cells(fo_converter *converter, const fo_ldtk_level *level);

// Writes an entity's fields as the `vars`, `links` and `facing` of its placement. `rule` is the
// pair in the mapping whose value may have `fields`.
void fo_convert_fields(fo_converter *converter, const fo_ldtk_entity *entity, const fo_pair *rule,
                       const fo_kind *kind);

// Writes the level's layers that the mapping's `tiles` chooses, as its zone's `look`.
void fo_convert_tiles(fo_converter *converter, const fo_ldtk_level *level);

// LDtk capitalises identifiers unless told not to, so any case will do if none is exact.
const fo_setting *fo_var_for_field(const fo_kind *kind, const char *name); // Or NULL.
// The name of the LDtk entity that players start at, or NULL.
const fo_node *fo_mapped_start(const fo_converter *converter);
// The kind that a value in the mapping's `entities` names. NULL, with the cause reported, if none.
const fo_kind *fo_mapped_kind(fo_converter *converter, const fo_node *rule);
// The number of the IntGrid value that `node` gives by number or name; or 0, with the cause
// reported.
uint32_t fo_mapped_value(fo_converter *converter, const fo_node *layer, const fo_node *node);

void fo_put_text(fo_buffer *out, const char *text);
void fo_put_point(fo_buffer *out, fo_vec point);
void fo_open_box(fo_buffer *out,
                 fo_box box); // Begins an item of a zone's list, and leaves it open.
