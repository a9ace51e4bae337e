// The built-in values of an entity: its fields, as sim/model/fields.h lets scripts read and assign
// them, and a few that are worked out from fields.
#include "sim/script/builtins.h"

#include <string.h>

static const fo_property derived[] = {
    {"kind", FO_KIND, FO_NAME},
    {"clock", FO_LAG, FO_NUMBER},
    {"animation_done", FO_PLAYED, FO_BOOL},
};

static bool is_allowed(const fo_compiler *c, unsigned first_format) {
    return first_format && first_format <= c->game->format;
}

fo_property fo_find_property(const fo_compiler *c, const char *name) {
    const fo_builtin_field *field = fo_entity_field_named(name);
    if (field && is_allowed(c, field->reads)) {
        return (fo_property){field->path, field->column, field->type, field};
    }
    for (size_t i = 0; i < FO_COUNT(derived); i++) {
        if (strcmp(derived[i].name, name) == 0) {
            return derived[i];
        }
    }
    return (fo_property){0};
}

void fo_consider_properties(const fo_compiler *c, fo_guess *guess) {
    FO_EACH (field, fo_entity_fields) {
        fo_guess_consider(guess, is_allowed(c, field->reads) ? field->path : NULL);
    }
    for (size_t i = 0; i < FO_COUNT(derived); i++) {
        fo_guess_consider(guess, derived[i].name);
    }
}

// Reading ----------------------------------------------------------------------------------------

// The cell of a whole number n is the number n / 65536, so these divide and multiply by that step.
fo_ref fo_whole_to_number(fo_builder *code, fo_ref cell) {
    fo_ref capped = FO_EMIT(code, MIN, cell, fo_constant(code, INT32_MAX));
    return FO_EMIT(code, DIVIDE, capped, fo_constant(code, 1));
}

fo_ref fo_number_to_whole(fo_builder *code, fo_ref number) {
    return FO_EMIT(code, MULTIPLY, number, fo_constant(code, 1));
}

fo_term fo_as_script_value(fo_compiler *c, fo_term term) {
    return term.type == FO_INTEGER
               ? fo_scalar(FO_NUMBER, fo_whole_to_number(&c->code, term.parts[0]))
               : term;
}

static fo_term column_of(fo_compiler *c, const fo_term *entity, fo_type type, uint32_t column) {
    return entity ? fo_others(c, entity->parts[0], type, column, NULL) : fo_own(c, type, column);
}

static fo_term read_clock(fo_compiler *c, const fo_term *entity) {
    fo_builder *code = &c->code;
    fo_ref lag = column_of(c, entity, FO_NUMBER, FO_LAG).parts[0];
    fo_ref clock = FO_EMIT(code, SUBTRACT, FO_EMIT(code, NOW, 0), lag);
    fo_ref exists = entity ? column_of(c, entity, FO_BOOL, FO_ID).parts[0] : FO_REF_TRUE;
    return fo_scalar(FO_NUMBER, FO_EMIT(code, SELECT, exists, clock));
}

fo_term fo_read_property(fo_compiler *c, const fo_term *entity, fo_property property) {
    fo_builder *code = &c->code;
    if (!property.field && property.column == FO_LAG) {
        return read_clock(c, entity);
    }
    if (!property.field && property.column == FO_PLAYED) {
        fo_ref animation = column_of(c, entity, FO_NAME, FO_ANIMATION).parts[0];
        fo_ref played = column_of(c, entity, FO_NUMBER, FO_PLAYED).parts[0];
        return fo_scalar(FO_BOOL, fo_is_set(code, FO_EMIT(code, FINISHED, animation, played)));
    }
    fo_term term = column_of(c, entity, property.type, property.column);
    if (property.column == FO_ORIGIN) { // One that nobody spawned is its own origin.
        fo_term itself = column_of(c, entity, FO_ENTITY, FO_ID);
        return fo_choose(c, fo_is_set(code, term.parts[0]), term, itself);
    }
    return fo_as_script_value(c, term);
}

// Assigning --------------------------------------------------------------------------------------

bool fo_is_assignable(const fo_compiler *c, fo_property property) {
    return property.field && is_allowed(c, property.field->writes);
}

// A state with a value outside its field's range would not load again.
static fo_term bring_into_range(fo_compiler *c, const fo_builtin_field *field, fo_term value) {
    fo_builder *code = &c->code;
    if (field->range == FO_SIGN) { // Zero leaves it as it is.
        fo_ref is_zero = FO_EMIT(code, EQUAL, value.parts[0], FO_REF_ZERO);
        fo_term old = fo_own(c, FO_NUMBER, field->column);
        return fo_choose(c, is_zero, old, fo_scalar(FO_NUMBER, fo_sign_of(code, value.parts[0])));
    }
    if (field->range == FO_FRACTION) {
        value = fo_combine(c, FO_OP_MIN, value, fo_scalar(FO_NUMBER, fo_constant(code, FO_ONE)));
    }
    if (field->range == FO_FRACTION || field->range == FO_NOT_NEGATIVE) {
        return fo_combine(c, FO_OP_MAX, value, fo_scalar(FO_NUMBER, FO_REF_ZERO));
    }
    FO_ASSERT(field->range == FO_ANY_VALUE); // Scripts cannot assign a field of any other range.
    return value;
}

fo_term fo_assign_property(fo_compiler *c, const fo_syntax *node, fo_property property,
                           fo_term value, int axis) {
    fo_builder *code = &c->code;
    uint32_t column = property.column;
    if (!c->is_trial && (column == FO_MAX_HEALTH
                             ? !c->kind->health
                             : (column == FO_SIZE || column == FO_SOLID) && !c->kind->has_size)) {
        return fo_mistake(c, node, "to set %s, kind %s needs the key `%s`", property.name,
                          c->kind->name, column == FO_MAX_HEALTH ? "health" : "size");
    }
    // What an entity spawns takes its facing, so if one kind turns, all may.
    fo_need_column(c, property.column == FO_FACING ? NULL : c->kind, property.column);
    value = bring_into_range(c, property.field, value);
    if (property.column == FO_POSITION) {
        fo_need_column(c, c->kind, FO_TELEPORTED);
        fo_ref tick = fo_number_to_whole(code, FO_EMIT(code, NOW, 0));
        fo_set_own(c, FO_TELEPORTED, fo_scalar(FO_INTEGER, tick));
    }
    fo_term stored = value;
    if (property.type == FO_INTEGER) {
        fo_ref positive = FO_EMIT(code, MAX, value.parts[0], FO_REF_ZERO);
        stored = fo_scalar(FO_INTEGER, fo_number_to_whole(code, positive));
    }
    if (column == FO_MAX_HEALTH) { // It stays above zero, so that setting it cannot kill.
        value = stored =
            fo_combine(c, FO_OP_MAX, value, fo_scalar(FO_NUMBER, fo_constant(code, 1)));
        fo_set_own(c, FO_HEALTH, fo_combine(c, FO_OP_MIN, fo_own(c, FO_NUMBER, FO_HEALTH), value));
    }
    fo_set_own_axis(c, property.column, stored, axis);
    return value;
}
