#include "tools/instep/bench/kit/match.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/report.h"

enum {
    PATIENCE_S = 120
};

void insist(bool held, const instep_error *cause) {
    if (!held) {
        exit(report_error(cause));
    }
}

void insist_that(bool held, const char *format, ...) {
    if (!held) {
        char text[256];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        exit(report_failure(EXIT_DESYNC, "%s", text));
    }
}

rig *match_open(const rig_config *config) {
    instep_error error;
    rig *r = rig_create(config, &error);
    insist(r, &error);
    return r;
}

rig_client *match_add(rig *r, instep_client_config config, const instep_link *link) {
    instep_error error;
    rig_client *c = rig_add(r, config, link, &error);
    insist(c, &error);
    return c;
}

void match_await_start(rig *r) {
    insist_that(rig_run_to_tick(r, 1, SECONDS(PATIENCE_S)), "a match did not start in %d s",
                PATIENCE_S);
}

rig *match_of_bots(const rig_config *config, const char *profile) {
    rig *r = match_open(config);
    const instep_link link = rig_link(profile);
    instep_client_config bot = instep_client_config_default();
    bot.bot = true;
    for (uint32_t i = 0; i < config->server.players; i++) {
        match_add(r, bot, &link);
    }
    match_await_start(r);
    return r;
}

void match_close(rig *r) {
    for (uint32_t i = 0; i < r->client_count; i++) {
        const instep_client *client = r->clients[i]->client;
        const instep_client_info *info = client ? instep_client_get_info(client) : NULL;
        if (info) {
            insist(info->phase != INSTEP_PHASE_FAILED, &info->error);
            insist_that(info->phase != INSTEP_PHASE_LOBBY && info->in_sync && info->tick > 0,
                        "client %" PRIu32 " was not playing in sync when its match ended", i);
        }
    }
    rig_destroy(r);
}

uint64_t match_await_client(rig_client *c) {
    const instep_client_info *info = instep_client_get_info(c->client);
    const uint64_t began_us = c->rig->now_us;
    while (info->phase != INSTEP_PHASE_PLAYING || !info->in_sync ||
           info->tick + info->setup.tick_rate < instep_server_get_info(c->rig->server)->tick) {
        insist(info->phase != INSTEP_PHASE_FAILED, &info->error);
        insist_that(c->rig->now_us - began_us < SECONDS(PATIENCE_S),
                    "a client was not in play after %d s", PATIENCE_S);
        rig_run(c->rig, MS);
    }
    return c->rig->now_us - began_us;
}

static flow flow_so_far(const rig *r) {
    const instep_traffic *down = &instep_server_get_info(r->server)->traffic;
    flow total = {.down_bytes = (double)down->bytes_sent,
                  .down_datagrams = (double)down->datagrams_sent};
    for (uint32_t i = 0; i < r->client_count; i++) {
        const instep_traffic *up = &instep_client_get_info(r->clients[i]->client)->traffic;
        total.up_bytes += (double)up->bytes_sent;
        total.up_datagrams += (double)up->datagrams_sent;
    }
    return total;
}

flow match_run_flow(rig *r, uint32_t seconds) {
    const flow before = flow_so_far(r);
    rig_run(r, SECONDS(seconds));
    const flow after = flow_so_far(r);
    const double parts = (double)seconds * r->client_count;
    return (flow){(after.up_bytes - before.up_bytes) / parts,
                  (after.down_bytes - before.down_bytes) / parts,
                  (after.up_datagrams - before.up_datagrams) / parts,
                  (after.down_datagrams - before.down_datagrams) / parts};
}
