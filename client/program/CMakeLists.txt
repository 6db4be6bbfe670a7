instep_program(instep-client SOURCES main.c headless.c player.c stats.c token.c
               USES instep_cli instep_window instep_client instep_net PkgConfig::SODIUM)
