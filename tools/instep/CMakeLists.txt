set(parts cli rig games server client net log protocol os timestep sim)
list(TRANSFORM parts PREPEND instep_)

# Each folder is a subcommand: see command.h.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources INCLUDE REGEX /)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE names)
list(REMOVE_DUPLICATES names)

set(libraries)
foreach(name IN LISTS names)
    set(own ${sources})
    list(FILTER own INCLUDE REGEX ^${name}/)
    add_library(instep_${name}_command STATIC ${own})
    instep_settings(instep_${name}_command)
    target_link_libraries(instep_${name}_command PUBLIC ${parts})
    include(${name}/CMakeLists.txt OPTIONAL)
    list(APPEND libraries instep_${name}_command)
    string(APPEND declarations "extern const command ${name}_command;\n")
    string(APPEND addresses "&${name}_command, ")
endforeach()
configure_file(commands.c.in commands.c @ONLY)

instep_program(instep SOURCES main.c ${CMAKE_CURRENT_BINARY_DIR}/commands.c
               USES ${libraries} instep_cli)
