// The report's pictures of time, which all share one axis: a lane for each player, and each
// player's figures.
#ifndef TOOLS_INSTEP_REPORT_TIME_PLOTS_H
#define TOOLS_INSTEP_REPORT_TIME_PLOTS_H

#include "tools/instep/report/incidents.h"

enum {
    LONG_MATCH_S = 300, // from which times are told in minutes
    FULL_DETAIL = 430   // points to a line, which is as many as can be told apart
};

void put_lanes(FILE *out, const story *s, const incidents *found);

// Each line has at most `points` points, each of which is the highest of the seconds that it
// covers.
void put_player_plots(FILE *out, const story *s, const incidents *found, uint32_t seat,
                      uint32_t points);

// "12.5 s" in a short match, and "41:07" in a long one.
short_text time_words(const story *s, double time_s);

#endif
