#include "tools/instep/report/players.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/link_options.h"
#include "tools/chart/html.h"
#include "tools/instep/report/markup.h"
#include "tools/instep/report/time_plots.h"

// These bound the size of the page. Players are ranked by their worst incident.
enum {
    MOST_IN_FULL = 8,        // have their plots open, in full detail
    MOST_PLOTTED = 256,      // have plots at all
    POINTS_TO_SHARE = 10000, // among the lines of one figure, for those in between
    MOST_OWN_INCIDENTS = 10
};

const char *outcome_class(outcome_kind kind) {
    if (kind <= OUTCOME_LEFT) {
        return "good";
    }
    return kind >= OUTCOME_FAILED ? "bad" : "warn";
}

// The table -------------------------------------------------------------------------------------

typedef enum table_column {
    COLUMN_RTT,
    COLUMN_JITTER,
    COLUMN_LOSS_UP,
    COLUMN_LOSS_DOWN,
    COLUMN_DELAY,
    COLUMN_STALLS,
    COLUMN_LATE,
    COLUMN_UP,
    COLUMN_DOWN,
    COLUMN_COUNT
} table_column;

static const struct {
    const char *heading, *unit;
    int decimals;
} columns[COLUMN_COUNT] = {
    {"round trip", "ms", 0},     {"jitter", "ms", 0},      {"loss up", "%", 1},
    {"loss down", "%", 1},       {"input delay", "ms", 0}, {"stalls", "ticks", 0},
    {"late inputs", "count", 0}, {"up", "kB/s", 1},        {"down", "kB/s", 1}};

// Fills in a player's row, with NAN for what is not known.
static void find_cells(const story *s, uint32_t seat, double cells[COLUMN_COUNT]) {
    const double *overall = s->players[seat].overall, played_ms = overall[NETWORK_PLAYED];
    static const network_figure figures[COLUMN_COUNT] = {
        NETWORK_RTT,         NETWORK_JITTER,      NETWORK_LOSS_UP,
        NETWORK_LOSS_DOWN,   NETWORK_INPUT_DELAY, NETWORK_STALLS,
        NETWORK_LATE_INPUTS, NETWORK_BYTES_UP,    NETWORK_BYTES_DOWN};
    for (table_column i = 0; i < COLUMN_COUNT; i++) {
        cells[i] = played_ms > 0 ? overall[figures[i]] / (i >= COLUMN_UP ? played_ms : 1) : NAN;
    }
    // Where a summary covers the same time, the figures are the ones that launch printed.
    if (s->players[seat].rejoined || s->players[seat].lacks_samples || !s->results.started) {
        return;
    }
    const participant *player = &s->results.seats[seat];
    const player_figures printed = results_figures(player);
    if (printed.known) {
        cells[COLUMN_DELAY] = printed.delay_ms;
        cells[COLUMN_STALLS] = printed.stalls;
        cells[COLUMN_UP] = printed.bytes_up_per_s / 1000;
        cells[COLUMN_DOWN] = printed.bytes_down_per_s / 1000;
    }
    if (cJSON_HasObjectItem(player->summary, "rtt_ms")) {
        cells[COLUMN_RTT] = json_number(player->summary, "rtt_ms");
        cells[COLUMN_LATE] = json_number(player->summary, "late_inputs");
    }
}

// The link that was injected at first, between two pieces of markup; or nothing.
static void put_link(FILE *out, const char *before, const story_player *p, const char *after) {
    size_t count;
    const link_change *first = player_link_changes(p, &count);
    if (count > 0) {
        html_text(out, before,
                  link_describe_logged(&first->injected.link, first->injected.trace_name).text,
                  count > 1 ? ", at first" : "");
        fputs(after, out);
    }
}

static void put_row(FILE *out, const story *s, uint32_t seat, const bool shown[COLUMN_COUNT]) {
    const story_player *p = &s->players[seat];
    html_text(out, "<tr><th scope=\"row\">", seat_words(seat, p->name).text, "");
    put_link(out, "<small>", p, "</small>");
    fprintf(out, "</th><td class=\"words %s\"", outcome_class(p->outcome.kind));
    fputc('>', out);
    put_prose(out, p->outcome.words);
    fputs("</td>", out);
    double cells[COLUMN_COUNT];
    find_cells(s, seat, cells);
    for (table_column i = 0; i < COLUMN_COUNT; i++) {
        if (shown[i] && isnan(cells[i])) {
            fputs("<td>-</td>", out);
        } else if (shown[i]) {
            fprintf(out, "<td>%.*f</td>", columns[i].decimals, cells[i]);
        }
    }
    fputs("</tr>\n", out);
}

void put_player_table(FILE *out, const story *s) {
    bool shown[COLUMN_COUNT] = {false};
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        double cells[COLUMN_COUNT];
        find_cells(s, seat, cells);
        for (table_column i = 0; i < COLUMN_COUNT; i++) {
            shown[i] = shown[i] || !isnan(cells[i]);
        }
    }
    fputs("<div class=\"scroll\"><table class=\"figures\"><tr><th class=\"words\">player</th>"
          "<th class=\"words\">how it ended</th>",
          out);
    for (table_column i = 0; i < COLUMN_COUNT; i++) {
        if (shown[i]) {
            fprintf(out, "<th>%s<small>%s</small></th>", columns[i].heading, columns[i].unit);
        }
    }
    fputs("</tr>\n", out);
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        if (s->players[seat].present) {
            put_row(out, s, seat, shown);
        }
    }
    fputs("</table></div>\n", out);
}

