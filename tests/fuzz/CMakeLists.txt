# A project of its own, because all of foliot must be compiled with libFuzzer's instrumentation.
# The script `run` builds it.
cmake_minimum_required(VERSION 3.20)
project(foliot_fuzz LANGUAGES C)

set(root ${PROJECT_SOURCE_DIR}/../..)
set(FOLIOT_SANITIZE fuzzer-no-link,address,undefined CACHE STRING "")
add_subdirectory(${root} foliot EXCLUDE_FROM_ALL)
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(value DIRECTORY ${root} ${property})
    set_directory_properties(PROPERTIES ${property} "${value}")
endforeach()
set(CMAKE_C_STANDARD 17)
find_package(PkgConfig REQUIRED)
add_subdirectory(${root}/server server EXCLUDE_FROM_ALL)

add_library(shared OBJECT files.c play.c)
target_link_libraries(shared PUBLIC foliot_proto foliot_client)
target_link_options(shared PUBLIC
    LINKER:--wrap=fo_game_compile,--wrap=fo_game_destroy,--wrap=fo_world_hash)
foliot_embed(shared fuzz_embedded ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/stage.yaml)

add_library(mutator OBJECT mutate.c)
target_link_libraries(mutator PUBLIC foliot_proto)

add_executable(sow sow.c ../support/dice.c ../support/random_game.c
    ../support/grammar_1.c ../support/grammar_2.c)
target_link_libraries(sow PRIVATE shared criterion)

# An archive of the command's parts, so that a target links only those that it uses.
foliot_glob(tool_sources ${root}/tools/*.c)
list(FILTER tool_sources EXCLUDE REGEX "/tools/(main\\.c|commands/.*|package/.*)$")
add_library(tools STATIC ${tool_sources})
target_link_libraries(tools PUBLIC foliot_server foliot_client)

# Each file of targets/ is a program. A function `__wrap_NAME` in it takes the place of NAME.
foliot_glob(targets targets/*.c)
foreach(source ${targets})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE shared mutator tools -fsanitize=fuzzer)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} text)
    string(REGEX MATCHALL "__wrap_[a-z0-9_]+" wrappers "${text}")
    list(TRANSFORM wrappers REPLACE "^__wrap_" "LINKER:--wrap=")
    target_link_options(${name} PRIVATE ${wrappers})
endforeach()
