#include "sim/state/diff.h"

#include "foliot/number.h"
#include "sim/state/describe.h"

#include <inttypes.h>
#include <string.h>

typedef struct side {
    const fo_state *state;
    fo_sorter rows;        // Those being matched, as fo_list_entities gives them.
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

static bool fields_match(const differ *d, const fo_field *a, const fo_field *b) {
    if (a->type != b->type || a->width != b->width) {
        return false;
    }
    if (a->type == FO_NAME) {
        const char *left = fo_name_at(d->a.table, a, d->a.row);
        const char *right = fo_name_at(d->b.table, b, d->b.row);
        return left && right ? strcmp(left, right) == 0 : left == right;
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

static void compare_children(differ *d, const fo_branch *a, const fo_branch *b);

static void compare_branches(differ *d, fo_branch a, fo_branch b) {
    bool a_is_leaf = !is_empty(a) && fo_is_leaf(d->a.table, a);
    bool b_is_leaf = !is_empty(b) && fo_is_leaf(d->b.table, b);
    const side *holder = is_empty(a) ? &d->b : &d->a;
    fo_branch held = is_empty(a) ? b : a;
    // Maps at the top, such as `vars`, count as there but empty on a side that lacks them.
    bool both_have_it = held.offset == 0 || (!is_empty(a) && !is_empty(b));
    if (a_is_leaf && b_is_leaf) {
        compare_fields(d, &d->a.table->fields[a.first], &d->b.table->fields[b.first]);
    } else if (!a_is_leaf && !b_is_leaf && both_have_it) {
        compare_children(d, &a, &b);
    } else {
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

static void write_queue(side *s, fo_id id) {
    fo_queue queue = fo_find_queue(s->state, id);
    if (queue.first < queue.end) {
        fo_write_queue(start_text(s), s->state, queue);
    } else {
        fo_write_null(start_text(s));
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
        write_queue(&d->a, (fo_id)d->number);
        write_queue(&d->b, (fo_id)d->number);
        tell_if_texts_differ(d, "signals", strlen("signals"));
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

static uint64_t number_at(const side *s, size_t next) {
    return next < s->rows.count ? s->rows.items[next].key : UINT64_MAX;
}

// Moves to the next row if that has this number; else the side has no row.
static void take_row(side *s, size_t *next, uint64_t number) {
    s->table = NULL;
    if (number_at(s, *next) == number) {
        fo_sort_item item = s->rows.items[(*next)++];
        s->table = &s->state->tables[fo_listed_table(item)];
        s->row = fo_listed_row(item);
    }
}

static bool list_rows(side *s, size_t table) {
    if (table == FO_FIRST_KIND_TABLE) {
        return fo_list_entities(s->state, &s->rows);
    }
    const fo_table *listed = &s->state->tables[table];
    s->rows.count = 0;
    for (size_t row = 0; row < listed->row_count; row++) {
        uint64_t number = (uint64_t)fo_cell_at(listed, listed->fields, 0, row);
        if (!FO_PUSH(s->rows, (fo_sort_item){number, (uint64_t)table << 32 | row})) {
            return false;
        }
    }
    return true;
}

static void compare_lists(differ *d, const char *list, size_t table) {
    d->failed |= !list_rows(&d->a, table) || !list_rows(&d->b, table);
    d->is_done |= d->failed;
    d->list = list;
    for (size_t i = 0, j = 0; !d->is_done && (i < d->a.rows.count || j < d->b.rows.count);) {
        d->number = FO_MIN(number_at(&d->a, i), number_at(&d->b, j));
        take_row(&d->a, &i, d->number);
        take_row(&d->b, &j, d->number);
        const fo_table *either = d->b.table ? d->b.table : d->a.table;
        FO_ASSERT(either);
        d->kind = table == FO_FIRST_KIND_TABLE ? either->name : NULL;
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
    fo_sorter_free(&s->rows);
    fo_buffer_free(&s->text);
}

bool fo_state_diff(const fo_state *a, const fo_state *b, const fo_diff_def *def) {
    differ d = {.def = def, .a.state = a, .b.state = b};
    d.a.writer = fo_json_writer(&d.a.text);
    d.b.writer = fo_json_writer(&d.b.text);
    compare_counts(&d, "tick", (uint64_t)a->tick, (uint64_t)b->tick);
    compare_counts(&d, "seed", a->seed, b->seed);
    compare_lists(&d, "entities", FO_FIRST_KIND_TABLE);
    compare_worlds(&d);
    compare_lists(&d, "players", FO_PLAYER_TABLE);
    compare_lists(&d, "events", FO_EVENT_TABLE);
    free_side(&d.a);
    free_side(&d.b);
    fo_buffer_free(&d.path);
    return !d.failed;
}
