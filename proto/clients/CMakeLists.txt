# The C client needs nothing else of the project, so another build may add this folder alone, or
# copy the files in c/.
add_library(foliot_client STATIC c/client.c c/clock.c c/datum.c c/decoder.c c/layout.c c/link.c
    c/playback.c c/prediction.c c/sending.c c/system.c c/world.c)
if(WIN32)
    target_link_libraries(foliot_client PUBLIC ws2_32)
endif()
target_include_directories(foliot_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/c>)
set_target_properties(foliot_client PROPERTIES POSITION_INDEPENDENT_CODE ON) # For plug-ins.
add_library(foliot::client ALIAS foliot_client)
