#!/usr/bin/env bash
# A server with no game, and games that live in globals or cannot save.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/common.sh"

modules=${PATH%%:*}/../tests/broken
launch=(instep launch --relay --headless --tick-rate 200 --seconds 0.6 --out match)

# Runs each command that the launch printed, but the one that needs a window.
printed_commands_work() {
    local line status
    sed -n 's/^  \(instep \)/\1/p' run.out >commands
    same "$(wc -l <commands)" 3
    while read -r line; do
        status=1 # for the desync
        [[ $line != 'instep report'* ]] || status=0
        run $status bash -c "$line"
        cat run.out >>commands.out
    done <commands
    has commands.out '^Verified +yes'
}

test_a_relay_takes_its_game_from_the_first_player_who_fits() {
    echo 1 >level.txt
    serve --relay --players 2 --seconds 0.2 --set units=9 --set units=50 --content level.txt
    local client=(instep-client "$address" --headless)
    refused 2 'arena has no setting "units"' "${client[@]}" --game arena --content level.txt
    refused 3 'level.txt, which the client lacks' "${client[@]}" --game archers
    run 0 "${client[@]}" --game archers --content level.txt --bots 2 --out bots
    finish server 0
    same "$(json server/summary.json game)" archers
    agree server bots/client-0 bots/client-1
    logs_are_whole server
    run 0 instep replay server
    has run.out 'units.50'
}

test_a_relay_that_nobody_joined_has_no_game_and_no_hash() {
    serve --relay
    signal server TERM
    finish server 0
    has server.out '"final_hash":null.*"game":null'
}

test_wrong_uses_are_declined_with_the_reason() {
    refused 2 'give --game to the players' instep-server --port 0 --relay --game arena
    refused 2 'set units: ' instep-server --port 0 --relay --set units=many
    serve --relay
    run 2 instep-client "$address" --bots 2 --game "$modules/port_both.so"
    has run.err 'port is a .single_world. game'
    signal server TERM
    finish server 0
}

test_launch_names_the_odd_one_out() {
    run 1 "${launch[@]}" --players 3 --player '0:--corrupt ships[0].pos.x@20'
    has run.out '^server .* the relay$'
    has run.out '^seat 0 .* desynced at tick 20, repaired$'
    has run.out '^Verdict: 2 in sync, 1 desynced and repaired'
    lacks run.out 'may not verify'
    printed_commands_work
}

test_launch_blames_nobody_for_a_tie() {
    run 1 "${launch[@]}" --players 2 --player '1:--corrupt ships[0].pos.x@20'
    same "$(grep -c '^seat .* in a tie from tick 20$' run.out)" 2
    has run.out '^Verdict: the players differed from tick 20'
    lacks run.out "desynced|watching|seat .'s"
    has run.out '^To re-simulate .*may not verify'
    printed_commands_work
    has match/report.html 'To re-simulate .*may not verify'
}

test_launch_warns_once_of_another_build() {
    echo 1 >level.txt
    run 0 "${launch[@]}" --players 2 --game "$modules/level.so" \
        --player "1:--game '$modules/rebuilt_level.so'"
    same "$(grep -c 'has build' run.err)" 1
}

test_launch_tells_of_a_final_desync() {
    cat >client <<END
#!/bin/sh
[ "\$3" != 1 ] || export PORT_CHEAT=1
exec instep-client "\$@" --game '$modules/port_hash.so'
END
    chmod +x client
    run 1 "${launch[@]}" --players 3 --game "$modules/port_hash.so" --set Fault=8 --client ./client
    has run.out '^seat 1 .* desynced at tick 100, not repaired'
    has run.out '^Verdict: 2 in sync, 1 desynced\.'
    printed_commands_work
    run 1 instep replay match/client-1 --game "$modules/port_hash.so" --verify
    lacks run.err 'not deterministic'
}

run_test
