foreach(case arena_log_replays archers_log_replays desync_log_explains_itself)
    add_test(NAME version_1_${case}
             COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/v1.sh ${PROJECT_BINARY_DIR}/bin test_${case})
    set_tests_properties(version_1_${case} PROPERTIES ENVIRONMENT CMAKE=${CMAKE_COMMAND})
endforeach()
