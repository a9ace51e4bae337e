#include "tools/events/parties.h"

#include "sim/state/describe.h"

enum { FEWEST_TO_PRUNE = 4096 };

void fo_parties_reset(fo_parties *parties, const fo_world *world) {
    fo_state state = fo_world_state(world);
    fo_sorter entities = {0};
    parties->failed |= !fo_list_entities(&state, &entities);
    parties->known.count = 0;
    FO_EACH (entity, entities) {
        const fo_table *table = &state.tables[fo_listed_table(*entity)];
        const fo_field *player = fo_find_field(table, "player");
        fo_parties_add(
            parties, (fo_party){(fo_id)entity->key, table->name,
                                player ? fo_cell_at(table, player, 0, fo_listed_row(*entity)) : 0});
    }
    parties->count_when_pruned = parties->known.count;
    fo_sorter_free(&entities);
}

// Ids nearly always come in order.
void fo_parties_add(fo_parties *parties, fo_party party) {
    if (!FO_PUSH(parties->known, party)) {
        parties->failed = true;
        return;
    }
    fo_party *known = parties->known.items;
    for (size_t i = parties->known.count - 1; i > 0 && known[i - 1].id > party.id; i--) {
        known[i] = known[i - 1];
        known[i - 1] = party;
    }
}

// The count of those that are known, if it is not one of them.
static size_t place_of(const fo_parties *parties, fo_id id) {
    const fo_party *known = parties->known.items;
    size_t low = 0, count = parties->known.count;
    for (size_t left = count; left > 1; left -= left / 2) {
        low += known[low + left / 2].id <= id ? left / 2 : 0;
    }
    return count && known[low].id == id ? low : count;
}

fo_party fo_parties_find(const fo_parties *parties, fo_id id) {
    size_t place = id ? place_of(parties, id) : parties->known.count;
    return place < parties->known.count ? parties->known.items[place] : (fo_party){id};
}

static void mark_those_named(const fo_parties *parties, const fo_table *table, bool has_ids,
                             bool *is_named) {
    for (size_t i = 0; i < table->field_count; i++) {
        const fo_field *field = &table->fields[i];
        bool names_entities = field->type == FO_ENTITY || (has_ids && i == 0);
        for (size_t row = 0; names_entities && row < table->row_count; row++) {
            is_named[place_of(parties, fo_cell_at(table, field, 0, row))] = true;
        }
    }
}

void fo_parties_prune(fo_parties *parties, const fo_world *world) {
    if (parties->known.count < FO_MAX(2 * parties->count_when_pruned, FEWEST_TO_PRUNE)) {
        return;
    }
    bool *is_named = calloc(parties->known.count + 1, sizeof *is_named);
    if (!is_named) {
        parties->failed = true;
        return;
    }
    fo_state state = fo_world_state(world);
    for (size_t i = 0; i < state.table_count; i++) {
        mark_those_named(parties, &state.tables[i], i >= FO_FIRST_KIND_TABLE, is_named);
    }
    size_t kept = 0;
    for (size_t i = 0; i < parties->known.count; i++) {
        parties->known.items[kept] = parties->known.items[i];
        kept += is_named[i];
    }
    parties->known.count = parties->count_when_pruned = kept;
    free(is_named);
}

void fo_parties_free(fo_parties *parties) {
    FO_FREE(parties->known);
}
