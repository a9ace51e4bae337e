#include "proto/wire/receipts.h"

#include "sim/base/list.h"

#include <inttypes.h>

static size_t slot(const fo_receipts *receipts, size_t n) {
    return (receipts->first + n) % FO_RECEIPT_TIMED_FRAMES;
}

void fo_receipts_note_sent(fo_receipts *receipts, uint64_t now) {
    size_t count = receipts->count;
    receipts->sent_count++;
    if (count == FO_RECEIPT_TIMED_FRAMES ||
        (count &&
         now - receipts->waiting[slot(receipts, count - 1)].sent_at < FO_RECEIPT_SPACING_MS)) {
        return;
    }
    receipts->waiting[slot(receipts, count)].frame = receipts->sent_count;
    receipts->waiting[slot(receipts, count)].sent_at = now;
    receipts->count++;
}

bool fo_receipts_read(fo_receipts *receipts, const fo_request *request, uint64_t now,
                      fo_error *error) {
    int64_t frames;
    if (!fo_read_receipt(request, &frames, error)) {
        return false;
    }
    if (frames > receipts->sent_count) {
        return fo_fail(error, FO_BAD_INPUT,
                       "the receipt is for %" PRId64 " frames, but only %" PRId64 " were sent",
                       frames, receipts->sent_count);
    }
    while (receipts->count && receipts->waiting[receipts->first].frame <= frames) {
        uint64_t delay = now - receipts->waiting[receipts->first].sent_at;
        receipts->least_delay = receipts->has_delay ? FO_MIN(receipts->least_delay, delay) : delay;
        receipts->has_delay = true;
        receipts->first = slot(receipts, 1);
        receipts->count--;
    }
    return true;
}

bool fo_receipts_are_overdue(const fo_receipts *receipts, uint64_t now) {
    uint64_t waited = receipts->count ? now - receipts->waiting[receipts->first].sent_at : 0;
    return receipts->count == FO_RECEIPT_TIMED_FRAMES ||
           waited > receipts->least_delay + FO_RECEIPT_GRACE_MS;
}
