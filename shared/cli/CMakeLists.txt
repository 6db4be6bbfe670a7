instep_part(cli USES instep_server instep_client instep_games instep_net instep_inspect instep_os
                     PkgConfig::POPT PkgConfig::CJSON m)
