// What one player's troubles cost the others.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/delay_probe.h"

static void run(sheet *s) {
    const delay_probe_plan healthy = {
        .link = rig_link("broadband"), .warm_up_s = 10, .exclude_fourth = true};
    const delay_probe_result control = delay_probe_run(&healthy);
    sheet_add(s, (row){"healthy", "frames lost", "%", 3, .ours = figure_of(control.stall_percent)});

    const instep_link awful = rig_link("awful");
    delay_probe_plan plan = healthy;
    plan.fourth_link = &awful;
    sheet_add(s, (row){"on awful", "frames lost", "%", 3,
                       figure_of(delay_probe_run(&plan).stall_percent), .peer = figure_of(68),
                       figure_of(0.1)});

    // The same seeds, so the three lose the same datagrams as they did without the freeze.
    plan = healthy;
    plan.fourth_freeze_us = SECONDS(3);
    sheet_add(s, (row){"frozen 3 s", "more frames lost than if healthy", "frames", 2,
                       figure_of(delay_probe_run(&plan).stalls - control.stalls),
                       .peer = figure_of(180), figure_of(0)});
    sheet_note(s, "GekkoNet's 68%% is in lockstep at a delay of 3; with rollback it lost 12%%.");
}

const benchmark isolation_benchmark = {
    "isolation", "frames that three players on broadband lose to a fourth", .run = run};
