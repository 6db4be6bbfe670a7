// What one player's troubles cost the others.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/quartet.h"

static void run(sheet *s) {
    const quartet_plan healthy = {
        .link = rig_link("broadband"), .settle_s = 10, .spare_fourth = true};
    const quartet_result control = quartet_play(&healthy);
    sheet_add(s, (row){"healthy", "frames lost", "%", 3, .ours = is(control.stall_percent)});

    const instep_link awful = rig_link("awful");
    quartet_plan plan = healthy;
    plan.fourth_link = &awful;
    sheet_add(s, (row){"on awful", "frames lost", "%", 3, is(quartet_play(&plan).stall_percent),
                       .peer = is(68), is(0.1)});

    // The same seeds, so the three lose the same datagrams as they did without the freeze.
    plan = healthy;
    plan.fourth_freeze_us = SECONDS(3);
    sheet_add(s, (row){"frozen 3 s", "more frames lost than if healthy", "frames", 2,
                       is(quartet_play(&plan).stalls - control.stalls), .peer = is(180), is(0)});
    sheet_note(s, "GekkoNet's 68%% is in lockstep at a delay of 3; with rollback it lost 12%%.");
}

const benchmark isolation_benchmark = {
    "isolation", "frames that three players on broadband lose to a fourth", .run = run};
