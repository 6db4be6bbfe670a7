instep_part(chart USES instep_draw m)
