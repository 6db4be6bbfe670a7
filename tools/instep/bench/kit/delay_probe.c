#include "tools/instep/bench/kit/delay_probe.h"

enum {
    PLAYERS = 4,
    MOST_CHANGES = 1024 // that a player may have in flight
};

// An update that advances the view by less than this is a stall. A client may slow its clock by 5%,
// and rounding to whole microseconds can lose a little more.
static const double LEAST_ADVANCE_TICKS = 0.95 - 0.001;

typedef struct input_change {
    uint32_t value;
    uint64_t at_us;
} input_change;

typedef struct delay_totals {
    uint64_t next; // the oldest change that has yet to be seen
    uint64_t sum_us, count;
} delay_totals;

typedef struct player_probe {
    rig *rig;
    uint32_t seat;
    input_change changes[MOST_CHANGES];
    uint64_t change_count;
    double shown_ticks;
    delay_totals stepped, shown;
    uint64_t periods, stalls;
} player_probe;

// Counts the delay of the change to `value`. An older change that was overwritten before it could
// show counts as arriving now too.
static void record_arrival(player_probe *p, delay_totals *d, uint32_t value) {
    uint64_t end = d->next;
    while (end < p->change_count && p->changes[end % MOST_CHANGES].value != value) {
        end++;
    }
    for (; end < p->change_count && d->next <= end; d->next++) {
        d->sum_us += p->rig->now_us - p->changes[d->next % MOST_CHANGES].at_us;
        d->count++;
    }
}

static void give_input(rig_client *c) {
    player_probe *p = c->user;
    workload_held held;
    if (instep_client_view(c->client) && workload_play(c->client, &c->rig->rng, &held)) {
        require_that(p->change_count - min_u64(p->shown.next, p->stepped.next) < MOST_CHANGES,
                     "a player's input never arrives");
        p->changes[p->change_count++ % MOST_CHANGES] = (input_change){held.value, c->rig->now_us};
    }
}

static void watch_step(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)state;
    (void)hash;
    player_probe *p = user;
    record_arrival(p, &p->stepped, ((const workload_held *)tick->held)[p->seat].value);
}

// An update comes once a tick period, so each one that moves the view too little is a stall.
static void watch_view(rig_client *c) {
    player_probe *p = c->user;
    const instep_view *view = instep_client_view(c->client);
    if (view) {
        const workload_state *in_full = view->blend < 1 ? view->previous : view->current;
        record_arrival(p, &p->shown, in_full->lanes[p->seat]);
        const double shown_ticks = (double)view->tick + view->blend;
        p->stalls += shown_ticks - p->shown_ticks < LEAST_ADVANCE_TICKS;
        p->shown_ticks = shown_ticks;
    }
    p->periods++;
}

static rig *warm_up(const delay_probe_plan *plan, uint64_t seed, player_probe *probes) {
    rig_config config = rig_config_default(&workload_game, PLAYERS, seed);
    config.server.max_players = PLAYERS;
    rig *r = bench_match_open(&config);
    for (uint32_t seat = 0; seat < PLAYERS; seat++) {
        probes[seat] = (player_probe){.rig = r, .seat = seat};
        instep_client_config player = instep_client_config_default();
        player.seat = seat;
        player.predict = plan->predict;
        player.observer = (instep_observer){&probes[seat], watch_step};
        const bool has_own_link = seat == PLAYERS - 1 && plan->fourth_link;
        rig_client *c = match_add(r, player, has_own_link ? plan->fourth_link : &plan->link);
        c->user = &probes[seat];
        c->before_update = give_input;
        c->after_update = watch_view;
    }
    match_await_start(r);
    rig_run(r, SECONDS(plan->warm_up_s));
    return r;
}

typedef struct totals {
    double stepped_us, stepped, shown_us, shown, periods, stalls, late;
} totals;

static void add_totals(totals *sum, const rig *r, uint32_t players, double sign) {
    for (uint32_t i = 0; i < players; i++) {
        const player_probe *p = r->clients[i]->user;
        sum->stepped_us += sign * (double)p->stepped.sum_us;
        sum->stepped += sign * (double)p->stepped.count;
        sum->shown_us += sign * (double)p->shown.sum_us;
        sum->shown += sign * (double)p->shown.count;
        sum->periods += sign * (double)p->periods;
        sum->stalls += sign * (double)p->stalls;
        sum->late += sign * (double)instep_client_get_info(r->clients[i]->client)->late_inputs;
    }
}

delay_probe_result delay_probe_run(const delay_probe_plan *plan) {
    const uint32_t measured = PLAYERS - plan->exclude_fourth;
    totals sum = {0};
    traffic_rate mean = {0};
    for (uint64_t seed = 1; seed <= DELAY_PROBE_SEEDS; seed++) {
        player_probe probes[PLAYERS];
        rig *r = warm_up(plan, seed, probes);
        add_totals(&sum, r, measured, -1);
        if (plan->fourth_freeze_us > 0) {
            r->clients[PLAYERS - 1]->frozen_until_us = r->now_us + plan->fourth_freeze_us;
        }
        const traffic_rate sent = match_measure_traffic(r, DELAY_PROBE_SECONDS);
        add_totals(&sum, r, measured, 1);
        mean.up_bytes += sent.up_bytes / DELAY_PROBE_SEEDS;
        mean.down_bytes += sent.down_bytes / DELAY_PROBE_SEEDS;
        mean.up_datagrams += sent.up_datagrams / DELAY_PROBE_SEEDS;
        mean.down_datagrams += sent.down_datagrams / DELAY_PROBE_SEEDS;
        bench_match_close(r);
    }
    return (delay_probe_result){.input_delay_ms = sum.stepped_us / sum.stepped / MS,
                                .felt_delay_ms = sum.shown_us / sum.shown / MS,
                                .stalls = sum.stalls / (DELAY_PROBE_SEEDS * measured),
                                .stall_percent = 100 * sum.stalls / sum.periods,
                                .late_percent = 100 * sum.late / sum.stepped,
                                .traffic = mean};
}
