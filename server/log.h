#pragma once

#include "server/telemetry/log.h"
