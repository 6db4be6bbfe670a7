#include "tools/instep/launch/outcome.h"

#include <instep/client.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

PRINTF_LIKE(2, 3) static outcome say(outcome_kind kind, const char *format, ...) {
    outcome made = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.words, sizeof made.words, format, arguments);
    va_end(arguments);
    return made;
}

static bool texts_match(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static outcome unreported(const result *own, bool local) {
    if (own->desynced) {
        return say(OUTCOME_DESYNCED, "desynced at tick %" PRIu64 "; no report since",
                   own->desync_tick);
    }
    if (!local) {
        return say(OUTCOME_ELSEWHERE, "on another machine; reported no desync");
    }
    return own->exit.signal
               ? say(OUTCOME_UNKNOWN, "no report: died (%s)", child_signal_name(own->exit.signal))
               : say(OUTCOME_UNKNOWN, "no report");
}

static outcome desynced(const result *own, bool agrees, bool early) {
    const uint64_t count = json_count(own->summary, "desyncs");
    const uint64_t tick =
        count > 0 ? json_count(own->summary, "first_desync_tick") : own->desync_tick;
    // The end of a log is replayed from the server's frames, so it cannot show a repair.
    if (!cJSON_HasObjectItem(own->summary, "desyncs")) {
        return say(OUTCOME_DESYNCED, "desynced at tick %" PRIu64, tick);
    }
    const bool repaired = agrees || json_flag(own->summary, "in_sync");
    char again[48] = "";
    if (count > 1) {
        snprintf(again, sizeof again, " (%" PRIu64 " times in all)", count);
    }
    return say(repaired ? OUTCOME_REPAIRED : OUTCOME_DESYNCED,
               "desynced at tick %" PRIu64 "%s, %s%s", tick, again,
               repaired ? "repaired" : "not repaired",
               repaired && early ? "; stopped before the end" : "");
}

// It is in sync as far as it got, which is not the end.
static outcome stopped_short(const result *own, uint64_t last_tick, uint64_t tick_rate) {
    const uint64_t tick = json_count(own->summary, "final_tick"), missing = last_tick - tick;
    const char *loop = json_text(own->summary, "loop");
    if (json_text(own->summary, "error")) {
        return say(OUTCOME_UNKNOWN, "cut off at tick %" PRIu64, tick);
    }
    if (!loop || texts_match(loop, instep_loop_name(INSTEP_LOOP_FIXED))) {
        return say(OUTCOME_LEFT, "in sync until it left at tick %" PRIu64, tick);
    }
    return say(OUTCOME_BEHIND, "%" PRIu64 " ticks behind, %.1f s in the past", missing,
               (double)missing / (double)tick_rate);
}

outcome outcome_of(const results *r, uint32_t seat, bool local) {
    const result *own = &r->seats[seat];
    const cJSON *server = r->server.summary;
    const char *hash = json_text(own->summary, "final_hash");
    if (!hash) {
        return unreported(own, local);
    }
    const uint64_t tick = json_count(own->summary, "final_tick");
    const uint64_t last_tick = json_count(server, "final_tick");
    const uint64_t tick_rate = json_count(server, "tick_rate");
    const bool agrees = tick == last_tick && texts_match(hash, json_text(server, "final_hash"));
    if (own->desynced || json_count(own->summary, "desyncs") > 0) {
        return desynced(own, agrees, tick < last_tick);
    }
    if (!server) {
        return say(OUTCOME_UNKNOWN, "in sync until the server was lost");
    }
    if (tick < last_tick) {
        return stopped_short(own, last_tick, tick_rate);
    }
    if (!agrees) {
        return say(OUTCOME_DESYNCED, "ended on another hash than the server's");
    }
    // No link's delay accounts for more than this.
    const uint64_t behind = json_count(own->summary, "behind_ticks");
    if (behind > (INSTEP_MAX_DELAY_S + 1) * tick_rate) {
        return say(OUTCOME_BEHIND, "in sync, but %" PRIu64 " ticks behind until the end", behind);
    }
    return say(OUTCOME_IN_SYNC, cJSON_HasObjectItem(own->summary, "behind_ticks")
                                    ? "in time and in sync"
                                    : "in sync");
}
