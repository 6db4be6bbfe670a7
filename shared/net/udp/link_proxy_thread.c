#include "net/udp/link_proxy_thread.h"

#include <instep/system.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/thread.h"

struct link_proxy_thread {
    thread *runner;
    mutex *lock; // guards the two below
    link_proxy *proxy;
    bool stopping;
};

static void run(void *user) {
    link_proxy_thread *t = user;
    uint64_t next_us = 0;
    for (bool stopping = false; !stopping;) {
        const uint64_t now_us = instep_now_us();
        link_proxy_wait(t->proxy, next_us > now_us ? next_us - now_us : 0);
        mutex_lock(t->lock);
        stopping = t->stopping;
        if (stopping) {
            link_proxy_wait(t->proxy, 0); // for what was sent since the wait above ended
        }
        next_us = link_proxy_pump(t->proxy, instep_now_us());
        mutex_unlock(t->lock);
    }
}

static instep_status set_up(link_proxy_thread *t, const link_proxy_config *config,
                            instep_error *error) {
    t->lock = mutex_create();
    if (!t->lock) {
        return error_no_memory(error);
    }
    t->proxy = link_proxy_create(config, error);
    if (!t->proxy) {
        return INSTEP_ERROR_NETWORK;
    }
    t->runner = thread_start(run, t);
    return t->runner ? INSTEP_OK
                     : error_set(error, INSTEP_ERROR_MEMORY, "cannot start a thread for the link");
}

link_proxy_thread *link_proxy_thread_start(const link_proxy_config *config, instep_error *error) {
    link_proxy_thread *t = memory_allocate(1, sizeof *t);
    if (!t) {
        error_no_memory(error);
    } else if (set_up(t, config, error) != INSTEP_OK) {
        link_proxy_thread_stop(t);
        return NULL;
    }
    return t;
}

void link_proxy_thread_stop(link_proxy_thread *t) {
    if (!t) {
        return;
    }
    if (t->runner) {
        mutex_lock(t->lock);
        t->stopping = true;
        mutex_unlock(t->lock);
        link_proxy_wake(t->proxy);
        thread_join(t->runner);
    }
    link_proxy_destroy(t->proxy);
    mutex_destroy(t->lock);
    memory_free(t);
}

socket_address link_proxy_thread_address(const link_proxy_thread *t) {
    return link_proxy_address(t->proxy);
}

instep_status link_proxy_thread_set_link(link_proxy_thread *t, const instep_link *link,
                                         instep_error *error) {
    mutex_lock(t->lock);
    const instep_status status = link_proxy_set_link(t->proxy, link, error);
    mutex_unlock(t->lock);
    return status;
}
