// The script compiler's insides. It checks types and writes code in one walk of the syntax, once
// for each kind that runs a machine, so that params are constants.
#pragma once

#include "sim/base/text.h"
#include "sim/model/layout.h"
#include "sim/query.h"
#include "sim/script/builder.h"
#include "sim/script/syntax.h"

enum {
    FO_MAX_WORK = 1000 * 1000, // Nodes compiled in a game, counting each inlined call.
    FO_MAX_DEPTH = 600,        // Of the walk, likewise.
};

typedef enum fo_term_form {
    FO_TERM_WRONG, // A mistake that has been reported. It fits anywhere, so that none follows.
    FO_TERM_VALUE,
    FO_TERM_NONE,    // The literal, which is an entity or a name as needed.
    FO_TERM_NOTHING, // What an action gives.
    // The rest are not values, but have fields or items that are. They cannot be stored in a var.
    FO_TERM_LIST, // A list var. Its type is its items', and its first part is whose it is.
    FO_TERM_TABLE,
    FO_TERM_ROW,    // Of a table with named columns. Its first part is the row's number.
    FO_TERM_PLAYER, // A member of `players`. Its first part is the player's number, as a whole.
    FO_TERM_RAY,    // What ray() gives. Its first part is the first output of FO_OP_RAY.
} fo_term_form;

// The result of compiling an expression.
typedef struct fo_term {
    fo_term_form form;
    fo_type type;
    fo_ref parts[3];      // Only a vec uses more than the first. A bool is bits.
    const fo_where *bare; // Where it was written without a unit, if it was.
    const struct fo_list_var *list;
    const fo_data_table *table; // For a table or a row.
} fo_term;

#define FO_WRONG ((fo_term){.form = FO_TERM_WRONG})
#define FO_NO_VALUE ((fo_term){.form = FO_TERM_NOTHING})

// A `let`, a function's argument or a loop's variable.
typedef struct fo_binding {
    const char *name;
    fo_term term;
    uint32_t scope;
} fo_binding;

typedef struct fo_compiler {
    const fo_game *game;
    // The same game, during the first pass, which finds out what columns the scripts need.
    fo_game *first_pass;
    fo_arena *arena; // For what is kept.
    fo_report *report;
    fo_builder code;
    fo_needs *needs;
    size_t work; // Toward FO_MAX_WORK.

    // Whose script this is. A query has no kind, and a kind's own keys have no machine. The state
    // is 0 in those and in `on_damage`.
    const fo_kind *kind;
    const fo_machine_plan *machine;
    uint32_t state, transition;

    const char *condition; // What to call the script if it may change nothing; else NULL.
    bool forbids_draws;
    bool is_on_damage;
    bool may_set_vars;     // Though it has a `condition`, it may change the entity's own vars.
    unsigned search_depth; // How many loops over the results of a search are open.
    fo_term result;        // The first value that a `return` in this function has given.
    fo_number last_ticks;  // The most that `ticks` can be, as far as is known.
    bool has_signal;       // `signal` can be read.
    bool reports_values;   // Each part of the expression is told to an observer.
    bool is_trial;         // No kind runs this machine, so it is only being checked.
    const fo_query_def *query_def; // For a query that a tool asks.
    unsigned lookback;             // The most ticks that a was() in it has gone back.

    FO_LIST(fo_binding) bindings;
    size_t first_visible; // A function does not see its caller's.
    FO_LIST(const fo_function *) calls;
    unsigned depth;
} fo_compiler;

// terms.c: values and their types -----------------------------------------------------------------

fo_term fo_mistake(fo_compiler *c, const fo_syntax *node, const char *format, ...) FO_PRINTF(3, 4);
const char *fo_describe_term(fo_term term);

fo_term fo_scalar(fo_type type, fo_ref ref);
fo_term fo_vector(const fo_compiler *c, fo_ref x, fo_ref y, fo_ref z);
fo_term fo_known(fo_compiler *c, fo_value value);
size_t fo_part_count(const fo_compiler *c, fo_type type);

// The term if it has the type. Otherwise reports that `what` must have it, and gives FO_WRONG.
fo_term fo_require(fo_compiler *c, const fo_syntax *node, fo_term term, fo_type type,
                   const char *what);
fo_term fo_require_duration(fo_compiler *c, const fo_syntax *node, fo_term term, const char *what);

// Between terms and the cells of columns, which differ for a bool.
fo_term fo_from_cells(fo_compiler *c, fo_type type, const fo_ref cells[3]);
fo_term fo_to_cells(fo_compiler *c, fo_term term);

fo_term fo_choose(fo_compiler *c, fo_ref bits, fo_term if_set, fo_term if_clear);
fo_ref fo_are_equal(fo_compiler *c, fo_term a, fo_term b); // Of one type.
// Applies an operation to each part of a number or vec; a number goes with every part of a vec.
fo_term fo_combine(fo_compiler *c, fo_op op, fo_term a, fo_term b);

