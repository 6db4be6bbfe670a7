// What the join screen's controls do.
#include "client/window/menu/menu.h"

#include <stdio.h>

#include "games/games.h"

enum {
    // Arena's own preset is an endless match.
    HOSTED_ARENA_TARGET = 5
};

static void choose_game(menu *m, uint32_t index) {
    const instep_game *game = m->program.games[index];
    m->game = index;
    m->players = SDL_min(m->players, game->max_players ? game->max_players : INSTEP_MAX_SEATS);
    for (uint32_t i = 0; i < game->setting_count; i++) {
        const bool is_target =
            game == builtin_game_named("arena") && strcmp(game->settings[i].name, "target") == 0;
        m->settings[i] = is_target ? HOSTED_ARENA_TARGET : game->settings[i].preset;
    }
}

// Where the keys are most likely wanted on the join page.
static uint32_t first_stop(const menu *m) {
    if (!m->name.text[0] && !m->program.has_ticket) {
        return MENU_NAME;
    }
    return m->program.search && !m->address.text[0] ? MENU_FIRST_LISTING : MENU_ADDRESS;
}

static void turn_to(menu *m, menu_page page) {
    m->page = page;
    if (page == PAGE_RESUME) {
        m->saved = m->program.list_saved(m->program.user, &m->saved_count);
    }
    form_open(&m->form, m->program.host ? MENU_TABS : MENU_NAME);
}

void menu_complain(menu *m, const instep_error *error) {
    snprintf(m->news, sizeof m->news, "%s", error->message);
    m->news[0] = (char)SDL_toupper(m->news[0]);
    m->news_ink = COLOUR_BAD;
}

static void fill_in(menu *m, text_field *field, size_t limit, const char *text) {
    instep_error error;
    field->limit = limit;
    if (text && text_field_set(field, text, &error) != INSTEP_OK) {
        menu_complain(m, &error);
    }
}

void menu_start(menu *m, const window_base *window, const menu_program *program) {
    *m = (menu){.window = *window,
                .program = *program,
                .players = 2,
                .password.hidden = true,
                .host_password.hidden = true};
    fill_in(m, &m->name, INSTEP_MAX_NAME_BYTES, program->name);
    fill_in(m, &m->address, TEXT_FIELD_MAX_BYTES, program->address);
    fill_in(m, &m->password, TEXT_FIELD_MAX_BYTES, program->password);
    fill_in(m, &m->host_password, TEXT_FIELD_MAX_BYTES, program->password);
    fill_in(m, &m->log_path, TEXT_FIELD_MAX_BYTES, NULL);
    if (program->host) {
        while (program->games[m->game_count]) {
            m->game_count++;
        }
        choose_game(m, 0);
    }
    turn_to(m, PAGE_JOIN);
    form_focus(&m->form, first_stop(m));
}

void menu_finish(menu *m) {
    form_free(&m->form);
}

static void ask_for(menu *m, uint32_t id, const char *request) {
    form_focus(&m->form, id);
    error_set(&m->form.complaint, INSTEP_ERROR_ARGUMENT, "%s", request);
}

// Takes the blanks off both ends of a field, and says whether anything is left.
static bool trim(text_field *field) {
    char text[sizeof field->text];
    size_t size = SDL_strlcpy(text, field->text + strspn(field->text, " "), sizeof text);
    while (size > 0 && text[size - 1] == ' ') {
        text[--size] = '\0';
    }
    text_field_set(field, text, NULL);
    return size > 0;
}

// A seat in a resumed match goes by name, so everyone needs one.
static bool has_name(menu *m) {
    const bool has = trim(&m->name) || m->program.has_ticket;
    if (!has) {
        ask_for(m, MENU_NAME, "Type your name first.");
    }
    return has;
}

// Cuts a server's whole join line, such as "to join: instep-client 'HOST#KEY' --game x.so", down to
// its address.
static void keep_only_address(text_field *field) {
    const char *program = strstr(field->text, "instep-client");
    const char *start = program && strchr(program, ' ') ? strchr(program, ' ') : field->text;
    start += strspn(start, " '\"");
    char address[sizeof field->text];
    snprintf(address, sizeof address, "%.*s", (int)strcspn(start, program ? " '\"" : "'\""), start);
    text_field_set(field, address, NULL);
}

static void note_opening(menu *m, instep_status status, const instep_error *error) {
    m->opened = status == INSTEP_OK;
    m->match.from_menu = true;
    m->news[0] = '\0';
    if (!m->opened) {
        menu_complain(m, error);
    }
}

void menu_join(menu *m, bool spectate) {
    keep_only_address(&m->address);
    if (!has_name(m)) {
        return;
    }
    if (!trim(&m->address)) {
        ask_for(m, MENU_ADDRESS,
                m->program.in_browser ? "Paste the server's link."
                                      : "Type the server's address, or paste its join line.");
        return;
    }
    const join_request request = {m->name.text, m->password.text, m->address.text, spectate};
    instep_error error;
    note_opening(m, m->program.join(m->program.user, &request, &m->match, &error), &error);
}

