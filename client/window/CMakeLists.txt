instep_part(window USES instep_draw instep_cli instep_client instep_log instep_net instep_timestep
                        instep_platform instep_os)
