# Each function test_NAME of these scripts is a test of its own, so that CTest can overlap them.
foreach(topic usage launch hosting logs)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.sh)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(STRINGS ${script} cases REGEX "^test_[a-z0-9_]+\\(\\)")
    list(TRANSFORM cases REPLACE "^test_([a-z0-9_]+).*" "\\1")
    foreach(case IN LISTS cases)
        add_test(NAME e2e_${case} COMMAND bash ${script} ${PROJECT_BINARY_DIR}/bin test_${case})
        set_tests_properties(e2e_${case} PROPERTIES
            TIMEOUT 400 SKIP_RETURN_CODE 77
            ENVIRONMENT "CMAKE=${CMAKE_COMMAND};BROKEN_GAME=$<TARGET_FILE:broken_module>")
    endforeach()
endforeach()
