# cmake -DNM=PROGRAM -DARCHIVES=LIST -DHEADER=FILE -P private_names.cmake
# Writes a header that puts a prefix on each external name that the archives define without one.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND ${NM} -P -g ${ARCHIVES} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)

# Each line is a name and a letter for its kind, where U is undefined. Some systems put an underscore
# before every C name. The compiler's own names have two, or a dot.
string(REGEX MATCHALL "\n_?[A-Za-z][A-Za-z0-9_]* [A-TV-Z]" names "${symbols}")
list(TRANSFORM names REPLACE "^\n_?([^ ]+) .$" "\\1")
list(FILTER names EXCLUDE REGEX "^instep_")
list(REMOVE_DUPLICATES names)
list(SORT names)
list(TRANSFORM names REPLACE ".+" "#define \\0 instep_private_\\0\n")
list(JOIN names "" text)

# This leaves an unchanged file alone, so that nothing is compiled again without need.
file(CONFIGURE OUTPUT ${HEADER} CONTENT "${text}")
