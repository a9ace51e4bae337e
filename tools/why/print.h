// Printing the answer of proto/why/why.h for people.
#pragma once

#include "proto/msgpack.h"

void fo_print_why(const msgpack_object *answer);
