instep_script_tests(bench bench.sh)
