// Tells Agones how a server is doing. The loop hands its vitals to a thread that does the talking,
// so a sidecar that is late, slow or gone holds up no tick and no client.
#pragma once

#include "server/hook.h"
#include "server/system/clock.h"

typedef struct fo_agent fo_agent;

typedef struct fo_agent_def {
    fo_nanos empty_time; // How long the server counts as in use after its last player has left.
    fo_nanos allocation_time; // How long the players of an allocation have to arrive.
} fo_agent_def;

// Starts an agent if AGONES_SDK_HTTP_PORT is set, and otherwise leaves `agent` NULL.
bool fo_agent_start(fo_server *server, const fo_agent_def *def, fo_agent **agent, fo_error *error);

// Reports the shutdown and frees the agent, which may be NULL. Agones then deletes the pod, so call
// it once the server is destroyed and its recordings are whole. False if the sidecar did not hear.
bool fo_agent_finish(fo_agent *agent, fo_error *error);
