instep_part(net USES instep_platform PkgConfig::ENET)
