# The simulation as WebAssembly, which the server hands to JavaScript clients to predict with. It is
# built if clang can link a WASI program, and without it those clients do not predict.
option(FOLIOT_WASM "Build predict.wasm if the tools for it are there" ON)
find_program(FOLIOT_CLANG clang)
set(flags --target=wasm32-wasi -mexec-model=reactor)
set(module "")

if(FOLIOT_WASM AND FOLIOT_CLANG)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/probe.c "#include <stdio.h>\n")
    execute_process(COMMAND ${FOLIOT_CLANG} ${flags} probe.c -o probe.wasm
        WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE failure ERROR_QUIET)
endif()

if(FOLIOT_WASM AND FOLIOT_CLANG AND NOT failure)
    # Only this one of the machine's own headers may be seen.
    find_file(FOLIOT_XXHASH_HEADER xxhash.h HINTS ${foliot_sim_needs_INCLUDE_DIRS} REQUIRED)
    configure_file(${FOLIOT_XXHASH_HEADER} include/xxhash.h COPYONLY)

    # A client is sent the game already parsed. The readers of files are left out, and the calls to
    # them become imports, which are never reached.
    foliot_glob(sources RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/sim/*.c)
    list(FILTER sources EXCLUDE REGEX
        "^sim/(kernels/avx2.*|data/(parse|csv|traps)\\.c|ldtk/.*|load/level_(c|f|m|t).*)$")
    foreach(source IN LISTS sources)
        string(REPLACE / _ object ${source}.o)
        add_custom_command(
            OUTPUT ${object}
            COMMAND ${FOLIOT_CLANG} --target=wasm32-wasi -std=c17 -Os -fvisibility=hidden
                    -ffp-contract=off -D_DEFAULT_SOURCE -DXXH_INLINE_ALL=
                    -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/sim/include
                    -I${CMAKE_CURRENT_SOURCE_DIR}/include -Iinclude
                    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
                    -MD -MF ${object}.d -c ${PROJECT_SOURCE_DIR}/${source} -o ${object}
            DEPENDS ${PROJECT_SOURCE_DIR}/${source}
            DEPFILE ${object}.d
            COMMENT "Building ${source} as WebAssembly"
            VERBATIM)
        list(APPEND objects ${object})
    endforeach()

    set(exports create destroy confirm set signal advance entity position number name tick correction)
    list(TRANSFORM exports PREPEND --export=fo_predictor_)
    list(JOIN exports , exports)
    set(module ${CMAKE_CURRENT_BINARY_DIR}/predict.wasm)
    add_custom_command(
        OUTPUT ${module}
        COMMAND ${FOLIOT_CLANG} ${flags} ${objects} -o ${module}
                -Wl,${exports},--export=malloc,--export=free,--import-undefined,--strip-all
                -Wl,--stack-first,-z,stack-size=1048576,--max-memory=268435456
        DEPENDS ${objects}
        VERBATIM)
elseif(FOLIOT_WASM)
    message(WARNING "Browsers will not predict: that needs clang, lld, wasi-libc and compiler-rt.")
endif()

add_library(foliot_wasm STATIC)
target_link_libraries(foliot_wasm PRIVATE foliot_sim)
foliot_embed(foliot_wasm fo_wasm_files ${CMAKE_CURRENT_BINARY_DIR} ${module})
