# A user's project. It fetches Instep from INSTEP_URL if that is given, and else finds it installed.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)
enable_testing()

if(INSTEP_URL)
    include(FetchContent)
    FetchContent_Declare(instep GIT_REPOSITORY ${INSTEP_URL} GIT_TAG main)
    FetchContent_MakeAvailable(instep)
else()
    find_package(instep 1.0 REQUIRED)
endif()

add_executable(counter counter.c)
target_link_libraries(counter PRIVATE instep::instep)

add_executable(static_counter counter.c)
target_link_libraries(static_counter PRIVATE instep::static)

add_executable(listener listener.c)
target_link_libraries(listener PRIVATE instep::static)
