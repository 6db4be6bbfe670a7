#include "tools/instep/bench/kit/delay_probe.h"

enum {
    PLAYERS = 4,
    LONGEST_DELAY_MS = 10000, // longer ones count as this for the median
    MOST_CHANGES = 1024       // that a player may have in flight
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
    uint32_t *histogram; // if not NULL, counts the delays of each whole number of milliseconds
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
        const uint64_t delay_us = p->rig->now_us - p->changes[d->next % MOST_CHANGES].at_us;
        if (d->histogram) {
            d->histogram[min_u64((delay_us + MS / 2) / MS, LONGEST_DELAY_MS)]++;
        }
        d->sum_us += delay_us;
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
        if (view->seat_count == WORKLOAD_LANES) {
            record_arrival(p, &p->shown, in_full->lanes[p->seat]);
        } else {
            p->shown.next = p->change_count; // a lane that is shared does not show our own input
        }
        const double shown_ticks = (double)view->tick + view->blend;
        p->stalls += shown_ticks - p->shown_ticks < LEAST_ADVANCE_TICKS;
        p->shown_ticks = shown_ticks;
    }
    p->periods++;
}

static rig *warm_up(const delay_probe_plan *plan, uint64_t seed, player_probe *probes) {
    rig_config config = rig_config_default(&workload_game, PLAYERS + plan->other_players, seed);
    config.server.max_players = config.server.players;
    rig *r = bench_match_open(&config);
    for (uint32_t seat = 0; seat < PLAYERS; seat++) {
        probes[seat] = (player_probe){.rig = r, .seat = seat};
        instep_client_config player = instep_client_config_default();
        player.seat = seat;
        player.predict = plan->predict;
        if (plan->tolerance_percent > 0) {
            player.tolerance_percent = plan->tolerance_percent;
        }
        player.observer = (instep_observer){&probes[seat], watch_step};
        const bool has_own_link = seat == PLAYERS - 1 && plan->fourth_link;
        rig_client *c = match_add(r, player, has_own_link ? plan->fourth_link : &plan->link);
        c->user = &probes[seat];
        c->before_update = give_input;
        c->after_update = watch_view;
    }
    for (uint32_t seat = PLAYERS; seat < config.server.players; seat++) {
        instep_client_config player = instep_client_config_default();
        player.seat = seat;
        match_add(r, player, &plan->link)->before_update = workload_give_input;
    }
    match_await_start(r);
    rig_run(r, SECONDS(plan->warm_up_s));
    return r;
}

typedef struct totals {
    double stepped_us, stepped, shown_us, shown, periods, stalls, late;
} totals;

static void add_totals(totals *sum, const rig *r, uint32_t first, uint32_t end, double sign) {
    for (uint32_t i = first; i < end; i++) {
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

static double median_of(const uint32_t *histogram, double count) {
    uint32_t ms = 0;
    for (double seen = histogram[0]; seen < count / 2 && ms < LONGEST_DELAY_MS;) {
        seen += histogram[++ms];
    }
    return ms;
}

delay_probe_result delay_probe_run(const delay_probe_plan *plan) {
    const uint32_t first = plan->only_fourth ? PLAYERS - 1 : 0;
    const uint32_t end = PLAYERS - plan->exclude_fourth;
    const uint32_t seeds = plan->seeds > 0 ? plan->seeds : DELAY_PROBE_SEEDS;
    uint32_t histogram[LONGEST_DELAY_MS + 1] = {0};
    totals sum = {0};
    traffic_rate mean = {0};
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        player_probe probes[PLAYERS];
        rig *r = warm_up(plan, seed, probes);
        add_totals(&sum, r, first, end, -1);
        for (uint32_t i = first; i < end; i++) {
            probes[i].stepped.histogram = histogram;
        }
        if (plan->fourth_freeze_us > 0) {
            r->clients[PLAYERS - 1]->frozen_until_us = r->now_us + plan->fourth_freeze_us;
        }
        const traffic_rate sent =
            match_measure_traffic(r, plan->seconds ? plan->seconds : DELAY_PROBE_SECONDS);
        add_totals(&sum, r, first, end, 1);
        mean.up_bytes += sent.up_bytes / seeds;
        mean.down_bytes += sent.down_bytes / seeds;
        mean.up_datagrams += sent.up_datagrams / seeds;
        mean.down_datagrams += sent.down_datagrams / seeds;
        bench_match_close(r);
    }
    return (delay_probe_result){.input_delay_ms = sum.stepped_us / sum.stepped / MS,
                                .felt_delay_ms = sum.shown_us / sum.shown / MS,
                                .median_input_delay_ms = median_of(histogram, sum.stepped),
                                .stalls = sum.stalls / (seeds * (end - first)),
                                .stall_percent = 100 * sum.stalls / sum.periods,
                                .late_percent = 100 * sum.late / sum.stepped,
                                .traffic = mean};
}
