instep_part(log USES instep_sim PkgConfig::ZSTD)
