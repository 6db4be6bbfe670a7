#!/usr/bin/env bash
# A server and clients started by hand: joining, leaving, coming back, and being refused.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/common.sh"

# Ends the match, and expects the server and these clients to agree on how.
end_match() {
    signal server TERM
    local name
    for name in server "$@"; do
        finish "$name" 0
    done
    agree server "$@"
}

test_comings_and_goings_end_on_one_hash() {
    serve --players 3
    start proxy instep proxy --listen 0 --to "$address" --net mobile
    local relay
    relay=$(address_of proxy)
    join steady --bot --net mobile --seat 0
    join frozen --bot --net mobile --seat 1
    address=$relay join moved --bot --seat 2
    await_play moved

    signal frozen STOP
    join late --bot --net mobile
    join watcher --spectate --net mobile
    # A new proxy sends from a new port.
    signal proxy TERM
    finish proxy 0
    start proxy instep proxy --listen "${relay#*:}" --to "$address" --net mobile

    await_event server away 1
    signal frozen CONT
    await_event server back 1
    await_event moved reconnected
    await_play watcher
    signal watcher INT
    finish watcher 0
    await_play late
    end_match steady frozen moved late
    logs_are_whole steady frozen moved late watcher
    same "$(json server/summary.json players 3 seat)" 3
    same "$(json watcher/summary.json seat)" ""
    [[ $(json moved/summary.json reconnects) -ge 1 ]] || fail "no reconnect was counted"
}

test_a_restarted_client_takes_its_seat_back() {
    serve --players 1 --max-players 1
    join first --bot
    await_event server joined 0
    until_true test -e first/seat-0.token
    same "$(stat -c %a first/seat-0.token)" 600
    signal first KILL
    finish first 137
    refused 3 'full|seat' instep-client "$address" --headless --out stranger
    start again instep-client --rejoin first --headless --bot --out again
    await_play again
    end_match again
    same "$(json again/summary.json seat)" 0
    lacks server.out '"event":"left"'
}

test_an_interrupted_client_leaves_and_stays_in_the_summary() {
    serve
    join stays --bot --seat 0
    join goes --bot --seat 1 --name Quitter
    await_event goes joined 1
    signal goes TERM
    finish goes 0
    await_event server left 1
    end_match stays
    logs_are_whole goes
    same "$(json server/summary.json players 1 name)" Quitter
    [[ $(json server/summary.json players 1 left_tick) -gt 0 ]] || fail "no left_tick"
    [[ ! -e goes/seat-1.token ]] || fail "a spent token was kept"
}

test_a_killed_server_leaves_a_message_and_whole_logs() {
    serve --players 1
    join client --bot --give-up 4
    await_play client
    signal server KILL
    finish server 137
    finish client 3
    has client.err 'server'
    has client.err '--rejoin client'
    logs_are_whole client
    run 0 instep replay server/match.instep --verify --json
    same "$(json run.out truncated)" ON
}

test_a_second_signal_does_not_wait_for_clients() {
    serve --players 1
    join client --bot
    await_event server joined 0
    signal client STOP
    signal server TERM
    signal server INT
    finish server 0
    logs_are_whole server
}

test_the_server_can_be_told_to_start_with_fewer() {
    serve --players 3 --seconds 0.5
    join client --bot
    await_event server admitted
    signal server USR1
    finish server 0
    finish client 0
    agree server client
}

test_a_password_admits_and_is_never_written() {
    INSTEP_PASSWORD=open-sesame serve --players 1 --seconds 0.5
    refused 3 INSTEP_PASSWORD instep-client "$address" --headless
    INSTEP_PASSWORD=guess refused 3 password instep-client "$address" --headless
    INSTEP_PASSWORD=open-sesame join client --bot
    finish client 0
    finish server 0
    ! grep -ra open-sesame . || fail "the password was written"
}

