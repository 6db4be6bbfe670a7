#include "client/web/player.h"

#include <instep/browser.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "games/games.h"
#include "platform/browser/browser.h"
#include "platform/folder.h"

enum {
    TOKEN_DIGITS = 2 * sizeof(instep_token)
};

// The seat ------------------------------------------------------------------------------------

static void keep_seat(web_player *p, const instep_client_info *info) {
    held_seat *seat = &p->seat;
    *seat = (held_seat){.token = info->token, .spectate = info->seat == INSTEP_NO_SEAT};
    snprintf(seat->address, sizeof seat->address, "%s", p->address);
    snprintf(seat->fingerprint, sizeof seat->fingerprint, "%s", info->fingerprint);
    char token[TOKEN_DIGITS + 1];
    sodium_bin2hex(token, sizeof token, seat->token.bytes, sizeof seat->token.bytes);
    browser_remember("instep.link", p->link->address, false);
    browser_remember("instep.address", seat->address, false);
    browser_remember("instep.fingerprint", seat->fingerprint, false);
    browser_remember("instep.spectate", seat->spectate ? "yes" : "", false);
    browser_remember("instep.token", token, false);
}

static void forget_seat(web_player *p) {
    p->seat = (held_seat){0};
    browser_remember("instep.token", "", false);
}

void web_player_start(web_player *p, const page_link *link) {
    *p = (web_player){.link = link};
    held_seat *seat = &p->seat;
    char earlier_link[ADDRESS_BYTES], token[TOKEN_DIGITS + 1], spectate[2];
    browser_recall("instep.link", earlier_link, sizeof earlier_link);
    browser_recall("instep.token", token, sizeof token);
    if (strcmp(earlier_link, link->address) == 0 && strlen(token) == TOKEN_DIGITS &&
        sodium_hex2bin(seat->token.bytes, sizeof seat->token.bytes, token, TOKEN_DIGITS, NULL, NULL,
                       NULL) == 0) {
        browser_recall("instep.address", seat->address, sizeof seat->address);
        browser_recall("instep.fingerprint", seat->fingerprint, sizeof seat->fingerprint);
        browser_recall("instep.spectate", spectate, sizeof spectate);
        seat->spectate = spectate[0] != '\0';
    }
}

// Playing -------------------------------------------------------------------------------------

// Emscripten keeps the folder in the page's memory. The player knows a log by its name alone.
static instep_status open_log(void *user, const char *name, instep_sink *sink,
                              instep_error *error) {
    (void)user;
    const instep_store folder = instep_store_folder("logs");
    const instep_status status = folder.open(folder.user, name, sink, error);
    if (status == INSTEP_OK) {
        const char *given = path_last_part(sink->path);
        browser_list_file(sink->path, given);
        memmove(sink->path, given, strlen(given) + 1);
    }
    return status;
}

static void on_update(void *user, uint64_t now_us) {
    instep_client_update(((web_player *)user)->client, now_us);
}

static void on_event(void *user, const instep_event *event) {
    web_player *p = user;
    puts(event->text);
    if (event->kind == INSTEP_EVENT_ADMITTED) {
        p->admitted = true;
        keep_seat(p, instep_client_get_info(p->client));
    }
}

static bool is_interrupted(void *user) {
    (void)user;
    return false;
}

// Joining and closing -------------------------------------------------------------------------

static instep_client_config config_of(const web_player *p, const join_request *request) {
    instep_client_config config = instep_client_config_default();
    config.games = builtin_games;
    config.transport = p->transport;
    config.logs = (instep_store){.open = open_log};
    config.name = request->name;
    config.password = request->password;
    // Whoever has a ticket can use it, so a link that pins a server keeps it for that one.
    const bool is_linked =
        !strchr(p->link->address, '#') || strcmp(p->link->address, request->address) == 0;
    config.credential = is_linked ? p->link->ticket : NULL;
    config.spectate = request->spectate;
    config.seat = request->spectate ? INSTEP_NO_SEAT : p->link->seat;
    config.corrupt_field = p->link->corrupt_field[0] ? p->link->corrupt_field : NULL;
    config.corrupt_tick = p->link->corrupt_tick;
    return config;
}

