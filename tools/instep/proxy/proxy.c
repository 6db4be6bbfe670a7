// `instep proxy`: a bad link in front of any UDP server.
#include <inttypes.h>

#include <instep/system.h>

#include "base/units.h"
#include "cli/link_options.h"
#include "net/udp/link_proxy.h"
#include "platform/os/console.h"
#include "platform/os/host.h"
#include "tools/instep/command.h"

#define DAY_US (UINT64_C(86400) * SECOND)

typedef struct proxy_options {
    const char *bind, *to;
    uint32_t port;
    instep_link link;
    link_proxy_config proxy;
} proxy_options;

typedef struct proxy_totals {
    uint64_t clients;
    link_counts ways[2];
} proxy_totals;

static void print_counts(const char *way, const link_counts *counts) {
    const uint64_t passed = counts->datagrams - counts->lost - counts->cut - counts->overflowed;
    const uint64_t subject_to_loss = passed + counts->lost;
    report_line("  %-4s %" PRIu64 " datagrams, %.1f kB, mean delay %.1f ms; %" PRIu64
                " lost (%.1f%%), %" PRIu64 " in the outage, %" PRIu64 " over the queue, %" PRIu64
                " duplicated",
                way, counts->datagrams, (double)counts->bytes / 1e3,
                passed ? (double)counts->delay_us / (double)passed / 1e3 : 0, counts->lost,
                subject_to_loss ? 100 * (double)counts->lost / (double)subject_to_loss : 0,
                counts->cut, counts->overflowed, counts->duplicated);
}

static void add_counts(link_counts *total, const link_counts *more) {
    total->datagrams += more->datagrams;
    total->bytes += more->bytes;
    total->lost += more->lost;
    total->cut += more->cut;
    total->overflowed += more->overflowed;
    total->duplicated += more->duplicated;
    total->delay_us += more->delay_us;
}

static void print_event(void *user, link_proxy_event event, const link_proxy_client *client) {
    proxy_totals *total = user;
    if (event == LINK_PROXY_ARRIVED) {
        total->clients++;
        report_line("client %" PRIu64 " arrived from %s: source port %u, seed %" PRIu64,
                    client->number, address_format(client->path.remote).text,
                    (unsigned)client->source_port, client->link.link.seed);
    } else if (event == LINK_PROXY_REBOUND) {
        report_line("client %" PRIu64 " has a new source port, %u", client->number,
                    (unsigned)client->source_port);
    } else {
        report_line("client %" PRIu64 "%s:", client->number,
                    event == LINK_PROXY_EXPIRED ? " fell silent and is forgotten" : "");
        for (int way = LINK_UP; way <= LINK_DOWN; way++) {
            link_counts counts = client->link.lanes[way].counts;
            counts.bytes += counts.datagrams * client->link.header_bytes;
            print_counts(way == LINK_UP ? "up" : "down", &counts);
            add_counts(&total->ways[way], &counts);
        }
    }
}

static void print_total(const proxy_totals *total, uint64_t turned_away) {
    if (total->clients == 0) {
        report_line("no client came");
    } else if (total->clients > 1) {
        report_line("all %" PRIu64 " clients:", total->clients);
        print_counts("up", &total->ways[LINK_UP]);
        print_counts("down", &total->ways[LINK_DOWN]);
    }
    if (turned_away > 0) {
        report_line("%" PRIu64 " datagrams were turned away for want of room", turned_away);
    }
}

static void proxy_until_stopped(link_proxy *proxy, uint32_t most_clients) {
    bool warned = false;
    while (stop_requests() == 0) {
        const uint64_t next_us = link_proxy_pump(proxy, instep_now_us());
        if (!warned && link_proxy_turned_away(proxy) > 0) {
            warned = true;
            report_warning("turning new clients away: all %u places (--max-clients) are taken, or "
                           "no more sockets can be opened",
                           (unsigned)most_clients);
        }
        const uint64_t now_us = instep_now_us();
        link_proxy_wait(proxy, next_us > now_us ? next_us - now_us : 0);
    }
}

