#include "tools/instep/launch/outcome.h"

#include <instep/client.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

PRINTF_LIKE(2, 3) static outcome make_outcome(outcome_kind kind, const char *format, ...) {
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

static outcome failed_in_step(const participant *who) {
    return who->failed_step.cause == STEP_HUNG
               ? make_outcome(OUTCOME_HUNG, "not responding on tick %" PRIu64,
                              who->failed_step.tick)
               : make_outcome(OUTCOME_FAILED, "%s", failed_step_words(&who->failed_step).text);
}

const char *absence_reason(const participant *player) {
    if (player->loss.words[0] && player->loss.before_start) {
        return player->loss.words;
    }
    return json_count(player->summary, "final_tick") == 0 ? json_text(player->summary, "error")
                                                          : NULL;
}

static outcome unreported(const participant *player, bool local) {
    if (player->desynced) {
        return make_outcome(OUTCOME_DESYNCED, "desynced at tick %" PRIu64 "; no report since",
                            player->desync_tick);
    }
    if (player->hung) {
        return make_outcome(OUTCOME_HUNG, "not responding on tick %" PRIu64, player->hung_tick);
    }
    if (!local) {
        return make_outcome(OUTCOME_ELSEWHERE, "on another machine; reported no desync");
    }
    if (player->loss.words[0]) {
        return make_outcome(OUTCOME_DIED, "no report: %s at %.1f s", player->loss.words,
                            player->loss.at_s);
    }
    return make_outcome(OUTCOME_UNKNOWN, "no report");
}

static outcome desynced(const launch_results *r, const participant *player, bool agrees,
                        bool early) {
    // A player's own count includes ties, which are nobody's fault.
    const uint64_t count = r->tied ? player->times_named : json_count(player->summary, "desyncs");
    const uint64_t tick = count > 0 && !r->tied ? json_count(player->summary, "first_desync_tick")
                                                : player->desync_tick;
    // The end of a log is replayed from the server's frames, so it cannot show a repair.
    if (!cJSON_HasObjectItem(player->summary, "desyncs")) {
        return make_outcome(OUTCOME_DESYNCED, "desynced at tick %" PRIu64, tick);
    }
    const bool repaired = agrees || json_flag(player->summary, "in_sync");
    char again[48] = "";
    if (count > 1) {
        snprintf(again, sizeof again, " (%" PRIu64 " times in all)", count);
    }
    return make_outcome(repaired ? OUTCOME_REPAIRED : OUTCOME_DESYNCED,
                        "desynced at tick %" PRIu64 "%s, %s%s", tick, again,
                        repaired ? "repaired" : "not repaired",
                        early ? "; stopped before the end" : "");
}

// Whether a player who was never outvoted may have been on either side of a tie.
static bool was_in_a_tie(const launch_results *r, const participant *player, bool local) {
    if (!r->tied || player->desynced) {
        return false;
    }
    if (cJSON_HasObjectItem(player->summary, "desyncs")) {
        return json_count(player->summary, "desyncs") > 0;
    }
    return !local || json_count(player->summary, "final_tick") >= r->tie_tick;
}

// For a player who stayed in sync but did not reach the server's last tick.
static outcome stopped_short(const participant *player, uint64_t last_tick, uint64_t tick_rate) {
    const uint64_t tick = json_count(player->summary, "final_tick"), missing = last_tick - tick;
    const char *loop = json_text(player->summary, "loop");
    if (json_text(player->summary, "error")) {
        return make_outcome(OUTCOME_CUT_OFF, "cut off at tick %" PRIu64, tick);
    }
    if (!loop || texts_match(loop, instep_loop_name(INSTEP_LOOP_FIXED))) {
        return make_outcome(OUTCOME_LEFT, "in sync until it left at tick %" PRIu64, tick);
    }
    return make_outcome(OUTCOME_BEHIND, "%" PRIu64 " ticks behind, %.1f s in the past", missing,
                        (double)missing / (double)tick_rate);
}

static outcome classify(const launch_results *r, uint32_t seat, bool local) {
    const participant *player = &r->seats[seat];
    const cJSON *server = r->server.summary;
    const char *hash = json_text(player->summary, "final_hash");
    if (player->has_failed_step && !player->desynced) {
        return failed_in_step(player);
    }
    if (absence_reason(player) && !player->desynced) {
        return make_outcome(OUTCOME_ABSENT, "never played: %s", absence_reason(player));
    }
    if (!r->started) {
        return make_outcome(OUTCOME_ABSENT, "never played");
    }
    if (was_in_a_tie(r, player, local)) {
        return make_outcome(OUTCOME_TIED, "in a tie from tick %" PRIu64 "%s", r->tie_tick,
                            json_flag(player->summary, "in_sync") ? "; in sync at the end" : "");
    }
    if (!hash) {
        return unreported(player, local);
    }
    const uint64_t tick = json_count(player->summary, "final_tick");
    const uint64_t last_tick = json_count(server, "final_tick");
    const uint64_t tick_rate = json_count(server, "tick_rate");
    const bool agrees = tick == last_tick && texts_match(hash, json_text(server, "final_hash"));
    if (player->desynced || json_count(player->summary, "desyncs") > 0) {
        return desynced(r, player, agrees, tick < last_tick);
    }
    if (!server) {
        return make_outcome(OUTCOME_SERVER_LOST, "in sync until the server was lost");
    }
    if (tick < last_tick) {
        return stopped_short(player, last_tick, tick_rate);
    }
    if (r->relayed && (tick > last_tick || !json_text(server, "final_hash"))) {
        return make_outcome(OUTCOME_LEFT, "in sync until tick %" PRIu64 ", the last compared",
                            last_tick);
    }
    if (!agrees) {
        return make_outcome(OUTCOME_DESYNCED, "ended on another hash than the %s",
                            r->relayed ? "others" : "server's");
    }
    // No link's delay accounts for more than this.
    const uint64_t behind = json_count(player->summary, "behind_ticks");
    if (behind > (INSTEP_MAX_DELAY_S + 1) * tick_rate) {
        return make_outcome(OUTCOME_BEHIND, "in sync, but %" PRIu64 " ticks behind until the end",
                            behind);
    }
    return make_outcome(OUTCOME_IN_SYNC, cJSON_HasObjectItem(player->summary, "behind_ticks")
                                             ? "in time and in sync"
                                             : "in sync");
}

outcome outcome_of(const launch_results *r, uint32_t seat, bool local) {
    outcome result = classify(r, seat, local);
    // A faulty loop is the cause of what happened, so it is named.
    const char *loop = json_text(r->seats[seat].summary, "loop");
    if (loop && !texts_match(loop, instep_loop_name(INSTEP_LOOP_FIXED))) {
        const size_t used = strlen(result.words);
        snprintf(result.words + used, sizeof result.words - used, " (%s loop)", loop);
    }
    return result;
}

outcome outcome_of_server(const launch_results *r) {
    if (r->server.has_failed_step && !r->server.summary) {
        return failed_in_step(&r->server);
    }
    if (!r->server.summary) {
        return unreported(&r->server, true);
    }
    return json_text(r->server.summary, "error")
               ? make_outcome(OUTCOME_CUT_OFF, "failed")
               : make_outcome(OUTCOME_IN_SYNC, r->relayed ? "the relay" : "the referee");
}

const char *outcome_kind_words(outcome_kind kind) {
    static const char *const words[OUTCOME_KINDS] = {[OUTCOME_IN_SYNC] = "in sync",
                                                     [OUTCOME_ELSEWHERE] = "on other machines",
                                                     [OUTCOME_LEFT] = "left early",
                                                     [OUTCOME_BEHIND] = "behind",
                                                     [OUTCOME_SERVER_LOST] =
                                                         "in sync until the server was lost",
                                                     [OUTCOME_CUT_OFF] = "cut off",
                                                     [OUTCOME_ABSENT] = "never played",
                                                     [OUTCOME_DIED] = "died",
                                                     [OUTCOME_FAILED] = "failed in `step`",
                                                     [OUTCOME_HUNG] = "not responding",
                                                     [OUTCOME_UNKNOWN] = "without report",
                                                     [OUTCOME_TIED] = "in a tie",
                                                     [OUTCOME_REPAIRED] = "desynced and repaired",
                                                     [OUTCOME_DESYNCED] = "desynced"};
    return words[kind];
}

static match_verdict verdict_of_no_start(const launch_results *r) {
    match_verdict verdict = {"the match never started"};
    char *rest = verdict.words + strlen(verdict.words);
    const size_t room = sizeof verdict.words - strlen(verdict.words);
    if (r->server.loss.words[0]) {
        snprintf(rest, room, "; the server: %s", r->server.loss.words);
    }
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS && !rest[0]; seat++) {
        if (absence_reason(&r->seats[seat])) {
            snprintf(rest, room, "; seat %u: %s", seat, absence_reason(&r->seats[seat]));
        }
    }
    return verdict;
}

