foreach(name encoding description property fields diff mismatch rules world saved_state)
    instep_test(sim_${name} SOURCES ${name}_test.c USES sim_sample instep_inspect chain_game)
endforeach()

add_library(sim_sample STATIC sample.c random_schema.c)
instep_settings(sim_sample)
target_link_libraries(sim_sample PUBLIC instep_sim PkgConfig::CMOCKA)
