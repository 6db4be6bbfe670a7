add_library(window_support STATIC support.c)
instep_settings(window_support)
target_link_libraries(window_support PUBLIC instep_window instep_rig PkgConfig::CMOCKA)

foreach(name canvas arena module play viewer)
    instep_test(window_${name} SOURCES ${name}_test.c USES window_support)
    set_tests_properties(window_${name} PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy)
endforeach()
instep_test(window_shapes SOURCES shapes_test.c USES window_support match_stage)
instep_test(window_network_panel SOURCES network_panel_test.c USES window_support log_recording)

instep_script_tests(window real_keys.sh)
