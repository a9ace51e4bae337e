#include "tools/bots/tally.h"

#include "sim/base/list.h"

#include <stdio.h>
#include <string.h>

void fo_tally_latency(fo_tally *tally, fo_nanos latency) {
    tally->answered++;
    tally->latencies[FO_MIN(latency / FO_LATENCY_STEP, FO_LATENCY_STEPS - 1)]++;
    tally->slowest = FO_MAX(tally->slowest, latency);
}

void fo_tally_error(fo_tally *tally, const char *code, const char *message) {
    tally->errors++;
    for (size_t i = 0; i < tally->trouble_count; i++) {
        if (strcmp(tally->troubles[i].code, code) == 0) {
            tally->troubles[i].count++;
            return;
        }
    }
    if (tally->trouble_count < FO_MAX_TROUBLES) {
        fo_trouble *trouble = &tally->troubles[tally->trouble_count++];
        trouble->count = 1;
        (void)snprintf(trouble->code, sizeof trouble->code, "%s", code);
        (void)snprintf(trouble->message, sizeof trouble->message, "%s", message);
    }
}

fo_nanos fo_tally_percentile(const fo_tally *tally, unsigned thousandths) {
    uint64_t rank = (tally->answered * thousandths + 999) / 1000, passed = 0;
    for (size_t step = 0; step < FO_LATENCY_STEPS - 1; step++) {
        passed += tally->latencies[step];
        if (passed >= rank) {
            return FO_MIN((step + 1) * FO_LATENCY_STEP, tally->slowest);
        }
    }
    return tally->slowest;
}
