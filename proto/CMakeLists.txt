pkg_search_module(msgpack REQUIRED IMPORTED_TARGET GLOBAL msgpack-c msgpack) # Renamed in version 6.
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

foliot_glob(sources *.c)
list(FILTER sources EXCLUDE REGEX "/proto/clients/")
add_library(foliot_proto STATIC ${sources})
target_link_libraries(foliot_proto PUBLIC foliot_sim PkgConfig::msgpack PkgConfig::zstd)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/clients/CMakeLists.txt)
    add_subdirectory(clients)
endif()
