// How a busy match gets over a fault in one player's link. Eight players each change 64 bytes of
// input on every tick, which takes about 280 kbit/s to carry once.
#include <math.h>

#include "net/network.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/match.h"

enum {
    PLAYERS = 8,
    HELD_WORDS = 8,
    BITS_PER_S = 560000,
    SEEDS = 3,
    WARM_UP_S = 10,
    WATCH_S = 60,
    LOOK_US = 10 * MS
};

#define BUSY_STATE(FIELD, ARRAY, LIST) FIELD(instep_u64, sum)
INSTEP_STRUCT(busy_state, BUSY_STATE)

#define BUSY_HELD(FIELD, ARRAY, LIST) ARRAY(instep_u64, words, HELD_WORDS)
INSTEP_STRUCT(busy_held, BUSY_HELD)

static void step(void *state, const instep_tick *tick) {
    const busy_held *held = tick->held;
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        ((busy_state *)state)->sum += held[seat].words[0];
    }
}

static const instep_game busy_game = {.api = INSTEP_GAME_API,
                                      .name = "busy",
                                      .rules_version = 1,
                                      .state = INSTEP_TYPE(busy_state),
                                      .held = INSTEP_TYPE(busy_held),
                                      .step = step};

static void give_input(rig_client *c) {
    busy_held held;
    for (uint32_t i = 0; i < HELD_WORDS; i++) {
        held.words[i] = instep_rng_u64(&c->rig->rng);
    }
    instep_client_hold(c->client, &held);
}

static void set_link(rig_client *c, const instep_link *link) {
    instep_error error;
    require(instep_transport_set_link(c->transport, link, &error) == INSTEP_OK, &error);
}

// The first client is the one whose link will be troubled.
static rig *warm_up(const instep_link *its_link, uint64_t seed) {
    const rig_config config = rig_config_default(&busy_game, PLAYERS, seed);
    const instep_link broadband = rig_link("broadband");
    rig *r = bench_match_open(&config);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        instep_client_config player = instep_client_config_default();
        player.give_up_s = 2 * WATCH_S; // so that a client in trouble gives a figure, not an error
        match_add(r, player, i == 0 ? its_link : &broadband)->before_update = give_input;
    }
    match_await_start(r);
    rig_run(r, SECONDS(WARM_UP_S));
    return r;
}

// From the end of the fault to the last moment at which the client is a second or more behind.
static double seconds_to_recover(const instep_link *faulty, uint32_t fault_s, uint64_t seed) {
    const instep_link usual = narrow_link(BITS_PER_S);
    rig *r = warm_up(&usual, seed);
    const instep_client_info *client = instep_client_get_info(r->clients[0]->client);
    const instep_server_info *server = instep_server_get_info(r->server);
    set_link(r->clients[0], faulty);
    rig_run(r, SECONDS(fault_s));
    set_link(r->clients[0], &usual);
    uint64_t behind_until_us = 0;
    for (uint64_t passed_us = 0; passed_us <= SECONDS(WATCH_S); passed_us += LOOK_US) {
        if (server->tick - client->tick >= server->setup.tick_rate) {
            behind_until_us = passed_us;
        }
        rig_run(r, LOOK_US);
    }
    bench_match_close(r);
    return (double)behind_until_us / SECOND;
}

static void measure_recovery(sheet *s, const char *subject, const instep_link *faulty,
                             uint32_t fault_s) {
    double longest_s = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        longest_s = fmax(longest_s, seconds_to_recover(faulty, fault_s, seed));
    }
    sheet_add(s, (row){subject, "then a second or more behind for", "s", 1, figure_of(longest_s),
                       .target = figure_of(fault_s + 3)});
}

// The queue is deep enough that only the sender's own restraint keeps the wait short.
static void measure_collapse(sheet *s) {
    enum {
        COLLAPSE_S = 20
    };
    instep_link collapsed = narrow_link(BITS_PER_S / 10);
    collapsed.queue_us = 10 * SECOND;
    const instep_link usual = narrow_link(BITS_PER_S);
    uint64_t longest_us = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        rig *r = warm_up(&usual, seed);
        set_link(r->clients[0], &collapsed);
        const link_model *link = network_link(r->clients[0]->transport);
        for (uint64_t passed_us = 0; passed_us < SECONDS(COLLAPSE_S); passed_us += LOOK_US) {
            rig_run(r, LOOK_US);
            longest_us = max_u64(longest_us, link_model_wait_us(link, r->now_us));
        }
        bench_match_close(r);
    }
    sheet_add(s, (row){"collapse", "longest wait in the queue", "s", 1,
                       figure_of((double)longest_us / SECOND), .target = figure_of(3)});
}

static void run(sheet *s) {
    instep_link outage = narrow_link(BITS_PER_S);
    outage.up.loss = outage.down.loss = 1;
    measure_recovery(s, "3 s outage", &outage, 3);
    measure_recovery(s, "10 s outage", &outage, 10);

    instep_link spike = narrow_link(BITS_PER_S);
    spike.up.delay_us = spike.down.delay_us = SECOND;
    measure_recovery(s, "3 s spike", &spike, 3);

    const instep_link dip = narrow_link(BITS_PER_S / 10);
    measure_recovery(s, "5 s dip", &dip, 5);
    measure_collapse(s);
    sheet_note(s, "Each is the worst of %d seeds. A client is watched for %d s after a fault.",
               SEEDS, WATCH_S);
}

const benchmark recovery_benchmark = {"recovery", "getting over a fault, on twice the rate needed",
                                      .run = run};
