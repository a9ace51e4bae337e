#include "sim/state/diff.h"

#include "foliot/number.h"
#include "sim/state/describe.h"
#include "sim/state/diff_pairs.h"

#include <inttypes.h>
#include <string.h>

typedef struct side {
    const fo_state *state;
    fo_paired_rows entities;
    const fo_table *table; // With `row`, what is being compared.
    size_t row;
    fo_buffer text;
    fo_writer writer;
} side;

typedef struct differ {
    const fo_diff_def *def;
    side a, b;
    const char *list; // With `number`, how paths begin: "entities.7". NULL for the world's own.
    uint64_t number;
    const char *kind;
    fo_buffer path;
    bool have_ids_shifted;
    bool is_done, failed;
} differ;

static bool covers(const char *pattern, const char *path) {
    for (;;) {
        size_t want = strcspn(pattern, "."), have = strcspn(path, ".");
        bool is_wild = want == 1 && *pattern == '*';
        if (!is_wild && (want != have || memcmp(pattern, path, want) != 0)) {
            return false;
        }
        if (!pattern[want] || !path[have]) {
            return !pattern[want];
        }
        pattern += want + 1;
        path += have + 1;
    }
}

static fo_writer *start_text(side *s) {
    fo_buffer_clear(&s->text);
    s->writer.depth = 0;
    s->writer.levels[0].count = 0;
    return &s->writer;
}

// Tells of the change whose two texts have just been written.
static void tell(differ *d, const char *path, size_t path_size) {
    fo_buffer_clear(&d->path);
    if (d->list) {
        fo_buffer_format(&d->path, "%s.%" PRIu64 "%s", d->list, d->number, path_size ? "." : "");
    }
    fo_buffer_add(&d->path, path, path_size);
    d->failed |= d->path.failed || d->a.text.failed || d->b.text.failed;
    d->is_done |= d->failed;
    if (d->is_done) {
        return;
    }
    for (size_t i = 0; i < d->def->ignored_count; i++) {
        if (covers(d->def->ignored[i], d->path.bytes)) {
            return;
        }
    }
    fo_change change = {d->path.bytes, d->a.text.bytes, d->b.text.bytes,
                        d->kind ? (fo_id)d->number : FO_NONE, d->kind};
    d->is_done = !d->def->hear(d->def->context, &change);
}

static void tell_if_texts_differ(differ *d, const char *path, size_t path_size) {
    if (d->a.text.failed || d->b.text.failed || strcmp(d->a.text.bytes, d->b.text.bytes) != 0) {
        tell(d, path, path_size);
    }
}

// Fields -----------------------------------------------------------------------------------------

static bool is_same_entity(const differ *d, fo_id a, fo_id b) {
    if (!d->have_ids_shifted || !a || !b) {
        return a == b;
    }
    size_t left = fo_place_of_row(&d->a.entities, (uint64_t)a);
    size_t right = fo_place_of_row(&d->b.entities, (uint64_t)b);
    // Two that are both gone have no keys left to compare, and their ids may have shifted too.
    return left == FO_NO_PARTNER || right == FO_NO_PARTNER
               ? left == right
               : d->a.entities.partners.items[left] == right;
}

static bool fields_match(const differ *d, const fo_field *a, const fo_field *b) {
    if (a->type != b->type || a->width != b->width) {
        return false;
    }
    if (a->type == FO_NAME) {
        const char *left = fo_name_at(d->a.table, a, d->a.row);
        const char *right = fo_name_at(d->b.table, b, d->b.row);
        return left && right ? strcmp(left, right) == 0 : left == right;
    }
    if (a->type == FO_ENTITY) {
        return is_same_entity(d, fo_cell_at(d->a.table, a, 0, d->a.row),
                              fo_cell_at(d->b.table, b, 0, d->b.row));
    }
    bool is_measure = a->type == FO_NUMBER || a->type == FO_VEC;
    for (size_t axis = 0; axis < a->width; axis++) {
        fo_cell left = fo_cell_at(d->a.table, a, axis, d->a.row);
        fo_cell right = fo_cell_at(d->b.table, b, axis, d->b.row);
        if (is_measure ? fo_abs(left - right) > d->def->tolerance : left != right) {
            return false;
        }
    }
    return true;
}