static instep_status join(void *user, const join_request *request, window_match *match,
                          instep_error *error) {
    web_player *p = user;
    browser_remember("instep.name", request->name, true);
    snprintf(p->address, sizeof p->address, "%s", request->address);
    const size_t server_size = strcspn(p->address, "#");
    snprintf(p->server, sizeof p->server, "%.*s", (int)server_size, p->address);
    const char *fingerprint = p->address + server_size + (p->address[server_size] == '#');
    if (strpbrk(fingerprint, "&=")) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "this link has options, such as a ticket, which count only in the "
                         "browser's address bar; open it there");
    }

    p->transport = instep_browser_connect(p->server, &p->link->net, error);
    if (!p->transport) {
        return error->status;
    }
    instep_client_config config = config_of(p, request);
    config.fingerprint = fingerprint;
    p->admitted = false;
    p->claims_seat =
        strcmp(p->seat.address, p->address) == 0 && p->seat.spectate == request->spectate;
    if (p->claims_seat) { // a token is shown only to the server that gave it
        config.token = p->seat.token;
        config.fingerprint = p->seat.fingerprint;
    }
    p->client = instep_client_create(&config, error);
    if (!p->client) {
        instep_transport_destroy(p->transport);
        return error->status;
    }
    *match = (window_match){.client = p->client,
                            .transport = p->transport,
                            .link = p->link->net,
                            .address = p->server,
                            .auto_predict = true,
                            .user = p,
                            .update = on_update,
                            .event = on_event,
                            .interrupted = is_interrupted};
    return INSTEP_OK;
}

// The library's own words for these speak of UDP ports and tokens.
static void explain(const web_player *p, instep_status failure, instep_error *error) {
    if (failure == INSTEP_ERROR_NO_SERVER) {
        error_set(error, failure,
                  "no answer from %.100s; check that the server still runs with --http, and "
                  "whether its output asks for --allow-origin",
                  p->server);
    } else if (failure == INSTEP_ERROR_REFUSED && p->claims_seat && !p->admitted) {
        error_set(error, failure, "your seat is no longer held; join again for a new one");
    }
}

static bool close_match(void *user, instep_error *error) {
    web_player *p = user;
    const instep_client_info *info = instep_client_get_info(p->client);
    const instep_status failure =
        info->phase == INSTEP_PHASE_FAILED ? info->error.status : INSTEP_OK;
    if (info->tick > 0) {
        printf("final tick %" PRIu64 ", hash %016" PRIx64 ", desyncs %" PRIu64 "%s\n", info->tick,
               info->hash, info->desyncs, info->in_sync ? "" : ", out of sync");
    }
    const bool may_be_held = failure == INSTEP_ERROR_NO_SERVER ||
                             failure == INSTEP_ERROR_SERVER_LOST ||
                             failure == INSTEP_ERROR_PASSWORD;
    if (!may_be_held && (p->admitted || p->claims_seat)) {
        forget_seat(p);
    }
    explain(p, failure, error);
    instep_client_destroy(p->client);
    instep_transport_destroy(p->transport);
    p->client = NULL;
    return true;
}

menu_program web_player_program(web_player *p) {
    static char last_name[INSTEP_MAX_NAME_BYTES + 1];
    browser_recall("instep.name", last_name, sizeof last_name);
    const bool returns = p->seat.address[0] != '\0';
    return (menu_program){.name = p->link->name[0] && !(returns && last_name[0]) ? p->link->name
                                                                                 : last_name,
                          .address = returns ? p->seat.address : p->link->address,
                          .in_browser = true,
                          .has_ticket = p->link->ticket[0] != '\0',
                          .user = p,
                          .interrupted = is_interrupted,
                          .join = join,
                          .close = close_match};
}
