// EntityRef fields: finding an entity by its id, and knowing which entities are referred to.
#include "sim/ldtk/project.h"

#include <string.h>

// Entities that were given the same id stay in the order of the project.
static int compare_entities(const void *left, const void *right) {
    const fo_ldtk_entity *a = *(fo_ldtk_entity *const *)left, *b = *(fo_ldtk_entity *const *)right;
    int order = strcmp(a->id, b->id);
    if (order || a->level != b->level) {
        return order ? order : a->level < b->level ? -1 : 1;
    }
    return (a > b) - (a < b);
}

// Not bsearch, which may find either of two entities that were given the same id.
fo_ldtk_entity *fo_ldtk_entity_with_id(const fo_ldtk *project, const char *id) {
    fo_ldtk_entity *const *all = project->by_id.items;
    size_t low = 0, high = project->by_id.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(all[middle]->id, id) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < project->by_id.count && strcmp(all[low]->id, id) == 0 ? all[low] : NULL;
}

static void follow(const fo_ldtk *project, const fo_node *value) {
    const char *id = fo_ldtk_text(value, "entityIid");
    fo_ldtk_entity *target = *id ? fo_ldtk_entity_with_id(project, id) : NULL;
    if (target) {
        target->is_referred_to = true;
    }
}

void fo_index_references(fo_ldtk *project, fo_arena *arena) {
    FO_EACH (level, project->levels) {
        FO_EACH (entity, level->entities) {
            entity->level = level;
            *FO_ADD(arena, project->by_id) = entity;
        }
    }
    if (project->by_id.count) {
        qsort((void *)project->by_id.items, project->by_id.count, sizeof *project->by_id.items,
              compare_entities);
    }
    FO_EACH (entity, project->by_id) {
        FO_EACH_ITEM (field, fo_child((*entity)->node, "fieldInstances")) {
            const fo_node *value = fo_child(field, "__value");
            follow(project, value);
            FO_EACH_ITEM (item, value) {
                follow(project, item);
            }
        }
    }
}
