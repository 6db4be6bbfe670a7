# test_module(NAME SOURCE [OPTION...]): a game module, NAME.so in this folder of the build.
function(test_module name source)
    add_library(${name}_module MODULE ${source})
    instep_settings(${name}_module)
    target_compile_options(${name}_module PRIVATE -g -ffp-contract=off ${ARGN})
    target_link_libraries(${name}_module PRIVATE m)
    set_target_properties(${name}_module PROPERTIES PREFIX "" OUTPUT_NAME ${name})
endfunction()

# The broken game, as a module and for linking into a test.
test_module(broken broken.c)
add_library(broken_game STATIC broken.c)
instep_settings(broken_game)
target_link_libraries(broken_game PUBLIC m)
