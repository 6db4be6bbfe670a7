foreach(topic usage launch hosting content relay keys logs)
    instep_script_tests(e2e ${topic}.sh)
endforeach()
