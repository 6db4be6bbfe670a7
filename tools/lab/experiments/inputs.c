// Fixed steps are not enough: the machines must also agree on which tick each input belongs to.
#include <math.h>
#include <stdlib.h>

#include "tools/lab/experiments/arena_match.h"
#include "tools/lab/experiments/experiment.h"

enum {
    LAST_TICK = 10 * TICK_RATE,
    TICKS_A_CHANGE = 20
};

// What the player in `seat` does at a moment, whichever way inputs travel.
static arena_held steering(uint32_t seat, uint64_t now_us) {
    instep_rng rng = instep_rng_seed(ticks_in(now_us, TICK_RATE) / TICKS_A_CHANGE * 2 + seat);
    const int32_t turn = ((int32_t)instep_rng_below(&rng, 3) - 1) * ARENA_FULL_TURN;
    return (arena_held){.turn = (int8_t)turn, .thrust = instep_rng_below(&rng, 3) > 0};
}

// Where seat 0's ship was on each tick, on each of the two machines.
typedef struct ship_tracks {
    vector places[2][LAST_TICK + 1];
} ship_tracks;

static void note_place(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)hash;
    vector *places = user;
    if (tick->number <= LAST_TICK) {
        places[tick->number] = ship_place(state, 0);
    }
}

// Agreed inputs: Instep's server and clients ---------------------------------------------------

static void steer(rig_client *self) {
    const arena_held held = steering(self->index, self->rig->now_us);
    instep_client_hold(self->client, &held);
}

static void play_agreed(const char *profile, ship_tracks *seen, instep_error *error) {
    const rig_config config = arena_match_config();
    instep_client_config seats[] = {instep_client_config_default(), instep_client_config_default()};
    for (uint32_t seat = 0; seat < 2; seat++) {
        seats[seat].observer = (instep_observer){seen->places[seat], note_place};
    }
    rig *r = arena_match_start(&config, seats, profile, error);
    if (r) {
        r->clients[0]->before_update = r->clients[1]->before_update = steer;
        rig_run(r, time_of_ticks(LAST_TICK, TICK_RATE) + 2 * SECOND);
        rig_destroy(r);
    }
}

// Inputs applied on arrival: two peers with the same rules, the same link and no frames --------

typedef struct peer {
    instep_transport *transport;
    uint64_t other; // who to send to
    instep_timestep timestep;
    uint64_t tick;
    arena_held held[2];
    arena_state state;
} peer;

typedef struct peers {
    peer items[2];
    instep_setup setup;
    max_align_t scratch[];
} peers;

static void step_peer(peers *all, peer *p, uint32_t dt_us, vector *places) {
    static const uint8_t playing[] = {INSTEP_SEAT_PLAYING, INSTEP_SEAT_PLAYING};
    static const instep_seat_event joins[] = {{0, INSTEP_SEAT_JOINED}, {1, INSTEP_SEAT_JOINED}};
    p->tick++;
    const instep_tick tick = {.number = p->tick,
                              .setup = &all->setup,
                              .dt = (INSTEP_FIX_ONE + TICK_RATE / 2) / TICK_RATE,
                              .dt_us = dt_us,
                              .seats = playing,
                              .held = p->held,
                              .events = joins,
                              .event_count = p->tick == 1 ? COUNT_OF(joins) : 0,
                              .scratch = all->scratch,
                              .effects = &(instep_effects){0}};
    arena_game.step(&p->state, &tick);
    note_place(places, &tick, &p->state, 0);
}

static void update_peer(peers *all, uint32_t seat, uint64_t now_us, vector *places) {
    peer *p = &all->items[seat];
    const instep_transport *transport = p->transport;
    for (instep_packet packet; transport->receive(transport->user, now_us, &packet);) {
        p->other = packet.peer;
        if (packet.size == 2) {
            p->held[1 - seat] = (arena_held){(int8_t)packet.data[0], packet.data[1] != 0};
        }
    }
    p->held[seat] = steering(seat, now_us);
    transport->send(transport->user, p->other,
                    (const uint8_t[]){(uint8_t)p->held[seat].turn, p->held[seat].thrust}, 2);
    transport->flush(transport->user);

    const instep_steps due = instep_timestep_advance(&p->timestep, now_us);
    for (uint32_t i = 0; i < due.count; i++) {
        step_peer(all, p, due.dt_us, places);
    }
}