static void compare_fields(differ *d, const fo_field *a, const fo_field *b) {
    if (!fields_match(d, a, b)) {
        fo_write_field(start_text(&d->a), d->a.table, a, d->a.row);
        fo_write_field(start_text(&d->b), d->b.table, b, d->b.row);
        tell(d, a->path, strlen(a->path));
    }
}

// Branches ---------------------------------------------------------------------------------------

static bool is_empty(fo_branch branch) {
    return branch.first == branch.end;
}

// A NULL parent stands for the whole row.
static fo_branch child_at(const side *s, const fo_branch *parent, size_t first) {
    if (!parent) {
        return fo_branch_at(s->table, first);
    }
    return is_empty(*parent) ? *parent : fo_child_at(s->table, *parent, first);
}

static size_t path_size(const side *s, fo_branch branch) {
    return branch.offset + fo_key_size(s->table, branch);
}

static bool are_twins(const side *s, fo_branch own, const side *other, fo_branch theirs) {
    return !is_empty(theirs) && path_size(s, own) == path_size(other, theirs) &&
           memcmp(s->table->fields[own.first].path, other->table->fields[theirs.first].path,
                  path_size(s, own)) == 0;
}

// Games seldom differ, so the twin is nearly always at `likely`.
static fo_branch find_twin(const side *s, fo_branch own, const side *other, const fo_branch *parent,
                           size_t likely) {
    fo_branch twin = child_at(other, parent, likely);
    if (!are_twins(s, own, other, twin)) {
        twin = child_at(other, parent, parent ? parent->first : 0);
        while (!is_empty(twin) && !are_twins(s, own, other, twin)) {
            twin = child_at(other, parent, twin.end);
        }
    }
    return twin;
}

static void write_or_null(side *s, fo_branch branch) {
    if (!fo_write_branch_value(start_text(s), s->table, branch, s->row, (fo_filter){0})) {
        fo_write_null(&s->writer);
    }
}

// A list var is one value. Its first field is its length, and its items follow.
static bool is_list_var(const side *s, fo_branch branch) {
    const fo_field *first = is_empty(branch) ? NULL : &s->table->fields[branch.first];
    return first && (first->flags & FO_LIST_LENGTH) &&
           strcmp(first->path + path_size(s, branch), ".length") == 0;
}

static bool lists_match(const differ *d, fo_branch a, fo_branch b) {
    const fo_field *left = &d->a.table->fields[a.first], *right = &d->b.table->fields[b.first];
    bool is_same = fields_match(d, left, right);
    for (fo_cell i = 1; is_same && i <= fo_cell_at(d->a.table, left, 0, d->a.row); i++) {
        is_same = fields_match(d, &left[i], &right[i]);
    }
    return is_same;
}

static void compare_children(differ *d, const fo_branch *a, const fo_branch *b);

static void compare_branches(differ *d, fo_branch a, fo_branch b) {
    bool a_is_leaf = !is_empty(a) && fo_is_leaf(d->a.table, a), a_is_list = is_list_var(&d->a, a);
    bool b_is_leaf = !is_empty(b) && fo_is_leaf(d->b.table, b), b_is_list = is_list_var(&d->b, b);
    const side *holder = is_empty(a) ? &d->b : &d->a;
    fo_branch held = is_empty(a) ? b : a;
    // Maps at the top, such as `vars`, count as there but empty on a side that lacks them.
    bool both_have_it = held.offset == 0 || (!is_empty(a) && !is_empty(b));
    if (a_is_leaf && b_is_leaf) {
        compare_fields(d, &d->a.table->fields[a.first], &d->b.table->fields[b.first]);
    } else if (!a_is_leaf && !b_is_leaf && !a_is_list && !b_is_list && both_have_it) {
        compare_children(d, &a, &b);
    } else if (!a_is_list || !b_is_list || !lists_match(d, a, b)) {
        write_or_null(&d->a, a);
        write_or_null(&d->b, b);
        tell_if_texts_differ(d, holder->table->fields[held.first].path, path_size(holder, held));
    }
}

