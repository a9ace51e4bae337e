#include "tools/events/collect.h"

#include "foliot/number.h"
#include "sim/model/fields.h"
#include "sim/model/game.h"
#include "sim/state/describe.h"

#include <string.h>

const fo_world *fo_reader_world(const fo_event_reader *reader) {
    return fo_replay_world(reader->replay);
}

bool fo_wants_rows(const fo_event_reader *reader, fo_row_type type) {
    return reader->types >> type & 1;
}

static void add_row(fo_event_reader *reader, fo_event_row row) {
    row.tick = row.tick ? row.tick : fo_world_tick(fo_reader_world(reader));
    reader->failed |= fo_wants_rows(reader, row.type) && !FO_PUSH(reader->rows, row);
}

// A row about an entity as it stands in the world, which must be readable.
static fo_event_row row_about(const fo_event_reader *reader, fo_row_type type, fo_id id) {
    fo_event_row row = {type, .entity = fo_parties_find(&reader->parties, id)};
    fo_value position;
    if (id && fo_world_get(fo_reader_world(reader), id, "position", &position)) {
        row.position = position.vec;
        row.has_position = true;
        row.zone = fo_world_get_name(fo_reader_world(reader), id, "zone");
    }
    return row;
}

static fo_id entity_field(const fo_world *world, fo_id id, const char *path) {
    fo_value value;
    return fo_world_get(world, id, path, &value) ? value.cell : FO_NONE;
}

// A shot has no player of its own, so what it does is credited to the player of its origin.
static void credit(const fo_event_reader *reader, fo_event_row *row, fo_id by, fo_id origin) {
    row->by = fo_parties_find(&reader->parties, by);
    row->origin = fo_parties_find(&reader->parties, origin);
    if (by && !row->by.player) {
        row->by.player = row->origin.player;
    }
}

// Players ----------------------------------------------------------------------------------------

// The player's name as the inputs before `index` leave it; NULL if the player is not there.
static const char *name_before(fo_event_reader *reader, const fo_inputs *inputs, size_t index) {
    int64_t player = inputs->items[index].player;
    const fo_table *players = &fo_world_state(fo_reader_world(reader)).tables[FO_PLAYER_TABLE];
    const char *name = NULL;
    size_t row;
    if (fo_find_player_row(players, player, &row)) {
        reader->names.items[index] = fo_short_text_at(players, fo_find_field(players, "name"), row);
        name = reader->names.items[index].text;
    }
    for (const fo_input *earlier = inputs->items; earlier < inputs->items + index; earlier++) {
        if (earlier->player == player && earlier->type == FO_LEAVE) {
            name = NULL;
        } else if (earlier->player == player && earlier->type == FO_JOIN && !name) {
            name = earlier->name ? earlier->name : "";
        }
    }
    return name;
}

// The world ignores a second join, and all else from a player who has not joined. So does this.
static void add_player_row(fo_event_reader *reader, const fo_inputs *inputs, size_t index) {
    const fo_input *input = &inputs->items[index];
    const char *name = name_before(reader, inputs, index);
    if ((input->type == FO_JOIN) == (name != NULL)) {
        return;
    }
    fo_event_row row =
        row_about(reader, FO_ROW_LEAVE,
                  name ? fo_world_player_entity(fo_reader_world(reader), input->player) : 0);
    row.entity.player = input->player;
    row.name = name;
    if (input->type == FO_JOIN) {
        row.type = FO_ROW_JOIN;
        row.name = input->name ? input->name : "";
    } else if (input->type == FO_SIGNAL) {
        row.type = FO_ROW_PRESS;
        row.name = input->name;
        row.label = input->text;
        row.value = input->value.cell;
        row.has_value = true;
    }
    add_row(reader, row);
}

static void add_player_rows(fo_event_reader *reader) {
    const fo_inputs *inputs = fo_replay_inputs(reader->replay);
    reader->failed |= !FO_RESERVE(reader->names, inputs->count);
    for (size_t i = 0; !reader->failed && i < inputs->count; i++) {
        fo_input_type type = inputs->items[i].type;
        if (type == FO_JOIN || type == FO_LEAVE ||
            (type == FO_SIGNAL && fo_wants_rows(reader, FO_ROW_PRESS))) {
            add_player_row(reader, inputs, i);
        }
    }
}

