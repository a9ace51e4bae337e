#include "sim/load/level_convert.h"

#include "sim/number/decimal.h"
#include "sim/number/vec.h"
#include "sim/state/writer.h"

#include <string.h>
#include <strings.h>

void fo_put_text(fo_buffer *out, const char *text) {
    fo_writer writer = fo_json_writer(out);
    fo_write_text(&writer, text);
}

void fo_put_point(fo_buffer *out, fo_vec point) {
    fo_buffer_format(out, "[%s, %s]", fo_spell(point.x).text, fo_spell(point.y).text);
}

void fo_open_box(fo_buffer *out, fo_box box) {
    fo_buffer_text(out, "      - {min: ");
    fo_put_point(out, box.min);
    fo_buffer_text(out, ", max: ");
    fo_put_point(out, box.max);
}

static fo_vec place_of(const fo_ldtk_entity *entity, const fo_kind *kind) {
    return fo_ldtk_centre(entity, kind && kind->has_size ? kind->size : entity->size);
}

static bool has_another_use(const fo_converter *converter, const char *name) {
    const fo_node *mapping = converter->mapping, *start = fo_mapped_start(converter);
    FO_EACH_ITEM (ignored, fo_child(mapping, "ignore")) {
        if (strcmp(ignored->text, name) == 0) {
            return true;
        }
    }
    return fo_child(fo_child(mapping, "portals"), name) ||
           (start && strcmp(start->text, name) == 0);
}

// Whether a placement takes the size that the entity was stretched to. If it cannot, this warns.
static bool keeps_size(fo_converter *converter, const fo_ldtk_entity *entity, const fo_pair *rule,
                       const fo_kind *kind) {
    fo_reader *reader = converter->loader->reader;
    bool is_format_1 = converter->loader->game->format == 1;
    if ((kind->size.x == entity->size.x && kind->size.y == entity->size.y) ||
        (is_format_1 && !kind->has_size) ||
        !fo_ldtk_is_resized(&converter->project, converter->reader, entity)) {
        return false;
    }
    if (is_format_1 || !kind->has_size) {
        fo_report_warning(reader->report, fo_node_where(reader, &rule->key),
                          "a \"%s\" in %s was resized, and loses that size; keeping it %s",
                          entity->name, entity->level->name,
                          is_format_1 ? FO_NEEDS_FORMAT_2 : "needs a kind that has a \"size\"");
    }
    return !is_format_1 && kind->has_size;
}

static void put_entity(fo_converter *converter, const fo_ldtk_entity *entity) {
    const fo_pair *rule = fo_find_pair(fo_child(converter->mapping, "entities"), entity->name);
    if (!rule) {
        if (!has_another_use(converter, entity->name)) {
            fo_refuse(converter->loader->reader, fo_child(converter->mapping, "file"),
                      "the LDtk entity \"%s\" is not mapped; give it a kind in \"entities\", or "
                      "list it in \"ignore\"",
                      entity->name);
        }
        return;
    }
    const fo_kind *kind = fo_mapped_kind(converter, &rule->value);
    fo_buffer_text(converter->out, "      - {kind: ");
    fo_put_text(converter->out, kind->name);
    fo_buffer_text(converter->out, ", at: ");
    bool has_own_size = keeps_size(converter, entity, rule, kind);
    fo_put_point(converter->out, place_of(entity, has_own_size ? NULL : kind));
    if (has_own_size) {
        fo_buffer_text(converter->out, ", size: ");
        fo_put_point(converter->out, entity->size);
    }
    if (entity->is_referred_to && converter->loader->game->format > 1) {
        fo_buffer_text(converter->out, ", id: ");
        fo_put_text(converter->out, entity->id);
    }
    fo_convert_fields(converter, entity, rule, kind);
    fo_buffer_text(converter->out, "}\n");
}

static const fo_node *field_value(const fo_node *owner, const char *name) {
    return fo_child(fo_ldtk_find(fo_child(owner, "fieldInstances"), "__identifier", name),
                    "__value");
}

static void put_portal(fo_converter *converter, const fo_ldtk_entity *entity) {
    const fo_node *field = fo_child(fo_child(converter->mapping, "portals"), entity->name);
    const fo_node *link = field ? field_value(entity->node, field->text) : NULL;
    if (field && !link) {
        fo_report_warning(converter->reader->report, fo_node_where(converter->reader, entity->node),
                          "this \"%s\" is no portal, because its field \"%s\" is empty",
                          entity->name, field->text);
    }
    if (!link) {
        return;
    }
    const fo_ldtk_entity *exit =
        fo_ldtk_entity_with_id(&converter->project, fo_ldtk_text(link, "entityIid"));
    if (!exit) {
        fo_refuse(converter->reader, link, "this \"%s\" leads to an entity that is in no level",
                  entity->name);
        return;
    }
    fo_vec centre = place_of(entity, NULL), half = fo_vec_divide(entity->size, 2 * FO_ONE);
    fo_open_box(converter->out, (fo_box){fo_vec_subtract(centre, half), fo_vec_add(centre, half)});
    fo_buffer_text(converter->out, ", to: ");
    fo_put_text(converter->out, exit->level->name);
    fo_buffer_text(converter->out, ", at: ");
    fo_put_point(converter->out, place_of(exit, NULL));
    fo_buffer_text(converter->out, "}\n");
}

