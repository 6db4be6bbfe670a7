add_library(window_support STATIC support.c)
instep_settings(window_support)
target_link_libraries(window_support PUBLIC instep_window instep_rig PkgConfig::CMOCKA)

foreach(name canvas arena play viewer)
    instep_test(window_${name} SOURCES ${name}_test.c USES window_support)
    set_tests_properties(window_${name} PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy)
endforeach()

add_test(NAME window_real_keys
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/real_keys.sh ${PROJECT_BINARY_DIR}/bin
                 test_keys_fly_a_ship)
set_tests_properties(window_real_keys PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "CMAKE=${CMAKE_COMMAND}")
