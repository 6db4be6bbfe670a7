instep_part(games)
