#include "server/program/player_list.h"

static cJSON *players_of(player_list *list) {
    if (!list->players) {
        list->players = cJSON_CreateArray();
    }
    return list->players;
}

void player_list_note(player_list *list, const instep_event *event) {
    if (event->kind == INSTEP_EVENT_JOINED && list->count < PLAYER_LIST_MAX) {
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

cJSON *player_list_take(player_list *list) {
    cJSON *players = players_of(list);
    *list = (player_list){0};
    return players;
}
