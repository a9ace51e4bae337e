// The values that a world is made of.
#pragma once

#include <stdint.h>

// One slot of a column. Every value is stored as one cell or a few.
typedef int64_t fo_cell;

// A multiple of 1/65536, held as that multiple.
typedef int64_t fo_number;
#define FO_ONE INT64_C(65536)
#define FO_NUMBER_MAX (INT64_C(2147483647) * FO_ONE)

// In two dimensions z is 0.
typedef union fo_vec {
    __extension__ struct { fo_number x, y, z; };
    fo_number axis[3];
} fo_vec;

// Ids count up from 1 and are never reused.
typedef int64_t fo_id;
#define FO_NONE 0

#define FO_TICK_MAX INT64_C(2147483647)         // So that `now` is always a number.
#define FO_INTEGER_MAX ((INT64_C(1) << 53) - 1) // So that JSON carries ids and players exactly.
#define FO_TEXT_MAX 64                          // Bytes in a player's name.

typedef enum fo_type {
    FO_NUMBER,
    FO_VEC,    // One cell for each of the game's dimensions.
    FO_BOOL,   // 0 or 1.
    FO_ENTITY, // An id, or FO_NONE.
    FO_NAME,   // An index into a list of names.
    // Scripts never see the rest.
    FO_INTEGER,
    FO_KEY,  // 64 arbitrary bits, shown as 16 hex digits.
    FO_TEXT, // FO_TEXT_MAX bytes of UTF-8, padded with zeros; eight to a cell, low byte first.
} fo_type;

typedef struct fo_value {
    fo_type type;
    __extension__ union {
        fo_vec vec;
        __extension__ struct {
            fo_cell cell;      // Any type but FO_VEC.
            fo_cell unused[2]; // So that initialising `cell` zeroes the rest, on every compiler.
        };
    };
} fo_value;
