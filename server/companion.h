#pragma once

#include "server/hook.h"

typedef fo_server_hook fo_companion;
