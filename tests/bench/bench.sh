#!/usr/bin/env bash
# The shape of what `instep bench` prints. No figure that depends on the machine is looked at.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/../e2e/common.sh"

test_a_row_has_our_figure_beside_the_peer_and_the_target() {
    run 0 instep bench isolation
    has run.out '^ +ours +floor +GekkoNet +target$'
    has run.out '^  on awful +frames lost +[0-9.]+ % +68 +0.1  met$'
    has run.out '^Targets: 2 met, 0 missed, 0 unmeasured.$'
}

test_without_valgrind_rows_are_unmeasured_and_say_why() {
    run 0 env PATH="$work" "$(command -v instep)" bench instructions --json
    same "$(json run.out benchmarks 0 name)" instructions
    local key values=()
    for key in subject measure ours floor peer target verdict; do
        values+=("$(json run.out benchmarks 0 rows 0 $key)")
    done
    same "$(printf '%s;' "${values[@]}")" "client;instructions a tick;;;138125;9000;unmeasured;"
    same "$(json run.out met) $(json run.out missed)" "0 0"
    has run.out 'valgrind is not installed'
}

test_a_trace_is_measured_only_when_one_is_given() {
    run 0 instep bench trace
    has run.out '^Targets: 0 met, 0 missed, 4 unmeasured.$'
    has run.out 'give a recording with --trace FILE'
    echo 1 >steady
    run 0 instep bench trace --trace steady
    has run.out '^  default +median input delay +[5-8][0-9] ms +200  met$'
    refused 2 'trace: .*missing' instep bench trace --trace missing
}

test_names_are_listed_and_others_are_refused() {
    run 0 instep bench --help
    has run.out '^  links +delay'
    has run.out '^  scale +one core'
    refused 2 'link-speed.*links, bandwidth' instep bench link-speed
}

run_test