// One who joined in this tick has an entity only once the inputs have been applied.
static void add_new_players_entities(fo_event_reader *reader) {
    FO_EACH (row, reader->rows) {
        bool is_new = (row->type == FO_ROW_JOIN || row->type == FO_ROW_PRESS) && !row->entity.id;
        fo_id id =
            is_new ? fo_world_player_entity(fo_reader_world(reader), row->entity.player) : FO_NONE;
        if (id) {
            fo_event_row now = row_about(reader, row->type, id);
            row->entity = now.entity;
            row->zone = now.zone;
            row->position = now.position;
            row->has_position = true;
        }
    }
}

// During a tick ----------------------------------------------------------------------------------

// Machines run in batches, whose order is the engine's own business and may differ between CPUs.
static void sort_entries(fo_event_reader *reader) {
    size_t count = reader->rows.count - reader->first_entry;
    if (count < 2) {
        return;
    }
    fo_event_row *entries = reader->rows.items + reader->first_entry;
    if (!FO_RESERVE(reader->order, count) || !FO_RESERVE(reader->spare_rows, count)) {
        reader->failed = true;
        return;
    }
    memcpy(reader->spare_rows.items, entries, count * sizeof *entries);
    reader->order.count = count;
    for (size_t i = 0; i < count; i++) {
        reader->order.items[i] = (fo_sort_item){(uint64_t)entries[i].entity.id, i};
    }
    reader->failed |= !fo_sort(&reader->order);
    for (size_t i = 0; i < count; i++) {
        entries[i] = reader->spare_rows.items[reader->order.items[i].value];
    }
}

static void add_emitted_rows(fo_event_reader *reader) {
    const fo_table *events = &fo_world_state(fo_reader_world(reader)).tables[FO_EVENT_TABLE];
    if (!events->row_count || !fo_wants_rows(reader, FO_ROW_EVENT)) {
        return;
    }
    const fo_field *name = fo_find_field(events, "name"), *zone = fo_find_field(events, "zone"),
                   *position = fo_find_field(events, "position");
    for (size_t i = 0; i < events->row_count; i++) {
        fo_event_row row = {
            .type = FO_ROW_EVENT,
            .entity = fo_parties_find(&reader->parties, events->columns[FO_EVENT_ENTITY][i]),
            .name = fo_name_at(events, name, i),
            .zone = zone ? fo_name_at(events, zone, i) : NULL,
            .position = fo_vec_at(events, position, i),
            .value = events->columns[FO_EVENT_VALUE][i],
            .has_position = true,
            .has_value = true,
        };
        add_row(reader, row);
    }
}

fo_cell fo_outcome_cell(const fo_world *world) {
    return fo_world_state(world).tables[FO_WORLD_TABLE].columns[FO_OUTCOME][0];
}

static void add_outcome_row(fo_event_reader *reader) {
    fo_cell outcome = fo_outcome_cell(fo_reader_world(reader));
    if (outcome != reader->outcome) {
        reader->outcome = outcome;
        add_row(reader,
                (fo_event_row){outcome ? FO_ROW_OUTCOME : FO_ROW_RESTART,
                               .name = fo_world_get_name(fo_reader_world(reader), 0, "outcome")});
    }
}

static void note_phase(fo_event_reader *reader, const char *phase) {
    if (!phase) {
        add_emitted_rows(reader);
        add_outcome_row(reader);
    } else if (strcmp(phase, "inputs") == 0) {
        add_player_rows(reader);
    } else if (strcmp(phase, "machines") == 0) {
        add_new_players_entities(reader);
        reader->first_entry = reader->rows.count;
    } else if (strcmp(phase, "effects") == 0) {
        sort_entries(reader);
    }
}

static void add_noted_row(fo_event_reader *reader, fo_row_type type, const fo_note *note) {
    if (!fo_wants_rows(reader, type)) {
        return;
    }
    fo_event_row row = {
        .type = type,
        .entity = {note->entity, note->kind, note->player},
        .label = note->label,
        .zone = note->zone,
        .position = note->position,
        .has_position = true,
    };
    credit(reader, &row, note->other, note->origin);
    if (type == FO_ROW_ENTER) {
        row.name = note->state;
        row.machine = note->machine;
    } else if (type == FO_ROW_DAMAGE) {
        row.value = note->value.cell;
        row.has_value = true;
    }
    add_row(reader, row);
}

