// How the step of archers grows with its armies.
#include "games/archers/archers.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/callgrind.h"
#include "tools/instep/bench/kit/recording.h"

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
    instep_replay *replay = recording_replay(log, &game);
    insist(instep_replay_verify(replay, UINT64_MAX, &error) == INSTEP_OK, &error);
    instep_replay_close(replay);
}

// Instructions a tick. The armies march to battle here, where it is quick.
static figure count(uint32_t units, instep_error *error) {
    recording *rec = recording_of_battle(units);
    recording_play(rec, TICKS);
    const callgrind_plan plan = {step_benchmark.name, rec->path.text,
                                 (const char *const[]){"counted_step", NULL},
                                 (const char *const[]){NULL}};
    callgrind_counts got = {0};
    const bool known = callgrind_count(&plan, &got, error) == INSTEP_OK;
    recording_destroy(rec);
    return (figure){known, (double)got.instructions / TICKS};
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
                       .target = is(1000)});
    sheet_add(s, (row){"20,000 units",
                       "instructions, against 2,000 units",
                       "x",
                       1,
                       {many.known, many.known ? many.value / few.value : 0},
                       .target = is(12)});
    if (!many.known) {
        sheet_note(s, "Not measured: %s.", error.message);
    }
}

const benchmark step_benchmark = {"step", "the step of archers in battle (valgrind)", run, play};
