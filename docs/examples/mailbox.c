// A transport of one's own, in two functions. This one moves packets between mailboxes in memory,
// and loses one in five. Yours might call a platform's relay service, or a WebSocket.
//
//     mailbox [LOG_FOLDER]
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <instep/instep.h>

#include "../tutorial/pong.h"

enum {
    PLAYERS = 2,
    MAILBOX_LETTERS = 32,
    TICKS = 3600
};

typedef struct letter {
    uint64_t sender;
    size_t size;
    uint8_t data[INSTEP_MAX_PACKET_BYTES];
} letter;

// The server has number 0, which is the peer that clients send to.
typedef struct mailbox {
    uint64_t number;
    struct mailbox *street; // every mailbox, by number
    instep_rng luck;
    letter letters[MAILBOX_LETTERS];
    uint64_t delivered, collected;
    letter opened; // a received packet must outlast the call
    instep_transport transport;
} mailbox;

// A transport may lose, repeat or reorder packets, but not alter or cut one.
static void post(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    mailbox *from = user;
    mailbox *to = &from->street[peer];
    if (instep_rng_below(&from->luck, 5) == 0 || to->delivered - to->collected == MAILBOX_LETTERS) {
        return;
    }
    letter *sent = &to->letters[to->delivered++ % MAILBOX_LETTERS];
    sent->sender = from->number;
    sent->size = size;
    memcpy(sent->data, data, size);
}

static bool collect(void *user, uint64_t now_us, instep_packet *packet) {
    (void)now_us;
    mailbox *box = user;
    if (box->collected == box->delivered) {
        return false;
    }
    box->opened = box->letters[box->collected++ % MAILBOX_LETTERS];
    *packet = (instep_packet){.peer = box->opened.sender,
                              .host = box->opened.sender,
                              .data = box->opened.data,
                              .size = box->opened.size};
    return true;
}

static instep_transport *put_up(mailbox *street, uint64_t number) {
    mailbox *box = &street[number];
    box->number = number;
    box->street = street;
    box->luck = instep_rng_seed(number);
    box->transport = (instep_transport){
        .size = sizeof(instep_transport), .user = box, .receive = collect, .send = post};
    return &box->transport;
}

static void *or_exit(void *made, const instep_error *error) {
    if (!made) {
        fprintf(stderr, "mailbox: %s\n", error->message);
        exit(3);
    }
    return made;
}

// Nothing here waits for a real network, so the time can be made up: a minute passes at once.
static void play(instep_server *server, instep_client *const *bots) {
    bool over = false;
    for (uint64_t now_us = 0; !over; now_us += 4000) {
        instep_server_update(server, now_us);
        over = true;
        for (int i = 0; i < PLAYERS; i++) {
            instep_client_update(bots[i], now_us);
            over = over && instep_phase_is_over(instep_client_get_info(bots[i])->phase);
        }
    }
}

int main(int argc, char **argv) {
    static mailbox street[1 + PLAYERS];
    instep_error error;
    instep_server_config hosting = instep_server_config_default();
    hosting.game = &pong_game;
    hosting.transport = put_up(street, 0);
    hosting.last_tick = TICKS;
    if (argc > 1) {
        hosting.logs = instep_store_folder(argv[1]);
    }
    instep_server *server = or_exit(instep_server_create(&hosting, &error), &error);

    instep_client *bots[PLAYERS];
    for (uint32_t seat = 0; seat < PLAYERS; seat++) {
        instep_client_config joining = instep_client_config_default();
        joining.game = &pong_game;
        joining.transport = put_up(street, 1 + seat);
        joining.seat = seat;
        joining.bot = true;
        bots[seat] = or_exit(instep_client_create(&joining, &error), &error);
    }

    play(server, bots);

    bool agreed = true;
    for (int i = 0; i < PLAYERS; i++) {
        const instep_client_info *info = instep_client_get_info(bots[i]);
        printf("seat %d: tick %" PRIu64 ", hash %016" PRIx64 "\n", i, info->tick, info->hash);
        agreed = agreed && info->hash == instep_server_get_info(server)->hash;
        instep_client_destroy(bots[i]);
    }
    instep_server_destroy(server);
    return agreed ? 0 : 1;
}
