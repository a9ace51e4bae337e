# The C client needs nothing else of the project, so another build may add this folder alone, or
# copy the files in c/.
add_library(foliot_client STATIC c/client.c c/datum.c c/decoder.c c/layout.c c/link.c c/world.c)
target_include_directories(foliot_client PUBLIC c)

add_executable(foliot_client_example c/example.c)
target_link_libraries(foliot_client_example PRIVATE foliot_client)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(sdl2 QUIET IMPORTED_TARGET sdl2>=2.0.18)
endif()
if(sdl2_FOUND)
    add_executable(foliot_sdl sdl/main.c sdl/controls.c sdl/draw.c)
    target_link_libraries(foliot_sdl PRIVATE foliot_client PkgConfig::sdl2)
endif()
