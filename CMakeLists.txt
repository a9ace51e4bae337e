cmake_minimum_required(VERSION 3.21)
project(foliot VERSION 2.0.0 LANGUAGES C DESCRIPTION "A deterministic game simulation server")

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Optimised unless told otherwise" FORCE)
    endif()
endif()

option(FOLIOT_WERROR "Treat warnings as errors" OFF)
set(FOLIOT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(tools/cmake/helpers.cmake)

add_compile_definitions(_DEFAULT_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
    -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wno-missing-field-initializers
    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
    $<$<BOOL:${FOLIOT_WERROR}>:-Werror>)
if(FOLIOT_SANITIZE)
    add_compile_options(-fsanitize=${FOLIOT_SANITIZE} -fno-sanitize-recover=all -g)
    add_link_options(-fsanitize=${FOLIOT_SANITIZE})
endif()

add_subdirectory(sim)
add_subdirectory(proto)

# Inside another project, foliot is only its libraries, and needs only what they do.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

add_subdirectory(proto/examples)
add_subdirectory(server)
add_subdirectory(tools)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
