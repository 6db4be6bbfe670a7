instep_part(rig USES instep_server instep_client instep_net)
