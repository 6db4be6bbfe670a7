instep_part(sim)
target_include_directories(instep_sim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
