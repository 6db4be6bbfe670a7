#!/usr/bin/env bash
# `instep replay` and `instep desync`, on the logs of real matches.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/common.sh"

# play STATUS OPTION...: 600 ticks for two bots, logged to m/.
play() {
    run "$1" instep launch --headless --players 2 --tick-rate 200 --seconds 3 --out m "${@:2}"
}

play_corrupted() {
    play 1 --player '1:--corrupt ships[1].pos.x@100'
}

flip_byte() {
    local byte
    byte=$(od -An -tu1 -j "$2" -N 1 "$1")
    printf '%b' "\\0$(printf %o $((byte ^ 16)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# source_line PATTERN: "broken.c:LINE" for the line of the broken game that matches.
source_line() {
    echo "broken.c:$(grep -n -- "$1" "$here/../broken/broken.c" | cut -d: -f1)"
}

need_gdb() {
    gdb -nx -batch -ex run --args true 2>&1 | grep -q 'exited normally' || exit 77
}

test_a_match_log_on_its_own_asks_for_the_desync_log() {
    play 1 --player '1:--corrupt ships[1].pos.x@100 --name Zoë'
    cp m/server/match.instep alone.instep
    run 1 instep desync alone.instep
    has run.out '^  seat 0 \(bot 0\)  held'
    has run.out '^  seat 1 \(Zoë\)    held'
    tr '\n' ' ' <run.out >unwrapped
    has unwrapped 'Give the desync log'
    lacks unwrapped 'as --game'
}

test_replay_summarises_verifies_and_dumps() {
    play 0 --seed 9 --set rocks=50 --player '0:--name "a \"b"'
    run 0 instep replay m
    has run.out '^Set-up +seed 9, 200 Hz, .*rocks=50'
    has run.out '^Ticks +0 to 600 '
    has run.out 'tick 1: seat 0 \(a "b\) joined'
    logs_are_whole m/server m/client-0 m/client-1
    same "$(json run.out final_tick) $(json run.out events 0 name)" '600 a "b'

    run 0 instep replay m/server/match.instep --dump --at 250
    same "$(json run.out ships 1 seat)" 1
    mv run.out server.json
    run 0 instep replay m/client-1/match.instep --dump --at 250
    cmp run.out server.json
    refused 2 'no tick 601; it holds ticks 0 to 600' instep replay m --dump --at 601
    run 0 instep-client --replay m --at 250 --screenshot viewer.png
    test -s viewer.png
    refused 2 'add --dump' instep replay m --at 5
    refused 2 'is for a desync log' instep replay m --dump --side client

    run 0 instep desync m/server/match.instep m/client-1/match.instep
    has run.out 'agree on all 600 ticks'
    run 0 instep desync m --json
    same "$(json run.out tick)" ''
}

test_replay_names_what_is_wrong_with_a_file() {
    play 0
    local size
    size=$(wc -c <m/server/match.instep)
    head -c $((size * 3 / 4)) m/server/match.instep >cut.instep
    run 0 instep replay cut.instep --verify --json
    has run.err 'warning: cut.instep ends early'
    same "$(json run.out verified) $(json run.out truncated)" 'ON ON'

    cp m/server/match.instep bad.instep
    flip_byte bad.instep $((size * 3 / 4))
    run 2 instep replay bad.instep --verify --json
    same "$(json run.out verified)" OFF
    has run.err "offset $(json run.out damage offset) .*last good tick is $(json run.out final_tick)$"
    run 0 instep replay bad.instep --dump --at 10

    flip_byte cut.instep 8
    refused 2 'format version 17' instep replay cut.instep
    refused 2 'not an Instep log' instep replay m/server/summary.json
    refused 2 'nothing.instep' instep desync nothing.instep
    refused 2 'folder without a match.instep' instep replay .
}

# short_match OPTION...: a server plays a few ticks alone, logging to server/.
short_match() {
    rm -f server.out
    serve --tick-rate 100 --seconds 0.05 "$@"
    await server.out '"event":"listening"'
    signal server USR1
    finish server 0
}

test_a_folder_with_several_matches_means_the_newest() {
    short_match --seed 1
    run 0 instep replay server
    same "$(cat run.err)" ''
    short_match --seed 2
    run 0 instep replay server --json
    same "$(json run.out seed)" 2
    has run.err 'holds 2 matches; reading the newest, match-2.instep, and not match.instep$'

    mkdir -p launch/{,run-2/,run-10/}server
    cp server/match-2.instep launch/run-10/server/match.instep
    cp server/match.instep launch/server
    cp server/match.instep launch/run-2/server
    touch -r launch/server/match.instep launch/*/server/match.instep
    run 0 instep desync launch
    has run.err 'newest, run-10/server/match.instep, and not run-2/server/match.instep, server/match'

    touch -d yesterday server/match-2.instep # as if match.instep had been deleted and made again
    run 0 instep replay server --json
    same "$(json run.out seed)" 1
}

test_output_that_cannot_be_written_is_an_error() {
    short_match
    local option
    for option in --dump --verify --json; do
        run 2 with_file_limit 0 bash -c "exec instep replay server $option >state.json"
        has run.out 'cannot write to standard output: File too large'
    done
}

test_desync_names_the_tick_seat_field_and_side() {
    play_corrupted
    local log
    for log in m/{server,client-1}/{desync-100-seat1,match}.instep; do
        run 1 instep desync "$log" --json
        same "$(json run.out tick) $(json run.out seat) $(json run.out diverged)" '100 1 client'
        same "$(json run.out field_count) $(json run.out fields 0 path)" '1 ships[1].pos.x'
    done
    local client
    client=$(json run.out fields 0 client)
    run 0 instep replay m/client-1/desync-100-seat1.instep --dump --side client
    same "$(json run.out ships 1 pos x)" "$client"

    run 1 instep desync m/server/match.instep
    has run.out '^From m/server/desync-100-seat1.instep'
    has run.out '^  ships\[1\]\.pos\.x  server -?[0-9.]+  client -?[0-9.]+$'
    has run.out '^  seat 1 .* held +turn -?[0-9]+, thrust (true|false)$'

    run 1 instep replay m/client-1/match.instep --verify --json
    same "$(json run.out verified) $(json run.out desyncs)" 'ON 1'
    same "$(json run.out final_hash)" "$(json m/server/summary.json final_hash)"
}

test_desync_takes_from_a_second_log_what_the_first_lacks() {
    play_corrupted
    local whole=m/client-1/desync-100-seat1.instep size
    size=$(wc -c <$whole)
    run 1 instep desync $whole --json
    until [[ $(json run.out cause) == not-rerun ]]; do # until the agreed state is cut
        size=$((size - 200))
        head -c $size $whole >cut.instep
        run 1 instep desync cut.instep --json
    done
    has run.err 'ends early'
    local other
    for other in m/server/desync-100-seat1.instep m/client-0/match.instep; do
        run 1 instep desync cut.instep $other --json
        same "$(json run.out diverged) $(json run.out fields 0 path)" 'client ships[1].pos.x'
    done
}

test_desync_finds_where_two_logs_part() {
    play_corrupted
    run 1 instep desync m/client-0/match.instep m/client-1/match.instep --json
    same "$(json run.out tick) $(json run.out fields 0 path)" '100 ships[1].pos.x'
    run 0 instep desync m/server/match.instep m/client-0/match.instep
    has run.out 'records a desync elsewhere'

    rm m/*/desync-*
    run 1 instep desync m/server/match.instep m/client-1/match.instep --json
    same "$(json run.out tick) $(json run.out seat) $(json run.out diverged)" '100 1 client'
    same "$(json run.out field_count) $(json run.out desync_log)" '0 '

    mv m first
    play 0
    refused 2 'different matches' instep desync first m
}

test_a_module_s_logs_are_read_without_its_code() {
    play 1 --game "$BROKEN_GAME" --player '1:--corrupt wind@100'
    local log=m/client-1/desync-100-seat1.instep
    run 1 instep desync $log --json
    same "$(json run.out fields 0 path) $(json run.out diverged)" 'wind unknown'
    has run.out 'give its module with --game PATH'
    run 1 instep desync $log --json --game "$BROKEN_GAME"
    same "$(json run.out diverged)" client

    run 0 instep replay m --dump --at 0
    same "$(json run.out last_id)" 0
    refused 2 'only stored states can be dumped, such as --at 0' instep replay m --dump --at 50
    refused 2 'give its module with --game PATH' instep replay m --verify
    refused 2 'has the game broken, but this program has arena' instep replay m --verify --game arena
    run 2 instep desync $log --blame
    has run.err 'blame cannot run: the game broken is not built in'
}

test_desync_reports_a_write_from_drawing_code() {
    play 1 --game "$BROKEN_GAME" --set fault=7 --set from=400
    run 1 instep desync m/client-0/match.instep --json
    same "$(json run.out diverged) $(json run.out cause)" 'client write-outside-step'
    same "$(json run.out written_outside_step 0 path)" glow
}

test_desync_reports_a_delta_time_loop() {
    play 1 --player '1:--loop delta --fps 47'
    run 1 instep desync m/client-1/match.instep --json
    same "$(json run.out diverged) $(json run.out cause)" 'client delta-time-loop'
}

test_blame_finds_the_line_that_calls_rand() {
    need_gdb
    # The client that predicts steps some ticks twice, and so draws more numbers.
    play 1 --game "$BROKEN_GAME" --set fault=4 --set from=400 --player '1:--predict on'
    run 1 instep desync m/client-1/match.instep --game "$BROKEN_GAME" --blame
    has run.out 'does not repeat itself'
    has run.out "in spawn at .*$(source_line '= rand()')$"
    has run.out '^ +mote->pos.x = rand\(\)'
    has run.out "called from step at .*$(source_line ' spawn(s, ')$"
    lacks run.out world_step
}

test_blame_finds_a_global_though_it_writes_the_value_that_was_there() {
    need_gdb
    play 1 --game "$BROKEN_GAME" --set fault=1 --player '1:--predict on'
    run 1 instep desync m/client-1/match.instep --game "$BROKEN_GAME" --blame
    has run.out '^Blame for motes\[[0-9]\]\.id$'
    has run.out "in spawn at .*$(source_line '= ++spawned')$"
}

test_blame_works_on_a_built_in_game() {
    need_gdb
    play_corrupted
    run 1 instep desync m --blame --json
    same "$(json run.out blame path) $(json run.out blame reproduced)" 'ships[1].pos.x OFF'
    has run.out '"file":.*/games/arena/'
    run 2 env PATH=/nowhere "$(command -v instep)" desync m --blame
    has run.out 'ships\[1\].pos.x'
    has run.err 'gdb is not on the PATH'
}

test_blame_says_when_step_never_wrote_the_field() {
    need_gdb
    play 1 --player '1:--corrupt star_radius@100'
    run 1 instep desync m --blame
    has run.out 'did not reproduce the bad value'
    has run.out 'step. never wrote it'
}

run_test
