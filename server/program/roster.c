#include "server/program/roster.h"

static cJSON *players_of(roster *list) {
    if (!list->players) {
        list->players = cJSON_CreateArray();
    }
    return list->players;
}

void roster_note(roster *list, const instep_event *event) {
    if (event->kind == INSTEP_EVENT_JOINED && list->count < ROSTER_MAX_PLAYERS) {
        cJSON *player = json_append_object(players_of(list));
        json_add_seat(player, "seat", event->seat);
        json_add_text(player, "name", event->name);
        json_add_count(player, "joined_tick", event->tick);
        cJSON_AddNullToObject(player, "left_tick");
        list->seated[event->seat] = player;
        list->count++;
    } else if (event->kind == INSTEP_EVENT_LEFT && list->seated[event->seat]) {
        cJSON_ReplaceItemInObject(list->seated[event->seat], "left_tick",
                                  cJSON_CreateNumber((double)event->tick));
        list->seated[event->seat] = NULL;
    }
}

cJSON *roster_take(roster *list) {
    cJSON *players = players_of(list);
    *list = (roster){0};
    return players;
}
