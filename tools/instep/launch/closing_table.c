#include "tools/instep/launch/closing_table.h"

#include <instep/timestep.h>
#include <inttypes.h>
#include <string.h>

#include "cli/link_options.h"
#include "tools/instep/launch/outcome.h"

enum {
    ALL_ROWS_UP_TO = 16, // with more players, the rest share a row for each kind of outcome
    FIRST_ROWS = 4,
    ROWS_OF_A_KIND = 8,
    DESYNCS_EXPLAINED = 3
};

#define ROW "%-8s %-11s %7s %6s %7s %9s %6s  %-16s  %s"

// The means over one player or several.
typedef struct row {
    uint32_t players, measured;
    double delay_ms, stalls, up_kbps, down_kbps;
    const cJSON *summary; // the latest player's
    link_words link;
} row;

typedef struct cell {
    char text[24];
} cell;

static void row_add(row *sum, const launch_plan *p, const launch_results *r, uint32_t seat) {
    const cJSON *summary = r->seats[seat].summary;
    const link_words link =
        seat < p->local ? link_label(&p->seats[seat].link) : (link_words){"remote"};
    sum->link =
        sum->players == 0 || value_is(sum->link.text, link.text) ? link : (link_words){"various"};
    sum->players++;
    sum->summary = summary;
    const double seconds = json_number(summary, "seconds");
    if (seconds > 0) {
        sum->measured++;
        sum->delay_ms += json_number(summary, "input_delay_ms");
        sum->stalls += json_number(summary, "stalls");
        sum->up_kbps += json_number(summary, "bytes_up") / 1000 / seconds;
        sum->down_kbps += json_number(summary, "bytes_down") / 1000 / seconds;
    }
}

static cell mean_cell(const row *sum, double total, int decimals, const char *unit) {
    cell made = {"-"};
    if (sum->measured > 0) {
        snprintf(made.text, sizeof made.text, "%.*f%s", decimals, total / sum->measured, unit);
    }
    return made;
}

static void row_print(const row *sum, const char *who, const char *words) {
    const char *hash = json_text(sum->summary, "final_hash");
    cell tick = {"-"};
    if (hash) {
        snprintf(tick.text, sizeof tick.text, "%" PRIu64, json_count(sum->summary, "final_tick"));
    }
    report_line(ROW, who, sum->link.text, mean_cell(sum, sum->delay_ms, 0, " ms").text,
                mean_cell(sum, sum->stalls, 0, "").text, mean_cell(sum, sum->up_kbps, 1, "").text,
                mean_cell(sum, sum->down_kbps, 1, "").text, tick.text, hash ? hash : "-", words);
}

static const char *const kind_words[OUTCOME_KINDS] = {
    "in sync",        "on other machines",     "left early", "behind",
    "without report", "desynced and repaired", "desynced"};

// A faulty loop is the cause of what happened, so it is named.
static outcome with_loop(outcome result, const cJSON *summary) {
    const char *loop = json_text(summary, "loop");
    if (loop && !value_is(loop, instep_loop_name(INSTEP_LOOP_FIXED))) {
        const size_t used = strlen(result.words);
        snprintf(result.words + used, sizeof result.words - used, " (%s loop)", loop);
    }
    return result;
}

// Prints the players' rows, and counts each kind of outcome.
static void print_players(const launch_plan *p, const launch_results *r,
                          uint32_t counts[OUTCOME_KINDS]) {
    row merged[OUTCOME_KINDS] = {0};
    const bool all = p->server.config.players <= ALL_ROWS_UP_TO;
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        if (seat >= p->local && !r->seats[seat].joined) {
            continue;
        }
        const outcome result = outcome_of(r, seat, seat < p->local);
        const uint32_t nth = counts[result.kind]++;
        if (all || nth < (result.kind == OUTCOME_IN_SYNC ? FIRST_ROWS : ROWS_OF_A_KIND)) {
            row own = {0};
            row_add(&own, p, r, seat);
            cell who;
            snprintf(who.text, sizeof who.text, "seat %u", seat);
            row_print(&own, who.text, with_loop(result, own.summary).words);
        } else {
            row_add(&merged[result.kind], p, r, seat);
        }
    }
    for (uint32_t kind = 0; kind < OUTCOME_KINDS; kind++) {
        if (merged[kind].players > 0) {
            cell who;
            snprintf(who.text, sizeof who.text, "%u more", merged[kind].players);
            if (kind != OUTCOME_IN_SYNC) { // they need not share a last tick and hash
                merged[kind].summary = NULL;
            }
            row_print(&merged[kind], who.text, kind_words[kind]);
        }
    }
}