// Returns whether the options that are required were given.
static bool read_options(proxy_options *chosen, int argc, char **argv) {
    options parser = {
        .program = "instep proxy",
        .usage = "--listen PORT --to HOST:PORT [OPTION...]",
        .about = "Puts a bad link in front of any UDP server. Each client gets a link of its own.\n"
                 "Runs until interrupted, then prints what it did.",
        .examples = "  instep proxy --listen 7421 --to 127.0.0.1:7420 --net mobile\n"
                    "  instep proxy --listen 7421 --to 127.0.0.1:7420 --loss 10% --burst 4\n"
                    "  instep proxy --listen 7421 --to 127.0.0.1:7420 --rebind 20\n"};
    options_u32(&parser, "listen", "PORT", &chosen->port, 0, UINT16_MAX,
                "where clients connect; 0 picks a free port");
    options_text(&parser, "to", "HOST:PORT", &chosen->to, "the server");
    options_text(&parser, "bind", "ADDRESS", &chosen->bind,
                 "default 127.0.0.1, or ::1 for an IPv6 server; also localhost, 0.0.0.0 or any");
    options_duration(&parser, "rebind", IN_SECONDS, &chosen->proxy.rebind_us, SECOND / 10, DAY_US,
                     "give each client a new source port this often, as a router may");
    options_duration(&parser, "idle", IN_SECONDS, &chosen->proxy.idle_us, SECOND / 10, DAY_US,
                     "forget a client after this long without a datagram (60)");
    options_u32(&parser, "max-clients", "N", &chosen->proxy.most_clients, 1,
                LINK_PROXY_MOST_CLIENTS, "how many to serve at once (1024)");
    link_options_add(&parser);
    options_parse(&parser, argc, argv);
    link_options_apply(&parser, &chosen->link);
    return options_given(&parser, "listen") && chosen->to;
}

static link_proxy *open_proxy(proxy_options *chosen, instep_error *error) {
    link_proxy_config *config = &chosen->proxy;
    config->link = &chosen->link;
    address_list servers;
    if (address_to_dial(chosen->to, &servers, error) != INSTEP_OK) {
        return NULL;
    }
    // A dead server looks like one that never answers, so only the first of each family is used.
    config->server = servers.items[0];
    if (servers.count > 1 && servers.items[1].family != config->server.family) {
        config->other_server = servers.items[1];
    }
    const char *loopback = config->server.family == SOCKET_IPV6 ? "::1" : "127.0.0.1";
    if (address_to_bind(chosen->bind ? chosen->bind : loopback, (uint16_t)chosen->port,
                        &config->listen, error) != INSTEP_OK) {
        return NULL;
    }
    for (size_t i = 0; i < config->listen.count; i++) {
        const uint16_t family = config->listen.items[i].family;
        if (family != config->server.family && config->other_server.port == 0) {
            report_warning(
                "Instep's clients cannot join over IPv%d, since --to has no such address",
                family == SOCKET_IPV6 ? 6 : 4);
        }
    }
    process_allow_many_files();
    return link_proxy_create(config, error);
}

static int run(int argc, char **argv) {
    proxy_totals total = {0};
    proxy_options chosen = {
        .link = instep_link_default(),
        .proxy = {
            .most_clients = 1024, .idle_us = 60 * SECOND, .user = &total, .report = print_event}};
    if (!read_options(&chosen, argc, argv)) {
        return report_failure(EXIT_USAGE, "both --listen PORT and --to HOST:PORT are needed");
    }
    instep_error error;
    link_proxy *proxy = open_proxy(&chosen, &error);
    if (!proxy) {
        return report_error(&error);
    }
    stop_signals_catch();
    report_line("listening on %s", address_format(link_proxy_address(proxy)).text);
    report_line("passing datagrams to %s; link: %s", address_format(chosen.proxy.server).text,
                link_describe(&chosen.link).text);
    proxy_until_stopped(proxy, chosen.proxy.most_clients);
    const uint64_t turned_away = link_proxy_turned_away(proxy);
    link_proxy_destroy(proxy);
    print_total(&total, turned_away);
    return EXIT_FINE;
}

const command proxy_command = {"proxy", "put a bad link in front of any UDP server", run};
