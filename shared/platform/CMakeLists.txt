# What the library needs of the operating system, then what only the programs need.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(instep_platform STATIC ${sources})
instep_settings(instep_platform)
target_link_libraries(instep_platform PUBLIC instep_base Threads::Threads ${CMAKE_DL_LIBS})

if(INSTEP_PROGRAMS)
    add_subdirectory(os)
    add_subdirectory(elf)
endif()
