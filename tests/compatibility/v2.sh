#!/usr/bin/env bash
# Logs in format version 2, of v2/odometer.c, which CMake names in ODOMETER_MODULE. They must open
# whole in every later release, so never record them again. Each desync in them is one player's
# `step` slipping on tick 30.
logs=$(cd "$(dirname "$0")/v2" && pwd)
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/../e2e/common.sh"
game=(--game "$ODOMETER_MODULE")
export ODOMETER=

# replays LOG STATUS TICK HASH
replays() {
    run "$2" instep replay "$logs/$1" "${game[@]}" --verify --json
    same "$(json run.out final_tick) $(json run.out final_hash)" "$3 $4"
    same "$(json run.out verified) $(json run.out truncated)" "ON OFF"
    same "$(cat run.err)" ""
}

# Release 1.0 refuses a file by this number, naming both versions, before it reads anything else.
test_each_log_states_its_version() {
    local log
    for log in "$logs"/*.instep; do
        same "$(od -An -tx1 -j8 -N4 "$log")" " 02 00 00 00"
    done
}

test_a_game_that_cannot_save_replays_and_is_told_what_a_dump_needs() {
    replays unsaved.instep 1 60 00000000f87e1557
    same "$(json run.out keyframes) $(json run.out relayed)" "0 OFF"
    refused 2 'dump needs .* .save. and .load.' instep replay "$logs/unsaved.instep" --dump
    refused 2 'dump needs .* .save. and .load.' instep replay "$logs/unsaved-desync.instep" \
        "${game[@]}" --dump --side client
    ODOMETER=saves run 0 instep replay "$logs/unsaved.instep" "${game[@]}" --dump --at 10
    same "$(json run.out bytes)" 0a00000000000000f003000000000000

    run 1 instep replay "$logs/unsaved-desync.instep" "${game[@]}" --verify
    has run.out 'tick 30: seat 1 \(p1\) desynced'
    has run.err "verify the match's log"
    run 0 instep report "$logs/unsaved.instep" "${game[@]}" --output page.html
    has page.html 'Showing what differs needs'
}

test_a_log_of_states_replays_with_and_without_load() {
    ODOMETER=saves replays saved.instep 0 340 00000007420067a0
    replays saved.instep 0 340 00000007420067a0
    run 0 instep replay "$logs/saved.instep" --dump --at 200
    has run.out '"c8000000'
}

test_a_faulty_load_is_named_and_the_log_is_not_blamed() {
    local fault
    for fault in forgets:'leaves out' refuses:refused; do
        export ODOMETER=saves,${fault%:*}
        run 0 instep replay "$logs/saved.instep" "${game[@]}" --verify
        has run.out 'Verified  yes'
        has run.err ".load. ${fault#*:}"
        run 0 instep replay "$logs/saved.instep" "${game[@]}" --dump --at 250
        same "$(json run.out bytes)" fa000000000000009c5f000000000000
        has run.err ".load. ${fault#*:}"
    done
    refused 2 'though the log is sound' instep replay "$logs/relay-desync.instep" "${game[@]}" --verify
    ODOMETER=saves,forgets run 1 instep replay "$logs/relay-desync.instep" "${game[@]}" --verify
    has run.err '.load. may leave out'
}

test_a_relays_log_speaks_of_the_majority() {
    export ODOMETER=saves
    replays relay.instep 1 80 00000002cf03536d
    same "$(json run.out relayed)" ON
    run 1 instep replay "$logs/relay.instep" "${game[@]}" --verify
    has run.out "seat 2 \(p2\) desynced"
    has run.out "the majority's hash"
    lacks run.out 'the server'
    refused 2 'only playing it' instep replay "$logs/relay.instep" --dump --at 0
    run 0 instep replay "$logs/relay.instep" "${game[@]}" --dump --at 30
    mv run.out played.json
    run 0 instep replay "$logs/relay-desync.instep" --dump --side majority
    cmp run.out played.json
}

test_a_tie_blames_nobody() {
    export ODOMETER=saves
    replays tie.instep 1 60 00000001c79e88d0
    same "$(json run.out events 2 tied) $(json run.out events 2 seat)" "ON "
    ODOMETER=saves,slips run 1 instep replay "$logs/tie.instep" "${game[@]}" --verify
    has run.out 'tick 30: the players differ'
    has run.err 'no more likely to be right'

    mkdir -p match/server
    cp "$logs/tie.instep" match/server/match.instep
    cp "$logs/tie-desync.instep" match/server/desync-30-seat1.instep
    local given
    for given in match match/server/match.instep match/server/desync-30-seat1.instep; do
        run 0 instep report "$given" --output page.html
        has run.out 'Verdict: the players differ at tick 30'
        has page.html '<th>other side</th>'
        lacks page.html 'the server|desynced|no desync|The (client|other side) went wrong'
    done
}

# A relay's client on a slow link, whose log lacked the three frames before the one that crashed.
test_a_crash_is_repeated_from_the_last_logged_frame() {
    ulimit -c 0
    ODOMETER=crashes run 134 instep replay "$logs/crash.instep" "${game[@]}" --verify
    has run.out 'Verified  up to tick 26'
    run 0 instep replay "$logs/crash.instep" "${game[@]}" --verify
    has run.err 'tick 30 did not fail this time'
}

run_test
