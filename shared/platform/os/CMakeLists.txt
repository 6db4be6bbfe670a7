instep_part(os USES instep_platform m)
