# find_package(instep) gives two targets:
#
#   instep::instep   the library, for a program
#   instep::game     the headers alone, for a game module
include("${CMAKE_CURRENT_LIST_DIR}/instep-targets.cmake")
