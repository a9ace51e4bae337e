// An operator's requests to one room; docs/operator.md describes them.
#pragma once

#include "server/room/inside.h"

typedef struct fo_order {
    fo_room *room;
    const fo_request *request;
    fo_writer *result;
    const char *code; // Of a refusal; "bad_request" unless the handler says otherwise.
    fo_error error;
} fo_order;

// Reads the `tick` argument, which defaults to the tick shown and must be in the stage's range.
bool fo_order_tick(fo_order *order, int64_t *tick);

// reports.c. Each writes one value to `result`.
bool fo_report_status(fo_order *order);
bool fo_report_marks(fo_order *order);
bool fo_report_state(fo_order *order);
bool fo_report_entity(fo_order *order);
bool fo_report_game(fo_order *order);
bool fo_report_save(fo_order *order);
bool fo_report_history(fo_order *order);
