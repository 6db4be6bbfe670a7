foreach(topic usage launch hosting keys logs)
    instep_script_tests(e2e ${topic}.sh)
endforeach()
