#include "sim/model/rules.h"

#define SET_RULE(flag, first_format) .flag = format >= (first_format),

fo_rules fo_rules_of_format(unsigned format) {
    return (fo_rules){FO_RULE_FLAGS(SET_RULE)};
}
