instep_part(net USES instep_sim instep_platform PkgConfig::ENET)
