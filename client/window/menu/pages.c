// How the join screen looks.
#include <inttypes.h>
#include <stdio.h>

#include "client/window/form/settings.h"
#include "client/window/menu/menu.h"
#include "client/window/widgets.h"

enum {
    ITEM_HEIGHT = 44
};

typedef struct item_text {
    const char *title, *corner; // on the first line
    const char *detail, *tag;   // on the second
    colour tag_ink;
} item_text;

static void draw_line_of_item(canvas *c, box row, pen left, const char *text, colour ink,
                              const char *end) {
    draw_label(c, box_cut_right(&row, text_width(12, end) + 8), (pen){12, ink, ALIGN_RIGHT}, "%s",
               end);
    draw_label(c, row, left, "%s", text);
}

static void draw_item(menu *m, canvas *c, box *column, uint32_t id, item_text text) {
    box room = form_item(&m->form, c, box_cut_top(column, ITEM_HEIGHT), id);
    box_cut_top(column, 4);
    box_cut_top(&room, 3);
    draw_line_of_item(c, box_cut_top(&room, 20), (pen){FORM_TEXT, COLOUR_TEXT, ALIGN_LEFT},
                      text.title, COLOUR_DIM, text.corner);
    draw_line_of_item(c, box_cut_top(&room, 17), (pen){12, COLOUR_DIM, ALIGN_LEFT}, text.detail,
                      text.tag_ink, text.tag);
}

// It has the id of a list's first item, so that the keys are already there when one comes.
static void draw_empty_list(menu *m, canvas *c, box *column, uint32_t id, const char *text) {
    draw_label(c, form_item(&m->form, c, box_cut_top(column, ITEM_HEIGHT), id),
               (pen){12, COLOUR_DIM, ALIGN_CENTRE}, "%s", text);
    box_cut_top(column, 4);
}

static void draw_listing(menu *m, canvas *c, box *column, uint32_t index) {
    const instep_listing *found = m->program.listing(m->program.user, index);
    char detail[128] = "another version of Instep";
    if (found->compatible) {
        snprintf(detail, sizeof detail, "%s, %" PRIu32 " of %" PRIu32 " players, %s",
                 found->game[0] ? found->game : "any game", found->players, found->seats,
                 found->under_way ? "under way" : "in the lobby");
    }
    draw_item(m, c, column, MENU_FIRST_LISTING + index,
              (item_text){found->name, column->w > 400 ? found->address : "", detail,
                          found->needs_password ? "password" : "", COLOUR_WARN});
}

static void draw_join(menu *m, canvas *c, box *column) {
    form *f = &m->form;
    if (m->program.search) {
        form_heading(c, column, "Matches on the LAN");
        for (uint32_t i = 0; i < m->listing_count; i++) {
            draw_listing(m, c, column, i);
        }
        if (m->listing_count == 0) {
            draw_empty_list(m, c, column, MENU_FIRST_LISTING,
                            m->search_error.message[0] ? "Cannot search" : "Searching…");
        }
        form_note(c, column, COLOUR_WARN, m->search_error.message);
        form_heading(c, column, "Or by address");
    }
    form_text(f, c, form_labelled(c, column, "Address"), MENU_ADDRESS, &m->address,
              m->program.in_browser ? "the server's link" : "HOST:PORT, or paste a join line");
    form_text(f, c, form_labelled(c, column, "Password"), MENU_PASSWORD, &m->password,
              "if the match has one");
}

static void draw_choice(menu *m, canvas *c, box area, uint32_t id, uint32_t chosen, uint32_t count,
                        const char *text) {
    draw_label(c, form_choice(&m->form, c, area, id, chosen, count),
               (pen){FORM_TEXT, COLOUR_TEXT, ALIGN_CENTRE}, "%s", text);
}

static void draw_who_may_join(menu *m, canvas *c, box *column) {
    form_heading(c, column, "Who may join");
    draw_choice(m, c, form_labelled(c, column, "Open to"), MENU_REACH, m->on_lan, 2,
                m->on_lan ? "the LAN" : "this machine only");
    form_text(&m->form, c, form_labelled(c, column, "Password"), MENU_HOST_PASSWORD,
              &m->host_password, "none");
}

static void draw_host(menu *m, canvas *c, box *column) {
    const instep_game *game = m->program.games[m->game];
    const instep_setting players = {"Players", "how many the lobby waits for", 1,
                                    game->max_players ? game->max_players : INSTEP_MAX_SEATS, 0};
    form_heading(c, column, "The match");
    draw_choice(m, c, form_labelled(c, column, "Game"), MENU_GAME, m->game, m->game_count,
                game->name);
    form_settings(&m->form, c, column, MENU_PLAYERS, &players, 1, &(int64_t){m->players});
    form_settings(&m->form, c, column, MENU_FIRST_SETTING, game->settings, game->setting_count,
                  m->settings);
    draw_who_may_join(m, c, column);
}