static void run_peers(peers *all, instep_network *network, ship_tracks *seen) {
    all->setup = (instep_setup){
        .seed = ARENA_MATCH_SEED, .tick_rate = TICK_RATE, .players = 2, .seat_count = 2};
    for (uint32_t i = 0; i < arena_game.setting_count; i++) {
        all->setup.settings[i] = arena_game.settings[i].preset;
    }
    for (uint32_t seat = 0; seat < 2; seat++) {
        all->items[seat].timestep = instep_timestep_start(INSTEP_LOOP_FIXED, TICK_RATE);
        arena_game.init(&all->items[seat].state, &all->setup);
    }
    for (uint64_t tick = 0; tick <= LAST_TICK; tick++) {
        const uint64_t now_us = time_of_ticks(tick, TICK_RATE);
        instep_network_advance(network, now_us);
        for (uint32_t seat = 0; seat < 2; seat++) {
            update_peer(all, seat, now_us, seen->places[seat]);
        }
    }
}

static void play_on_arrival(const char *profile, ship_tracks *seen, instep_error *error) {
    const instep_link link = rig_link(profile);
    peers *all = calloc(1, sizeof *all + arena_game.scratch_size);
    instep_network *network = instep_network_create();
    if (all && network) {
        all->items[0].transport = instep_network_listen(network, error);
        all->items[1].transport = instep_network_connect(network, &link, error);
        if (all->items[0].transport && all->items[1].transport) {
            run_peers(all, network, seen);
        }
        instep_transport_destroy(all->items[1].transport);
        instep_transport_destroy(all->items[0].transport);
    } else {
        error_no_memory(error);
    }
    instep_network_destroy(network);
    free(all);
}

// ---------------------------------------------------------------------------------------------

static void compare(const ship_tracks *seen, row *result, series *gap) {
    for (uint32_t tick = 1; tick <= LAST_TICK; tick++) {
        const double apart = ship_lengths(seen->places[0][tick], seen->places[1][tick]);
        series_add(gap, (double)tick / TICK_RATE, apart);
        result->values[0] += apart > 0;
        result->values[1] = fmax(result->values[1], apart);
    }
}

static void trace_paths(plot *p, const ship_tracks *seen) {
    for (uint32_t machine = 0; machine < 2; machine++) {
        series *s = plot_series(p, machine ? "on the other machine" : "on its own machine",
                                machine ? COLOUR_BAD : COLOUR_TEXT, STROKE_PLAIN);
        for (uint32_t tick = 1; tick <= LAST_TICK / 2; tick++) {
            series_add(s, seen->places[machine][tick].x, seen->places[machine][tick].y);
        }
    }
}

static void measure(findings *f) {
    static const struct {
        bool agreed;
        const char *profile;
        colour ink;
        stroke stroke;
    } runs[] = {{false, "lan", COLOUR_VIOLET, STROKE_PLAIN},
                {false, "mobile", COLOUR_BAD, STROKE_PLAIN},
                {true, "lan", COLOUR_GOOD, STROKE_WIDE},
                {true, "mobile", COLOUR_TEXT, STROKE_THIN}};
    plot *gaps =
        findings_plot(f, "Distance between the two copies of one ship",
                      (axis){.label = "game time (s)"}, (axis){.label = "apart (ship lengths)"});
    plot *paths = findings_plot(f, "Its first 5 s, with inputs on arrival over mobile",
                                (axis){.label = "x (units)"}, (axis){.label = "y (units)"});
    data_table *t = findings_table(f, "One ship as two machines see it, over 600 fixed steps");
    table_column(t, 0, "ticks that differ");
    table_column(t, 1, "furthest apart (ship lengths)");
    for (uint32_t i = 0; i < COUNT_OF(runs); i++) {
        ship_tracks seen = {0};
        (runs[i].agreed ? play_agreed : play_on_arrival)(runs[i].profile, &seen, &f->error);
        row *result = table_row(t, runs[i].ink, "%s, %s", runs[i].agreed ? "agreed" : "on arrival",
                                runs[i].profile);
        compare(&seen, result, plot_series(gaps, result->label, runs[i].ink, runs[i].stroke));
        if (i == 1) {
            trace_paths(paths, &seen);
        }
    }
    findings_conclude(f,
                      "It takes fixed steps and agreed inputs. Applied on arrival, one input lands "
                      "on different ticks on the two machines, and even on a LAN their ships get "
                      "%.1f lengths apart. When a server gives each input its tick, %.0f ticks "
                      "differ.",
                      t->rows[0].values[1], t->rows[2].values[0] + t->rows[3].values[0]);
}

