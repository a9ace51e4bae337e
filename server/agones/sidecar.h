// One request to the Agones sidecar's REST API, on localhost. It waits, so it is not for the loop.
#pragma once

enum { FO_SIDECAR_PATIENCE_MS = 1000 };

typedef struct fo_sidecar_request {
    const char *method, *path;
    char body[96]; // JSON.
} fo_sidecar_request;

typedef struct fo_sidecar_reply {
    int status;        // HTTP's, or 0 if there was no answer.
    char problem[256]; // Empty if the request was accepted.
} fo_sidecar_reply;

fo_sidecar_reply fo_sidecar_ask(unsigned port, const fo_sidecar_request *request);
