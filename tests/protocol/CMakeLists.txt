foreach(name channel loss packet queue stream transit)
    instep_test(protocol_${name} SOURCES ${name}_test.c USES instep_protocol instep_net)
endforeach()
