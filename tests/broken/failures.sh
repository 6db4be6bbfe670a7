#!/usr/bin/env bash
# A `step` that crashes, hangs or overflows a list in a real server or client, and the command that
# the program then prints.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/../e2e/common.sh"

ulimit -c 0
ulimit -S -s 2048
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:handle_segv=0 UBSAN_OPTIONS=${UBSAN_OPTIONS:-}:handle_segv=0
cp "$(dirname "$BROKEN_GAME")/fragile.so" "the game's.so"
game=(--game "./the game's.so")

# serve_failing HOW: starts a server that fails in that way, and a bot.
serve_failing() {
    rm -rf server server.out
    FRAGILE=$1 serve "${game[@]}" --players 1 --tick-rate 200
    join client "${game[@]}" --bot
}

stop_client() {
    signal client KILL
    finish client 137
}

# start_printed NAME HOW LABEL: starts, as "run", the command that NAME printed after the label.
start_printed() {
    local command
    command=$(sed -n "s/^  $3: *//p" "$1.err" | tail -n 1)
    [[ -n $command ]] || fail "$1 printed no command"
    FRAGILE=$2 start run bash -c "exec $command"
}

# repeats NAME HOW STATUS: the printed command fails with that status, on the very same state.
repeats() {
    start_printed "$1" "$2" 'to repeat it'
    finish run "$3"
    has run.err "^$(grep -m 1 '^failing with' "$1.err")$"
}

test_a_crash_of_any_kind_on_the_server_is_repeated() {
    local kind how status words
    for kind in 'fault 139 segmentation' 'stack 139 segmentation' 'abort 134 abort' 'exit 7 it.called.exit'; do
        read -r how status words <<<"$kind"
        serve_failing "$how"
        finish server "$status"
        stop_client
        has server.err "^instep-server: .step. crashed on tick 20 \\($words"
        tail -n 1 server.err | grep -q '^  under a debugger: gdb ' || fail "those were not its last words"
        repeats server "$how" "$status"
    done
    run 0 instep replay server --verify "${game[@]}" --json
    has run.err 'tick 20 did not fail this time'
    same "$(json run.out final_tick) $(json run.out failed_step cause)" '19 exit'
}

test_the_debugger_stops_in_the_game() {
    gdb -nx -batch -ex run --args true 2>&1 | grep -q 'exited normally' || exit 77
    serve_failing fault
    finish server 139
    stop_client
    DEBUGINFOD_URLS='' start_printed server fault 'under a debugger'
    finish run 0
    has run.out 'SIGSEGV'
    has run.out 'fragile\.c:[0-9]+'
}

test_an_overflow_is_repeated() {
    serve_failing overflow
    finish server 2
    finish client 2
    has server.err 'tick 20.*items'
    repeats server overflow 2
    has run.err 'tick 20: .*items'
    has run.out '^Verified  up to tick 19,'
}

test_the_debugger_stops_where_a_list_overflows() {
    gdb -nx -batch -ex run --args true 2>&1 | grep -q 'exited normally' || exit 77
    serve_failing overflow
    finish server 2
    finish client 2
    DEBUGINFOD_URLS='' start_printed server overflow 'under a debugger'
    finish run 0
    has run.out 'until items_count passes 4'
    has run.out '^New value = 5$'
    has run.out 'fragile\.c:[0-9]+'
    [[ ! -e server/match.instep.gdb ]] || fail "the script was left behind"
    refused 2 'does not exist yet' instep replay server --verify --gdb-script server/match.instep
}

test_a_client_s_failure_is_repeated_in_any_loop() {
    serve "${game[@]}" --players 1 --tick-rate 200
    local kind how status options
    for kind in 'fault 139 --predict=off' 'fault 139 --predict=on' 'overflow 2 --loop=delta' 'abort 134 --loop=delta'; do
        read -r how status options <<<"$kind"
        FRAGILE=$how join client "${game[@]}" --bot "$options"
        finish client "$status"
        repeats client "$how" "$status"
    done
}

test_a_hang_is_named_and_a_second_signal_ends_it() {
    serve_failing hang
    await server.err '^instep-server: warning: not responding on tick 20$'
    await server.out '"event":"warning".*"tick":20,.*not responding'
    signal server TERM
    signal server INT
    finish server 2
    has server.err 'stopped while not responding on tick 20$'
    start_printed server hang 'to repeat it'
    await run.err "^$(grep '^failing with' server.err)$"
    signal run TERM
    finish run 143
}

test_a_second_signal_saves_the_step_that_a_client_hangs_in() {
    serve "${game[@]}" --players 1 --tick-rate 200
    FRAGILE=hang join client "${game[@]}" --bot --predict off
    await client.err '^failing with'
    signal client TERM
    signal client INT
    finish client 2
    has client.err 'stopped while not responding on tick [0-9]+$'
    run 0 instep replay client --json
    same "$(json run.out failed_step cause)" hang
}

# A tree of this state's values would take over 100 MB.
test_a_large_state_is_dumped_in_little_memory() {
    serve "${game[@]}" --set ballast=1000000
    signal server TERM
    finish server 0
    local limit='ulimit -d 40000'
    if ! bash -c "$limit; exec instep --version" &>/dev/null; then # a sanitizer maps far more
        limit='ASAN_OPTIONS+=:hard_rss_limit_mb=120:quarantine_size_mb=1'
    fi
    run 0 bash -c "$limit; exec instep replay server --dump"
    same "$(tr -cd , <run.out | wc -c)" 1000001
}

run_test
