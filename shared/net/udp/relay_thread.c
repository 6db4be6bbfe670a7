#include "net/udp/relay_thread.h"

#include <instep/system.h>

#include "base/error.h"
#include "base/memory.h"
#include "net/udp/relay.h"
#include "platform/thread.h"

struct relay_thread {
    thread *runner;
    mutex *lock; // guards the two below
    relay *relay;
    bool stopping;
};

static void run(void *user) {
    relay_thread *t = user;
    uint64_t next_us = 0;
    for (bool stopping = false; !stopping;) {
        const uint64_t now_us = instep_now_us();
        relay_wait(t->relay, next_us > now_us ? next_us - now_us : 0);
        mutex_lock(t->lock);
        stopping = t->stopping;
        if (stopping) {
            relay_wait(t->relay, 0); // for what was sent since the wait above ended
        }
        next_us = relay_pump(t->relay, instep_now_us());
        mutex_unlock(t->lock);
    }
}

static instep_status set_up(relay_thread *t, const relay_config *config, instep_error *error) {
    t->lock = mutex_create();
    if (!t->lock) {
        return error_no_memory(error);
    }
    t->relay = relay_create(config, error);
    if (!t->relay) {
        return INSTEP_ERROR_NETWORK;
    }
    t->runner = thread_start(run, t);
    return t->runner ? INSTEP_OK
                     : error_set(error, INSTEP_ERROR_MEMORY, "cannot start a thread for the link");
}

relay_thread *relay_thread_start(ENetAddress client, ENetAddress server, const instep_link *link,
                                 instep_error *error) {
    const relay_config config = {.listen.host = ADDRESS_LOOPBACK,
                                 .server = server,
                                 .only_client = client,
                                 .link = link,
                                 .most_clients = 1};
    relay_thread *t = memory_allocate(1, sizeof *t);
    if (!t) {
        error_no_memory(error);
    } else if (set_up(t, &config, error) != INSTEP_OK) {
        relay_thread_stop(t);
        return NULL;
    }
    return t;
}

void relay_thread_stop(relay_thread *t) {
    if (!t) {
        return;
    }
    if (t->runner) {
        mutex_lock(t->lock);
        t->stopping = true;
        mutex_unlock(t->lock);
        relay_wake(t->relay);
        thread_join(t->runner);
    }
    relay_destroy(t->relay);
    mutex_destroy(t->lock);
    memory_free(t);
}

ENetAddress relay_thread_address(const relay_thread *t) {
    return relay_address(t->relay);
}

instep_status relay_thread_set_link(relay_thread *t, const instep_link *link, instep_error *error) {
    mutex_lock(t->lock);
    const instep_status status = relay_set_link(t->relay, link, error);
    mutex_unlock(t->lock);
    return status;
}
