#!/usr/bin/env bash
# instep-lab as a user runs it, with no display.
project=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/../e2e/common.sh"

test_the_report_is_whole_repeatable_and_self_contained() {
    instep-lab --report first/report >first.txt
    instep-lab --report second >second.txt
    diff -r first/report second
    same "$(sed '$d' first.txt)" "$(sed '$d' second.txt)"
    lacks second/index.html 'src="[^d]|url\(|<link|<script|https?:'
    same "$(grep -c '<img alt=.*src="data:image/png;base64,iVBORw0KGgo' second/index.html)" 13
    has second/index.html 'update\(time - last\)'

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

test_a_report_that_cannot_be_written_leaves_the_old_one() {
    mkdir old
    echo page >old/index.html
    echo data >old/jump.csv
    (
        trap '' XFSZ
        ulimit -f 16
        refused 2 "cannot write old/index.html" instep-lab jump --report old
    )
    same "$(cat old/*)" $'page\ndata'
    same "$(find old -type f | wc -l)" 2
}

test_output_that_cannot_be_printed_is_an_error() {
    local status=0
    (
        trap '' XFSZ
        ulimit -f 0
        instep-lab --list >list
    ) 2>&1 | cat >errors || status=$?
    same "$status" 2
    has errors 'File too large'
}

test_the_manual_shows_the_listings_that_are_tested() {
    local listing
    for listing in "$project"/tools/lab/listings/*.inc; do
        [[ $(<"$project/docs/time-steps.md") == *"$(<"$listing")"* ]] || fail "it lacks $listing"
    done
}

test_mistakes_are_named() {
    refused 2 "no experiment 'jitter'; choose from match" instep-lab jitter
    refused 2 "--report DIR and --screenshot FILE.png need none" instep-lab
    touch file
    refused 2 "cannot make the folder file" instep-lab jump --report file/report
    refused 2 "missing/jump.png" instep-lab jump --screenshot missing/jump.png
    mkdir -p taken/index.html
    refused 2 "taken/index.html: Is a directory" instep-lab jump --report taken
}

run_test
