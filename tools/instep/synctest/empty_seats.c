#include "tools/instep/synctest/empty_seats.h"

#include "tools/instep/synctest/players.h"

static bool play(harness *h, players *all, turnout who, uint64_t ticks) {
    harness_set_stage(h, who == TURNOUT_USUAL ? CHECK_PLAY : CHECK_EMPTY_SEATS);
    players_set_turnout(all, who);
    bool going = true;
    for (uint64_t i = 0; going && i < ticks; i++) {
        span frame;
        harness_begin(h, DOING_BOTS, world_tick(h->world));
        going =
            harness_succeeded(h, players_make_frame(all, h->world, &frame, &h->finding.error)) &&
            harness_step(h, frame) && harness_look(h);
    }
    return going;
}

void play_with_empty_seats(harness *h) {
    static const turnout acts[] = {TURNOUT_NOBODY, TURNOUT_USUAL, TURNOUT_ALL_AWAY, TURNOUT_NOBODY,
                                   TURNOUT_USUAL};
    const size_t count = sizeof acts / sizeof *acts;
    players *all = players_create(h->rules, &h->job.setup);
    bool going = harness_new_world(h);
    for (size_t i = 0; going && i < count; i++) {
        going = play(h, all, acts[i], h->job.last_tick / count + 1);
    }
    players_destroy(all);
}
