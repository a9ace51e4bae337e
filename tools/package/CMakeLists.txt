# What `cmake --install` and the Debian package hold. docs/install.md lists it for users.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The command -------------------------------------------------------------------------------------

install(TARGETS foliot)
install(FILES ${PROJECT_SOURCE_DIR}/sim/games/schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/foliot)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)

add_executable(foliot_describe main.c completion.c man_page.c)
target_link_libraries(foliot_describe PRIVATE foliot_tools)

# Writes build/share/PATH from the table of commands, and installs it.
function(foliot_describe form path)
    set(output ${PROJECT_BINARY_DIR}/share/${path})
    cmake_path(GET path PARENT_PATH folder)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/share/${folder}
        COMMAND foliot_describe ${form} >${output}
        DEPENDS foliot_describe)
    add_custom_target(foliot_${form} ALL DEPENDS ${output})
    install(FILES ${output} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    foliot_describe(man man/man1/foliot.1)
    foliot_describe(bash bash-completion/completions/foliot)
    foliot_describe(zsh zsh/site-functions/_foliot)
endif()

# The libraries -----------------------------------------------------------------------------------

# What a program that links libfoliot.a must link too.
set(needs ${foliot_msgpack_LIBRARIES} ${foliot_zstd_LIBRARIES} ${foliot_sim_needs_LIBRARIES} csv m)
set_property(TARGET foliot_static APPEND PROPERTY
    INTERFACE_LINK_LIBRARIES "$<INSTALL_INTERFACE:${needs}>")

set_target_properties(foliot_shared PROPERTIES EXPORT_NAME foliot)
set_target_properties(foliot_static PROPERTIES EXPORT_NAME static)
set_target_properties(foliot_client PROPERTIES EXPORT_NAME client)
install(TARGETS foliot_shared foliot_static foliot_client EXPORT foliot
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/sim/include/ ${PROJECT_SOURCE_DIR}/proto/include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/proto/clients/c/foliot_client.h TYPE INCLUDE)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/foliot)
install(EXPORT foliot NAMESPACE foliot:: FILE foliot-config.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(foliot-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/foliot-config-version.cmake DESTINATION ${cmake_folder})

# Paths are relative to the file, so that the prefix can be chosen when installing. What libfoliot
# uses is under Libs.private: with Requires.private, even a shared link would need its -dev packages.
function(foliot_pkg_config name library description)
    file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    list(TRANSFORM ARGN PREPEND " -l" OUTPUT_VARIABLE private)
    list(JOIN private "" private)
    configure_file(library.pc.in ${name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

foliot_pkg_config(foliot foliot "Deterministic game simulation, to embed" ${needs})
foliot_pkg_config(foliot-client foliot_client "A client for the foliot game server")

# The Debian package ------------------------------------------------------------------------------

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The foliot project")
set(CPACK_PACKAGE_DESCRIPTION "\
It runs games written as state machines in YAML, streams them to thin clients,
and records each match in a file that replays to the same bits on any machine.
This package has the command, and the libraries for embedding and for clients.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # Depends is read from the binaries.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS # To link libfoliot.a.
    "libcsv-dev, libjansson-dev, libmsgpack-dev, libxxhash-dev, libyaml-dev, libzstd-dev")
include(CPack)
