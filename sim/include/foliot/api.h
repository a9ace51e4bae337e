// What stands between these two has C linkage, and is all that the shared library exports.
#pragma once

#ifdef __cplusplus
#define FO_BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define FO_END_API \
    }              \
    _Pragma("GCC visibility pop")
#else
#define FO_BEGIN_API _Pragma("GCC visibility push(default)")
#define FO_END_API _Pragma("GCC visibility pop")
#endif
