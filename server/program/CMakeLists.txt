instep_program(instep-server SOURCES main.c roster.c USES instep_cli instep_server instep_net)
