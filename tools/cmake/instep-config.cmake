# find_package(instep) gives three targets:
#
#   instep::instep   the shared library, for a program
#   instep::static   the static library, and the libraries that it needs
#   instep::game     the headers alone, for a game module
include("${CMAKE_CURRENT_LIST_DIR}/instep-targets.cmake")
