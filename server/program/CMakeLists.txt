instep_program(instep-server SOURCES main.c key_file.c player_list.c
               USES instep_cli instep_server instep_net PkgConfig::SODIUM)