static void add_wave_row(fo_event_reader *reader, const char *zone, const char *name,
                         size_t number) {
    add_row(reader, (fo_event_row){FO_ROW_WAVE, .name = name, .zone = zone,
                                   .value = fo_whole((int64_t)number), .has_value = true});
}

void fo_note_rows(void *context, const fo_note *note) {
    fo_event_reader *reader = context;
    if (reader->goals) {
        fo_count_note(reader->goals, note);
    }
    switch (note->type) {
    case FO_NOTE_PHASE:
        note_phase(reader, note->text);
        break;
    case FO_NOTE_SPAWNED:
        fo_parties_add(&reader->parties, (fo_party){note->entity, note->kind, note->player});
        add_noted_row(reader, note->text ? FO_ROW_BECOME : FO_ROW_SPAWN, note);
        break;
    case FO_NOTE_REMOVED:
        add_noted_row(reader, FO_ROW_REMOVE, note);
        break;
    case FO_NOTE_DAMAGED:
        add_noted_row(reader, FO_ROW_DAMAGE, note);
        break;
    case FO_NOTE_DIED:
        add_noted_row(reader, FO_ROW_DEATH, note);
        break;
    case FO_NOTE_ENTERED:
        add_noted_row(reader, FO_ROW_ENTER, note);
        break;
    case FO_NOTE_WAVE:
        add_wave_row(reader, note->zone, note->text, note->count);
        break;
    default:
        break;
    }
}

// Between ticks ----------------------------------------------------------------------------------

// Nobody watches a world being made, so what happened at tick 0 is read from the result.
void fo_add_creation_rows(fo_event_reader *reader) {
    const fo_world *world = fo_reader_world(reader);
    FO_EACH (party, reader->parties.known) {
        fo_event_row row = row_about(reader, FO_ROW_SPAWN, party->id);
        credit(reader, &row, entity_field(world, party->id, "owner"), FO_NONE);
        add_row(reader, row);
    }
    fo_buffer path = {0};
    FO_EACH (zone, reader->game->zones) {
        for (size_t i = 0; i < zone->waves.count; i++) {
            fo_buffer_clear(&path);
            fo_buffer_format(&path, "zones.%s.waves.%zu", zone->name, i);
            fo_value wave;
            reader->failed |= path.failed;
            if (path.failed || !fo_world_get(world, FO_NONE, path.bytes, &wave)) {
                continue;
            }
            if (wave.cell != FO_WAVE_HIDDEN) {
                add_wave_row(reader, zone->name, "started", i + 1);
            }
            if (wave.cell == FO_WAVE_DESTROYED) {
                add_wave_row(reader, zone->name, "cleared", i + 1);
            }
        }
    }
    fo_buffer_free(&path);
}

void fo_add_mark_rows(fo_event_reader *reader, int64_t last_tick) {
    static const struct {
        fo_mark_type mark;
        fo_row_type row;
    } types[] = {{FO_MARK_BOOKMARK, FO_ROW_BOOKMARK},
                 {FO_MARK_FAILURE, FO_ROW_FAILURE},
                 {FO_MARK_LOAD, FO_ROW_LOAD},
                 {FO_MARK_RELOAD, FO_ROW_RELOAD},
                 {FO_MARK_GAP, FO_ROW_GAP}};
    const fo_recording_info *about = fo_recording_about(reader->archive.recording);
    for (; reader->next_mark < about->mark_count; reader->next_mark++) {
        const fo_mark *mark = &about->marks[reader->next_mark];
        if (!mark->is_abandoned && mark->tick > last_tick) {
            return;
        }
        for (size_t i = 0; i < FO_COUNT(types); i++) {
            if (types[i].mark == mark->type && !mark->is_abandoned &&
                mark->tick >= reader->first_tick) {
                add_row(reader, (fo_event_row){types[i].row, mark->tick,
                                               .name = *mark->text ? mark->text : NULL});
            }
        }
    }
}
