target_link_libraries(instep_report_command PUBLIC instep_desync_command instep_launch_command
                                                   instep_chart)
