instep_part(timestep)