static void join_listed(menu *m, uint32_t index) {
    const instep_listing *listing = m->program.listing(m->program.user, index);
    if (!listing) {
        return;
    }
    text_field_set(&m->address, listing->address, NULL);
    if (listing->needs_password && !m->password.text[0]) {
        ask_for(m, MENU_PASSWORD, "That match needs a password.");
    } else {
        menu_join(m, false);
    }
}

static void host(menu *m, const char *log) {
    if (!has_name(m)) {
        return;
    }
    const host_request request = {.name = m->name.text,
                                  .password = m->host_password.text,
                                  .on_lan = m->on_lan,
                                  .log = log,
                                  .game = m->program.games[m->game],
                                  .players = m->players,
                                  .settings = m->settings};
    instep_error error;
    note_opening(m, m->program.host(m->program.user, &request, &m->match, &error), &error);
}

static void resume(menu *m) {
    if (trim(&m->log_path)) {
        host(m, m->log_path.text);
    } else if (m->saved_count > 0) {
        host(m, m->saved[0].path);
    } else {
        ask_for(m, MENU_LOG, "Type the path of a match's log.");
    }
}

static void act(void *user, uint32_t id, int64_t value) {
    static const uint32_t after_name[MENU_PAGES] = {
        [PAGE_HOST] = MENU_GAME, [PAGE_RESUME] = MENU_FIRST_SAVED};
    menu *m = user;
    switch (id) {
    case MENU_TABS:
        turn_to(m, (menu_page)value);
        break;
    case MENU_NAME:
        form_focus(&m->form, m->page == PAGE_JOIN ? first_stop(m) : after_name[m->page]);
        break;
    case MENU_ADDRESS:
    case MENU_PASSWORD:
    case MENU_JOIN:
    case MENU_WATCH:
        menu_join(m, id == MENU_WATCH);
        break;
    case MENU_GAME:
        choose_game(m, (uint32_t)value);
        break;
    case MENU_PLAYERS:
        m->players = (uint32_t)value;
        break;
    case MENU_REACH:
        m->on_lan = value != 0;
        break;
    case MENU_HOST_PASSWORD:
        form_focus(&m->form, m->page == PAGE_HOST ? MENU_HOST : MENU_RESUME);
        break;
    case MENU_HOST:
        host(m, NULL);
        break;
    case MENU_LOG:
    case MENU_RESUME:
        resume(m);
        break;
    case MENU_QUIT:
        m->window.quitting = true;
        break;
    default:
        if (id >= MENU_FIRST_LISTING) {
            join_listed(m, id - MENU_FIRST_LISTING);
        } else if (id < MENU_FIRST_SAVED) {
            m->settings[id - MENU_FIRST_SETTING] = value;
        } else if (id - MENU_FIRST_SAVED < m->saved_count) {
            host(m, m->saved[id - MENU_FIRST_SAVED].path);
        }
    }
}

void menu_input(menu *m, const SDL_Event *event) {
    const bool taken = !m->window.help && form_input(&m->form, event, (form_listener){m, act});
    if (!taken && key_of(event) != SDLK_h) {
        window_base_input(&m->window, event);
        m->window.quitting = m->window.quitting && !m->program.in_browser;
    }
}

void menu_update(menu *m, uint64_t now_us) {
    const menu_program *program = &m->program;
    m->now_us = now_us;
    m->listing_count = 0;
    if (m->page != PAGE_JOIN || !program->search || m->opened) {
        return;
    }
    const instep_listing *listing =
        m->form.focus >= MENU_FIRST_LISTING
            ? program->listing(program->user, m->form.focus - MENU_FIRST_LISTING)
            : NULL;
    const bool has_choice = listing != NULL;
    const uint64_t chosen = has_choice ? listing->id : 0;
    m->search_error = (instep_error){0};
    program->search(program->user, now_us, &m->search_error);
    // The keys stay on their match when one above it goes.
    for (; (listing = program->listing(program->user, m->listing_count)); m->listing_count++) {
        if (has_choice && listing->id == chosen) {
            m->form.focus = MENU_FIRST_LISTING + m->listing_count;
        }
    }
}

void menu_return(menu *m, const instep_client_info *ended, bool we_left) {
    m->opened = false;
    if (ended->phase == INSTEP_PHASE_FAILED && !we_left) {
        menu_complain(m, &ended->error);
    } else if (!we_left) {
        snprintf(m->news, sizeof m->news, "The server has closed.");
        m->news_ink = COLOUR_ACCENT;
    }
    if (m->page == PAGE_JOIN && ended->error.status == INSTEP_ERROR_PASSWORD) {
        form_focus(&m->form, MENU_PASSWORD);
        m->password.selected = true;
    }
}
