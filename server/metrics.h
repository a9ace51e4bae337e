#pragma once

#include "server/telemetry/metrics.h"
