// How the step of archers grows with its armies.
#include "games/archers/archers.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/callgrind.h"
#include "tools/instep/bench/kit/offline_match.h"

enum {
    TICKS = 40 // two seconds, in which every archer draws and shoots once
};

static void counted_step(void *state, const instep_tick *tick) {
    static volatile int calls; // keeps the call below from becoming a jump
    archers_game.step(state, tick);
    calls = calls + 1;
}

static void play(const char *log) {
    instep_game game = archers_game;
    game.step = counted_step;
    instep_error error;
    instep_replay *replay = open_replay_of_file(log, &game);
    require(instep_replay_verify(replay, UINT64_MAX, &error) == INSTEP_OK, &error);
    instep_replay_close(replay);
}

// Returns the instructions of a tick. The march to battle is played here and only the battle is
// logged, since the march would be slow under valgrind.
static figure count(uint32_t units, instep_error *error) {
    offline_match *match = offline_match_of_battle(units);
    offline_match_record(match, TICKS);
    const callgrind_plan plan = {step_benchmark.name, match->path.text,
                                 (const char *const[]){"counted_step", NULL},
                                 (const char *const[]){NULL}};
    callgrind_counts result = {0};
    const bool known = callgrind_count(&plan, &result, error) == INSTEP_OK;
    offline_match_destroy(match);
    return (figure){known, (double)result.instructions / TICKS};
}

static void run(sheet *s) {
    instep_error error;
    const figure few = count(2000, &error);
    const figure many = few.known ? count(20000, &error) : few;
    sheet_add(s, (row){"2,000 units", "instructions a unit", "", 0,
                       .ours = {few.known, few.value / 2000}});
    sheet_add(s, (row){"20,000 units",
                       "instructions a unit",
                       "",
                       0,
                       {many.known, many.value / 20000},
                       .target = figure_of(1000)});
    sheet_add(s, (row){"20,000 units",
                       "instructions, against 2,000 units",
                       "x",
                       1,
                       {many.known, many.known ? many.value / few.value : 0},
                       .target = figure_of(12)});
    if (!many.known) {
        sheet_note(s, "Not measured: %s.", error.message);
    }
}

const benchmark step_benchmark = {"step", "the step of archers in battle (valgrind)", run, play};
