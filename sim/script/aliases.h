// A query's aliases, which are a scenario's `let` names. Each use of one becomes the syntax tree of
// its expression, so it can stand wherever that expression could, as a group's name too.
#pragma once

#include "sim/query.h"
#include "sim/script/syntax.h"

// Parses the def's text, and replaces each word that is an alias. A mistake inside an alias is
// reported where it is used.
const fo_syntax *fo_parse_with_aliases(const fo_query_def *def, fo_parsing how);
