#pragma once

#include "server/metrics.h"