// The live picture: one key press, on a body that drifts sideways ------------------------------

enum {
    PRESS_US = 500 * MS,
    TRANSIT_US = 150 * MS,
    AGREED_US = 800 * MS,
    DRIFT_MS = 2000
};
enum {
    SENDER_ON_ARRIVAL,
    RECEIVER_ON_ARRIVAL,
    SENDER_AGREED,
    RECEIVER_AGREED,
    DRIFT_RUNS
};

#define THRUST 4.0 // upwards, in m/s^2

// On arrival, thrust begins with the first render frame that knows of the key. Agreed, it begins
// on one tick for both machines, which is late enough for the key to have reached them both.
static void drift(game_loop *r, double dt_s) {
    bool thrusts = r->steps >= ticks_in(AGREED_US, TICK_RATE);
    if (r->variant == SENDER_ON_ARRIVAL) {
        thrusts = r->frame_us > PRESS_US;
    } else if (r->variant == RECEIVER_ON_ARRIVAL) {
        thrusts = r->frame_us > PRESS_US + TRANSIT_US;
    }
    body *b = &r->current;
    b->vel.y += thrusts ? THRUST * dt_s : 0;
    b->pos = (vector){b->pos.x + b->vel.x * dt_s, b->pos.y + b->vel.y * dt_s};
}

static game_loop start(uint32_t index, uint32_t fps) {
    static const colour inks[DRIFT_RUNS] = {COLOUR_VIOLET, COLOUR_BAD, COLOUR_GOOD, COLOUR_TEXT};
    const bool sender = index == SENDER_ON_ARRIVAL || index == SENDER_AGREED;
    game_loop r = game_loop_start(INSTEP_LOOP_FIXED, sender ? TICK_RATE : fps);
    game_loop_label(&r, "%s, %s", index < SENDER_AGREED ? "on arrival" : "agreed",
                    sender ? "sender" : "receiver");
    game_loop_place(&r, (body){.vel = {5, 0}});
    r.ink = inks[index];
    r.variant = index;
    r.step = drift;
    return r;
}

static void describe(const game_loop *ended, char caption[LINE_BYTES]) {
    line_append(
        caption,
        "One press of thrust takes 150 ms to reach a receiver at %u fps. Applied on arrival, it "
        "leaves the two copies %.2f m apart; on an agreed tick, %.2f m.",
        ended[RECEIVER_AGREED].fps,
        fabs(ended[SENDER_ON_ARRIVAL].current.pos.y - ended[RECEIVER_ON_ARRIVAL].current.pos.y),
        fabs(ended[SENDER_AGREED].current.pos.y - ended[RECEIVER_AGREED].current.pos.y));
}

static const scenario inputs_scenario = {.describe = describe,
                                         .loop_count = DRIFT_RUNS,
                                         .start = start,
                                         .fps = 20,
                                         .least_fps = 5,
                                         .length_ms = DRIFT_MS,
                                         .ends_together = true,
                                         .slowdown = 2,
                                         .high = {10, 4.6}};

const experiment inputs_experiment = {
    "inputs",
    "Fixed steps also need agreed inputs",
    "Two machines play arena in fixed steps, applying inputs on arrival and then through Instep's "
    "server. The picture shows the same with one key press.",
    measure,
    &inputs_scenario,
    {[LISTING_FIXED] = true}};
