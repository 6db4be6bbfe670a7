#!/usr/bin/env bash
# `instep launch`: real matches, the closing table, and how its processes end.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/common.sh"

# Runs, as printed, the command below the line of FILE that matches PATTERN.
run_printed() {
    run "$1" bash -c "$(grep -A 1 -E "$3" "$2" | tail -n 1)"
}

# Starts a match with no end, waits for play, and lists its processes in $family, server first.
launch_endless() {
    start launch instep launch --headless --out out "$@"
    await_play out/client-0
    read -ra family <<<"$(cat "/proc/${pids[launch]}/task/${pids[launch]}/children")"
}

has_ended() {
    [[ ! -e /proc/$1 ]] || grep -qs '^State:.*zombie' "/proc/$1/status"
}

family_is_gone() {
    local id
    for id in "${family[@]}"; do
        has_ended "$id" || return 1
    done
}

test_any_frame_rate_ends_on_one_hash_over_a_mobile_link() {
    start launch instep launch --headless --net Mobile --seconds 2 --out "it's here" \
        --player '1:--fps 30' --player '2:--fps 60' --player '3:--fps 144'
    finish launch 0
    agree "it's here"/{server,client-{0..3}}
    logs_are_whole "it's here"/{server,client-{0..3}}
    hash=$(json "it's here/server/summary.json" final_hash)
    same "$(grep -cE "^(server|seat [0-3] +mobile) .* 120  $hash" launch.out)" 5
    has launch.out '^Verdict: in sync'
    run_printed 0 launch.out 're-simulate'
    has run.out "$hash"
    same "$(head -n 1 "it's here/client-0/stats.csv")" \
        "second,tick,behind_ticks,rtt_ms,input_delay_ms,felt_delay_ms,stalls,late_inputs,bytes_up,\
bytes_down,jitter_ms,loss_up_percent,loss_down_percent,buffered_ticks"
    same "$(awk -F , '{ print NF }' "it's here/client-0/stats.csv" | sort -u)" 14
    run_printed 0 launch.out 'web page'
    has "it's here/report.html" 'Injected link: mobile.*From its own log'
}

test_an_awful_link_ends_on_one_hash() {
    run 0 instep launch --headless --net awful --seconds 2 --out out
    agree out/{server,client-{0..3}}
}

test_classic_lockstep_ends_on_one_hash() {
    run 0 instep launch --headless --late wait --net wifi --seconds 1 --players 2 --out out
    agree out/{server,client-{0,1}}
}

test_the_lesson_tells_each_loops_fate() {
    run 1 instep launch --headless --lesson --seconds 3 --out out
    has run.out '^seat 0 .* in sync'
    has run.out '^seat 1 .* [0-9]+ ticks behind'
    has run.out '^seat 2 .* desynced at tick [0-9]+, not repaired'
    agree out/{server,client-0}
    same "$(json out/client-1/summary.json desyncs)" 0
}

test_a_desync_is_repaired_and_explained() {
    launch_endless --players 2 --net mobile --player '1:--corrupt ships[1].pos.x@60'
    await launch.out '^  seat 1: '
    until_true compgen -G 'out/server/desync-*.instep'
    signal launch INT
    finish launch 1
    agree out/{server,client-{0,1}}
    has launch.out '^seat 1 .* desynced at tick 60, repaired'
    same "$(json out/client-1/summary.json first_desync_tick)" 60
    run 1 bash -c "$(grep -A 1 'To explain' launch.out | tail -n 1) --json"
    same "$(json run.out tick) $(json run.out seat) $(json run.out diverged)" "60 1 client"
    same "$(json run.out fields 0 path)" 'ships[1].pos.x'
    same "$(grep -c '"path"' run.out)" 1
}

test_an_unknown_field_stops_the_launch() {
    run 2 instep launch --headless --players 2 --player '1:--corrupt boats[1].x@60'
    has run.err 'seat 1: .*boats'
}

test_ctrl_c_leaves_whole_logs_and_no_process() {
    launch_endless --players 2
    signal launch INT
    finish launch 0
    family_is_gone || fail "a process is left"
    agree out/{server,client-{0,1}}
    logs_are_whole out/{server,client-{0,1}}
}