fo_site *fo_site_at(fo_compiler *c, fo_where where, const char *text);
fo_site *fo_note_value(fo_compiler *c, fo_note_type type, fo_where where, const char *text,
                       fo_term term);

// columns.c: the entity's own state and others' ---------------------------------------------------

// Gives a built-in or working column to a kind, or to every kind if that is NULL.
void fo_need_column(fo_compiler *c, const fo_kind *kind, uint32_t column);
// Notes that some script reads this column of the kind through an entity.
void fo_mark_read(fo_compiler *c, const fo_kind *kind, uint32_t column);
void fo_mark_vec_read(fo_compiler *c, const fo_kind *kind, uint32_t column);
fo_term fo_own(fo_compiler *c, fo_type type, uint32_t column);
void fo_set_own(fo_compiler *c, uint32_t column, fo_term term);
// With `by_kind`, `column` counts from what that gives for the entity's kind.
fo_term fo_others(fo_compiler *c, fo_ref entity, fo_type type, uint32_t column,
                  const uint32_t *by_kind);
void fo_set_own_axis(fo_compiler *c, uint32_t column, fo_term term, int axis); // All, for -1.
fo_term fo_parameter(fo_compiler *c, fo_type type, uint32_t first_cell);
fo_term fo_global(fo_compiler *c, fo_type type, uint32_t column);
fo_ref fo_ticks(fo_compiler *c); // Of the state that holds the script.

// These report a mistake and give false where the script has no entity, or may change nothing.
bool fo_needs_self(fo_compiler *c, const fo_syntax *node);
bool fo_needs_state(fo_compiler *c, const fo_syntax *node);
bool fo_may_set_var(fo_compiler *c, const fo_syntax *node);
bool fo_may_act(fo_compiler *c, const fo_syntax *node);

// names.c: what words mean ------------------------------------------------------------------------

typedef struct fo_named {
    fo_binding *binding;
    const fo_setting *setting;
    const fo_data_table *table;
    uint32_t column;  // If it is a var.
    const char *what; // "param" and so on; NULL if the game has no such name here.
} fo_named;

fo_named fo_look_up(fo_compiler *c, const char *name);
void fo_bind(fo_compiler *c, const fo_syntax *node, const char *name, fo_term term);
// Binds a name that the language gives, such as `other`. It hides any of the game's.
void fo_bind_builtin(fo_compiler *c, const char *name, fo_term term);
fo_term fo_compile_word(fo_compiler *c, const fo_syntax *node);
fo_term fo_name_term(fo_compiler *c, const fo_syntax *node, const char *text);

void fo_consider_settings(fo_guess *guess, const fo_settings *settings);
// Whether the game is in format 1, and format 2 would give the word a meaning.
bool fo_is_format_2_word(const fo_compiler *c, const char *name);

// fields.c: what follows a dot --------------------------------------------------------------------

fo_term fo_compile_field(fo_compiler *c, const fo_syntax *node);
bool fo_is_namespace(fo_compiler *c, const fo_syntax *node, const char *name);
const fo_setting *fo_find_shared(fo_compiler *c, const fo_syntax *field, uint32_t *column);
int fo_find_axis(fo_compiler *c, const fo_syntax *field); // -1 after reporting a mistake.
// The machine var with this name, wherever the game has one, and for each kind its column or
// FO_ZEROS. NULL if there is none. If its type varies, that is reported and `by_kind` is NULL.
const fo_setting *fo_find_var_by_kind(fo_compiler *c, const fo_syntax *node,
                                      const uint32_t **by_kind);
fo_term fo_field_of_entity(fo_compiler *c, const fo_syntax *node, fo_term entity);

// lists.c and tables.c ----------------------------------------------------------------------------

typedef enum fo_list_holder { FO_OWN_LIST, FO_OTHERS_LIST, FO_PLAYERS_LIST } fo_list_holder;

typedef struct fo_list_var {
    const fo_setting *var;
    fo_list_holder holder;
    uint32_t column;         // Of its length.
    const uint32_t *by_kind; // For another entity's, in place of `column`.
} fo_list_var;

fo_term fo_list_term(fo_compiler *c, fo_list_var list, fo_ref holder);
bool fo_check_sequence(fo_compiler *c, const fo_syntax *node, fo_term term); // Is it either?
// These take a list or a table. An item that is not there is zero, false or none.
fo_ref fo_length_of_sequence(fo_compiler *c, fo_term sequence);
fo_term fo_item_of(fo_compiler *c, fo_term sequence, fo_ref place);
fo_term fo_compile_index(fo_compiler *c, const fo_syntax *node);
// Checks that `source` is a list or a table of values that can be copied to the list var `to`.
bool fo_check_list_source(fo_compiler *c, const fo_syntax *node, fo_term source,
                          const fo_setting *to);
