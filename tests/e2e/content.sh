#!/usr/bin/env bash
# Files and modules that must be the same for everyone.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/common.sh"

modules=${PATH%%:*}/../tests/broken
mkdir ours theirs other
echo rooms >'ours/e1 m1.map'
echo rooms >'theirs/e1 m1.map'
echo roams >'other/e1 m1.map'
echo 1 >level.txt

test_a_player_with_other_content_is_refused_by_the_files_name() {
    serve --players 1 --seconds 0.2 --content 'ours/e1 m1.map' --content level.txt
    local client=(instep-client "$address" --headless --bot --content level.txt)
    refused 3 'another copy of e1 m1.map' "${client[@]}" --content 'other/e1 m1.map'
    refused 3 'e1 m1.map, which the client lacks' "${client[@]}"
    run 0 "${client[@]}" --content 'theirs/e1 m1.map' --out client
    finish server 0
    has server.out '"event":"refused".*another copy of e1 m1.map'
    agree server client
}

test_content_that_cannot_be_used_is_an_error_at_the_start() {
    local program
    for program in 'instep-server --port 0' 'instep-client --headless' 'instep launch --headless'; do
        # shellcheck disable=SC2086
        refused 2 'content.*cannot open missing.wad' $program --content missing.wad
        # shellcheck disable=SC2086
        refused 2 'ours: it is a folder' $program --content ours
    done
    refused 2 'two pieces of content are called e1 m1.map' \
        instep-server --port 0 --content 'ours/e1 m1.map' --content 'theirs/e1 m1.map'
    rm level.txt
    refused 2 'cannot open level.txt' instep-server --port 0 --game "$modules/level.so"
}

test_the_join_line_names_the_content() {
    start server instep-server --port 0 --out server --players 1 --seconds 0.2 \
        --content 'ours/e1 m1.map'
    await server.out '^to join: '
    run 0 bash -c "$(sed -n 's/^to join: //p' server.out) --headless --bot"
    finish server 0
}

test_launch_gives_everyone_the_content_unless_a_seat_has_its_own() {
    local launch=(instep launch --headless --players 2 --seconds 0.2 --content 'ours/e1 m1.map')
    run 0 "${launch[@]}" --content level.txt
    lacks run.err build
    run 0 "${launch[@]}" --player "1:--content 'theirs/e1 m1.map'"
    run 3 "${launch[@]}" --player "1:--content 'other/e1 m1.map'"
    has run.out 'another copy of e1 m1.map'
}

test_a_modules_content_is_checked_and_another_build_of_it_is_warned_of() {
    serve --players 2 --seconds 0.2 --game "$modules/level.so"
    echo 2 >other/level.txt
    refused 3 'another copy of level.txt' \
        env -C other instep-client "$address" --headless --game "$modules/level.so"
    join same --bot --game "$modules/level.so" --name Same
    join rebuilt --bot --game "$modules/rebuilt_level.so" --name Rebuilt
    finish same 0
    finish rebuilt 0
    finish server 0
    cat server.out server.err >server.all
    cat same.out same.err >same.all
    cat rebuilt.out rebuilt.err >rebuilt.all
    has server.all "Rebuilt .* has build [0-9a-f]{12} of the game's module"
    has rebuilt.all "this client has build [0-9a-f]{12} of the game's module"
    lacks server.all 'Same .* has build'
    lacks same.all 'has build'
}

test_a_log_names_its_content_and_a_replay_warns_of_another_copy() {
    run 0 instep launch --headless --players 1 --seconds 0.2 --game "$modules/level.so" \
        --content 'ours/e1 m1.map' --out match
    local replay=(instep replay match --game "$modules/level.so")
    run 0 "${replay[@]}" --verify --content 'theirs/e1 m1.map'
    has run.out '^Content +e1 m1.map, 6 bytes, hash 9f05b63b77d53e01$'
    same "$(<run.err)" ""
    echo 2 >level.txt
    run 0 "${replay[@]}" --content 'other/e1 m1.map'
    has run.err 'another copy of level.txt than the log'
    has run.err 'another copy of e1 m1.map than the log'
}

test_a_built_in_games_desync_says_why_its_build_ids_differ() {
    run 1 instep launch --headless --players 1 --seconds 0.5 --player '0:--corrupt ships[0].pos.x@5' \
        --out match
    lacks run.out 'has build'
    run 1 instep desync match
    has run.out 'arena is built in, so each id'
}

run_test
