instep_part(server USES instep_log instep_protocol instep_platform)
