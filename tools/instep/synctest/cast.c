#include "tools/instep/synctest/cast.h"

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

struct cast {
    const rules *rules;
    instep_setup setup;
    instep_rng rng;
    uint32_t joins;
    buffer frame, input;
    player players[INSTEP_MAX_SEATS];
};

cast *cast_create(const rules *r, const instep_setup *setup) {
    cast *c = or_out_of_memory(calloc(1, sizeof *c));
    c->rules = r;
    c->setup = *setup;
    c->rng = instep_rng_seed(~setup->seed);
    return c;
}

void cast_destroy(cast *c) {
    for (uint32_t seat = 0; seat < c->setup.seat_count; seat++) {
        bot_destroy(c->players[seat].bot);
    }
    buffer_free(&c->frame);
    buffer_free(&c->input);
    free(c);
}

// Of those who join, the game's bot and a random player take turns.
static void change_seat(cast *c, uint32_t seat, instep_seat_change change) {
    static const uint8_t name[] = {'b', 'o', 't'};
    static const uint8_t nothing[INSTEP_MAX_HELD_BYTES];
    player *p = &c->players[seat];
    frame_put(&c->frame, &(frame_record){RECORD_SEAT, seat, change, {name, sizeof name}});
    p->away = change == INSTEP_SEAT_WENT_AWAY;
    if (change == INSTEP_SEAT_JOINED) {
        p->bot = or_out_of_memory(
            bot_create(c->rules, &c->setup, seat, instep_rng_u64(&c->rng), c->joins++ % 2 == 1));
    } else if (change == INSTEP_SEAT_LEFT) {
        bot_destroy(p->bot);
        p->bot = NULL;
    } else if (p->away && c->rules->held) {
        frame_put(&c->frame, &(frame_record){.kind = RECORD_HELD,
                                             .seat = seat,
                                             .bytes = {nothing, c->rules->held_size}});
    }
}

static void change_some_seat(cast *c) {
    const uint32_t seat = instep_rng_below(&c->rng, c->setup.seat_count);
    const uint32_t roll = instep_rng_below(&c->rng, 4);
    if (!c->players[seat].bot) {
        change_seat(c, seat, INSTEP_SEAT_JOINED);
    } else if (roll == 0) {
        change_seat(c, seat, INSTEP_SEAT_LEFT);
    } else if (c->players[seat].away) {
        change_seat(c, seat, INSTEP_SEAT_CAME_BACK);
    } else if (roll == 1) {
        change_seat(c, seat, INSTEP_SEAT_WENT_AWAY);
    }
}

static instep_status add_input(cast *c, const world *w, uint32_t seat, record_kind kind,
                               const void *input, instep_error *error) {
    const schema *s = kind == RECORD_HELD ? c->rules->held : c->rules->command;
    buffer_clear(&c->input);
    const instep_status status = schema_encode(s, input, &c->input, error);
    const span bytes = buffer_span(&c->input);
    if (status != INSTEP_OK || (kind == RECORD_HELD && span_equal(bytes, world_held(w, seat)))) {
        return status;
    }
    if (bytes.size > INSTEP_MAX_COMMAND_BYTES) {
        return error_set(error, INSTEP_ERROR_LIMIT,
                         "the bot gave a command of %zu bytes, past the limit of %u", bytes.size,
                         INSTEP_MAX_COMMAND_BYTES);
    }
    if (c->frame.size < FULL_FRAME_BYTES) {
        frame_put(&c->frame, &(frame_record){.kind = kind, .seat = seat, .bytes = bytes});
    }
    return INSTEP_OK;
}

static instep_status take_turn(cast *c, const world *w, uint32_t seat, instep_error *error) {
    const player *p = &c->players[seat];
    // A bot first sees a world that it has joined.
    if (!p->bot || p->away || world_seats(w)[seat].status == INSTEP_SEAT_EMPTY) {
        return INSTEP_OK;
    }
    const bot_turn turn = bot_play(p->bot, world_state(w), world_tick(w));
    const instep_status status =
        turn.held ? add_input(c, w, seat, RECORD_HELD, turn.held, error) : INSTEP_OK;
    return status == INSTEP_OK && turn.command
               ? add_input(c, w, seat, RECORD_COMMAND, turn.command, error)
               : status;
}

instep_status cast_play(cast *c, const world *w, span *frame, instep_error *error) {
    buffer_clear(&c->frame);
    if (world_tick(w) == 0) {
        for (uint32_t seat = 0; seat < c->setup.players; seat++) {
            change_seat(c, seat, INSTEP_SEAT_JOINED);
        }
    } else if (instep_rng_below(&c->rng, TICKS_PER_SEAT_CHANGE) == 0) {
        change_some_seat(c);
    }
    instep_status status = INSTEP_OK;
    for (uint32_t seat = 0; status == INSTEP_OK && seat < c->setup.seat_count; seat++) {
        status = take_turn(c, w, seat, error);
    }
    *frame = buffer_span(&c->frame);
    return c->frame.failed ? error_no_memory(error) : status;
}