test_the_others_play_on_without_a_killed_client() {
    launch_endless --players 2
    kill -KILL "${family[2]}"
    await launch.err 'seat 1 died .*the others play on'
    await_play out/client-0
    await_play out/client-0
    signal launch INT
    finish launch 3
    family_is_gone || fail "a process is left"
    has launch.out '^seat 1 .* no report: died \(Killed\) at [0-9.]+ s$'
    run 0 instep report out
    has out/report.html "<td>$(printf %.1f "$(json out/losses.json losses 0 second)" | cut -d . -f 1)\\..*died.*Its process died \\(Killed\\)"
    lacks out/report.html 'marked it away'
    agree out/{server,client-0}
    logs_are_whole out/{server,client-0}
}

test_losing_the_last_client_ends_the_match() {
    launch_endless --players 1
    kill -KILL "${family[1]}"
    finish launch 3
    has launch.err 'seat 0 died .*ending the match'
    logs_are_whole out/server
}

test_a_killed_server_ends_the_launch() {
    launch_endless --players 2
    kill -KILL "${family[0]}"
    finish launch 3
    family_is_gone || fail "a process is left"
    has launch.err 'the server died'
    has launch.out '^Verdict: the server died \(Killed\) at '
    logs_are_whole out/client-0
}

test_a_hung_server_is_named_and_ctrl_c_still_works() {
    start launch instep launch --headless --players 1 --game "$BROKEN_GAME" --set fault=13 \
        --tick-rate 500 --out out
    await launch.err 'the server: .*not responding on tick 130'
    read -ra family <<<"$(cat "/proc/${pids[launch]}/task/${pids[launch]}/children")"
    signal launch INT
    finish launch 3
    family_is_gone || fail "a process is left"
    lacks launch.err died
    has launch.out '^server .* not responding on tick 130$'
    has launch.out '^Verdict: the server was not responding on tick 130'
    tail -n 2 launch.out >last.out
    has last.out '^  to repeat it: .*instep replay out/server/match.instep'
    run 0 instep report out
    has out/report.html 'Verdict:</b> the server was not responding on tick 130'
    has out/report.html '<td>the server</td><td><b class="hang">'
    lacks out/report.html 'went silent|Nothing out of'
    same "$(cat launch.out launch.err | grep -c -- 'instep replay')" 2
}

test_a_crash_leads_every_verdict() {
    ulimit -c 0
    run 3 instep launch --headless --players 1 --game "$BROKEN_GAME" --set fault=12 \
        --tick-rate 500 --out out
    has run.out '^Verdict: .step. crashed on tick 130'
    for given in out out/server/match.instep; do
        run 0 instep report "$given" --output page.html
        has run.out '^Verdict: .step. crashed on tick 130'
        has page.html '<td>the server</td><td><b class="failure">.*crashed on tick 130'
        lacks page.html 'Nothing out of|ends early'
    done
}

