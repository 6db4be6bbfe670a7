// Each player's network figures, under the timeline and on its axis. A strip for each player shows
// when they had trouble, and the chosen player's figures are plotted in full.
#ifndef CLIENT_WINDOW_VIEWER_NETWORK_PANEL_H
#define CLIENT_WINDOW_VIEWER_NETWORK_PANEL_H

#include "client/draw/keys.h"
#include "client/draw/text.h"
#include "client/window/viewer/playback.h"

typedef struct listed_player {
    uint32_t seat;
    uint64_t trouble; // how bad its seconds were, added up
} listed_player;

typedef struct network_panel {
    listed_player players[INSTEP_MAX_SEATS]; // those that the log has figures for
    uint32_t count;
    uint32_t chosen, first_listed; // places in `players`
    bool shown;
    box strips, plots; // as last drawn; empty if they were not
} network_panel;

// Lists the players, the most troubled first if they do not all fit, and chooses the most troubled.
void network_panel_start(network_panel *panel, const log_playback *log, bool shown);

// Its keys, which are none for a log without figures.
const key_help *network_panel_keys(const network_panel *panel);
// Returns whether the event was for the panel.
bool network_panel_input(network_panel *panel, const SDL_Event *event, point mouse);

// 0 if it is hidden or the log has no figures.
float network_panel_height(const network_panel *panel);
// `track` is the timeline's, whose left and right ends stand for the log's first and last ticks.
void draw_network_panel(canvas *c, box area, box track, network_panel *panel,
                        const log_playback *log);

#endif
