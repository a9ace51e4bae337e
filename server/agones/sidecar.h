// One request to the Agones sidecar's REST API, on localhost. It waits, so it is not for a loop
// that serves clients.
#pragma once

#include "proto/json.h"

typedef struct fo_sidecar_request {
    const char *method;
    char path[48];
    char body[96]; // JSON, or empty.
} fo_sidecar_request;

typedef struct fo_sidecar_reply {
    int status;        // HTTP's, or 0 if there was no answer.
    char problem[256]; // Empty if the request was accepted.
    json_t *body;      // An object, which the caller releases; NULL if there is a problem.
} fo_sidecar_reply;

fo_sidecar_reply fo_sidecar_ask(unsigned port, const fo_sidecar_request *request);
fo_sidecar_reply fo_sidecar_parse(const char *response);