test_a_client_s_crash_leads_the_verdict() {
    ulimit -c 0
    cat >own <<'SCRIPT'
#!/bin/sh
FRAGILE=abort exec instep-client "$@" --game "$GAME" >/dev/null
SCRIPT
    chmod +x own
    export GAME=${BROKEN_GAME%/*}/fragile.so
    run 3 instep launch --headless --client ./own --game "$GAME" --players 1 --tick-rate 200 --out out
    has run.out "^Verdict: .step. crashed on tick [0-9]+ .*in seat 0's client"
    has run.out '^  to repeat it: .*out/client-0/match.instep'
    run 0 instep report out/client-0
    has out/client-0/match.html '<td>seat 0[^<]*</td><td><b class="failure">'
}

test_the_rest_start_without_a_client_that_is_lost_in_the_lobby() {
    cat >own <<'SCRIPT'
#!/bin/sh
[ "$3" = 1 ] && kill -KILL $$
exec instep-client "$@" >/dev/null
SCRIPT
    chmod +x own
    launch_endless --client ./own --players 3
    await_play out/client-2
    signal launch INT
    finish launch 3
    has launch.out '^seat 1 .* never played: died \(Killed\)$'
    has launch.out '^Verdict: nobody desynced; 2 in sync, 1 never played'
    run 0 instep report out
    has out/report.html 'class="absent">absent.*It never played: died'
}

test_a_load_timeout_of_the_last_player_ends_the_launch_with_its_cause() {
    cat >own <<'SCRIPT'
#!/bin/sh
FRAGILE=load exec instep-client "$@" --game "$GAME"
SCRIPT
    chmod +x own
    export GAME=${BROKEN_GAME%/*}/fragile.so
    run 3 instep launch --headless --client ./own --game "$GAME" --players 1 --load-timeout 1 --out out
    has run.out '^Verdict: the match never started; seat 0: it had not loaded .*load timeout'
    run 0 instep report out
    has out/report.html 'It never played: it had not loaded .*load timeout'
    lacks out/report.html 'Nothing out of|no figures'
}

test_the_report_follows_a_client_that_rejoins() {
    launch_endless --players 2
    await_play out/client-1
    kill -KILL "${family[2]}"
    await launch.err 'seat 1 died'
    start again instep-client --rejoin out/client-1 --headless --bot --rtt 123
    await out/client-1/stats-2.csv '^[0-9]'
    signal launch INT
    finish launch 3
    finish again 0
    run 0 instep report out
    has out/report.html ', after rejoining'
    has out/report.html 'injected link became: 123 ms|Injected link: 123 ms'
}

test_a_hung_client_is_named_and_not_waited_for() {
    cat >own <<'SCRIPT'
#!/bin/sh
[ "$3" = 0 ] && exec instep-client "$@" >/dev/null
instep-client "$@" >/dev/null
rm "$5/summary.json" "$5/match.instep"
trap 'trap "exit 2" TERM' TERM
echo '{"event": "warning", "tick": 7, "text": "not responding on tick 7"}'
while :; do sleep 0.05; done
SCRIPT
    chmod +x own
    run 3 instep launch --headless --client ./own --players 2 --seconds 0.2 --out out
    has run.out '^seat 1 .* not responding on tick 7$'
    has run.out '^Verdict: 1 in sync, 1 not responding'
}

into_pipe() {
    exec "$@" >pipe 2>&1 7>&-
}

test_a_launch_plays_and_stops_while_nobody_reads_its_output() {
    mkfifo pipe
    exec 7<>pipe
    yes '' | dd of=pipe bs=4096 iflag=fullblock oflag=nonblock 2>/dev/null || true
    start launch into_pipe instep launch --headless --players 1 --out out
    await_play out/client-0
    signal launch INT
    await out/launch.txt '^Verdict: in sync'
    start reader grep -m 1 'instep report' pipe
    finish reader 0
    finish launch 0
}

test_a_killed_launch_takes_its_processes_with_it() {
    launch_endless --players 2
    signal launch KILL
    finish launch 137
    until_true family_is_gone
    logs_are_whole out/{server,client-0}
}

test_closing_your_window_ends_the_match() {
    command -v Xvfb xdotool | grep -c . | grep -qx 2 || exit 77
    start display Xvfb -displayfd 1 -noreset -screen 0 1280x720x24
    await display.out '^[0-9]+$'
    DISPLAY=:$(cat display.out)
    export DISPLAY
    start launch instep launch --players 2 --out out --player 'all:--fps 10'
    await_play out/client-0
    xdotool windowfocus --sync "$(xdotool search --name 'seat 0: you')" key Escape
    finish launch 0
    has launch.out '^seat 0 .* in sync until it left'
    agree out/{server,client-1}
    logs_are_whole out/client-0
    signal display TERM
    finish display 0
}

test_many_bots_share_processes_and_table_rows() {
    run 0 instep launch --headless --players 24 --seconds 1 --tick-rate 20 --out out \
        --player '9:--net lan'
    has run.out '^20 more +various .* in sync'
    agree out/{server,client-{0,9,10,23}}
    same "$(json out/server/summary.json players 23 name)" "bot 23"
}

test_a_module_plays_and_its_printed_command_loads_it() {
    start launch instep launch --headless --game "$BROKEN_GAME" --players 2 --seconds 0.5
    finish launch 0
    agree instep-logs/*-launch/{server,client-{0,1}}
    run_printed 0 launch.out 're-simulate'
}

test_a_users_client_gets_the_documented_arguments() {
    cat >own <<'SCRIPT'
#!/bin/sh
echo "given $*"
instep-client "$@" >/dev/null && rm "$5/summary.json"
[ "$3" = 0 ] || rm "$5/match.instep"
SCRIPT
    chmod +x own
    run 0 instep launch --headless --client ./own --players 2 --net lan --seconds 0.5 --out out \
        --player '1:--name "a b"'
    has run.out 'seat 0: given 127.0.0.1:[0-9]+ --seat 0 --out out/client-0 --bot --headless$'
    has run.out 'seat 1: given .* --headless --name a b$'
    has run.out "^seat 0 +lan .* $(json out/server/summary.json final_hash)  in sync"
    has run.out '^seat 1 .* no report'
    refused 2 'cannot run ./missing' instep launch --headless --client ./missing
    refused 3 'seat 0 exited with status 1 before' instep launch --headless --players 1 --client false
}

test_a_users_client_that_is_cut_off_leaves_the_others_playing() {
    cat >own <<'SCRIPT'
#!/bin/sh
[ "$3" = 0 ] && exec instep-client "$@" >/dev/null
instep-client "$@" >/dev/null &
until [ -e lose ]; do sleep 0.05; done
kill -KILL $!
echo '{"final_tick": 30, "final_hash": "00", "error": "lost the server"}' >"$5/summary.json"
exit 3
SCRIPT
    chmod +x own
    launch_endless --client ./own --players 2
    touch lose
    await launch.err 'seat 1 exited with status 3; the others play on'
    await_play out/client-0
    signal launch INT
    finish launch 3
    has launch.out '^seat 1 .* cut off at tick 30$'
    has launch.out '^Verdict: nobody desynced; 1 in sync, 1 cut off'
}

test_the_command_and_the_table_are_saved_without_secrets() {
    cat >own <<'SCRIPT'
#!/bin/sh
exec instep-client "$1" "$2" "$3" "$4" "$5" --bot --headless >/dev/null
SCRIPT
    chmod +x own
    INSTEP_PASSWORD=hunter2 run 0 instep launch --headless --client ./own --players 1 --seconds 0.2 \
        --out "a b" --player '0:--Token t0ps3cr3t --pass=swordfish -x hunter2 --team red'
    same "$(head -n 1 'a b/launch.txt')" "instep launch --headless --client ./own --players 1 \
--seconds 0.2 --out 'a b' --player '0:--Token SECRET --pass=SECRET -x SECRET --team red'"
    same "$(sed 1,2d 'a b/launch.txt')" "$(sed -n '/ final hash /,/^Verdict/p' run.out)"
}

test_a_remote_seat_is_left_for_the_printed_command() {
    start launch instep launch --headless --players 2 --remote 1 --bind 127.0.0.1 --port 0 \
        --seconds 0.5 --out out
    await launch.out '^to join: '
    until_true test -e out/client-0/seat-0.token
    run 0 bash -c "$(sed -n 's/^to join: //p' launch.out) --headless --bot --out friend"
    finish launch 0
    agree out/server out/client-0 friend
    has launch.out '^seat 1 +remote +[0-9]+ ms +[0-9]+ +[0-9.]+ +[0-9.]+ '
    same "$(json out/server/summary.json players 1 seat)" 1
    has out/server/summary.json '"bytes_down_per_s":\s*[1-9]'
}

test_a_second_launch_keeps_the_first_ones_logs() {
    run 0 instep launch --headless --players 1 --seconds 0.1 --out out
    run 0 instep launch --headless --players 1 --seconds 0.2 --out out
    same "$(json out/server/summary.json final_tick)" 6
    same "$(json out/run-2/server/summary.json final_tick)" 12
}

test_play_goes_on_in_a_folder_that_cannot_be_written() {
    touch file
    run 0 instep launch --headless --players 1 --seconds 0.5 --out file/out
    has run.err 'warning: .*file'
    has run.out '^Verdict: in sync'
}

test_play_goes_on_when_the_disk_fills() {
    # Only the launch's own processes are limited, to files of 1 KiB.
    run 2 with_file_limit 1 instep launch --headless --players 1 --seconds 2.5 --out out
    has run.out 'warning: .*match.instep'
    has run.out '^Verdict: in sync'
}

run_test
