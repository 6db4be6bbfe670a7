// A client's transport to a name with several addresses, after "Happy Eyeballs" (RFC 8305).
//
// The winner is kept for good. Another address may be another server, whose answer during an outage
// would take the client away from its match.
#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "net/transport.h"
#include "net/udp/address.h"
#include "net/udp/transports.h"

enum {
    HEAD_START_US = 300000
};

typedef struct race {
    instep_transport transport;
    size_t count, started; // both are 1 once there is a winner
    uint64_t next_start_us;
    instep_transport *clients[MOST_ADDRESSES];
} race;

static void keep_only(race *r, instep_transport *winner) {
    for (size_t i = 0; i < r->count; i++) {
        if (r->clients[i] != winner) {
            instep_transport_destroy(r->clients[i]);
        }
    }
    r->clients[0] = winner;
    r->count = r->started = 1;
}

static bool race_receive(void *user, uint64_t now_us, instep_packet *packet) {
    race *r = user;
    if (r->started < r->count && now_us >= r->next_start_us) {
        r->started += r->next_start_us > 0;
        r->next_start_us = now_us + HEAD_START_US;
    }
    for (size_t i = 0; i < r->started; i++) {
        if (r->clients[i]->receive(r->clients[i]->user, now_us, packet)) {
            keep_only(r, r->clients[i]);
            return true;
        }
    }
    return false;
}

static void race_send(void *user, uint64_t peer, const uint8_t *data, size_t size) {
    const race *r = user;
    for (size_t i = 0; i < r->started; i++) {
        r->clients[i]->send(r->clients[i]->user, peer, data, size);
    }
}

static void race_flush(void *user) {
    const race *r = user;
    for (size_t i = 0; i < r->started; i++) {
        r->clients[i]->flush(r->clients[i]->user);
    }
}

// Only the winner counts, so that the totals do not fall when the others are dropped.
static void race_traffic(void *user, instep_traffic *traffic) {
    const race *r = user;
    *traffic = (instep_traffic){0};
    if (r->count == 1) {
        r->clients[0]->traffic(r->clients[0]->user, traffic);
    }
}

static size_t race_prepare_wait(void *user, intptr_t *sockets, size_t capacity,
                                uint64_t *timeout_us) {
    const race *r = user;
    size_t count = 0;
    for (size_t i = 0; i < r->started && count < capacity; i++) {
        count += r->clients[i]->prepare_wait(r->clients[i]->user, sockets + count, capacity - count,
                                             timeout_us);
    }
    if (r->started < r->count) {
        *timeout_us = min_u64(*timeout_us, HEAD_START_US);
    }
    return count;
}

static void race_wait(void *user, uint64_t timeout_us) {
    transport_wait_on_sockets(&((const race *)user)->transport, timeout_us);
}

static instep_status race_set_link(void *user, const instep_link *link, instep_error *error) {
    const race *r = user;
    instep_status status = INSTEP_OK;
    for (size_t i = 0; i < r->count && status == INSTEP_OK; i++) {
        status = instep_transport_set_link(r->clients[i], link, error);
    }
    return status;
}

static bool race_get_link(void *user, instep_link *link) {
    const instep_transport *first = ((const race *)user)->clients[0];
    return first->get_link(first->user, link);
}

static void race_destroy(void *user) {
    keep_only(user, NULL);
    memory_free(user);
}

instep_transport *race_transports(instep_transport *const *clients, size_t count,
                                  instep_error *error) {
    race *r = memory_allocate(1, sizeof *r);
    if (!r) {
        error_no_memory(error);
        return NULL;
    }
    for (; r->count < count; r->count++) {
        r->clients[r->count] = clients[r->count];
    }
    r->started = 1;
    r->transport = (instep_transport){.size = sizeof(instep_transport),
                                      .user = r,
                                      .receive = race_receive,
                                      .send = race_send,
                                      .flush = race_flush,
                                      .traffic = race_traffic,
                                      .wait = race_wait,
                                      .set_link = clients[0]->set_link ? race_set_link : NULL,
                                      .destroy = race_destroy,
                                      .get_link = race_get_link,
                                      .prepare_wait = race_prepare_wait};
    return &r->transport;
}
