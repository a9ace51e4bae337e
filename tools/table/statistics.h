// Summing up a column of values. All of it is done in integers, so every machine prints the same.
#pragma once

#include "sim/base/list.h"
#include "sim/number/decimal.h"

typedef FO_LIST(int64_t) fo_sample;

void fo_sort_sample(fo_sample *sample);
// The least value of a sorted sample that at least so many per cent are at or below. It is always
// one of the values. Here and below, the sample may not be empty.
int64_t fo_percentile(const fo_sample *sample, unsigned percent);
int64_t fo_mean(const fo_sample *sample);

// "12.5%", to a tenth. It is "0%" or "100%" only if that is exact. `whole` may not be 0.
fo_decimal fo_show_rate(uint64_t part, uint64_t whole);
// With two decimals at most, unless the number is between -1 and 1.
fo_decimal fo_spell_briefly(fo_number number);
