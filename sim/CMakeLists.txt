pkg_check_modules(foliot_sim_needs REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1 jansson libxxhash)
find_library(FOLIOT_CSV csv REQUIRED) # libcsv has no pkg-config file.
target_link_libraries(PkgConfig::foliot_sim_needs INTERFACE ${FOLIOT_CSV})

foliot_glob(sources *.c)
add_library(foliot_sim STATIC ${sources})
target_include_directories(foliot_sim PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(foliot_sim PUBLIC PkgConfig::foliot_sim_needs m)
target_compile_options(foliot_sim PRIVATE -fno-math-errno -ffp-contract=off)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    target_compile_definitions(foliot_sim PRIVATE FO_HAS_AVX2_KERNELS)
    set_source_files_properties(kernels/avx2.c kernels/avx2_bodies.c
        PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
endif()

foliot_glob(games games/*.yaml games/*.ldtk games/*.json games/*.csv)
foliot_embed(foliot_sim fo_builtin_sources ${CMAKE_CURRENT_SOURCE_DIR}/games ${games})