void fo_assign_list(fo_compiler *c, const fo_syntax *node, fo_term list);
void fo_set_item(fo_compiler *c, const fo_syntax *node, fo_term list, fo_ref place, fo_term value);
bool fo_may_change_list(fo_compiler *c, const fo_syntax *node, fo_term list);

fo_term fo_table_item(fo_compiler *c, const fo_data_table *table, fo_ref row);
fo_ref fo_table_row(fo_compiler *c, const fo_syntax *node, const fo_data_table *table);
fo_term fo_field_of_row(fo_compiler *c, const fo_syntax *node, fo_term row);

// players.c ---------------------------------------------------------------------------------------

fo_term fo_player_term(fo_ref number);
fo_term fo_read_player(fo_compiler *c, fo_term player, fo_type type, uint32_t column);
fo_term fo_field_of_player(fo_compiler *c, const fo_syntax *node, fo_term player);

// properties.c: what the engine knows of each entity ----------------------------------------------

// A built-in field that scripts can read, or a value that is worked out from one.
typedef struct fo_property {
    const char *name; // NULL if there is no such property.
    uint32_t column;
    fo_type type;
    const fo_builtin_field *field; // NULL if it is worked out.
} fo_property;

fo_property fo_find_property(const fo_compiler *c, const char *name);
void fo_consider_properties(const fo_compiler *c, fo_guess *guess);
// Of `entity`, or of the script's own if that is NULL.
fo_term fo_read_property(fo_compiler *c, const fo_term *entity, fo_property property);
bool fo_is_assignable(const fo_compiler *c, fo_property property);
// Stores one axis of `value`, or all of it if `axis` is -1. Gives what was stored.
fo_term fo_assign_property(fo_compiler *c, const fo_syntax *node, fo_property property,
                           fo_term value, int axis);
// A whole number's cell, such as a player's, as a number; and the other way, rounding toward zero.
fo_ref fo_whole_to_number(fo_builder *code, fo_ref cell);
fo_term fo_as_script_value(fo_compiler *c, fo_term term); // Makes an FO_INTEGER a number.
fo_ref fo_number_to_whole(fo_builder *code, fo_ref number);

// expression.c, statement.c, assign.c, loop.c and call.c ------------------------------------------

fo_term fo_compile(fo_compiler *c, const fo_syntax *node);
// The same, for where a list, a table, a row, a player or a ray may also stand.
fo_term fo_compile_any(fo_compiler *c, const fo_syntax *node);
// A player stands for its entity. Anything else that is not a value is a mistake.
fo_term fo_as_value(fo_compiler *c, const fo_syntax *node, fo_term term);
fo_term fo_compile_as(fo_compiler *c, const fo_syntax *node, fo_type type, const char *what);
const char *fo_quote(fo_compiler *c, const fo_syntax *node); // Its text, for a note.
// Applies the node's operator, or that of a `+=` or the like.
fo_term fo_compile_arithmetic(fo_compiler *c, const fo_syntax *node, fo_term a, fo_term b);
// Counts one more level of the walk. False, after reporting it, if there is too much to compile.
bool fo_descend(fo_compiler *c, const fo_syntax *node);

// A function's block may end in an expression, which is then the result.
fo_term fo_compile_block(fo_compiler *c, const fo_syntax *block, bool may_give_value);
// The same for a whole script or function, which `return` can leave.
fo_term fo_compile_body(fo_compiler *c, const fo_syntax *block, bool may_give_value);
void fo_compile_assignment(fo_compiler *c, const fo_syntax *node);
void fo_assign_binding(fo_compiler *c, fo_binding *binding, fo_term value);
void fo_compile_for(fo_compiler *c, const fo_syntax *node);
fo_term fo_compile_all_or_any(fo_compiler *c, const fo_syntax *node);
fo_term fo_compile_call(fo_compiler *c, const fo_syntax *node);
bool fo_is_builtin_function(const fo_game *game, const char *name);

// machine.c, world_query.c and game.c -------------------------------------------------------------

// Starts a program, with all its working memory in `scratch`, which is emptied.
void fo_restart_compiler(fo_compiler *c, fo_arena *scratch);
const fo_program *fo_finish_program(fo_compiler *c);

void fo_compile_machine(fo_compiler *c, fo_machine_plan *plan, fo_arena *scratch);

// kind_keys.c: the conditions and expressions in a kind's `touch`, `apart` and `seen_by`.
void fo_compile_kind_keys(fo_compiler *c, fo_kind *kind, fo_arena *scratch);
// warnings.c: what is legal, but can never happen or is unlikely to be meant.
void fo_warn_of_machine(const fo_game *game, const fo_machine *machine, fo_report *report);

// `what` names the script in messages.
fo_term fo_compile_query(fo_compiler *c, const fo_syntax *syntax, const char *what,
                         struct fo_query *query, fo_arena *scratch);
fo_term fo_compile_was(fo_compiler *c, const fo_syntax *node);
