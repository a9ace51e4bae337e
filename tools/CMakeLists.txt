find_package(Threads REQUIRED)

# Each commands/NAME.c defines the row fo_command_NAME, and the table of rows is written here.
file(GLOB command_files CONFIGURE_DEPENDS commands/*.c)
set(declarations "")
set(rows "")
foreach(path IN LISTS command_files)
    get_filename_component(name ${path} NAME_WE)
    string(APPEND declarations "extern const fo_command fo_command_${name};\n")
    string(APPEND rows "    &fo_command_${name},\n")
endforeach()
file(CONFIGURE OUTPUT commands.c @ONLY CONTENT [[
#include "tools/cli/command.h"
@declarations@const fo_command *const fo_commands[] = {
@rows@    NULL,
};
]])

# All but main() is a library, so that tests can link it.
foliot_glob(sources *.c)
list(FILTER sources EXCLUDE REGEX "/tools/(main\\.c|package/.*)$")
add_library(foliot_tools STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/commands.c)
add_subdirectory(wasm)
target_link_libraries(foliot_tools PUBLIC foliot_server foliot_client foliot_wasm Threads::Threads)

foliot_glob(viewer_files FOLLOW_SYMLINKS viewer/*) # It links to the JavaScript client.
foliot_embed(foliot_tools fo_viewer_files ${CMAKE_CURRENT_SOURCE_DIR}/viewer ${viewer_files})

foliot_embed(foliot_tools fo_report_style ${CMAKE_CURRENT_SOURCE_DIR}/report/style
    ${CMAKE_CURRENT_SOURCE_DIR}/report/style/report.css)

add_executable(foliot main.c)
target_link_libraries(foliot PRIVATE foliot_tools)

add_subdirectory(package)
