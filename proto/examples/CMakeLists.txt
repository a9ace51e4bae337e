# Programs that show the libraries in use. None is installed.
add_executable(foliot_host_example host.c)
target_link_libraries(foliot_host_example PRIVATE foliot::static)

add_library(foliot_plugin_example MODULE plugin.c)
target_link_libraries(foliot_plugin_example PRIVATE foliot::foliot)
set_target_properties(foliot_plugin_example PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(foliot_predict_example predict.c)
target_link_libraries(foliot_predict_example PRIVATE foliot::static foliot::client)

add_executable(foliot_client_example ../clients/c/example.c)
target_link_libraries(foliot_client_example PRIVATE foliot::client)

pkg_check_modules(sdl2 QUIET IMPORTED_TARGET sdl2>=2.0.18)
if(sdl2_FOUND)
    foliot_glob(sources ../clients/sdl/*.c)
    add_executable(foliot_sdl ${sources})
    target_link_libraries(foliot_sdl PRIVATE foliot::client PkgConfig::sdl2)
endif()
