add_library(log_recording STATIC recording.c tally.c shaped_log.c ../match/tally.c)
instep_settings(log_recording)
target_link_libraries(log_recording PUBLIC instep_inspect PkgConfig::CMOCKA)

foreach(name writer recorder replay shapes evidence damage)
    instep_test(log_${name} SOURCES ${name}_test.c USES log_recording)
endforeach()
instep_test(log_verdict SOURCES verdict_test.c USES instep_desync_command log_recording)
instep_test(log_format SOURCES format_test.c USES log_recording PkgConfig::SODIUM)