static void draw_resume(menu *m, canvas *c, box *column) {
    form_heading(c, column, "Unfinished matches hosted here");
    for (uint32_t i = 0; i < m->saved_count; i++) {
        const saved_match *saved = &m->saved[i];
        char detail[96];
        snprintf(detail, sizeof detail, "%s, %" PRIu64 ":%02" PRIu64 " played", saved->game,
                 saved->seconds / 60, saved->seconds % 60);
        draw_item(m, c, column, MENU_FIRST_SAVED + i,
                  (item_text){saved->players, "", detail, saved->when, COLOUR_DIM});
    }
    if (m->saved_count == 0) {
        draw_empty_list(m, c, column, MENU_FIRST_SAVED, "None");
    }
    form_note(c, column, COLOUR_DIM, "Each player gets their old seat by using the same name.");
    form_text(&m->form, c, form_labelled(c, column, "Other log"), MENU_LOG, &m->log_path,
              "its path");
    draw_who_may_join(m, c, column);
}

static const struct {
    void (*draw)(menu *m, canvas *c, box *column);
    form_button buttons[3];
    size_t button_count;
} pages[MENU_PAGES] = {
    [PAGE_JOIN] = {draw_join,
                   {{MENU_JOIN, "Join", COLOUR_GOOD},
                    {MENU_WATCH, "Watch", 0},
                    {MENU_QUIT, "Quit", 0}},
                   3},
    [PAGE_HOST] = {draw_host,
                   {{MENU_HOST, "Host a match", COLOUR_GOOD}, {MENU_QUIT, "Quit", 0}},
                   2},
    [PAGE_RESUME] = {draw_resume,
                     {{MENU_RESUME, "Resume", COLOUR_GOOD}, {MENU_QUIT, "Quit", 0}},
                     2},
};

static void draw_complaint(canvas *c, box *room, const char *text) {
    const pen style = {12, COLOUR_WARN, ALIGN_CENTRE};
    box row = box_cut_bottom(room, draw_paragraph(NULL, *room, style, text) + 10);
    box_cut_top(&row, 5);
    draw_paragraph(c, row, style, text);
}

void menu_draw(menu *m, canvas *c) {
    static const char *const tabs[MENU_PAGES] = {"Join", "Host", "Resume"};
    static const key_help text_keys[] = {{"Ctrl V", "paste"}, {NULL, NULL}};
    form *f = &m->form;
    window_base_fit(&m->window, c);
    box area = canvas_box(c);
    draw_key_bar(c, &area, "F1", (const key_help *const[]){form_keys, text_keys, NULL});
    if (m->news[0]) {
        draw_banner(c, &area, m->news_ink, "%s", m->news);
    }
    draw_backdrop(c, area);
    box room = draw_sheet(c, area, 620, 580);
    if (area.h >= 460) {
        draw_label(c, box_cut_top(&room, 44), (pen){28, COLOUR_TEXT, ALIGN_CENTRE}, "%s",
                   m->window.options.label[0] ? m->window.options.label : "Instep");
        box_cut_top(&room, 8);
    }
    const float tall_row = area.h < 400 ? FORM_ROW : FORM_ROW + 6;
    form_begin(f);
    if (m->program.host) {
        form_tabs(f, c, box_cut_top(&room, tall_row), MENU_TABS, m->page, tabs, MENU_PAGES);
        box_cut_top(&room, area.h < 400 ? FORM_GAP : 2 * FORM_GAP);
    }
    const box buttons = box_cut_bottom(&room, tall_row);
    draw_complaint(c, &room, f->complaint.message);
    box column = form_scroll_begin(f, c, room);
    form_text(f, c, form_labelled(c, &column, "Your name"), MENU_NAME, &m->name,
              m->program.has_ticket ? "from your ticket" : "");
    pages[m->page].draw(m, c, &column);
    form_scroll_end(f, c, column);
    const size_t left_out = m->program.in_browser ? 1 : 0; // the last, which quits
    form_buttons(f, c, buttons, pages[m->page].buttons, pages[m->page].button_count - left_out);
    form_end(f);
    draw_toasts(c, area, &m->window.toasts, m->now_us);
    if (m->window.help) {
        draw_help(c, canvas_box(c),
                  (const key_help *const[]){form_keys, text_keys, window_base_keys, NULL});
    }
}
