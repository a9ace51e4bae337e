find_package(PkgConfig REQUIRED)

# Sets `variable` to every file below the current folder that matches one of the patterns, so that
# adding a source file needs no change to the build.
function(foliot_glob variable)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Compiles files into `target`. They are returned, named by their paths within `folder`, by
#     const fo_source *<function>(size_t *count);
function(foliot_embed target function folder)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.c)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DFOLDER=${folder} "-DFILES=${ARGN}"
                -DOUTPUT=${output} -P ${script}
        DEPENDS ${ARGN} ${script}
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
    set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-missing-prototypes)
endfunction()
