// The earlier place of this header, kept until its callers have moved.
#pragma once

#include "sim/ldtk/project.h"
