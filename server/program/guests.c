#include "server/program/guests.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/values.h"

#define BLANKS " \t"

void guests_note(guest_list *list, const instep_event *event) {
    const bool comes = event->kind == INSTEP_EVENT_ADMITTED;
    const bool goes = event->kind == INSTEP_EVENT_DROPPED || event->kind == INSTEP_EVENT_DEPARTED ||
                      event->kind == INSTEP_EVENT_LEFT;
    if ((!comes && !goes) || event->client == INSTEP_NO_SEAT) {
        return;
    }
    size_t count = list->guests.size / sizeof(guest), at = 0;
    guest *all = (guest *)(void *)list->guests.data;
    while (at < count && all[at].client < event->client) {
        at++;
    }
    if (at < count && all[at].client == event->client) {
        memmove(&all[at], &all[at + 1], (--count - at) * sizeof(guest));
        list->guests.size -= sizeof(guest);
    }
    if (comes && buffer_extend(&list->guests, sizeof(guest))) {
        all = (guest *)(void *)list->guests.data;
        memmove(&all[at + 1], &all[at], (count - at) * sizeof(guest));
        all[at].client = event->client;
        snprintf(all[at].name, sizeof all[at].name, "%s", event->name);
    }
}

void guests_check_seats(guest_list *list, const instep_server_info *info) {
    if (info->phase != INSTEP_PHASE_LOBBY) {
        return;
    }
    guest *all = (guest *)(void *)list->guests.data;
    size_t kept = 0;
    for (size_t i = 0; i < list->guests.size / sizeof(guest); i++) {
        const uint32_t client = all[i].client;
        if (client >= info->setup.seat_count || info->seats[client].status != INSTEP_SEAT_EMPTY) {
            all[kept++] = all[i];
        }
    }
    list->guests.size = kept * sizeof(guest);
}

void guests_free(guest_list *list) {
    buffer_free(&list->guests);
}

static bool ends_word(char c) {
    return c == '\0' || strchr(BLANKS ":,", c);
}

// One way to read the start of the text.
typedef struct reading {
    size_t size; // 0 if it cannot be read so
    bool exact;  // in the same case
} reading;

static reading read_number(const char *text, uint32_t client) {
    const char *digits = text + (text[0] == '#');
    if (text_starts_with_any_case(text, "seat ")) {
        digits = text + strlen("seat") + strspn(text + strlen("seat"), BLANKS);
    }
    char *end = NULL;
    if (!isdigit((unsigned char)*digits) || strtoull(digits, &end, 10) != client ||
        !ends_word(*end)) {
        return (reading){0};
    }
    return (reading){(size_t)(end - text), true};
}

static reading read_name(const char *text, const char *name) {
    const size_t size = strlen(name);
    const bool quoted = text[0] == '"' || text[0] == '\'';
    if (quoted && text_starts_with_any_case(text + 1, name) && text[size + 1] == text[0]) {
        return (reading){size + 2, strncmp(text + 1, name, size) == 0};
    }
    if (text_starts_with_any_case(text, name) && ends_word(text[size])) {
        return (reading){size, strncmp(text, name, size) == 0};
    }
    return (reading){0};
}

// "#1" is always a number, so that no choice of name can put a player out of reach.
static reading read_guest(const char *text, const guest *who) {
    const reading number = read_number(text, who->client);
    if (text[0] == '#' && isdigit((unsigned char)text[1])) {
        return number;
    }
    const reading name = read_name(text, who->name);
    return name.size > number.size ? name : number;
}

// Of "Ann" and "Ann Lee", the text "Ann Lee" means the second, but "Ann Lee cheats" may mean
// either.
static bool is_outdone(const char *text, reading ours, reading best) {
    return ours.size == best.size ? best.exact && !ours.exact : text[best.size] == '\0';
}

const guest *guests_find(const guest_list *list, const char *text, const char **rest,
                         instep_error *error) {
    size_t count;
    const guest *all = guests_all(list, &count), *found = NULL;
    reading best = {0};
    for (size_t i = 0; i < count; i++) {
        const reading each = read_guest(text, &all[i]);
        if (each.size > best.size || (each.size == best.size && each.exact && !best.exact)) {
            best = each;
            found = &all[i];
        }
    }
    if (!found) {
        error_set(error, INSTEP_ERROR_ARGUMENT,
                  "'%.64s' does not start with anyone's name or number; `players` lists them",
                  text);
        return NULL;
    }
    char choices[300] = "";
    size_t rivals = 0;
    for (size_t i = 0; i < count; i++) {
        const reading each = read_guest(text, &all[i]);
        if (each.size > 0 && !is_outdone(text, each, best)) {
            char choice[64];
            snprintf(choice, sizeof choice, "#%" PRIu32 " (%s)", all[i].client, all[i].name);
            word_list_add(choices, sizeof choices, choice);
            rivals++;
        }
    }
    if (rivals > 1) {
        error_set(error, INSTEP_ERROR_ARGUMENT, "'%.64s' could mean %s; give the # and number",
                  text, choices);
        return NULL;
    }
    *rest = text + best.size + strspn(text + best.size, BLANKS ":,");
    return found;
}