test_another_game_is_refused_by_name() {
    serve --game "$BROKEN_GAME"
    refused 3 broken instep-client "$address" --headless
    refused 3 'arena.*broken|broken.*arena' instep-client "$address" --headless --game arena
}

test_names_stay_text() {
    # shellcheck disable=SC2016 # it must not be expanded, here or anywhere
    local name='"},<b>%s%n\ $(id) é✓'
    serve --players 1 --seconds 0.5
    refused 2 name instep-client "$address" --headless --name $'\e[2Jred'
    refused 2 name instep-client "$address" --headless --name $'\xff\xfe'
    run 0 instep-client "$address" --headless --name "$name"
    grep -qF -- "$name" run.out || fail "the name was not printed as given"
    finish server 0
    same "$(json server/summary.json players 0 name)" "$name"
    tail -n +2 server.out | while read -r line; do
        echo "$line" >line.json
        json line.json event >/dev/null
    done
}

test_nothing_in_a_used_folder_is_overwritten() {
    mkdir server client
    echo old | tee {server,client}/{match.instep,summary.json} client/stats.csv >/dev/null
    serve --players 1 --seconds 0.2
    join client --bot
    finish server 0
    finish client 0
    same "$(cat {server,client}/{match.instep,summary.json} client/stats.csv | sort -u)" old
    same "$(json client/summary-2.json log)" client/match-2.instep
    same "$(json server/summary-2.json final_tick)" 12
}

test_the_server_says_where_it_listens_and_how_to_open_it() {
    start server instep-server --port 0
    await server.out 'waiting for 2 players'
    signal server TERM
    finish server 0
    same "$(head -n 1 server.out | sed 's/[0-9]*$//')" 'listening on 127.0.0.1:'
    has server.out '--bind 0.0.0.0'
    test -e "$(sed -n 's/^logs: //p' server.out)/summary.json"
}

# Makes a named pipe that is full, and holds it open as descriptor 7.
make_full_pipe() {
    mkfifo "$1"
    exec 7<>"$1"
    yes '' | dd of="$1" bs=4096 iflag=fullblock oflag=nonblock 2>/dev/null || true
}

# into PATH COMMAND...: runs it with both of its output streams sent there.
into() {
    exec "${@:2}" >"$1" 2>&1 7>&-
}

test_a_match_is_played_while_nobody_reads_its_output() {
    serve --players 1 --seconds 0.5
    make_full_pipe pipe
    start client into pipe instep-client "$address" --headless --bot --json --out client
    finish server 0
    await client/summary.json final_hash
    agree server client
    start reader grep -m 1 '"event":"summary"' pipe
    finish reader 0
    finish client 0
}

test_a_server_whose_output_is_never_read_plays_and_stops() {
    make_full_pipe pipe
    start server into pipe instep-server --port 0 --out server --json --seconds 0.3
    until_true test -s server/match.instep
    signal server USR1
    await server/summary.json final_hash
    logs_are_whole server
    signal server TERM
    signal server INT
    finish server 2
}

without_streams() {
    exec "$@" <&- >&- 2>&-
}

test_closed_standard_streams_harm_no_file() {
    serve --players 1 --seconds 0.3
    start client without_streams instep-client "$address" --headless --bot --out client
    finish client 0
    finish server 0
    logs_are_whole client
    same "$(head -c 7 client/stats.csv)" second,
    ! grep -ra 'connecting to' client || fail "printed text is in a file"
}

test_a_full_disk_is_an_error_at_the_end_and_a_folder_never_usable_is_a_warning() {
    serve --players 2 --seconds 0.3
    start full with_file_limit 0 instep-client "$address" --headless --bot --out full
    touch plain
    start none instep-client "$address" --headless --bot --out plain/logs
    finish server 0
    finish none 0
    same "$(grep -c warning none.err)" 1
    finish full 2
    has full.out 'cannot write full/match.instep: File too large'
    has full.out "final tick 18, hash $(json server/summary.json final_hash)"
    [[ ! -e full/summary.json ]] || fail "part of a summary was left"
}

run_test
