instep_script_tests(version_1 v1.sh)
