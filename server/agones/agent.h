// Tells Agones how a server is doing. The loop hands its vitals to a thread that does the talking,
// so a sidecar that is late, slow or gone holds up no tick and no client.
#pragma once

#include "server/hook.h"
#include "server/system/clock.h"

typedef struct fo_agent fo_agent;

// Starts an agent if AGONES_SDK_HTTP_PORT is set, and otherwise leaves `agent` NULL. A server that
// has had no player for `empty_time`, and has no room but its first, is offered as Ready again.
bool fo_agent_attach(fo_server *server, fo_nanos empty_time, fo_agent **agent, fo_error *error);

// Reports the shutdown and frees the agent, which may be NULL. Agones then deletes the pod, so call
// it once the server is destroyed and its recordings are whole. False if the sidecar did not hear.
bool fo_agent_finish(fo_agent *agent, fo_error *error);
