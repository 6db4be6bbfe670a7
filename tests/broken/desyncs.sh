#!/usr/bin/env bash
# `instep desync` on real matches of games that hold their own state.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/../e2e/common.sh"

modules=$(dirname "$BROKEN_GAME")

need_gdb() {
    gdb -nx -batch -ex run --args true 2>&1 | grep -q 'exited normally' || exit 77
}

# line_of FILE PATTERN: "FILE:LINE" for the line of a test game that matches.
line_of() {
    echo "$1:$(grep -nF -- "$2" "$here/../broken/$1" | cut -d: -f1)"
}

use() {
    game=(--game "$modules/$1.so")
}

# player NAME OPTION...
player() {
    join "$1" "${game[@]}" --bot --predict off "${@:2}"
}

# Waits for NAME's first desync log, which becomes $log, and ends the match.
end_after_desync() {
    await "$1.out" 'desync-[0-9]+-[a-z0-9]+\.instep'
    log=$(grep -oEm 1 "$1/desync-[0-9]+-[a-z0-9]+\\.instep" "$1.out" | head -n 1)
    signal server TERM
    local name
    for name in "${!pids[@]}"; do
        wait "${pids[$name]}" || true
        unset "pids[$name]"
    done
}

# play_corrupted MODULE FIELD
play_corrupted() {
    use "$1"
    serve "${game[@]}" --players 1 --tick-rate 200
    player odd --corrupt "$2@30"
    end_after_desync odd
}

test_a_saved_field_is_followed_into_a_block_that_the_tick_allocates() {
    need_gdb
    play_corrupted described_chain 'links[0]'
    run 1 instep desync "$log" "${game[@]}" --blame
    has run.out "in push at .*$(line_of chain.c '*added = ')$"
    lacks run.out 'malloc'
    run 1 instep desync "$log" "${game[@]}" --watch 'links[7]'
    has run.out 'never wrote it'
    run 2 instep desync "$log" "${game[@]}" --watch 'links[70]'
    has run.err 'links takes an index from .0. to .39.'
}

test_a_load_that_forgets_something_is_named() {
    use described_chain
    serve "${game[@]}" --set fault=1 --players 1 --tick-rate 200
    player odd --corrupt 'links[0]@30'
    end_after_desync odd
    run 1 instep desync "$log" "${game[@]}" --json
    same "$(json run.out cause)" lossy-save
    has run.out 'is not the same when it is saved again'
}

run_test