static void compare_children(differ *d, const fo_branch *a, const fo_branch *b) {
    size_t a_first = a ? a->first : 0, b_first = b ? b->first : 0;
    size_t likely = b_first;
    for (fo_branch own = child_at(&d->a, a, a_first); !is_empty(own);
         own = child_at(&d->a, a, own.end)) {
        fo_branch twin = find_twin(&d->a, own, &d->b, b, likely);
        likely = is_empty(twin) ? likely : twin.end;
        compare_branches(d, own, twin);
    }
    likely = a_first;
    for (fo_branch own = child_at(&d->b, b, b_first); !is_empty(own);
         own = child_at(&d->b, b, own.end)) {
        fo_branch twin = find_twin(&d->b, own, &d->a, a, likely);
        if (is_empty(twin)) {
            compare_branches(d, twin, own);
        } else {
            likely = twin.end;
        }
    }
}

// Rows -------------------------------------------------------------------------------------------

static void write_queue(side *s, fo_queue queue) {
    if (queue.first < queue.end) {
        fo_write_queue(start_text(s), s->state, queue);
    } else {
        fo_write_null(start_text(s));
    }
}

// Whether two queues differ in nothing but ids that have shifted.
static bool queues_match(differ d, fo_queue a, fo_queue b) {
    d.a.table = &d.a.state->tables[FO_SIGNAL_TABLE];
    d.b.table = &d.b.state->tables[FO_SIGNAL_TABLE];
    bool is_same =
        a.end - a.first == b.end - b.first && d.a.table->field_count == d.b.table->field_count;
    for (d.a.row = a.first, d.b.row = b.first; is_same && d.a.row < a.end; d.a.row++, d.b.row++) {
        for (size_t i = 0; is_same && i < d.a.table->field_count; i++) {
            is_same = fields_match(&d, &d.a.table->fields[i], &d.b.table->fields[i]);
        }
    }
    return is_same;
}

static fo_queue queue_of(const side *s) {
    return fo_find_queue(s->state, fo_cell_at(s->table, s->table->fields, 0, s->row));
}

static void compare_queues(differ *d) {
    fo_queue a = queue_of(&d->a), b = queue_of(&d->b);
    bool is_any = a.first < a.end || b.first < b.end;
    if (is_any && !(d->have_ids_shifted && queues_match(*d, a, b))) {
        write_queue(&d->a, a);
        write_queue(&d->b, b);
        tell_if_texts_differ(d, "signals", strlen("signals"));
    }
}

static void compare_rows(differ *d) {
    if (d->kind && strcmp(d->a.table->name, d->b.table->name) != 0) {
        fo_write_text(start_text(&d->a), d->a.table->name);
        fo_write_text(start_text(&d->b), d->b.table->name);
        tell(d, "kind", strlen("kind"));
    }
    compare_children(d, NULL, NULL);
    if (d->kind) {
        compare_queues(d);
    }
}

static void write_whole_row(const differ *d, side *s) {
    if (!s->table) {
        fo_write_null(start_text(s));
    } else if (d->kind) {
        size_t table = (size_t)(s->table - s->state->tables);
        fo_write_entity(start_text(s), s->state, table, s->row, (fo_filter){0});
    } else {
        fo_write_row(start_text(s), s->table, s->row, (fo_filter){0});
    }
}

