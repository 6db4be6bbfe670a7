#!/usr/bin/env bash
# Each step of docs/porting.md goes as the page says, and the finished game works.
# shellcheck source=tests/examples/common.sh
source "$(dirname "$0")/common.sh"

ln -s "$1/../tests/examples/porting" build
finished=$checkout/docs/porting
page=$finished.md
game=(--game build/orchard.so)

needs_the_steps() {
    [[ -d build/step-0 ]] || exit 77
}

# shown STATUS COMMAND: the page has this command, and it prints all that the page quotes after it.
shown() {
    grep -qxF -- "\$ $2" "$page" || fail "the page lacks: $2"
    run "$1" bash -c "exec $2"
    local piece
    while IFS= read -r piece; do
        grep -qF -- "$piece" run.out || fail "'$2' did not print '$piece'"
    done < <(awk -v command="\$ $2" '/^(\$ |```)/ { quoting = $0 == command; next }
        quoting { gsub(/\.\.\./, "\n"); print }' "$page")
}

# caught STEP CHECK OPTION..., and the page says so.
caught() {
    run 1 instep synctest --game "build/step-$1.so" --json "${@:3}"
    same "$(json run.out check)" "$2"
    grep -F -- "| \`step-$1.so\` | \`$2\` |" "$page" || fail "the page says otherwise of step $1"
}

stop_and_finish() {
    local name
    signal server TERM
    for name in server "$@"; do
        finish "$name" 0
    done
}

test_the_page_quotes_the_code_as_it_is() {
    needs_the_steps
    awk '/^```/ { quoting = $0 == "```c"; next } quoting' "$page" >quoted
    has quoted single_world
    cat build/step-1.1/rules.c build/step-2.3/main.c >code
    run 1 grep -vxFf code quoted
}

test_synctest_finds_the_faults_of_step_1_one_by_one() {
    needs_the_steps
    shown 1 'instep synctest --game build/step-1.1.so'
    caught 1.1 clock --ticks 300
    caught 1.2 random --ticks 300
    caught 1.3 maths --ticks 300
    caught 1.4 unset-memory --ticks 300
    caught 1.5 second-match # though the timer comes full circle in the default 1,800 ticks
    [[ $(json run.out globals 0 name) == *next_drop* ]] || fail "the timer was not named"
    run 0 instep synctest --game build/step-1.6.so
}

test_two_compilers_agree_only_once_each_draw_has_its_statement() {
    needs_the_steps
    # Only on x86 do the two take arguments in opposite orders.
    hash gcc clang && [[ $(uname -m) == x86_64 ]] || exit 77
    for compiler in gcc clang; do
        module $compiler $compiler -O2 -ffp-contract=off build/step-1.6/{orchard,rules}.c
        module $compiler-mended $compiler -O2 -ffp-contract=off build/step-1.7/{orchard,rules}.c
    done
    shown 1 'instep synctest --game ./gcc.so --against ./clang.so'
    run 0 instep synctest --game ./gcc-mended.so --against ./clang-mended.so --ticks 300
}

test_step_1_plays_through_a_relay() {
    needs_the_steps
    shown 0 'instep launch --relay --game build/step-1.7.so --headless --seconds 2 --net wifi'
}

test_step_1_is_joined_late_and_replayed_but_not_predicted() {
    needs_the_steps
    game=(--game build/step-1.7.so)
    serve --relay --players 1
    join first "${game[@]}" --bot
    await_play first
    join late "${game[@]}" --bot --predict on
    await_event late started
    await_play late
    stop_and_finish first late
    agree server first late
    has late.out 'prediction needs'
    same "$(verified_hash server/match.instep)" "$(json late/summary.json final_hash)"
}

test_step_2_plays_in_the_stock_window_and_in_its_own_loop() {
    needs_the_steps
    export SDL_VIDEODRIVER=dummy
    serve --relay --seconds 1
    start stock instep-client "$address" --game build/step-2.1.so --out stock
    start own build/step-2.2-client "$address"
    for name in stock own server; do
        finish $name 0
    done
    agree server stock
    has own.out 'playing from'
}

test_the_arrow_keys_steer_in_the_stock_window() {
    needs_the_steps
    hash Xvfb xdotool || exit 77
    start display Xvfb -displayfd 1 -noreset -screen 0 1280x800x24 -nolisten tcp
    await display.out '^[0-9]+$'
    DISPLAY=:$(<display.out)
    export DISPLAY SDL_FRAMEBUFFER_ACCELERATION=0 SDL_RENDER_DRIVER=software
    game=(--game build/step-4.so) # the first whose baskets can be read from a log
    serve "${game[@]}" --players 1
    start player instep-client "$address" "${game[@]}" --out player
    await player/stats.csv ^second
    xdotool windowfocus --sync "$(xdotool search --sync --onlyvisible --pid "${pids[player]}")"
    until_true press_left_until_at_the_edge
    signal player TERM
    stop_and_finish player
    signal display TERM
    finish display 0
}

press_left_until_at_the_edge() {
    xdotool keydown Left && dump_latest_state && [[ $(json state.json baskets 0) =~ ^0(\.0)?$ ]]
}

# hosts_and_plays STEP: the match ends for the guest when the host quits.
hosts_and_plays() {
    needs_the_steps
    export SDL_VIDEODRIVER=dummy
    start host "build/step-$1-client" --host 0
    address=$(address_of host)
    [[ $address == 127.0.0.1:* ]] || fail "the host listens on '$address'"
    join guest --game "build/step-$1.so" --bot --net wifi
    await_play guest
    await_play guest
    signal host TERM
    finish host 0
    finish guest 0
    has host.out 'playing from'
}

test_a_host_in_globals_also_plays() {
    hosts_and_plays 2.3
}

test_a_host_in_globals_predicts_once_it_can_save() {
    hosts_and_plays 3.2
    lacks host.out 'prediction needs'
}

test_its_client_refuses_bad_arguments() {
    export SDL_VIDEODRIVER=dummy
    local arguments
    for arguments in --host '--host 65536' '--host 7x' '--host 0 --open' --public; do
        # shellcheck disable=SC2086
        refused 2 '^usage' build/orchard-client $arguments
    done
}

test_step_3_names_the_forgotten_global_and_then_repairs() {
    needs_the_steps
    shown 1 'instep synctest --game build/step-3.1.so'
    run 0 instep synctest --game build/step-3.2.so --ticks 300
    shown 1 "instep launch --game build/step-3.2.so --headless --seconds 2 --player '1:--corrupt byte8@20'"
}

test_step_4_names_a_field_and_its_line() {
    needs_the_steps
    hash gdb || exit 77
    shown 1 "instep launch --game build/step-4.so --headless --seconds 2 --player '1:--corrupt apples[0].speed@20' --out match"
    shown 1 'instep desync match/client-1/desync-20-seat1.instep --game build/step-4.so --blame'
}

test_step_5_leaves_the_game_as_it_was() {
    needs_the_steps
    shown 0 'instep synctest --game build/orchard.so --against build/step-4.so --ticks 600'
}

test_fused_floats_differ_unless_contraction_is_off() {
    grep -qw fma /proc/cpuinfo || exit 77
    module fused cc -O2 -mfma "$finished"/{orchard,rules}.c
    module unfused cc -O2 -mfma -ffp-contract=off "$finished"/{orchard,rules}.c
    run 1 instep synctest "${game[@]}" --against ./fused.so --ticks 600
    has run.out 'float contraction'
    run 0 instep synctest "${game[@]}" --against ./unfused.so --ticks 600
}

test_finished_game_passes_synctest_with_one_seat_and_long_ticks() {
    run 0 instep synctest "${game[@]}" --tick-rate 1 --max-players 1 --ticks 100
}

test_finished_game_resyncs_and_replays() {
    serve "${game[@]}" --players 2
    join faulty "${game[@]}" --seat 0 --bot --net wifi --corrupt 'apples[0].speed@20'
    await_event faulty admitted
    SDL_VIDEODRIVER=dummy start own build/orchard-client "$address"
    await_event faulty resynced
    await_play faulty
    signal server TERM
    finish server 1
    finish faulty 1
    finish own 0
    agree server faulty
    run 1 instep replay server/match.instep "${game[@]}" --verify --json # as it lists the desync
    same "$(json run.out verified)" ON
    same "$(json run.out final_hash)" "$(json server/summary.json final_hash)"
    run 1 instep desync faulty/desync-20-seat0.instep "${game[@]}" --json
    same "$(json run.out diverged) $(json run.out fields 0 path)" 'client apples[0].speed'
}

test_a_game_without_a_bot_gets_random_inputs() {
    serve "${game[@]}" --players 1
    join bot "${game[@]}" --bot
    until_true basket_has_moved
    stop_and_finish bot
}

basket_has_moved() {
    dump_latest_state && [[ ! $(json state.json baskets 0) =~ ^200(\.0)?$ ]]
}

test_a_list_past_its_capacity_is_named_live_and_in_the_replay() {
    cp "$finished"/*.[ch] .
    sed -i 's/MOST_APPLES = 32/MOST_APPLES = 1/' rules.c
    module small cc orchard.c rules.c
    serve --game ./small.so --players 1
    join bot --game ./small.so
    finish server 2
    has server.err 'list apples holds 2, past its capacity of 1'
    run 2 instep replay server/match.instep --game ./small.so --verify --json
    has run.err 'tick 31: .*list apples holds 2, past its capacity of 1'
    same "$(json run.out final_tick) $(json run.out failed_step cause)" '30 overflow'
}

run_test