static void print_verdict(const launch_results *r, const uint32_t counts[OUTCOME_KINDS]) {
    char list[256] = "";
    uint32_t players = 0;
    for (uint32_t kind = 0; kind < OUTCOME_KINDS; kind++) {
        if (counts[kind] > 0) {
            char part[48];
            snprintf(part, sizeof part, "%u %s", counts[kind], kind_words[kind]);
            word_list_add(list, sizeof list, part);
        }
        players += counts[kind];
    }
    if (!r->server.summary) {
        report_line("Verdict: the server left no report to compare with.");
    } else if (json_text(r->server.summary, "error")) {
        report_line("Verdict: %s.", json_text(r->server.summary, "error"));
    } else if (counts[OUTCOME_IN_SYNC] == players) {
        report_line("Verdict: in sync; every player ended on the server's hash.");
    } else if (counts[OUTCOME_IN_SYNC] + counts[OUTCOME_ELSEWHERE] + counts[OUTCOME_LEFT] ==
               players) {
        report_line("Verdict: nobody desynced; %s.", list);
    } else {
        report_line("Verdict: %s.", list);
    }
}

// Prints `lead`, then PROGRAM VERB LOG, then `last` unless that is NULL.
static void print_command(const launch_plan *p, const char *lead, const char *program,
                          const char *verb, const char *log, const char *last) {
    command_line line = command_line_of(program);
    command_line_add(&line, "%s", verb);
    command_line_add(&line, "%s%s", log[0] == '-' ? "./" : "", log);
    if (last) {
        command_line_add(&line, "%s", last);
    }
    if (p->server.game.module) {
        command_line_add(&line, "--game");
        command_line_add(&line, "%s", p->server.game_name);
    }
    report_line("%s", lead);
    command_line_print(&line, "  ", stdout);
    command_line_free(&line);
}

static void print_next_steps(const launch_plan *p, const launch_results *r) {
    const char *log = r->match_log.text;
    if (log[0]) {
        print_command(p, "To re-simulate the match and check every hash:", "instep", "replay", log,
                      "--verify");
        print_command(p, "To watch it:", "instep-client", "--replay", log, NULL);
    }
    for (uint32_t seat = 0, shown = 0; seat < INSTEP_MAX_SEATS && shown < DESYNCS_EXPLAINED;
         seat++) {
        const participant *own = &r->seats[seat];
        const char *evidence = own->desync_log ? own->desync_log : own->server_desync_log;
        if (evidence) {
            char lead[64];
            snprintf(lead, sizeof lead, "To explain seat %u's desync:", seat);
            print_command(p, lead, "instep", "desync", evidence, NULL);
            shown++;
        }
    }
}

bool closing_table_print(const launch_plan *p, const launch_results *r) {
    putchar('\n');
    report_line(ROW, "", "link", "delay", "stalls", "kB/s up", "kB/s down", "tick", "final hash",
                "what happened");
    const row server = {.summary = r->server.summary, .link = {"-"}};
    row_print(&server, "server",
              !r->server.summary                      ? "no report"
              : json_text(r->server.summary, "error") ? "failed"
                                                      : "the referee");
    uint32_t counts[OUTCOME_KINDS] = {0};
    print_players(p, r, counts);
    putchar('\n');
    print_verdict(r, counts);
    print_next_steps(p, r);
    return counts[OUTCOME_REPAIRED] + counts[OUTCOME_DESYNCED] > 0 ||
           json_count(r->server.summary, "desyncs") > 0;
}
