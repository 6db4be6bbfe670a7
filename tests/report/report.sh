#!/usr/bin/env bash
# `instep report`, on real matches and on the logs of release 1.0.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/../e2e/common.sh"
old_logs=$here/../compatibility/v1

# The page is whole, and names nothing outside itself.
stands_alone() {
    same "$(tail -n 1 "$1")" '</body></html>'
    lacks "$1" '<script|<link|url\(|src="[^d]|href="[^#]'
}

test_a_launch_is_told_with_its_desync_and_no_secret() {
    export INSTEP_PASSWORD=hunter2
    start launch instep launch --headless --players 2 --net lan --out "it's <here>" \
        --player '1:--name <b>Red --corrupt ships[1].pos.x@30'
    await launch.out '^  seat 1: '
    until_true compgen -G "it's <here>/server/desync-*.instep"
    await_play "it's <here>/client-0"
    secret=$(grep -oE '[0-9a-f]{16,}' "it's <here>/client-0/seat-0.token" | tail -n 1)
    cp "it's <here>/client-0/seat-0.token" kept.token
    signal launch INT
    finish launch 1
    cp kept.token "it's <here>/client-0/seat-0.token"
    run 0 bash -c "$(grep -A 1 'web page' launch.out | tail -n 1)"
    mv "it's <here>/report.html" page.html
    stands_alone page.html
    has page.html 'Verdict:</b> 1 in sync, 1 desynced and repaired'
    has page.html 'seat 1 \(&#60;b&#62;Red\).*desynced at tick 30, repaired'
    has page.html '<code>ships\[1\]\.pos\.x</code>'
    has page.html 'planted on purpose'
    has page.html 'The client went wrong'
    has page.html '<img .*data:image/png;base64,iVBOR'
    has page.html 'Inputs of tick 30'
    has page.html '>instep launch --headless --players 2 --net lan --out '
    lacks page.html "hunter2|$secret|<here>|<b>Red"

    run 0 instep report "it's <here>/client-1/match.instep" --output client.html
    has client.html 'written by seat 1'
    has client.html 'desynced at tick 30, repaired'
    run 0 instep report "it's <here>/server" --output server.html
    has server.html '<code>ships\[1\]\.pos\.x</code>'
    lacks server.html 'instep launch'
}

test_logs_of_release_1_0_are_told_without_the_network() {
    cp "$old_logs"/*.instep .
    for game in arena archers; do
        run 0 instep report "$game.instep"
        stands_alone "$game.html"
        has "$game.html" "<h1>A match of $game: [0-9]+ players"
        has "$game.html" 'no figures of the network'
    done
    run 1 instep desync desync.instep --json
    field=$(json run.out fields 0 path)
    run 0 instep report desync.instep
    stands_alone desync.html
    grep -qF "<code>$field</code>" desync.html || fail "the page lacks $field"
    has desync.html '<img '
}

test_a_modules_desync_has_its_source_line() {
    command -v gdb >/dev/null || exit 77
    start launch instep launch --headless --players 1 --game "$BROKEN_GAME" --set fault=3 --out out \
        --player '0:--corrupt tally@20'
    until_true compgen -G 'out/server/desync-*.instep'
    signal launch INT
    finish launch 1
    run 0 instep report out --game "$BROKEN_GAME"
    has out/report.html 'broken\.c:[0-9]+ in .*tally'
    run 0 instep report out
    has out/report.html '<code>tally</code>'
    has out/report.html 'give its module with --game'
}

test_the_newest_match_is_the_default() {
    refused 2 'no match under instep-logs' instep report
    run 0 instep launch --headless --players 1 --seconds 0.1
    folder=$(echo instep-logs/*)
    run 0 instep launch --headless --players 2 --seconds 0.1 --out "$folder"
    run 0 instep report
    has run.out "^wrote $folder/run-2/report.html"
    has run.err 'holds 2 matches.* not server/match.instep'
    has "$folder/run-2/report.html" '2 players'
}

test_bad_input_is_named_and_harms_no_file() {
    cp "$old_logs/arena.instep" match.instep
    echo "not a log at all, though longer than a header might be" >notes.txt
    refused 2 notes.txt instep report notes.txt
    refused 2 'would replace a log' instep report match.instep --output ./match.instep
    refused 2 'missing/page.html' instep report match.instep --output missing/page.html
    refused 2 archers instep report match.instep --game archers
    cmp match.instep "$old_logs/arena.instep"
    head -c "$(($(wc -c <match.instep) * 3 / 4))" match.instep >cut.instep
    run 0 instep report cut.instep
    has cut.html 'The log ends early'
    { head -c 3000 match.instep && echo damage && tail -c +3008 match.instep; } >damaged.instep
    run 2 instep report damaged.instep
    stands_alone damaged.html
    has damaged.html 'Part of the log is missing'
}

run_test
