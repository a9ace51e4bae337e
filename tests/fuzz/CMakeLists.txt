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

add_executable(sow sow.c ../support/dice.c ../support/random_game.c)
target_link_libraries(sow PRIVATE shared criterion)

foliot_glob(targets targets/*.c)
foreach(source ${targets})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE shared mutator -fsanitize=fuzzer)
endforeach()

target_link_libraries(http PRIVATE foliot_server)
target_link_options(http PRIVATE
    LINKER:--wrap=fo_clock_now,--wrap=fo_socket_send,--wrap=fo_socket_finish_sending)
foliot_glob(scenario_sources ${root}/tools/scenario/*.c)
foreach(name files folders games output progress quantity values)
    list(APPEND scenario_sources ${root}/tools/cli/${name}.c)
endforeach()
target_sources(scenario PRIVATE ${scenario_sources})
target_link_options(scenario PRIVATE LINKER:--wrap=fo_read_file,--wrap=fo_play_plot)
