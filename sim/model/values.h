// What a game gives its scripts to work with: constants, params, vars and functions.
#pragma once

#include "foliot/host.h"
#include "sim/data/script.h"
#include "sim/model/symbols.h"

// A constant, param, var or shared var, with its first value. An FO_NAME holds a symbol.
typedef struct fo_setting {
    const char *name;
    fo_where where; // Of the value.
    fo_value value;
    bool is_bare;     // A number written without a unit, so not usable as a duration.
    bool is_public;   // A var that clients may see.
    bool is_required; // A param without a default, which takes its type from each kind.
} fo_setting;

typedef FO_LIST(fo_setting) fo_settings;

const fo_setting *fo_find_setting(const fo_settings *settings, const char *name); // Or NULL.

typedef struct fo_function {
    const char *name;
    fo_where where;
    FO_LIST(const char *) arguments;
    fo_script body;
    // One that the host supplies has these in place of a body.
    uint32_t host_version; // From 1.
    fo_type takes[FO_MAX_HOST_ARGUMENTS], gives;
} fo_function;

const char *fo_type_word(fo_type type);     // "number", for a type that scripts have.
const char *fo_describe_type(fo_type type); // "a number"
