instep_test(platform SOURCES system.c USES instep_os)
instep_test(drafts SOURCES drafts.c USES instep_os)
instep_test(printing SOURCES printing.c USES instep_cli)
instep_test(processes SOURCES processes.c USES instep_os)

foreach(kind GOOD NEWER NO_ENTRY)
    add_library(platform_module_${kind} MODULE module.c)
    instep_settings(platform_module_${kind})
    target_compile_definitions(platform_module_${kind} PRIVATE ${kind})
    target_link_options(platform_module_${kind} PRIVATE LINKER:--build-id)
    target_compile_definitions(test_platform PRIVATE
        ${kind}_MODULE="$<TARGET_FILE:platform_module_${kind}>")
    add_dependencies(test_platform platform_module_${kind})
endforeach()
