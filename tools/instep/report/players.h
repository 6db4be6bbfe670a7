// The report's parts about each player: the table, the lists of incidents, and the plots.
#ifndef TOOLS_INSTEP_REPORT_PLAYERS_H
#define TOOLS_INSTEP_REPORT_PLAYERS_H

#include "tools/instep/report/incidents.h"

// "good", "warn" or "bad": a class in the page's style sheet.
const char *outcome_class(outcome_kind kind);

void put_player_table(FILE *out, const story *s);

// The most important of them, by time. `named` adds a column for whom each befell.
void put_incidents(FILE *out, const story *s, incident_list list, size_t most, bool named);

// Writes nothing if the logs have no figures.
void put_player_sections(FILE *out, const story *s, const incidents *found);

#endif
