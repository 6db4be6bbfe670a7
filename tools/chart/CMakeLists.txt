instep_part(chart USES instep_draw PkgConfig::SODIUM m)
