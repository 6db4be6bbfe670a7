# Undoes the patches one by one, to give the game as it was after each step: its sources in step-N/
# of the build folder, the modules step-1.so to step-7.so, and the program orchard-original.

find_program(PATCH_PROGRAM patch)
if(NOT PATCH_PROGRAM)
    message(WARNING "Without the program `patch`, only the finished Orchard is built.")
    return()
endif()

file(GLOB patches ${CMAKE_CURRENT_LIST_DIR}/*.patch)
file(GLOB sources ${PROJECT_SOURCE_DIR}/*.[ch])
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${patches} ${sources})

foreach(step RANGE 7 0 -1)
    set(folder ${PROJECT_BINARY_DIR}/step-${step})
    list(POP_BACK patches patch)
    file(REMOVE_RECURSE ${folder})
    file(COPY ${sources} DESTINATION ${folder} NO_SOURCE_PERMISSIONS)
    execute_process(COMMAND ${PATCH_PROGRAM} --reverse --force --silent --strip=1 --input=${patch}
                            --no-backup-if-mismatch
                    WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
    file(GLOB sources ${folder}/*.[ch])

    if(step GREATER 0)
        add_library(step-${step} MODULE ${folder}/orchard.c ${folder}/rules.c)
        target_link_libraries(step-${step} PRIVATE instep::game m)
        set_target_properties(step-${step} PROPERTIES PREFIX "")
    endif()
endforeach()

add_executable(orchard-original ${sources})
target_link_libraries(orchard-original PRIVATE SDL2::SDL2 m)
