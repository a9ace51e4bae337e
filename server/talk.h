#pragma once

#include "server/net/talk.h"
