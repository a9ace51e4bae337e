// The server's half of a baseline: choosing what a player may know, and writing it.
#include "sim/predict/baseline.h"

#include "foliot/number.h"
#include "sim/visibility.h"
#include "sim/world/players.h"

typedef struct neighbour {
    fo_row row;
    fo_number gap;
} neighbour;

typedef struct nearest_few {
    neighbour items[FO_BASELINE_SOLIDS + 1];
    size_t count, most;
} nearest_few;

typedef struct packing {
    fo_buffer *out;
    const fo_world *world;
    const fo_ids *hidden;
    fo_row own;
    nearest_few solids, others;
} packing;

static void put_varint(fo_buffer *out, uint64_t value) {
    char bytes[10];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) {
        bytes[size++] = (char)(value | 0x80);
    }
    bytes[size++] = (char)value;
    fo_buffer_add(out, bytes, size);
}

// Choosing the rows -------------------------------------------------------------------------------

static fo_number gap_between(fo_row a, fo_row b) {
    fo_vec from = fo_get_vec(a, FO_POSITION), to = fo_get_vec(b, FO_POSITION);
    fo_vec half = fo_half_size(b);
    fo_number gap = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        gap = FO_MAX(gap, fo_abs(from.axis[axis] - to.axis[axis]) - half.axis[axis]);
    }
    return gap;
}

static void offer(nearest_few *few, neighbour other) {
    size_t place = few->count;
    for (; place && other.gap < few->items[place - 1].gap; place--) {
        few->items[place] = few->items[place - 1];
    }
    few->items[place] = other;
    few->count = FO_MIN(few->count + 1, few->most);
}

static void find_neighbours(packing *p) {
    uint32_t space = fo_space_of(p->world, p->own);
    FO_EACH_KIND_IN_USE (store, p->world) {
        if (!store->kind->is_noticed) {
            continue;
        }
        FO_EACH_ROW (row, store) {
            fo_id id = fo_get(row, FO_ID);
            if (id != fo_get(p->own, FO_ID) && fo_space_of(p->world, row) == space &&
                !fo_ids_contain(p->hidden, id)) {
                offer(store->kind->has_solid ? &p->solids : &p->others,
                      (neighbour){row, gap_between(p->own, row)});
            }
        }
    }
}

// Keeps `rows` in order, and gives their new count.
static size_t insert_row(uint32_t *rows, size_t count, const fo_store *store, fo_row row) {
    if (row.store != store) {
        return count;
    }
    size_t place = count;
    for (; place && row.index < rows[place - 1]; place--) {
        rows[place] = rows[place - 1];
    }
    rows[place] = row.index;
    return count + 1;
}

// Writing them ------------------------------------------------------------------------------------

// Whether every field of a row is the player's to know. Of any other, only public ones are.
static bool is_own(const packing *p, size_t table, uint32_t row) {
    return table == FO_PLAYER_TABLE || table == FO_SIGNAL_TABLE ||
           (&p->world->stores[table] == p->own.store && row == p->own.index);
}

// The cell that the client gets. In place of a secret, that is what a new row would hold.
static fo_cell told_cell(const packing *p, size_t table, const fo_field *field, uint32_t column,
                         uint32_t row) {
    const fo_store *store = &p->world->stores[table];
    bool is_public = field->flags & FO_STREAMED && !(store->kind && column == FO_PLAYER);
    // A client has no waves. A key would give the seed away.
    bool is_told = (is_public || is_own(p, table, row)) && !(store->kind && column == FO_WAVE) &&
                   field->type != FO_KEY && field->type != FO_TEXT;
    fo_cell cell = is_told ? p->world->tables[table].columns[column][row]
                           : store->schema->columns.items[column].first;
    return field->type == FO_ENTITY && fo_ids_contain(p->hidden, cell) ? FO_NONE : cell;
}

// A field is left out where the client's new rows already hold its value. A stand-in's vars start
// as zero there.
static bool needs_telling(const packing *p, size_t table, const fo_field *field,
                          const uint32_t *rows, size_t count) {
    const fo_store *store = &p->world->stores[table];
    bool starts_as_zero = store->kind && !store->kind->is_steered && field->flags & FO_STREAMED &&
                          field->column >= FO_FIRST_DECLARED_COLUMN;
    for (uint32_t column = field->column; column < field->column + field->width; column++) {
        fo_cell first = store->schema->columns.items[column].first;
        for (size_t i = 0; i < count; i++) {
            if (told_cell(p, table, field, column, rows[i]) != first || (first && starts_as_zero)) {
                return true;
            }
        }
    }
    return false;
}

static void put_table(const packing *p, size_t table, const uint32_t *rows, size_t count) {
    if (!count) {
        return;
    }
    const fo_schema *schema = p->world->stores[table].schema;
    put_varint(p->out, fo_table_label(schema->name, table));
    put_varint(p->out, count);
    FO_EACH (field, schema->fields) {
        if (!needs_telling(p, table, field, rows, count)) {
            continue;
        }
        put_varint(p->out, field->width);
        put_varint(p->out, fo_name_label(field->path));
        for (uint32_t column = field->column; column < field->column + field->width; column++) {
            for (size_t i = 0; i < count; i++) {
                fo_cell cell = told_cell(p, table, field, column, rows[i]);
                cell = field->type == FO_NAME ? fo_name_label(field->names->texts[cell]) : cell;
                put_varint(p->out, cell < 0 ? (uint64_t)-cell * 2 + 1 : (uint64_t)cell * 2);
            }
        }
    }
    put_varint(p->out, 0);
}

static void put_signals(const packing *p) {
    const fo_table *signals = &p->world->tables[FO_SIGNAL_TABLE];
    uint32_t rows[FO_BASELINE_SIGNALS];
    size_t count = 0;
    for (uint32_t row = 0; row < signals->row_count && count < FO_COUNT(rows); row++) {
        if (signals->columns[FO_SIGNAL_TO][row] == fo_get(p->own, FO_ID)) {
            rows[count++] = row;
        }
    }
    put_table(p, FO_SIGNAL_TABLE, rows, count);
}

static void put_entities(const packing *p) {
    FO_EACH_KIND_IN_USE (store, p->world) {
        uint32_t rows[1 + FO_BASELINE_SOLIDS + FO_BASELINE_OTHERS];
        size_t count = insert_row(rows, 0, store, p->own);
        const nearest_few *few = store->kind->has_solid ? &p->solids : &p->others;
        for (size_t i = 0; i < few->count; i++) {
            count = insert_row(rows, count, store, few->items[i].row);
        }
        put_table(p, (size_t)(store - p->world->stores), rows, count);
    }
}

void fo_write_baseline(fo_buffer *out, const fo_world *world, int64_t player, int64_t ack,
                       const fo_ids *hidden) {
    put_varint(out, (uint64_t)fo_world_state(world).tick); // Which brings `tables` up to date.
    put_varint(out, (uint64_t)(ack + 1));
    put_varint(out, (uint64_t)player);
    fo_row seat = fo_find_player(world, player);
    packing p = {out,
                 world,
                 hidden,
                 seat.store ? fo_entity_of(world, seat) : (fo_row){0},
                 .solids.most = FO_BASELINE_SOLIDS,
                 .others.most = FO_BASELINE_OTHERS};
    put_table(&p, FO_WORLD_TABLE, (uint32_t[]){0}, 1);
    if (p.own.store && p.own.store->kind->is_steered) {
        find_neighbours(&p);
        put_table(&p, FO_PLAYER_TABLE, &seat.index, 1);
        put_signals(&p);
        put_entities(&p);
    }
}
