// What the parts of the unreliable system share. system.c lists the settings.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Defines a function that the linker puts in the place of `name`, which becomes `__real_name`.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define WRAP(type, name, ...)                                    \
    type __real_##name(__VA_ARGS__), __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef struct fault_settings {
    uint64_t seed, split, disk, reset, memory, kill_at, fail_at, starve, slow;
} fault_settings;

extern fault_settings faults;

uint64_t setting(const char *name, uint64_t otherwise); // A number from the environment.
// Each thread has its own draws, so that one's timing does not shift another's faults.
uint64_t below(uint64_t bound);
bool happens(uint64_t in_a_thousand);
int fail(int cause); // Sets errno, and returns -1.
// How much of a transfer goes through. Often it is a few bytes, to land inside headers.
size_t portion(size_t size);
