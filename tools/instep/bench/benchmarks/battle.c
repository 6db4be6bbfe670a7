// What lockstep is for: the bytes of a large battle, against those of sending its state.
#include "games/archers/archers.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/match.h"

enum {
    TICK_RATE = 20,
    PLAY_S = 90
};

static void run(sheet *s) {
    rig_config config = rig_config_default(&archers_game, 2, 1);
    config.server.tick_rate = TICK_RATE;
    config.server.settings = &(instep_setting_value){"units", ARCHERS_MAX_UNITS};
    config.server.setting_count = 1;
    rig *r = match_of_bots(&config, "mobile");
    const traffic_rate sent = match_measure_traffic(r, PLAY_S);
    bench_match_close(r);
    const char *subject = "a player";
    const double units_kb = ARCHERS_MAX_UNITS * sizeof(archers_unit) / 1000.0;
    sheet_add(s, (row){subject, "upload", "kB/s", 2, .ours = figure_of(sent.up_bytes / 1000)});
    sheet_add(s, (row){subject, "download", "kB/s", 2, .ours = figure_of(sent.down_bytes / 1000)});
    sheet_add(s,
              (row){subject, "both ways", "kB/s", 2,
                    figure_of((sent.up_bytes + sent.down_bytes) / 1000), .target = figure_of(10)});
    sheet_add(s, (row){subject, "sending the units every tick", "kB/s", 0,
                       .ours = figure_of(units_kb * TICK_RATE)});
}

const benchmark battle_benchmark = {"battle", "bytes of 20,000 archers on mobile at 20 Hz",
                                    .run = run};
