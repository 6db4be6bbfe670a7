// A user's program in the C that is also C++: it describes a game and plays it in memory.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <instep/instep.h>

#define MARK(FIELD, ARRAY, LIST) FIELD(instep_u32, id)
INSTEP_STRUCT(mark, MARK)

#define COUNTER(FIELD, ARRAY, LIST)                                                                \
    FIELD(instep_u32, ticks)                                                                       \
    ARRAY(instep_vec2, corners, 4)                                                                 \
    LIST(mark, keyed, 2, id)                                                                       \
    LIST(instep_f32, plain, 2)
INSTEP_STRUCT(counter, COUNTER)

static instep_game game;

INSTEP_MODULE(game)

// The library has functions of these names too, and must keep to its own.
int world_step(void);
int world_step(void) {
    return 1;
}

void buffer_free(void);
void buffer_free(void) {
    abort();
}

void memory_allocate(void);
void memory_allocate(void) {
    abort();
}

static void step(void *state, const instep_tick *tick) {
    (void)tick;
    ((counter *)state)->ticks += (uint32_t)world_step();
}

static uint32_t play(instep_network *network, instep_server *server, instep_client *client) {
    const instep_client_info *info = instep_client_get_info(client);
    for (uint64_t now_us = 0; !instep_phase_is_over(info->phase); now_us += 5000) {
        instep_network_advance(network, now_us);
        instep_server_update(server, now_us);
        instep_client_update(client, now_us);
    }
    const instep_view *view = instep_client_view(client);
    return view ? ((const counter *)view->confirmed)->ticks : 0;
}

int main(void) {
    game.api = INSTEP_GAME_API;
    game.name = "counter";
    game.state = INSTEP_TYPE(counter);
    game.step = step;

    instep_network *network = instep_network_create();
    instep_server_config hosting = instep_server_config_default();
    hosting.game = &game;
    hosting.transport = instep_network_listen(network, NULL);
    hosting.players = 1;
    hosting.last_tick = 100;
    instep_client_config joining = instep_client_config_default();
    joining.game = &game;
    joining.transport = instep_network_connect(network, NULL, NULL);
    instep_server *server = instep_server_create(&hosting, NULL);
    instep_client *client = instep_client_create(&joining, NULL);

    const uint32_t ticks = server && client ? play(network, server, client) : 0;
    printf("Instep %s counted %u ticks\n", instep_version(), (unsigned)ticks);

    instep_client_destroy(client);
    instep_server_destroy(server);
    instep_transport_destroy(joining.transport);
    instep_transport_destroy(hosting.transport);
    instep_network_destroy(network);
    return ticks == 100 && strcmp(instep_version(), INSTEP_VERSION) == 0 ? 0 : 1;
}
