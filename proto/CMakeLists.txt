# msgpack was renamed in version 6.
pkg_search_module(foliot_msgpack REQUIRED IMPORTED_TARGET GLOBAL msgpack-c msgpack)
pkg_check_modules(foliot_zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

foliot_glob(sources *.c)
list(FILTER sources EXCLUDE REGEX "/proto/(clients|examples)/")
add_library(foliot_proto STATIC ${sources})
target_link_libraries(foliot_proto PUBLIC foliot_sim PkgConfig::foliot_msgpack PkgConfig::foliot_zstd)
target_include_directories(foliot_proto PUBLIC include)
set_source_files_properties(api/files.c PROPERTIES
    COMPILE_DEFINITIONS FO_RELEASE="${PROJECT_VERSION}")

# libfoliot is the very objects that the binary is made of. Only what the headers in the two
# include/ folders declare is visible.
set_target_properties(foliot_sim foliot_proto PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
foreach(type STATIC SHARED)
    string(TOLOWER foliot_${type} library)
    add_library(${library} ${type} $<TARGET_OBJECTS:foliot_sim> $<TARGET_OBJECTS:foliot_proto>)
    set_target_properties(${library} PROPERTIES
        OUTPUT_NAME foliot VERSION ${PROJECT_VERSION}
        SOVERSION 1 # Every release can stand in for the first.
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(${library} INTERFACE
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim/include;${PROJECT_SOURCE_DIR}/proto/include>")
    target_link_libraries(${library} PRIVATE
        "$<BUILD_INTERFACE:PkgConfig::foliot_sim_needs;PkgConfig::foliot_msgpack;PkgConfig::foliot_zstd;m>")
endforeach()
add_library(foliot::foliot ALIAS foliot_shared)
add_library(foliot::static ALIAS foliot_static)

add_subdirectory(clients)
