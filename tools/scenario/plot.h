// The old name of a scenario, for expression.c.
#pragma once

#include "tools/scenario/scenario.h"

typedef fo_scenario fo_plot;
