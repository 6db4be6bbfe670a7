instep_test(report_network SOURCES network_test.c USES log_recording)
instep_test(report_page SOURCES page_test.c USES instep_report_command log_recording)
instep_script_tests(report report.sh)
instep_test(report_link_summary SOURCES link_summary_test.c USES instep_cli)
