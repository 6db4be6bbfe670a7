#!/usr/bin/env bash
# Each step of docs/porting.md fails as the page says, and the finished game works.
# shellcheck source=tests/examples/common.sh
source "$(dirname "$0")/common.sh"

built=$1/../tests/examples/porting
finished=$checkout/docs/porting
game=(--game "$built/orchard.so")

needs_the_steps() {
    [[ -d $built/step-0 ]] || exit 77
}

# caught STEP CHECK FIELD, and the page says so.
caught() {
    run 1 instep synctest --game "$built/step-$1.so" --json
    same "$(json run.out check) $(json run.out fields 0 path)" "$2 $3"
    grep -F -- "| \`$2\` | \`$3\` |" "$finished.md" || fail "the page says otherwise of step $1"
}

test_synctest_finds_the_fault_that_each_step_leaves() {
    needs_the_steps
    caught 1 clock 'apples[0].x'
    caught 2 random 'apples[0].x'
    caught 3 maths 'apples[0].sway'
    caught 4 unset-memory 'apples[0].golden'
    caught 5 restore rng.state
    run 0 instep synctest --game "$built/step-6.so"
}

test_two_compilers_agree_only_after_step_7() {
    needs_the_steps
    # Only on x86 do the two take arguments in opposite orders.
    hash gcc clang && [[ $(uname -m) == x86_64 ]] || exit 77
    for compiler in gcc clang; do
        module $compiler-6 $compiler -ffp-contract=off "$built"/step-6/{orchard,rules}.c
        module $compiler-7 $compiler -ffp-contract=off "$built"/step-7/{orchard,rules}.c
    done
    run 1 instep synctest --game ./gcc-6.so --against ./clang-6.so
    has run.out 'argument evaluation order'
    run 0 instep synctest --game ./gcc-7.so --against ./clang-7.so
}

test_fused_floats_differ_unless_contraction_is_off() {
    grep -qw fma /proc/cpuinfo || exit 77
    module fused cc -O2 -mfma "$finished"/{orchard,rules}.c
    module unfused cc -O2 -mfma -ffp-contract=off "$finished"/{orchard,rules}.c
    run 1 instep synctest "${game[@]}" --against ./fused.so
    has run.out 'float contraction'
    run 0 instep synctest "${game[@]}" --against ./unfused.so
}

test_finished_game_passes_synctest() {
    run 0 instep synctest "${game[@]}" --seed 7
    has run.out '^No desync'
    run 0 instep synctest "${game[@]}" --tick-rate 1 --max-players 1 --ticks 100
}

test_finished_game_resyncs_and_replays() {
    serve "${game[@]}" --players 2
    join faulty "${game[@]}" --seat 0 --bot --net wifi --corrupt 'apples[0].speed@20'
    await_event faulty admitted
    SDL_VIDEODRIVER=dummy start own "$built/orchard-client" "$address"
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
    signal server TERM
    finish server 0
    finish bot 0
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
