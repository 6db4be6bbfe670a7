instep_part(inspect USES instep_log instep_sim)
