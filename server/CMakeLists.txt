pkg_check_modules(foliot_server_needs REQUIRED IMPORTED_TARGET GLOBAL libuv libsodium)
find_library(WSLAY_LIBRARY wslay REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

foliot_glob(sources *.c)
add_library(foliot_server STATIC ${sources})
target_link_libraries(foliot_server
    PUBLIC foliot_proto PkgConfig::foliot_server_needs ${WSLAY_LIBRARY} ${HTTP_PARSER_LIBRARY})
