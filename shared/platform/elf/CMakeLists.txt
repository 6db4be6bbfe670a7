instep_part(elf USES instep_platform PkgConfig::DW)
