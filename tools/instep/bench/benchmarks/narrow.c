// Delay and stalls for a player whose link has little more room than the match needs.
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/delay_probe.h"

typedef struct goal {
    const char *subject;
    uint32_t players, bits_per_s;
    double loss;
    uint32_t seeds;
    figure stall_percent;
} goal;

static const goal goals[] = {{"4, 28.8 kbit", 4, 28800, 0, 10, {true, 0.5}},
                             {"4, 40 kbit", 4, 40000, 0, 10, {true, 0.5}},
                             {"64, 96 kbit", 64, 96000, 0.03, 3, {true, 0.5}},
                             {"256, 256 kbit", 256, 256000, 0.03, 1, {0}}};

static void measure(sheet *s, const goal *g) {
    instep_link narrow = narrow_link(g->bits_per_s);
    narrow.up.loss = narrow.down.loss = g->loss;
    const delay_probe_result result =
        delay_probe_run(&(delay_probe_plan){.link = rig_link("broadband"),
                                            .warm_up_s = 10,
                                            .other_players = g->players - 4,
                                            .only_fourth = true,
                                            .seeds = g->seeds,
                                            .fourth_link = &narrow});
    sheet_add(s, (row){g->subject, "input delay", "ms", 0, figure_of(result.input_delay_ms),
                       .target = figure_of(350)});
    sheet_add(s, (row){g->subject, "stalls", "%", 2, figure_of(result.stall_percent),
                       .target = g->stall_percent});
}

static void run(sheet *s) {
    for (size_t i = 0; i < sizeof goals / sizeof goals[0]; i++) {
        measure(s, &goals[i]);
    }
    sheet_note(s, "Each row gives the players and the one narrow link's rate a second.");
}

const benchmark narrow_benchmark = {"narrow", "one player on a narrow link, among 4 to 256",
                                    .run = run};
