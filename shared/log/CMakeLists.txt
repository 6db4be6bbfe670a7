instep_part(log USES instep_sim instep_protocol PkgConfig::ZSTD)
