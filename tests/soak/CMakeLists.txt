add_test(NAME soak_arena COMMAND instep soak --seeds 20)
add_test(NAME soak_archers COMMAND instep soak --game archers --set units=100 --seeds 3)
add_test(NAME soak_failure_prints_the_command_that_repeats_it
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/repeat.sh $<TARGET_FILE:instep>
                 $<TARGET_FILE:broken_module>)
