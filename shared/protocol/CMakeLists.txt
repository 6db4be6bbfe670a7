instep_part(protocol USES instep_sim PkgConfig::SODIUM)
