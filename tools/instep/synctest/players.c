#include "tools/instep/synctest/players.h"

#include <stdlib.h>

#include "cli/report.h"
#include "sim/bot.h"

enum {
    TICKS_PER_SEAT_CHANGE = 45, // on average
    FULL_FRAME_BYTES = FRAME_MAX_BYTES - 2 * INSTEP_MAX_COMMAND_BYTES
};

typedef struct player {
    bot *bot; // NULL while the seat is empty
    bool away;
} player;

struct players {
    const rules *rules;
    instep_setup setup;
    instep_rng rng;
    uint32_t joins;
    turnout turnout;
    bool started; // the first players have joined
    buffer frame, input;
    player seats[INSTEP_MAX_SEATS];
};

players *players_create(const rules *r, const instep_setup *setup) {
    players *all = or_out_of_memory(calloc(1, sizeof *all));
    all->rules = r;
    all->setup = *setup;
    all->rng = instep_rng_seed(~setup->seed);
    return all;
}

void players_destroy(players *all) {
    for (uint32_t seat = 0; seat < all->setup.seat_count; seat++) {
        bot_destroy(all->seats[seat].bot);
    }
    buffer_free(&all->frame);
    buffer_free(&all->input);
    free(all);
}

// Seats that join are played alternately by the game's bot and by random input.
static void change_seat(players *all, uint32_t seat, instep_seat_change change) {
    static const uint8_t name[] = {'b', 'o', 't'};
    static const uint8_t nothing[INSTEP_MAX_HELD_BYTES];
    player *p = &all->seats[seat];
    frame_put(&all->frame, &(frame_record){RECORD_SEAT, seat, change, {name, sizeof name}});
    p->away = change == INSTEP_SEAT_WENT_AWAY;
    if (change == INSTEP_SEAT_JOINED) {
        p->bot = or_out_of_memory(bot_create(all->rules, &all->setup, seat,
                                             instep_rng_u64(&all->rng), all->joins++ % 2 == 1));
    } else if (change == INSTEP_SEAT_LEFT) {
        bot_destroy(p->bot);
        p->bot = NULL;
    } else if (p->away && all->rules->held) {
        frame_put(&all->frame, &(frame_record){.kind = RECORD_HELD,
                                               .seat = seat,
                                               .bytes = {nothing, all->rules->held_size}});
    }
}

static void change_some_seat(players *all) {
    const uint32_t seat = instep_rng_below(&all->rng, all->setup.seat_count);
    const uint32_t roll = instep_rng_below(&all->rng, 4);
    if (!all->seats[seat].bot) {
        change_seat(all, seat, INSTEP_SEAT_JOINED);
    } else if (roll == 0) {
        change_seat(all, seat, INSTEP_SEAT_LEFT);
    } else if (all->seats[seat].away) {
        change_seat(all, seat, INSTEP_SEAT_CAME_BACK);
    } else if (roll == 1) {
        change_seat(all, seat, INSTEP_SEAT_WENT_AWAY);
    }
}

static void change_seats(players *all) {
    if (all->turnout != TURNOUT_USUAL) {
        const bool leave = all->turnout == TURNOUT_NOBODY;
        for (uint32_t seat = 0; seat < all->setup.seat_count; seat++) {
            if (all->seats[seat].bot && (leave || !all->seats[seat].away)) {
                change_seat(all, seat, leave ? INSTEP_SEAT_LEFT : INSTEP_SEAT_WENT_AWAY);
            }
        }
        all->started &= !leave;
    } else if (!all->started) {
        for (uint32_t seat = 0; seat < all->setup.players; seat++) {
            change_seat(all, seat, INSTEP_SEAT_JOINED);
        }
        all->started = true;
    } else if (instep_rng_below(&all->rng, TICKS_PER_SEAT_CHANGE) == 0) {
        change_some_seat(all);
    }
}

void players_set_turnout(players *all, turnout who) {
    all->turnout = who;
}

static instep_status add_input(players *all, const world *w, uint32_t seat, record_kind kind,
                               const void *input, instep_error *error) {
    const schema *s = kind == RECORD_HELD ? all->rules->held : all->rules->command;
    buffer_clear(&all->input);
    const instep_status status = schema_encode(s, input, &all->input, error);
    const span bytes = buffer_span(&all->input);
    if (status != INSTEP_OK || (kind == RECORD_HELD && span_equal(bytes, world_held(w, seat)))) {
        return status;
    }
    if (bytes.size > INSTEP_MAX_COMMAND_BYTES) {
        return error_set(error, INSTEP_ERROR_LIMIT,
                         "the bot gave a command of %zu bytes, past the limit of %u", bytes.size,
                         INSTEP_MAX_COMMAND_BYTES);
    }
    if (all->frame.size < FULL_FRAME_BYTES) {
        frame_put(&all->frame, &(frame_record){.kind = kind, .seat = seat, .bytes = bytes});
    }
    return INSTEP_OK;
}

static instep_status take_turn(players *all, const world *w, uint32_t seat, instep_error *error) {
    const player *p = &all->seats[seat];
    // A bot is not asked to play until its seat's join has been stepped.
    if (!p->bot || p->away || world_seats(w)[seat].status == INSTEP_SEAT_EMPTY) {
        return INSTEP_OK;
    }
    const bot_turn turn = bot_play(p->bot, world_state(w), world_tick(w));
    const instep_status status =
        turn.held ? add_input(all, w, seat, RECORD_HELD, turn.held, error) : INSTEP_OK;
    return status == INSTEP_OK && turn.command
               ? add_input(all, w, seat, RECORD_COMMAND, turn.command, error)
               : status;
}

instep_status players_make_frame(players *all, const world *w, span *frame, instep_error *error) {
    buffer_clear(&all->frame);
    change_seats(all);
    instep_status status = INSTEP_OK;
    for (uint32_t seat = 0; status == INSTEP_OK && seat < all->setup.seat_count; seat++) {
        status = take_turn(all, w, seat, error);
    }
    *frame = buffer_span(&all->frame);
    return all->frame.failed ? error_no_memory(error) : status;
}