// For a server that left no summary.
static match_verdict verdict_of_lost_server(const launch_results *r) {
    match_verdict verdict = {"the server left no report to compare with"};
    const outcome server = outcome_of_server(r);
    if (server.kind == OUTCOME_FAILED) {
        snprintf(verdict.words, sizeof verdict.words, "%s, on the server", server.words);
    } else if (server.kind == OUTCOME_HUNG) {
        snprintf(verdict.words, sizeof verdict.words, "the server was %s", server.words);
    } else if (server.kind == OUTCOME_DIED) {
        snprintf(verdict.words, sizeof verdict.words, "the server %s at %.1f s",
                 r->server.loss.words, r->server.loss.at_s);
    }
    return verdict;
}

// INSTEP_NO_SEAT if there is none.
static uint32_t first_to_fail_in_step(const launch_results *r) {
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        if (r->seats[seat].has_failed_step) {
            return seat;
        }
    }
    return INSTEP_NO_SEAT;
}

match_verdict match_verdict_of(const launch_results *r, const uint32_t counts[OUTCOME_KINDS]) {
    if (!r->started) {
        return verdict_of_no_start(r);
    }
    if (!r->server.summary) {
        return verdict_of_lost_server(r);
    }
    char list[400] = "";
    uint32_t players = 0;
    for (outcome_kind kind = 0; kind < OUTCOME_KINDS; kind++) {
        if (counts[kind] > 0) {
            char part[48];
            snprintf(part, sizeof part, "%u %s", counts[kind], outcome_kind_words(kind));
            word_list_add(list, sizeof list, part);
        }
        players += counts[kind];
    }
    const uint32_t sound = counts[OUTCOME_IN_SYNC] + counts[OUTCOME_ELSEWHERE] +
                           counts[OUTCOME_LEFT] + counts[OUTCOME_CUT_OFF] + counts[OUTCOME_ABSENT];
    const char *failure = json_text(r->server.summary, "error");
    const uint32_t failed = first_to_fail_in_step(r);
    match_verdict verdict;
    if (failure) {
        snprintf(verdict.words, sizeof verdict.words, "%s", failure);
    } else if (failed != INSTEP_NO_SEAT) {
        snprintf(verdict.words, sizeof verdict.words, "%s, in seat %u's client; %s",
                 failed_step_words(&r->seats[failed].failed_step).text, failed, list);
    } else if (r->tied) {
        snprintf(verdict.words, sizeof verdict.words,
                 "the players differed from tick %" PRIu64
                 ", with no majority to say who was right; %s",
                 r->tie_tick, list);
    } else if (counts[OUTCOME_IN_SYNC] == players) {
        snprintf(verdict.words, sizeof verdict.words, "%s",
                 !r->relayed ? "in sync; every player ended on the server's hash"
                 : players > 1
                     ? "in sync; every player ended on the same hash"
                     : "nobody desynced, but a relay has nothing to compare a lone player with");
    } else {
        snprintf(verdict.words, sizeof verdict.words, "%s%s",
                 sound == players ? "nobody desynced; " : "", list);
    }
    return verdict;
}
