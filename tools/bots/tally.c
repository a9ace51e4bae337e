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
    for (size_t i = 0; i < tally->error_code_count; i++) {
        if (strcmp(tally->error_counts[i].code, code) == 0) {
            tally->error_counts[i].count++;
            return;
        }
    }
    if (tally->error_code_count < FO_MAX_ERROR_CODES) {
        fo_error_count *entry = &tally->error_counts[tally->error_code_count++];
        entry->count = 1;
        (void)snprintf(entry->code, sizeof entry->code, "%s", code);
        (void)snprintf(entry->message, sizeof entry->message, "%s", message);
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
