# Every test runs through ctest, from the project's root. Each is labelled with its folder, so
# `ctest --test-dir build -L sim` runs one folder's.
pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
find_program(FOLIOT_PYTHON python3 HINTS /usr/bin REQUIRED) # Where Debian's modules are found.

# Without the two options, Criterion passes a test that leaks or has undefined behaviour.
set(environment
    FOLIOT=${PROJECT_BINARY_DIR}/foliot
    FOLIOT_SANITIZE=${FOLIOT_SANITIZE}
    ASAN_OPTIONS=abort_on_error=1
    UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1:print_stacktrace=1
    TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/tsan.supp
    PYTHONDONTWRITEBYTECODE=1)

# The timeout is ctest's, because Criterion's does not stop a test that has none of its own.
function(foliot_test name label)
    add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES
        LABELS ${label} ENVIRONMENT "${environment}" TIMEOUT 900)
endfunction()

# An archive, so that each suite links only the helpers that it uses.
foliot_glob(helpers support/*.c)
add_library(foliot_test_support STATIC ${helpers})
target_link_libraries(foliot_test_support PUBLIC foliot_sim PkgConfig::criterion)

add_executable(random_game random_game/main.c)
target_link_libraries(random_game PRIVATE foliot_test_support)

# A benchmark, built on request: see docs/hosting.md.
add_executable(fanout EXCLUDE_FROM_ALL load/fanout.c)
target_link_libraries(fanout PRIVATE foliot_server)

# Builds tests/FOLDER into build/test_FOLDER, linked with the libraries that follow.
function(foliot_suite folder)
    foliot_glob(sources ${folder}/*.c)
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE foliot_test_support ${ARGN})
    foliot_test(${folder} ${folder} test_${folder})
    # Criterion exits 0 when it finds nothing to run.
    set_tests_properties(${folder} PROPERTIES FAIL_REGULAR_EXPRESSION "Tested: 0 ")
endfunction()

find_package(Threads REQUIRED)
foliot_suite(sim Threads::Threads)
foliot_suite(proto foliot_proto foliot_client)
foliot_suite(server foliot_server foliot_client)
foliot_suite(tools foliot_tools)

# Scripts and tests build these for real. Here they are only compiled, which tells clang-tidy how.
foliot_glob(others fuzz/*.c e2e/*.c pinned/*.c)
add_library(foliot_compiled_only OBJECT ${others})
target_link_libraries(foliot_compiled_only PRIVATE foliot_server foliot_client)

# These replace malloc, as ThreadSanitizer must do itself.
if(NOT FOLIOT_SANITIZE MATCHES "thread|fuzzer")
    foliot_suite(faults foliot_proto foliot_client)
    foliot_glob(faulty faulty/*.c)
    add_executable(foliot_faulty ../tools/main.c faults/heap.c ${faulty})
    target_link_libraries(foliot_faulty PRIVATE foliot_tools)
    # Each line that begins `WRAP(type, name` stands in for that function.
    foreach(source ${faulty})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
        file(STRINGS ${source} wrappers REGEX "^WRAP\\(")
        foreach(wrapper ${wrappers})
            string(REGEX REPLACE "^WRAP\\([^,]+, ([a-z_0-9]+).*" "\\1" call "${wrapper}")
            target_link_options(foliot_faulty PRIVATE LINKER:--wrap=${call})
        endforeach()
    endforeach()
endif()

foliot_test(scenarios scenarios ${PROJECT_BINARY_DIR}/foliot test tests/scenarios)

# One test a file, so that ctest can run them side by side.
foliot_glob(modules e2e/test_*.py)
foreach(module ${modules})
    cmake_path(GET module STEM name)
    string(REGEX REPLACE "^test_" "e2e/" name ${name})
    foliot_test(${name} e2e ${FOLIOT_PYTHON} -m pytest -q -rs -p no:cacheprovider ${module})
endforeach()

# The longest begin first, so that none is left running alone at the end.
set_tests_properties(e2e/viewer e2e/viewer_firefox e2e/agones e2e/conformance PROPERTIES COST 100)
