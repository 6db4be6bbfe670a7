# The projects under docs/, built as they stand. Their find_package(instep) finds a package with
# nothing to add, since this build has the targets already.
include(CMakePackageConfigHelpers)
set(instep_DIR ${CMAKE_CURRENT_BINARY_DIR})
file(CONFIGURE OUTPUT instep-config.cmake CONTENT "")
write_basic_package_version_file(instep-config-version.cmake COMPATIBILITY SameMajorVersion)

foreach(project tutorial examples)
    add_subdirectory(${PROJECT_SOURCE_DIR}/docs/${project} ${project})
endforeach()
foreach(target pong pong-client couch mailbox rerun)
    instep_settings(${target})
endforeach()
