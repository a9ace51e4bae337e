# Somebody else's project. It fetches foliot if it is given a URL, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.21)
project(app C)

if(FOLIOT_URL)
    include(FetchContent)
    FetchContent_Declare(foliot GIT_REPOSITORY ${FOLIOT_URL} GIT_TAG ${FOLIOT_TAG})
    FetchContent_MakeAvailable(foliot)
    if(TARGET foliot_server OR TARGET foliot_host_example)
        message(FATAL_ERROR "foliot brought more than its libraries")
    endif()
else()
    find_package(foliot 1 REQUIRED)
endif()

# The sources are foliot's examples, which the test copies here.
add_executable(shared host.c)
target_link_libraries(shared PRIVATE foliot::foliot)
add_executable(static host.c)
target_link_libraries(static PRIVATE foliot::static)
add_executable(walker walker.c)
target_link_libraries(walker PRIVATE foliot::client)