// Incidents -------------------------------------------------------------------------------------

void put_incidents(FILE *out, const story *s, incident_list list, size_t most, bool named) {
    const incident **chosen =
        (const incident **)or_out_of_memory(calloc(most, sizeof(const incident *)));
    size_t left_out;
    const size_t count = incidents_choose(list, most, chosen, &left_out);
    fputs("<table class=\"text incidents\">\n", out);
    for (size_t i = 0; i < count; i++) {
        const incident *item = chosen[i];
        const short_text from = time_words(s, item->from_s), to = time_words(s, item->to_s);
        const bool lasted = strcmp(from.text, to.text) != 0;
        fprintf(out, "<tr><td>%s%s%s</td>", from.text, lasted ? " to " : "", lasted ? to.text : "");
        if (named) {
            html_text(out, "<td>", incident_subject(s, item).text, "</td>");
        }
        fprintf(out, "<td><b class=\"%s\">%s</b></td>", incident_label(item->kind),
                incident_label(item->kind));
        fputs("<td>", out);
        put_prose(out, incident_describe(s, item).text);
        fputc('.', out);
        fputs(item->kind == INCIDENT_DESYNC ? " <a href=\"#desyncs\">Why</a></td></tr>\n"
                                            : "</td></tr>\n",
              out);
    }
    fputs("</table>\n", out);
    if (left_out > 0) {
        fprintf(out, "<p class=\"dim\">And %zu lesser incident%s.</p>\n", left_out,
                left_out == 1 ? "" : "s");
    }
    if (count == 0 && named && s->results.started && !s->log.file->truncated &&
        !s->log.file->has_failed_step) {
        fputs("<p>Nothing out of the ordinary is recorded.</p>\n", out);
    }
    free((void *)chosen);
}

// Plots -----------------------------------------------------------------------------------------

// How many of the players with figures had worse trouble than this one, or as bad in an earlier
// seat.
static uint32_t rank_of(const double *trouble, uint32_t seat) {
    uint32_t rank = 0;
    for (uint32_t other = 0; other < INSTEP_MAX_SEATS; other++) {
        rank += trouble[other] > trouble[seat] || (trouble[other] == trouble[seat] && other < seat);
    }
    return rank;
}

static void put_section(FILE *out, const story *s, const incidents *found, uint32_t seat,
                        uint32_t points, bool open) {
    const story_player *p = &s->players[seat];
    fprintf(out, "<details class=\"card\" id=\"seat-%u\"%s>", seat, open ? " open" : "");
    html_text(out, "<summary><b>", seat_words(seat, p->name).text, "</b> ");
    fprintf(out, "<span class=\"%s\"", outcome_class(p->outcome.kind));
    fputc('>', out);
    put_prose(out, p->outcome.words);
    fputs("</span></summary>\n<p class=\"dim\">", out);
    put_link(out, "Injected link: ", p, ". ");
    if (p->own_figures) {
        fputs("From its own log.", out);
    } else {
        fprintf(out, "From the %s's log.", story_host(s));
    }
    if (s->end_s - s->begin_s > points) {
        fprintf(out, " Each point is the highest of %.0f seconds.",
                ceil((s->end_s - s->begin_s) / points));
    }
    fputs("</p>\n", out);
    put_player_plots(out, s, found, seat, points);
    if (s->player_count > 1) {
        put_incidents(out, s, incidents_of_seat(found, seat), open ? MOST_OWN_INCIDENTS : 2, false);
    }
    fputs("</details>\n", out);
}

void put_player_sections(FILE *out, const story *s, const incidents *found) {
    double trouble[INSTEP_MAX_SEATS]; // negative for a seat without figures
    uint32_t measured = 0;
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        const incident_list own = incidents_of_seat(found, seat);
        const bool has_figures = s->players[seat].samples.size > 0;
        trouble[seat] = has_figures ? 0 : -1;
        for (size_t i = 0; has_figures && i < own.count; i++) {
            if (own.items[i].kind != INCIDENT_SEATED) {
                trouble[seat] = fmax(trouble[seat], incident_weight(&own.items[i]));
            }
        }
        measured += has_figures;
    }
    if (measured == 0) {
        return;
    }
    fputs(
        "<h2 id=\"links\">Each player's link</h2>\n<p class=\"dim\"><b>Input delay</b> runs from "
        "pressing a key to seeing its agreed result. A <b>stall</b> is a tick for which the game "
        "stood still because nothing had arrived. A <b>late input</b> missed its tick and counted "
        "on a later one. <b>Up</b> is from the player. Each plot has its own height "
        "scale.</p>\n",
        out);
    if (measured > MOST_PLOTTED) {
        fprintf(out, "<p class=\"dim\">These are the %d who had the most trouble.</p>\n",
                MOST_PLOTTED);
    }
    const uint32_t share =
        (uint32_t)fmin(POINTS_TO_SHARE / fmin(measured, MOST_PLOTTED), FULL_DETAIL);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
            const uint32_t rank = trouble[seat] >= 0 ? rank_of(trouble, seat) : MOST_PLOTTED;
            const bool in_full = rank < MOST_IN_FULL;
            if (rank < MOST_PLOTTED && in_full == (pass == 0)) {
                put_section(out, s, found, seat, in_full ? FULL_DETAIL : share, in_full);
            }
        }
    }
}
