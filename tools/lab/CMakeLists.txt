file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(instep_lab STATIC ${sources})
instep_settings(instep_lab)
target_link_libraries(instep_lab PUBLIC instep_rig instep_chart instep_draw instep_games instep_timestep
                                        instep_net instep_platform instep_cli m)

instep_program(instep-lab SOURCES main.c USES instep_lab)
