// Hosts a match and plays both of its seats, in one process and one loop. The local players join in
// memory, and anyone else over ENet.
//
//     couch [LOG_FOLDER]
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <instep/instep.h>

#include "../tutorial/pong.h"

enum {
    LOCAL_PLAYERS = 2,
    SPECTATORS = 4,
    TICKS = 120
};

typedef struct player {
    instep_transport *transport;
    instep_client *client;
} player;

static void *or_exit(void *made, const instep_error *error) {
    if (!made) {
        fprintf(stderr, "couch: %s\n", error->message);
        exit(3);
    }
    return made;
}

static instep_server *host(instep_transport *transport, const char *log_folder) {
    instep_error error;
    instep_server_config config = instep_server_config_default();
    config.game = &pong_game;
    config.transport = transport;
    config.players = LOCAL_PLAYERS;
    config.max_spectators = SPECTATORS;
    config.last_tick = TICKS;
    if (log_folder) {
        config.logs = instep_store_folder(log_folder);
    }
    return or_exit(instep_server_create(&config, &error), &error);
}

static player join(instep_network *network, uint32_t seat) {
    instep_error error;
    instep_client_config config = instep_client_config_default();
    config.game = &pong_game;
    config.transport = or_exit(instep_network_connect(network, NULL, &error), &error);
    config.seat = seat;
    return (player){config.transport, or_exit(instep_client_create(&config, &error), &error)};
}

// A game would read each player's controller here.
static pong_keys read_controller(uint32_t seat) {
    return (pong_keys){.up = seat == 0, .down = seat == 1};
}

static void play(instep_network *network, instep_server *server, const player *players) {
    for (bool over = false; !over; instep_sleep_us(4000)) {
        const uint64_t now_us = instep_now_us();
        instep_network_advance(network, now_us);
        instep_server_update(server, now_us);
        over = instep_phase_is_over(instep_server_get_info(server)->phase);
        for (uint32_t seat = 0; seat < LOCAL_PLAYERS; seat++) {
            const pong_keys keys = read_controller(seat);
            instep_client_hold(players[seat].client, &keys);
            instep_client_update(players[seat].client, now_us);
            over =
                over && instep_phase_is_over(instep_client_get_info(players[seat].client)->phase);
        }
        // And here it would draw instep_client_view(players[0].client), which shows everyone.
    }
}

// Says how it ended for one player, and returns whether that agrees with the server.
static bool report(const instep_client *client, const instep_server *server) {
    const instep_client_info *info = instep_client_get_info(client);
    if (info->phase == INSTEP_PHASE_FAILED) {
        fprintf(stderr, "couch: %s\n", info->error.message);
        return false;
    }
    const pong_state *pong = instep_client_view(client)->confirmed;
    printf("seat %" PRIu32 ": paddle at %" PRId32 " on tick %" PRIu64 ", hash %016" PRIx64 "\n",
           info->seat, instep_fix_round(pong->paddle[info->seat]), info->tick, info->hash);
    return info->hash == instep_server_get_info(server)->hash;
}

int main(int argc, char **argv) {
    // To let other machines in, listen on "0.0.0.0" at a port that they know.
    instep_error error;
    uint16_t port = 0;
    instep_transport *remote =
        or_exit(instep_enet_listen("127.0.0.1", &port, SPECTATORS, &error), &error);
    printf("spectators can join at 127.0.0.1:%u\n", (unsigned)port);
    fflush(stdout);

    instep_network *network =
        or_exit(instep_network_create(), &(instep_error){.message = "out of memory"});
    instep_transport *local = or_exit(instep_network_listen(network, &error), &error);
    instep_transport *const parts[] = {local, remote};
    instep_transport *both = or_exit(instep_transport_combine(parts, 2, &error), &error);
    instep_server *server = host(both, argc > 1 ? argv[1] : NULL);
    player players[LOCAL_PLAYERS];
    for (uint32_t seat = 0; seat < LOCAL_PLAYERS; seat++) {
        players[seat] = join(network, seat);
    }

    play(network, server, players);

    bool agreed = true;
    for (uint32_t seat = 0; seat < LOCAL_PLAYERS; seat++) {
        agreed = report(players[seat].client, server) && agreed;
        instep_client_destroy(players[seat].client);
        instep_transport_destroy(players[seat].transport);
    }
    instep_server_destroy(server);
    instep_transport_destroy(both);
    instep_transport_destroy(local);
    instep_transport_destroy(remote);
    instep_network_destroy(network);
    return agreed ? 0 : 1;
}
