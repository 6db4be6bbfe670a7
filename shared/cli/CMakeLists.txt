instep_part(cli USES instep_sim PkgConfig::POPT PkgConfig::CJSON m
            $<TARGET_NAME_IF_EXISTS:instep_games> $<TARGET_NAME_IF_EXISTS:instep_net>
            $<TARGET_NAME_IF_EXISTS:instep_os>)