// The game's own spelling of an enum's value, which LDtk may have capitalised.
static const char *entry_word(const fo_game *game, const char *text) {
    const char *found = NULL;
    for (fo_symbol symbol = 1; symbol < game->symbols.texts.count; symbol++) {
        const char *signal = fo_game_spell(game, symbol);
        if (fo_meaning_of(game, symbol)->is_heard &&
            (found ? strcmp(signal, text) : strcasecmp(signal, text)) == 0) {
            found = signal;
        }
    }
    return strcasecmp(text, "keep") == 0    ? "keep"
           : strcasecmp(text, "reset") == 0 ? "reset"
                                            : found;
}

static void put_on_entry(fo_converter *converter, const fo_ldtk_level *level) {
    const fo_node *field = fo_child(converter->mapping, "on_entry");
    const fo_node *value = field ? field_value(level->node, field->text) : NULL;
    const char *text = fo_read_text(converter->reader, value);
    if (!text || !*text) {
        return;
    }
    const char *word = entry_word(converter->loader->game, text);
    if (!word) {
        fo_refuse_shape(converter->reader, value,
                        "keep, reset, or a signal that some transition hears");
        return;
    }
    fo_buffer_text(converter->out, "    on_entry: ");
    fo_put_text(converter->out, word);
    fo_buffer_text(converter->out, "\n");
}

static void put_neighbours(fo_converter *converter, const fo_ldtk_level *level) {
    fo_buffer_text(converter->out, "    neighbours:\n");
    FO_EACH (other, converter->project.levels) {
        if (fo_ldtk_levels_touch(level, other)) {
            fo_buffer_text(converter->out, "      - {zone: ");
            fo_put_text(converter->out, other->name);
            fo_buffer_text(converter->out, ", offset: ");
            fo_put_point(converter->out, fo_vec_subtract(other->place, level->place));
            fo_buffer_text(converter->out, "}\n");
        }
    }
}

static void put_level(fo_converter *converter, const fo_ldtk_level *level) {
    fo_buffer *out = converter->out;
    const fo_node *on_exit = fo_child(converter->mapping, "on_exit");
    for (const fo_ldtk_level *other = converter->project.levels.items; other < level; other++) {
        if (strcmp(other->name, level->name) == 0) {
            fo_refuse(converter->reader, fo_child(level->node, "identifier"),
                      "two levels are called \"%s\", and each zone needs its own name",
                      level->name);
            return;
        }
    }
    fo_buffer_text(out, "  ");
    fo_put_text(out, level->name);
    fo_buffer_text(out, ":\n    bounds: {min: [0, 0], max: ");
    fo_put_point(out, level->size);
    fo_buffer_format(out, "}\n    on_exit: %s\n", on_exit ? on_exit->text : "keep");
    put_on_entry(converter, level);
    fo_convert_tiles(converter, level);
    if (*level->id && converter->loader->game->format > 1) {
        fo_buffer_text(out, "    id: ");
        fo_put_text(out, level->id);
        fo_buffer_text(out, "\n");
    }
    if (fo_load_bool(converter->loader, fo_child(converter->mapping, "adjoin"), false)) {
        put_neighbours(converter, level);
    }
    fo_convert_cells(converter, level);
    fo_buffer_text(out, "    entities:\n");
    FO_EACH (entity, level->entities) {
        put_entity(converter, entity);
    }
    fo_buffer_text(out, "    portals:\n");
    FO_EACH (entity, level->entities) {
        put_portal(converter, entity);
    }
}

static void warn_of_unset_vars(const fo_converter *converter, const fo_ldtk_entity *marker,
                               const fo_kind *kind) {
    fo_reader *reader = converter->loader->reader;
    FO_EACH_ITEM (field, fo_child(marker->node, "fieldInstances")) {
        const char *name = fo_ldtk_text(field, "__identifier");
        const fo_setting *var = fo_var_for_field(kind, name);
        if (var && fo_child(field, "__value")) {
            fo_report_warning(reader->report, fo_node_where(reader, fo_mapped_start(converter)),
                              "the field \"%s\" of \"%s\" does not set the player's var \"%s\"; "
                              "that " FO_NEEDS_FORMAT_2,
                              name, marker->name, var->name);
        }
    }
}

static void put_start(fo_converter *converter, const fo_ldtk_entity *marker) {
    const fo_kind *kind = fo_mapped_kind(converter, converter->player);
    fo_buffer_text(converter->out, "player: {zone: ");
    fo_put_text(converter->out, marker->level->name);
    fo_buffer_text(converter->out, ", at: ");
    fo_put_point(converter->out, place_of(marker, kind));
    if (kind && converter->loader->game->format > 1) {
        fo_convert_fields(converter, marker, fo_find_pair(converter->mapping, "player"), kind);
    } else if (kind) {
        warn_of_unset_vars(converter, marker, kind);
    }
    fo_buffer_text(converter->out, "}\n");
}

// The first start in the project; or in the level that the game's own `player` names.
static void put_player(fo_converter *converter, const fo_node *start) {
    const char *zone = fo_ldtk_text(converter->player, "zone");
    FO_EACH (level, converter->project.levels) {
        FO_EACH (entity, level->entities) {
            if (strcmp(entity->name, start->text) == 0 &&
                (!*zone || strcmp(level->name, zone) == 0)) {
                put_start(converter, entity);
                return;
            }
        }
    }
    if (!*zone || !fo_child(converter->player, "at")) {
        fo_refuse(converter->loader->reader, start,
                  "there is no \"%s\" in %s for players to start at", start->text,
                  *zone ? zone : "any level");
    }
}

void fo_convert_project(fo_converter *converter) {
    const fo_node *start = fo_mapped_start(converter);
    if (start) {
        put_player(converter, start);
    }
    fo_buffer_text(converter->out, "zones:\n");
    FO_EACH (level, converter->project.levels) {
        put_level(converter, level);
    }
}
