instep_part(log USES instep_sim instep_platform PkgConfig::ZSTD)
target_include_directories(instep_log SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
