#include "tests/enet/chat.h"

#include "tests/unit.h"

static chat *open_chat(uint32_t room) {
    static chat only;
    only = (chat){.server = wire_listen(room, NULL)};
    assert_non_null(only.server);
    only.server_socket = wire_last_socket();
    return &only;
}

chat *chat_start(uint32_t room) {
    wire_reset();
    return open_chat(room);
}

chat *chat_start_with_buffers(uint32_t room, int buffer_bytes) {
    wire_reset();
    wire_buffer_bytes = buffer_bytes;
    return open_chat(room);
}

void chat_end(chat *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        instep_transport_destroy(c->clients[i].transport);
    }
    instep_transport_destroy(c->server);
    wire_reset();
}

chat_client *chat_add(chat *c, const char *profile, uint64_t seed) {
    instep_link link = instep_link_default();
    link.seed = seed;
    if (profile) {
        assert_int_equal(instep_link_profile(&link, profile, NULL), INSTEP_OK);
    }
    chat_client *client = &c->clients[c->count++];
    client->transport = wire_connect(&link, NULL);
    assert_non_null(client->transport);
    client->socket = wire_last_socket();
    return client;
}

static void update_client(chat_client *client, uint32_t index) {
    const instep_transport *t = client->transport;
    for (instep_packet packet; t->receive(t->user, wire_now_us, &packet);) {
        client->heard++;
    }
    t->send(t->user, 0, (const uint8_t *)&index, sizeof index);
    t->flush(t->user);
    client->sent++;
}

static void server_hears(chat *c, const instep_packet *packet) {
    uint32_t index = UINT32_MAX;
    if (packet->size == sizeof index) {
        memcpy(&index, packet->data, sizeof index);
    }
    if (index < c->count) {
        c->clients[index].peer = packet->peer;
        c->clients[index].server_heard++;
    } else {
        *(packet->size == 0 ? &c->announced : &c->strays) += 1;
    }
}

static void update_server(chat *c) {
    const instep_transport *t = c->server;
    for (instep_packet packet; t->receive(t->user, wire_now_us, &packet);) {
        server_hears(c, &packet);
    }
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->clients[i].peer != 0) {
            t->send(t->user, c->clients[i].peer, (const uint8_t *)&i, sizeof i);
            c->clients[i].server_sent++;
        }
    }
    t->flush(t->user);
}

void chat_run(chat *c, uint64_t duration_us) {
    for (const uint64_t end_us = wire_now_us + duration_us; wire_now_us < end_us;) {
        wire_now_us += CHAT_TICK_US;
        for (uint32_t i = 0; i < c->count; i++) {
            if (!c->clients[i].frozen) {
                update_client(&c->clients[i], i);
            }
        }
        update_server(c);
    }
}

uint64_t chat_until_heard(chat *c, const chat_client *client) {
    const chat_client before = *client;
    const uint64_t start_us = wire_now_us;
    while (client->heard == before.heard || client->server_heard == before.server_heard) {
        assert_in_range(wire_now_us - start_us, 0, 60 * SECOND);
        chat_run(c, 1);
    }
    return wire_now_us - start_us;
}

chat *chat_settled(const char *profile) {
    chat *c = chat_start(8);
    chat_until_heard(c, chat_add(c, profile, 1));
    chat_run(c, 10 * SECOND);
    return c;
}