static void take_row(side *s, const fo_paired_rows *rows, size_t place) {
    s->table = NULL;
    if (place != FO_NO_PARTNER) {
        s->table = &s->state->tables[fo_listed_table(rows->rows.items[place])];
        s->row = fo_listed_row(rows->rows.items[place]);
    }
}

// Goes through a's rows in order, and puts in each that only b has where its number belongs.
static void compare_lists(differ *d, const char *list, const fo_paired_rows *a,
                          const fo_paired_rows *b) {
    d->list = list;
    for (size_t i = 0, j = 0; !d->is_done;) {
        while (j < b->rows.count && b->partners.items[j] != FO_NO_PARTNER) {
            j++;
        }
        uint64_t own = i < a->rows.count ? a->rows.items[i].key : UINT64_MAX;
        uint64_t other = j < b->rows.count ? b->rows.items[j].key : UINT64_MAX;
        d->number = FO_MIN(own, other);
        if (d->number == UINT64_MAX) {
            break;
        }
        take_row(&d->a, a, own <= other ? i : FO_NO_PARTNER);
        take_row(&d->b, b, own <= other ? a->partners.items[i++] : j++);
        const fo_table *either = d->b.table ? d->b.table : d->a.table;
        FO_ASSERT(either);
        d->kind = a == &d->a.entities ? either->name : NULL;
        if (d->a.table && d->b.table) {
            compare_rows(d);
        } else {
            write_whole_row(d, &d->a);
            write_whole_row(d, &d->b);
            tell(d, "", 0);
        }
    }
    d->list = d->kind = NULL;
}

static void compare_entities(differ *d) {
    const fo_paired_rows *a = &d->a.entities, *b = &d->b.entities;
    d->failed |=
        !fo_pair_rows(&d->a.entities, &d->b.entities, FO_FIRST_KIND_TABLE, d->def->matches_by_key);
    d->is_done |= d->failed;
    for (size_t i = 0; !d->failed && i < a->rows.count; i++) {
        size_t partner = a->partners.items[i];
        d->have_ids_shifted |=
            partner != FO_NO_PARTNER && a->rows.items[i].key != b->rows.items[partner].key;
    }
    compare_lists(d, "entities", a, b);
}

static void compare_table(differ *d, size_t table) {
    fo_paired_rows a = {d->a.state}, b = {d->b.state};
    d->failed |= !fo_pair_rows(&a, &b, table, false);
    d->is_done |= d->failed;
    compare_lists(d, table == FO_PLAYER_TABLE ? "players" : "events", &a, &b);
    fo_paired_rows_free(&a);
    fo_paired_rows_free(&b);
}

static void compare_counts(differ *d, const char *path, uint64_t a, uint64_t b) {
    fo_write_unsigned(start_text(&d->a), a);
    fo_write_unsigned(start_text(&d->b), b);
    tell_if_texts_differ(d, path, strlen(path));
}

static void compare_worlds(differ *d) {
    d->a.table = &d->a.state->tables[FO_WORLD_TABLE];
    d->b.table = &d->b.state->tables[FO_WORLD_TABLE];
    d->a.row = d->b.row = 0;
    compare_rows(d);
}

static void free_side(side *s) {
    fo_paired_rows_free(&s->entities);
    fo_buffer_free(&s->text);
}

bool fo_state_diff(const fo_state *a, const fo_state *b, const fo_diff_def *def) {
    differ d = {.def = def, .a = {a, {a}}, .b = {b, {b}}};
    d.a.writer = fo_json_writer(&d.a.text);
    d.b.writer = fo_json_writer(&d.b.text);
    compare_counts(&d, "tick", (uint64_t)a->tick, (uint64_t)b->tick);
    compare_counts(&d, "seed", a->seed, b->seed);
    compare_entities(&d);
    compare_worlds(&d);
    compare_table(&d, FO_PLAYER_TABLE);
    compare_table(&d, FO_EVENT_TABLE);
    free_side(&d.a);
    free_side(&d.b);
    fo_buffer_free(&d.path);
    return !d.failed;
}
