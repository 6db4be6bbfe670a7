#include "tools/instep/bench/kit/quartet.h"

enum {
    PLAYERS = 4,
    MOST_CHANGES = 1024 // on their way
};

// The share of a tick period by which the clock must move on for there to have been no stall,
// less what a clock of whole microseconds can lose.
static const double LEAST_PACE = 0.95 - 0.001;

typedef struct change {
    uint32_t value;
    uint64_t at_us;
} change;

typedef struct delays {
    uint64_t next; // the oldest change that has yet to be seen
    uint64_t sum_us, count;
} delays;

typedef struct probe {
    rig *rig;
    uint32_t seat;
    change changes[MOST_CHANGES];
    uint64_t change_count;
    double shown_ticks;
    delays stepped, shown;
    uint64_t periods, stalls;
} probe;

// A change that a newer one overtook has waited until then.
static void see(probe *p, delays *d, uint32_t value) {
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
    probe *p = c->user;
    workload_held held;
    if (instep_client_view(c->client) && workload_play(c->client, &c->rig->rng, &held)) {
        insist_that(p->change_count - min_u64(p->shown.next, p->stepped.next) < MOST_CHANGES,
                    "a player's input never arrives");
        p->changes[p->change_count++ % MOST_CHANGES] = (change){held.value, c->rig->now_us};
    }
}

static void watch_step(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)state;
    (void)hash;
    probe *p = user;
    see(p, &p->stepped, ((const workload_held *)tick->held)[p->seat].value);
}

// An update comes once a tick period, so each one that moves the view too little is a stall.
static void watch_view(rig_client *c) {
    probe *p = c->user;
    const instep_view *view = instep_client_view(c->client);
    if (view) {
        const workload_state *in_full = view->blend < 1 ? view->previous : view->current;
        see(p, &p->shown, in_full->lanes[p->seat]);
        const double shown_ticks = (double)view->tick + view->blend;
        p->stalls += shown_ticks - p->shown_ticks < LEAST_PACE;
        p->shown_ticks = shown_ticks;
    }
    p->periods++;
}

static rig *settle(const quartet_plan *plan, uint64_t seed, probe *probes) {
    rig_config config = rig_config_default(&workload_game, PLAYERS, seed);
    config.server.max_players = PLAYERS;
    rig *r = match_open(&config);
    for (uint32_t seat = 0; seat < PLAYERS; seat++) {
        probes[seat] = (probe){.rig = r, .seat = seat};
        instep_client_config player = instep_client_config_default();
        player.seat = seat;
        player.predict = plan->predict;
        player.observer = (instep_observer){&probes[seat], watch_step};
        const bool apart = seat == PLAYERS - 1 && plan->fourth_link;
        rig_client *c = match_add(r, player, apart ? plan->fourth_link : &plan->link);
        c->user = &probes[seat];
        c->before_update = give_input;
        c->after_update = watch_view;
    }
    match_await_start(r);
    rig_run(r, SECONDS(plan->settle_s));
    return r;
}

typedef struct totals {
    double stepped_us, stepped, shown_us, shown, periods, stalls, late;
} totals;

static void add_totals(totals *sum, const rig *r, uint32_t players, double sign) {
    for (uint32_t i = 0; i < players; i++) {
        const probe *p = r->clients[i]->user;
        sum->stepped_us += sign * (double)p->stepped.sum_us;
        sum->stepped += sign * (double)p->stepped.count;
        sum->shown_us += sign * (double)p->shown.sum_us;
        sum->shown += sign * (double)p->shown.count;
        sum->periods += sign * (double)p->periods;
        sum->stalls += sign * (double)p->stalls;
        sum->late += sign * (double)instep_client_get_info(r->clients[i]->client)->late_inputs;
    }
}

quartet_result quartet_play(const quartet_plan *plan) {
    const uint32_t measured = PLAYERS - plan->spare_fourth;
    totals sum = {0};
    flow mean = {0};
    for (uint64_t seed = 1; seed <= QUARTET_SEEDS; seed++) {
        probe probes[PLAYERS];
        rig *r = settle(plan, seed, probes);
        add_totals(&sum, r, measured, -1);
        r->clients[PLAYERS - 1]->frozen_until_us =
            plan->fourth_freeze_us > 0 ? r->now_us + plan->fourth_freeze_us : 0;
        const flow sent = match_run_flow(r, QUARTET_SECONDS);
        add_totals(&sum, r, measured, 1);
        mean.up_bytes += sent.up_bytes / QUARTET_SEEDS;
        mean.down_bytes += sent.down_bytes / QUARTET_SEEDS;
        mean.up_datagrams += sent.up_datagrams / QUARTET_SEEDS;
        mean.down_datagrams += sent.down_datagrams / QUARTET_SEEDS;
        match_close(r);
    }
    return (quartet_result){.input_delay_ms = sum.stepped_us / sum.stepped / MS,
                            .felt_delay_ms = sum.shown_us / sum.shown / MS,
                            .stalls = sum.stalls / (QUARTET_SEEDS * measured),
                            .stall_percent = 100 * sum.stalls / sum.periods,
                            .late_percent = 100 * sum.late / sum.stepped,
                            .flow = mean};
}
