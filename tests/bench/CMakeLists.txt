foreach(case a_row_has_our_figure_beside_the_peer_and_the_target
             without_valgrind_rows_are_unmeasured_and_say_why
             names_are_listed_and_others_are_refused)
    add_test(NAME bench_${case} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/bench.sh
                                        ${PROJECT_BINARY_DIR}/bin test_${case})
    set_tests_properties(bench_${case} PROPERTIES ENVIRONMENT CMAKE=${CMAKE_COMMAND})
endforeach()
