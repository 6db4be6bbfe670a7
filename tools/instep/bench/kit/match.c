#include "tools/instep/bench/kit/match.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/report.h"

enum {
    TIMEOUT_S = 120
};

void require(bool condition, const instep_error *cause) {
    if (!condition) {
        exit(report_error(cause));
    }
}

void require_that(bool condition, const char *format, ...) {
    if (!condition) {
        char text[256];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        exit(report_failure(EXIT_DESYNC, "%s", text));
    }
}

instep_link narrow_link(uint32_t bits_per_s) {
    instep_link link = instep_link_default();
    link.up = link.down = (instep_link_direction){
        .delay_us = 50 * MS, .rate_kbit = bits_per_s / 1000, .rate_extra_bit = bits_per_s % 1000};
    link.queue_us = 2 * SECOND;
    return link;
}

rig *bench_match_open(const rig_config *config) {
    instep_error error;
    rig *r = rig_create(config, &error);
    require(r, &error);
    return r;
}

rig_client *match_add(rig *r, instep_client_config config, const instep_link *link) {
    instep_error error;
    rig_client *c = rig_add(r, config, link, &error);
    require(c, &error);
    return c;
}

void match_await_start(rig *r) {
    require_that(rig_run_to_tick(r, 1, SECONDS(TIMEOUT_S)), "a match did not start in %d s",
                 TIMEOUT_S);
}

rig *match_of_bots(const rig_config *config, const char *profile) {
    rig *r = bench_match_open(config);
    const instep_link link = rig_link(profile);
    instep_client_config bot = instep_client_config_default();
    bot.bot = true;
    for (uint32_t i = 0; i < config->server.players; i++) {
        match_add(r, bot, &link);
    }
    match_await_start(r);
    return r;
}

void bench_match_close(rig *r) {
    for (uint32_t i = 0; i < r->client_count; i++) {
        const instep_client *client = r->clients[i]->client;
        const instep_client_info *info = client ? instep_client_get_info(client) : NULL;
        if (info) {
            require(info->phase != INSTEP_PHASE_FAILED, &info->error);
            require_that(info->phase != INSTEP_PHASE_LOBBY && info->in_sync && info->tick > 0,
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
        require(info->phase != INSTEP_PHASE_FAILED, &info->error);
        require_that(c->rig->now_us - began_us < SECONDS(TIMEOUT_S),
                     "a client was not in play after %d s", TIMEOUT_S);
        rig_run(c->rig, MS);
    }
    return c->rig->now_us - began_us;
}

static traffic_rate traffic_so_far(const rig *r) {
    const instep_traffic *down = &instep_server_get_info(r->server)->traffic;
    traffic_rate total = {.down_bytes = (double)down->bytes_sent,
                          .down_datagrams = (double)down->datagrams_sent};
    for (uint32_t i = 0; i < r->client_count; i++) {
        const instep_traffic *up = &instep_client_get_info(r->clients[i]->client)->traffic;
        total.up_bytes += (double)up->bytes_sent;
        total.up_datagrams += (double)up->datagrams_sent;
    }
    return total;
}

traffic_rate match_measure_traffic(rig *r, uint32_t seconds) {
    const traffic_rate before = traffic_so_far(r);
    rig_run(r, SECONDS(seconds));
    const traffic_rate after = traffic_so_far(r);
    const double client_seconds = (double)seconds * r->client_count;
    return (traffic_rate){(after.up_bytes - before.up_bytes) / client_seconds,
                          (after.down_bytes - before.down_bytes) / client_seconds,
                          (after.up_datagrams - before.up_datagrams) / client_seconds,
                          (after.down_datagrams - before.down_datagrams) / client_seconds};
}
