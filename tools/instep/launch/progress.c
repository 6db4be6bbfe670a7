#include "tools/instep/launch/progress.h"

#include <inttypes.h>
#include <string.h>

#include "cli/output.h"
#include "platform/os/console.h"

enum {
    PLAIN_INTERVAL_S = 5
};

void progress_clear(progress *shown) {
    if (shown->line_open) {
        fputs("\r\033[K", stdout);
        fflush(stdout);
        shown->line_open = false;
    }
}

static void show_status(progress *shown, const char *text, bool lasting) {
    progress_clear(shown);
    if (is_terminal(stdout)) {
        fputs(text, stdout);
        fflush(stdout);
        shown->line_open = true;
    } else if (lasting) {
        report_line("%s", text);
    }
}

static void show_second(progress *shown, const cJSON *line) {
    const instep_server_config *config = &shown->asked->server.config;
    const uint64_t tick = json_count(line, "tick"), second = tick / config->tick_rate;
    char total[32] = "", text[160];
    if (config->last_tick > 0) {
        snprintf(total, sizeof total, " of %.10g", (double)config->last_tick / config->tick_rate);
    }
    snprintf(text, sizeof text,
             "  %" PRIu64 "%s s, tick %" PRIu64 ", players %" PRIu64 ", desyncs %" PRIu64, second,
             total, tick, json_count(line, "players"), json_count(line, "desyncs"));
    show_status(shown, text, second % PLAIN_INTERVAL_S == 0);
}

static void show_event(progress *shown, const char *who, const cJSON *line) {
    const char *text = json_text(line, "text");
    if (!text) {
        return;
    }
    progress_clear(shown);
    if (json_is_event(line, INSTEP_EVENT_WARNING)) {
        report_warning("%s%s", who, text);
    } else {
        report_line("  %s%s", who, text);
    }
}

// Our own players' arrival is no news, and could be hundreds of lines.
static bool is_routine(const progress *shown, const cJSON *line) {
    const bool ours = cJSON_IsNumber(cJSON_GetObjectItem(line, "seat")) &&
                      json_count(line, "seat") < shown->asked->local;
    return (ours && json_is_event(line, INSTEP_EVENT_ADMITTED)) ||
           (json_is_event(line, INSTEP_EVENT_JOINED) && json_count(line, "tick") <= 1) ||
           json_is_event(line, INSTEP_EVENT_DESYNC_SAVED) ||
           json_is_event(line, INSTEP_EVENT_FAILED);
}

void progress_hear_server(progress *shown, const cJSON *line) {
    const uint32_t players = shown->asked->server.config.players;
    if (json_is_notice(line, "progress")) {
        show_second(shown, line);
    } else if (!is_routine(shown, line)) {
        show_event(shown, "", line);
    }
    if (json_is_event(line, INSTEP_EVENT_ADMITTED) && ++shown->admitted < players) {
        char text[64];
        snprintf(text, sizeof text, "  %u of %u have joined", shown->admitted, players);
        show_status(shown, text, false);
    }
}

void progress_hear_client(progress *shown, uint32_t seat, const cJSON *line) {
    if (json_is_event(line, INSTEP_EVENT_RESYNCED) || json_is_event(line, INSTEP_EVENT_WARNING)) {
        char who[32];
        snprintf(who, sizeof who, "seat %u: ", seat);
        show_event(shown, who, line);
    }
}
