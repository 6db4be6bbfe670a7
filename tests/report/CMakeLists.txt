instep_test(report_network SOURCES network_test.c USES log_recording)
