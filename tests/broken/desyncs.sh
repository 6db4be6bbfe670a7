#!/usr/bin/env bash
# `instep desync` on real matches of games that hold their own state.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/../e2e/common.sh"

modules=$(dirname "$BROKEN_GAME")
cheat=8 # PORT_ENVIRONMENT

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

# One player's game scores 1,000 more on tick 100.
play_with_a_cheat() {
    use "$1"
    serve "${game[@]}" --set fault=$cheat --players 1 --tick-rate 200
    PORT_CHEAT=1 player odd
    end_after_desync odd
}

# play_corrupted MODULE FIELD
play_corrupted() {
    use "$1"
    serve "${game[@]}" --players 1 --tick-rate 200
    player odd --corrupt "$2@30"
    end_after_desync odd
}

# play_with_a_joiner MODULE FAULT
play_with_a_joiner() {
    use "$1"
    serve "${game[@]}" --set fault="$2" --players 1 --tick-rate 200
    player first
    await_play first
    player late
    end_after_desync late
}

test_a_game_that_cannot_save_gets_the_tick_the_inputs_and_the_side() {
    play_with_a_cheat port_hash
    run 1 instep desync "$log"
    has run.out '^Desync on tick 100, seat 0'
    has run.out 'the game cannot save. Giving it .save. and .load.'
    has run.out '^  seat 0 .* held '
    has run.out '^  client +Instep .* build id'
    PORT_TALKS=1 run 1 instep desync "$log" "${game[@]}" --json
    same "$(json run.out diverged) $(json run.out cause)" 'client one-side'
    has run.err '^port: starting up'
    run 2 instep desync "$log" "${game[@]}" --blame
    has run.err 'name one of its variables with --watch'
    mv "$log" alone.instep
    run 2 instep desync alone.instep "${game[@]}" --watch seed
    has run.err "put the match's log beside this one"
}

test_a_relay_s_log_of_a_tie_does_not_guess_at_the_hash_that_it_lacks() {
    use port_hash
    serve --relay --set fault=$cheat --players 2 --tick-rate 200
    PORT_CHEAT=1 player odd --seat 0
    player sound --seat 1
    await server.out 'desync-100-seat1\.instep'
    end_after_desync sound
    run 1 instep desync server "${game[@]}" --json
    has run.out "It may give the client's"
    lacks run.out 'Either the game'
    run 1 instep desync sound "${game[@]}" --json
    has run.out "gave the client's hash"
}

test_what_a_game_prints_stays_out_of_json_and_html() {
    play_with_a_cheat port_save
    export PORT_TALKS=1
    run 1 instep replay server "${game[@]}" --verify --json
    same "$(head -n 1 run.out) $(tail -n 1 run.out)" '{ }'
    has run.err '^port: starting up'
    run 0 instep replay server "${game[@]}" --dump --at 7
    same "$(head -n 1 run.out) $(tail -n 1 run.out)" '{ }'
    has run.err '^port: starting up'
    run 0 instep report server "${game[@]}" --output /dev/stdout
    lacks run.out 'starting up'
    has run.err '^port: starting up'
}

test_a_variable_is_watched_by_playing_from_tick_0() {
    need_gdb
    play_with_a_cheat port_hash
    PORT_CHEAT=1 run 1 instep desync "$log" "${game[@]}" --watch current.score
    has run.out 'left it at 1100, with the hash that the client had'
    has run.out '^It was 99 before .step.'
    has run.out "in step at .*$(line_of port.c '+ ask_the_process')$"
    lacks run.out 'So it did not'
    run 1 instep desync "$log" "${game[@]}" --watch current.score
    has run.out 'had\. So it did not'
    run 1 instep desync odd "${game[@]}" --watch 'boss->health' --json
    same "$(json run.out blame before) $(json run.out blame writes 0 value)" '99 100'
}

test_a_saved_field_is_blamed_on_the_line_that_wrote_its_global() {
    need_gdb
    play_with_a_cheat port_save
    run 1 instep desync "$log" "${game[@]}" --blame
    has run.out '^Diverged: client'
    has run.out '^Blame for score$'
    has run.out 'makes it from current.score,'
    has run.out "in step at .*$(line_of port.c '+ ask_the_process')$"
}

test_a_saved_byte_is_blamed_though_saves_differ_anyway() {
    need_gdb
    play_with_a_cheat port_both
    run 1 instep desync "$log" "${game[@]}" --blame --json
    same "$(json run.out diverged) $(json run.out cause)" 'client one-side'
    same "$(json run.out blame path), $(json run.out blame origin)" 'byte 4, current.score'
    same "$(json run.out blame writes 0 value)" 100
}

test_a_state_without_a_description_differs_in_bytes() {
    use undescribed_chain
    run 1 instep launch "${game[@]}" --headless --players 1 --tick-rate 200 --seconds 0.5 \
        --player '0:--corrupt byte0@30' --out match
    run 1 instep desync match/client-0
    has run.out '^1 byte differs$'
    run 0 instep report match "${game[@]}"
    has match/report.html 'planted on purpose'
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

test_a_save_that_leaves_something_out_is_named() {
    play_with_a_joiner port_save 11
    run 1 instep desync "$log" "${game[@]}" --json
    same "$(json run.out diverged) $(json run.out cause)" 'unknown lossy-save'
    has run.out 'most likely lossy'
    run 1 instep desync "$log" server "${game[@]}" --json
    same "$(json run.out diverged) $(json run.out cause)" 'client lossy-save'
    has run.out 'playing the match from tick 0 gives the server'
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

# relay_match COUNT: that many players, of whom the last cheats. In a tie the lowest seat writes no log.
relay_match() {
    use port_save
    serve --relay --set fault=$cheat --players "$1" --tick-rate 200
    local seat
    for ((seat = 0; seat < $1 - 1; seat++)); do
        player "fair$seat" --seat "$seat"
    done
    PORT_CHEAT=1 player odd --seat "$seat"
    end_after_desync odd
}

test_under_a_relay_the_other_side_is_the_majority() {
    relay_match 3
    run 1 instep desync "$log" "${game[@]}"
    has run.out '^  score +majority 100 +client 1100$'
    has run.out '^Diverged: client'
    lacks run.out server
}

test_a_tie_blames_nobody() {
    relay_match 2
    run 1 instep desync "$log" "${game[@]}" --json
    same "$(json run.out tick) $(json run.out diverged) $(json run.out tied)" '100 unknown ON'
    has run.out 'nobody is blamed'
    run 1 instep desync server "${game[@]}"
    has run.out '^Diverged: unknown'
    lacks run.out 'Other desyncs'
}

run_test
