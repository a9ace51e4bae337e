#include "tools/table/statistics.h"

#include "sim/base/fail.h"

#include <stdio.h>

static int compare_values(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

void fo_sort_sample(fo_sample *sample) {
    if (sample->count) {
        qsort(sample->items, sample->count, sizeof *sample->items, compare_values);
    }
}

int64_t fo_percentile(const fo_sample *sample, unsigned percent) {
    FO_ASSERT(sample->count > 0);
    uint64_t rank = ((uint64_t)sample->count * percent + 99) / 100;
    return sample->items[FO_MAX(rank, 1) - 1];
}

// The plain sum of many large values would overflow, so each is divided first.
int64_t fo_mean(const fo_sample *sample) {
    FO_ASSERT(sample->count > 0);
    int64_t count = (int64_t)sample->count, quotients = 0, remainders = 0;
    FO_EACH (value, *sample) {
        quotients += *value / count;
        remainders += *value % count;
    }
    return quotients + remainders / count;
}

fo_decimal fo_show_rate(uint64_t part, uint64_t whole) {
    FO_ASSERT(whole > 0 && part <= whole);
    unsigned tenths = (unsigned)((part * 1000 + whole / 2) / whole);
    fo_decimal rate = {0};
    if ((tenths == 0 && part > 0) || (tenths == 1000 && part < whole)) {
        rate.size = (size_t)snprintf(rate.text, sizeof rate.text, tenths ? ">99.9%%" : "<0.1%%");
    } else if (tenths % 10) {
        rate.size =
            (size_t)snprintf(rate.text, sizeof rate.text, "%u.%u%%", tenths / 10, tenths % 10);
    } else {
        rate.size = (size_t)snprintf(rate.text, sizeof rate.text, "%u%%", tenths / 10);
    }
    return rate;
}

fo_decimal fo_spell_briefly(fo_number number) {
    if (fo_abs(number) < FO_ONE) {
        return fo_spell(number);
    }
    // The shortest decimal that reads back as the number nearest to some hundredths is just those.
    int64_t hundredths = (fo_abs(number) * 100 + FO_ONE / 2) / FO_ONE;
    fo_number rounded = (hundredths * FO_ONE + 50) / 100;
    return fo_spell(number < 0 ? -rounded : rounded);
}
