pkg_check_modules(server_libraries REQUIRED IMPORTED_TARGET GLOBAL libuv libsodium)
find_library(WSLAY_LIBRARY wslay REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

foliot_glob(sources *.c)
add_library(foliot_server STATIC ${sources})
target_link_libraries(foliot_server
    PUBLIC foliot_proto PkgConfig::server_libraries ${WSLAY_LIBRARY} ${HTTP_PARSER_LIBRARY})

# A benchmark, built on request: see docs/hosting.md.
add_executable(fanout EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/load/fanout.c)
target_link_libraries(fanout PRIVATE foliot_server)
