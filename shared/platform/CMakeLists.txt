# What the library needs of the operating system, then what only the programs need.

# Each system's folders, from the most general to its own.
set(systems_Linux posix linux)
set(systems_Darwin posix macos)
set(systems_Emscripten posix emscripten)
set(systems_Windows windows)
set(systems ${systems_${CMAKE_SYSTEM_NAME}})
if(NOT systems)
    message(FATAL_ERROR "Instep has not been ported to ${CMAKE_SYSTEM_NAME}")
endif()

# instep_system_part(NAME [USES target...]): the C files of this folder and of this system's folders
# in it, as the static library instep_NAME. A file replaces a more general one of the same name.
function(instep_system_part name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    foreach(system IN LISTS systems)
        file(GLOB own CONFIGURE_DEPENDS ${system}/*.c)
        foreach(source IN LISTS own)
            cmake_path(GET source STEM stem)
            list(FILTER sources EXCLUDE REGEX "/${stem}\\.c$")
        endforeach()
        list(APPEND sources ${own})
    endforeach()
    add_library(instep_${name} STATIC ${sources})
    instep_settings(instep_${name})
    target_link_libraries(instep_${name} PUBLIC ${arg_USES})
endfunction()

instep_system_part(platform USES instep_base PkgConfig::SODIUM ${system_libraries})
target_include_directories(instep_platform SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})

if(INSTEP_PROGRAMS)
    add_subdirectory(os)
    add_subdirectory(binary)
endif()
