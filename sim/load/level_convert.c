#include "sim/load/level_convert.h"

#include "sim/number/decimal.h"
#include "sim/number/vec.h"
#include "sim/state/writer.h"

#include <string.h>
#include <strings.h>

// An entity that a portal may lead to.
typedef struct target {
    const fo_ldtk_entity *entity;
    const fo_ldtk_level *level;
} target;

typedef FO_LIST(target) targets;

void fo_put_text(fo_buffer *out, const char *text) {
    fo_writer writer = fo_json_writer(out);
    fo_write_text(&writer, text);
}

void fo_put_point(fo_buffer *out, fo_vec point) {
    fo_buffer_format(out, "[%s, %s]", fo_spell(point.x).text, fo_spell(point.y).text);
}

static void open_box(fo_buffer *out, fo_box box) {
    fo_buffer_text(out, "      - {min: ");
    fo_put_point(out, box.min);
    fo_buffer_text(out, ", max: ");
    fo_put_point(out, box.max);
}

static void put_solid(void *out, fo_box box) {
    open_box(out, box);
    fo_buffer_text(out, "}\n");
}

static void put_solids(fo_converter *converter, const fo_ldtk_layer *layer) {
    const fo_node *rule = fo_child(fo_child(converter->mapping, "solids"), layer->name);
    if (!rule || !layer->cells) {
        return;
    }
    size_t count = layer->columns * layer->rows;
    bool *marks = FO_NEW(&converter->reader->scratch, bool, count);
    for (size_t i = 0; rule->shape == FO_SCALAR && i < count; i++) {
        marks[i] = layer->cells[i];
    }
    const fo_node *definition =
        fo_ldtk_find(fo_child(converter->project.definitions, "layers"), "identifier", layer->name);
    FO_EACH_ITEM (item, rule) {
        uint32_t value = fo_mapped_value(converter, definition, item);
        for (size_t i = 0; i < count; i++) {
            marks[i] |= layer->cells[i] == value;
        }
    }
    fo_cover_cells(layer, marks, put_solid, converter->out);
}

static fo_vec place_of(const fo_ldtk_entity *entity, const fo_kind *kind) {
    return fo_ldtk_centre(entity, kind && kind->has_size ? kind->size : entity->size);
}

static bool has_another_use(const fo_node *mapping, const char *name) {
    FO_EACH_ITEM (ignored, fo_child(mapping, "ignore")) {
        if (strcmp(ignored->text, name) == 0) {
            return true;
        }
    }
    return fo_child(fo_child(mapping, "portals"), name) ||
           strcmp(fo_ldtk_text(mapping, "player"), name) == 0;
}

static void put_entity(fo_converter *converter, const fo_ldtk_entity *entity) {
    const fo_pair *rule = fo_find_pair(fo_child(converter->mapping, "entities"), entity->name);
    if (!rule) {
        if (!has_another_use(converter->mapping, entity->name)) {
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
    fo_put_point(converter->out, place_of(entity, kind));
    fo_convert_fields(converter, entity, rule, kind);
    fo_buffer_text(converter->out, "}\n");
}

static const fo_node *field_value(const fo_node *owner, const char *name) {
    return fo_child(fo_ldtk_find(fo_child(owner, "fieldInstances"), "__identifier", name),
                    "__value");
}

static int compare_targets(const void *left, const void *right) {
    const target *a = left, *b = right;
    int order = strcmp(a->entity->id, b->entity->id);
    uint32_t first = a->entity->node->offset, second = b->entity->node->offset;
    return order ? order : (first > second) - (first < second);
}

static targets list_targets(fo_converter *converter) {
    targets all = {0};
    FO_EACH (level, converter->project.levels) {
        FO_EACH (entity, level->entities) {
            *FO_ADD(&converter->reader->scratch, all) = (target){entity, level};
        }
    }
    if (all.count) {
        qsort(all.items, all.count, sizeof *all.items, compare_targets);
    }
    return all;
}

// Not bsearch, which may find either of two entities that were given the same id.
static const target *find_target(const targets *all, const char *id) {
    size_t low = 0, high = all->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(all->items[middle].entity->id, id) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < all->count && strcmp(all->items[low].entity->id, id) == 0 ? &all->items[low]
                                                                           : NULL;
}

static void put_portal(fo_converter *converter, const fo_ldtk_entity *entity, const targets *all) {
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
    const target *exit = find_target(all, fo_ldtk_text(link, "entityIid"));
    if (!exit) {
        fo_refuse(converter->reader, link, "this \"%s\" leads to an entity that is in no level",
                  entity->name);
        return;
    }
    fo_vec centre = place_of(entity, NULL), half = fo_vec_divide(entity->size, 2 * FO_ONE);
    open_box(converter->out, (fo_box){fo_vec_subtract(centre, half), fo_vec_add(centre, half)});
    fo_buffer_text(converter->out, ", to: ");
    fo_put_text(converter->out, exit->level->name);
    fo_buffer_text(converter->out, ", at: ");
    fo_put_point(converter->out, place_of(exit->entity, NULL));
    fo_buffer_text(converter->out, "}\n");
}

// The game's own spelling of an enum's value, which LDtk may have capitalised.
static const char *entry_word(const fo_game *game, const char *text) {
    const char *found = NULL;
    for (fo_symbol symbol = 1; symbol < game->symbols.texts.count; symbol++) {
        const char *signal = game->symbols.texts.items[symbol];
        if (fo_meaning_to_edit(game, symbol)->is_heard &&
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

static void put_level(fo_converter *converter, const fo_ldtk_level *level, const targets *all) {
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
    fo_buffer_text(out, "    solids:\n");
    FO_EACH (layer, level->layers) {
        put_solids(converter, layer);
    }
    fo_buffer_text(out, "    entities:\n");
    FO_EACH (entity, level->entities) {
        put_entity(converter, entity);
    }
    fo_buffer_text(out, "    portals:\n");
    FO_EACH (entity, level->entities) {
        put_portal(converter, entity, all);
    }
}

// The first start in the project; or in the level that the game's own `player` names.
static void put_player(fo_converter *converter, const fo_node *start) {
    const char *zone = fo_ldtk_text(converter->player, "zone");
    FO_EACH (level, converter->project.levels) {
        FO_EACH (entity, level->entities) {
            if (strcmp(entity->name, start->text) == 0 &&
                (!*zone || strcmp(level->name, zone) == 0)) {
                fo_buffer_text(converter->out, "player: {zone: ");
                fo_put_text(converter->out, level->name);
                fo_buffer_text(converter->out, ", at: ");
                fo_put_point(converter->out,
                             place_of(entity, fo_mapped_kind(converter, converter->player)));
                fo_buffer_text(converter->out, "}\n");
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
    const fo_node *start = fo_child(converter->mapping, "player");
    targets all = list_targets(converter);
    if (start) {
        put_player(converter, start);
    }
    fo_buffer_text(converter->out, "zones:\n");
    FO_EACH (level, converter->project.levels) {
        put_level(converter, level, &all);
    }
}
