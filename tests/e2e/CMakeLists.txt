foreach(topic usage launch hosting logs)
    instep_script_tests(e2e ${topic}.sh)
endforeach()
