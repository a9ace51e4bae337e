// Tells when a client has fallen behind, from the receipts that it sends for frames.
//
// A server can see its own socket fill up, but a proxy in between will buffer many seconds of
// frames for a client that has stopped reading. So a client may report how many frames it has read,
// and the server stops sending while a frame has gone unreported for too long.
//
// Keep one of these for each connection whose hello offered receipts. Times are milliseconds on any
// steady clock.
#pragma once

#include "proto/wire/request.h"

enum {
    FO_RECEIPT_GRACE_MS = 500,   // Allowed on top of the link's own delay.
    FO_RECEIPT_SPACING_MS = 50,  // Of the frames sent within this time, only the first is timed.
    FO_RECEIPT_TIMED_FRAMES = 64 // The most that wait at once, which bounds even the slowest link.
};

// A zeroed one is ready.
typedef struct fo_receipts {
    int64_t sent_count;
    struct {
        int64_t frame;
        uint64_t sent_at;
    } waiting[FO_RECEIPT_TIMED_FRAMES]; // A ring of timed frames with no receipt yet, oldest first.
    size_t first, count;
    uint64_t least_delay; // The quickest that a receipt has come, if `has_delay`.
    bool has_delay;
} fo_receipts;

void fo_receipts_note_sent(fo_receipts *receipts, uint64_t now);

// Takes an FO_REQUEST_RECEIPT. Fails as FO_BAD_INPUT if it counts more frames than were sent.
bool fo_receipts_read(fo_receipts *receipts, const fo_request *request, uint64_t now,
                      fo_error *error);

// While this is true, send the client no frame.
bool fo_receipts_are_overdue(const fo_receipts *receipts, uint64_t now);
