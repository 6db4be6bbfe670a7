#!/usr/bin/env bash
# instep-lab as a user runs it, with no display.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/../e2e/common.sh"

test_the_report_is_whole_repeatable_and_self_contained() {
    instep-lab --report first/report >first.txt
    instep-lab --report second >second.txt
    diff -r first/report second
    same "$(sed '$d' first.txt)" "$(sed '$d' second.txt)"
    lacks second/index.html 'src=|url\(|<link|<script|https?:'

    instep-lab --list >list
    same "$(wc -l <list)" 13
    local name
    while read -r name _; do
        has_more_lines "second/$name.csv" 10 || fail "no data for $name"
        has second/index.html "<section id=\"$name\">"
        has second.txt "^$name: "
    done <list
}

test_a_named_experiment_is_reported_alone() {
    run 0 instep-lab Jump --report one
    same "$(echo one/*)" "one/index.html one/jump.csv"
}

test_a_screenshot_is_repeatable_and_of_the_named_experiment() {
    run 0 instep-lab --screenshot first.png
    run 0 instep-lab match --screenshot second.png
    run 0 instep-lab judder --screenshot judder.png
    cmp first.png second.png
    ! cmp -s first.png judder.png || fail "the screenshot ignores the experiment"
}

test_mistakes_are_named() {
    refused 2 "no experiment 'jitter'; choose from match" instep-lab jitter
    refused 2 "--report DIR and --screenshot FILE.png need none" instep-lab
    touch file
    refused 2 "cannot make the folder file" instep-lab jump --report file/report
    refused 2 "missing/jump.png" instep-lab jump --screenshot missing/jump.png
    mkdir -p taken/index.html
    refused 2 "cannot write taken/index.html" instep-lab jump --report taken
}

run_test
