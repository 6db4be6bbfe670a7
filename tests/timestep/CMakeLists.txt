instep_test(timestep SOURCES timestep_test.c USES instep_timestep)
