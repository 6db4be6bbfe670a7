instep_part(sim USES instep_base)
target_include_directories(instep_sim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
