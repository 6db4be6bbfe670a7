# What `cmake --install` copies. Nothing in it names the prefix, so the tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(DIRECTORY shared/include/instep TYPE INCLUDE)
install(TARGETS libinstep libinstep_static instep_game EXPORT instep
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(INSTEP_PROGRAMS)
    install(TARGETS instep instep-server instep-client instep-lab)
    # It is there if tools/web.sh has run.
    install(FILES ${PROJECT_BINARY_DIR}/bin/instep-client.html
            DESTINATION ${CMAKE_INSTALL_DATADIR}/instep OPTIONAL)
endif()
if(WIN32)
    install(FILES ${PROJECT_BINARY_DIR}/lib/libinstep.def TYPE LIB)
endif()
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC REGEX "/docs/[^/]+/(build[^/]*|instep-logs)$" EXCLUDE)
install(DIRECTORY tools/fleet DESTINATION ${CMAKE_INSTALL_DOCDIR}/tools)

# The headers need no other library's, so the exported targets are the whole CMake package.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/instep)
install(EXPORT instep NAMESPACE instep:: FILE instep-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(instep-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/instep-config.cmake
              ${PROJECT_BINARY_DIR}/instep-config-version.cmake DESTINATION ${package_folder})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE includes_from_libdir)
list(JOIN static_link_flags " " private_libs)
configure_file(${CMAKE_CURRENT_LIST_DIR}/instep.pc.in instep.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/instep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
