// WebAssembly has no longjmp. sim/ uses it only when memory runs out, which here is a trap: the
// JavaScript client catches that, and goes on without prediction.
#pragma once

typedef int jmp_buf[1];

#define setjmp(buffer) ((void)(buffer), 0)
#define longjmp(buffer, value) __builtin_trap()
