instep_part(base)
