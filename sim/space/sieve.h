// The earlier names of occupancy.h, kept until their callers have moved.
#pragma once

#include "sim/space/occupancy.h"

#define fo_sieve fo_occupancy
#define fo_plan_sieve fo_occupancy_plan
#define fo_fill_sieve fo_occupancy_fill
#define fo_may_meet fo_occupancy_may_touch
