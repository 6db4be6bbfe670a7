# The projects under docs/, built as they stand. Their find_package(instep) finds a package with
# nothing to add, since this build has the targets already.
include(CMakePackageConfigHelpers)
set(instep_DIR ${CMAKE_CURRENT_BINARY_DIR})
file(CONFIGURE OUTPUT instep-config.cmake CONTENT "")
write_basic_package_version_file(instep-config-version.cmake COMPATIBILITY SameMajorVersion)

foreach(project tutorial examples porting)
    add_subdirectory(${PROJECT_SOURCE_DIR}/docs/${project} ${project})
endforeach()
foreach(target pong pong-client couch mailbox rerun orchard orchard-client)
    instep_settings(${target})
endforeach()

function(orchard_test name folder)
    instep_test(${name} SOURCES orchard_test.c ${folder}/orchard.c)
    target_include_directories(test_${name} PRIVATE ${folder})
endfunction()
orchard_test(orchard_ported ${PROJECT_SOURCE_DIR}/docs/porting)
if(TARGET orchard-original)
    orchard_test(orchard_original ${CMAKE_CURRENT_BINARY_DIR}/porting/step-0)
endif()

# Each function test_NAME of these scripts is a test of its own.
foreach(topic pong porting)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.sh)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(STRINGS ${script} cases REGEX "^test_[a-z0-9_]+\\(\\)")
    list(TRANSFORM cases REPLACE "^test_([a-z0-9_]+).*" "\\1")
    foreach(case IN LISTS cases)
        add_test(NAME ${topic}_${case} COMMAND bash ${script} ${PROJECT_BINARY_DIR}/bin test_${case})
        set_tests_properties(${topic}_${case} PROPERTIES
            TIMEOUT 400 SKIP_RETURN_CODE 77 ENVIRONMENT CMAKE=${CMAKE_COMMAND})
    endforeach()
endforeach()
