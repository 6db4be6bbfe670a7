instep_program(instep-server SOURCES main.c player_list.c USES instep_cli instep_server instep_net)
