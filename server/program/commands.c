#include "server/program/commands.h"

#include <inttypes.h>
#include <stdarg.h>

#include "base/text.h"
#include "cli/game_options.h"
#include "cli/output.h"
#include "cli/values.h"
#include "cli/whole_file.h"

#define BLANKS " \t"

// One command being carried out.
typedef struct request {
    command_reader *from;
    const instep_server_info *info;
    char *words; // those after the command's name
    cJSON *reply;
    instep_error error;
} request;

typedef struct command {
    const char *name;
    const char *usage; // "" if it takes no words, and in brackets if it needs none
    const char *help;
    instep_status (*run)(request *r);
} command;

// Adds a line to the reply.
PRINTF_LIKE(2, 3) static instep_status answer(request *r, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_plain(line);
    cJSON_AddItemToArray(cJSON_GetObjectItem(r->reply, "lines"), cJSON_CreateString(line));
    return INSTEP_OK;
}

static instep_status refuse(request *r, const char *why) {
    return error_set(&r->error, INSTEP_ERROR_REFUSED, "%s", why);
}

static const char *status_of(const request *r, uint32_t client) {
    const instep_server_info *info = r->info;
    if (client >= info->setup.seat_count) {
        return "watching";
    }
    if (info->phase == INSTEP_PHASE_LOBBY) {
        if (r->from->config->lobby_host == INSTEP_LOBBY_HOST_NONE || !info->lobby) {
            return "waiting";
        }
        return info->lobby->players[client].ready ? "ready" : "not ready";
    }
    if (info->seats[client].status == INSTEP_SEAT_EMPTY) {
        return "joining";
    }
    return info->seats[client].status == INSTEP_SEAT_AWAY ? "away" : "playing";
}

static instep_status list_players(request *r) {
    size_t count;
    const guest *all = guests_all(&r->from->guests, &count);
    cJSON *list = cJSON_AddArrayToObject(r->reply, "clients");
    for (const guest *who = all; who && who < all + count; who++) {
        const bool is_host = who->client == r->info->host_seat;
        cJSON *entry = json_append_object(list);
        json_add_count(entry, "client", who->client);
        json_add_text(entry, "name", who->name);
        json_add_text(entry, "status", status_of(r, who->client));
        cJSON_AddBoolToObject(entry, "host", is_host);
        answer(r, "#%-5" PRIu32 "%-10s %s%s", who->client, status_of(r, who->client),
               is_host ? "(host) " : "", who->name);
    }
    return count > 0 ? INSTEP_OK : answer(r, "nobody is here");
}

static instep_status start(request *r) {
    if (r->info->phase != INSTEP_PHASE_LOBBY) {
        return refuse(r, "the server is not in the lobby");
    }
    instep_server_start(r->from->server);
    return answer(r, "starting");
}

static instep_status pause_match(request *r) {
    // A player's pause becomes the server's, which matters if that is locked.
    if (r->info->phase != INSTEP_PHASE_PLAYING && r->info->phase != INSTEP_PHASE_PAUSED) {
        return refuse(r, "no match is under way");
    }
    instep_server_pause(r->from->server, true);
    return answer(r, "paused; `resume` carries on");
}

static instep_status resume_match(request *r) {
    if (r->info->phase != INSTEP_PHASE_PAUSED) {
        return refuse(r, "no match is paused");
    }
    instep_server_pause(r->from->server, false);
    return answer(r, "resuming");
}

// Chat and reasons take no control characters, but a tab is only a blank to whoever typed it.
static void replace_tabs(char *text) {
    for (char *tab = text; (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
}

static instep_status say(request *r) {
    replace_tabs(r->words);
    const instep_message chat = {.kind = INSTEP_CHAT, .data = r->words, .size = strlen(r->words)};
    return instep_server_send(r->from->server, &chat, &r->error);
}

static instep_status send_away(request *r, bool ban) {
    replace_tabs(r->words);
    const char *reason = NULL;
    const guest *who = guests_find(&r->from->guests, r->words, &reason, &r->error);
    if (!who || instep_server_kick(r->from->server, who->client, reason[0] ? reason : NULL, ban,
                                   &r->error) != INSTEP_OK) {
        return r->error.status;
    }
    return answer(r, "%s #%" PRIu32 " (%s)", ban ? "banned" : "kicked", who->client, who->name);
}

static instep_status kick(request *r) {
    return send_away(r, false);
}

static instep_status ban(request *r) {
    return send_away(r, true);
}

static instep_status require_hosted_lobby(request *r) {
    if (r->from->config->lobby_host == INSTEP_LOBBY_HOST_NONE) {
        return refuse(r, "only a lobby with a host can change; start with --lobby-host server");
    }
    if (r->info->phase != INSTEP_PHASE_LOBBY) {
        return refuse(r, "that can change only in the lobby");
    }
    return INSTEP_OK;
}

static instep_status list_settings(request *r) {
    const instep_game *game = r->from->config->game;
    if (!game) {
        return refuse(r, "a relay cannot list its game's settings; give KEY=VALUE");
    }
    for (uint32_t i = 0; i < game->setting_count; i++) {
        const instep_setting *setting = &game->settings[i];
        answer(r, "%s=%" PRId64 " (%" PRId64 " to %" PRId64 ")", setting->name,
               r->info->setup.settings[i], setting->min, setting->max);
    }
    return game->setting_count > 0 ? INSTEP_OK : answer(r, "%s has no settings", game->name);
}

static instep_status set(request *r) {
    if (!r->words[0]) {
        return list_settings(r);
    }
    char *value = strchr(r->words, '=');
    if (!value) {
        value = strpbrk(r->words, BLANKS);
    }
    if (!value) {
        return refuse(r, "give KEY=VALUE; `set` alone lists the settings");
    }
    for (char *end = value++; end >= r->words && strchr(BLANKS "=", *end); end--) {
        *end = '\0';
    }
    const char *name = r->words;
    const instep_game *game = r->from->config->game;
    if (game && game_find_setting(game, name) < game->setting_count) {
        name = game->settings[game_find_setting(game, name)].name;
    }
    int64_t number = 0;
    if (require_hosted_lobby(r) || value_signed(value, INT64_MIN, INT64_MAX, &number, &r->error) ||
        instep_server_set_setting(r->from->server, name, number, &r->error)) {
        return r->error.status;
    }
    return answer(r, "%s=%" PRId64, name, number);
}

// The file is read only in the lobby, where there is no tick to hold up.
static instep_status set_start_data(request *r) {
    buffer data = {0};
    if (require_hosted_lobby(r) == INSTEP_OK &&
        start_data_read(value_unquote(r->words), &data, &r->error) == INSTEP_OK &&
        instep_server_set_start_data(r->from->server, data.data, data.size, &r->error) ==
            INSTEP_OK) {
        answer(r, "start data: %zu bytes", data.size);
    }
    buffer_free(&data);
    return r->error.status;
}

static instep_status stop(request *r) {
    instep_server_stop(r->from->server);
    return answer(r, "stopping");
}

static instep_status help(request *r);

static const command commands[] = {
    {"help", "", "show this list", help},
    {"players", "", "list players and spectators, with their numbers", list_players},
    {"start", "", "start with those who are here, as an empty line does", start},
    {"pause", "", "pause the match", pause_match},
    {"resume", "", "carry on after a pause", resume_match},
    {"say", "TEXT", "chat to everyone", say},
    {"kick", "WHO [REASON]", "send someone away; WHO is a name, \"a name\" or #number", kick},
    {"ban", "WHO [REASON]", "the same, and let nobody new in from that machine", ban},
    {"set", "[KEY=VALUE]", "change a setting in the lobby, or list them", set},
    {"start-data", "FILE", "give the next match this start data", set_start_data},
    {"stop", "", "end the match and exit", stop},
    {NULL, NULL, NULL, NULL}};

static instep_status help(request *r) {
    for (const command *c = commands; c->name; c++) {
        answer(r, "%-10s %-12s  %s", c->name, c->usage, c->help);
    }
    return INSTEP_OK;
}

// The longest name that the line starts with, so that "start data" is not taken for "start".
static const command *find_command(char *line, char **words) {
    const command *found = NULL;
    for (const command *c = commands; c->name; c++) {
        const size_t size = strlen(c->name);
        char head[16];
        snprintf(head, sizeof head, "%.*s", (int)size, line);
        if (value_is(head, c->name) && (!line[size] || strchr(BLANKS, line[size])) &&
            (!found || size > strlen(found->name))) {
            found = c;
            *words = line + size + strspn(line + size, BLANKS);
        }
    }
    return found;
}

static void carry_out(request *r, const command *c) {
    if (!c->usage[0] && r->words[0]) {
        refuse(r, "nothing may follow it");
    } else if (c->usage[0] && c->usage[0] != '[' && !r->words[0]) {
        error_set(&r->error, INSTEP_ERROR_ARGUMENT, "write %s %s", c->name, c->usage);
    } else {
        c->run(r);
    }
    if (r->error.status != INSTEP_OK) {
        error_set(&r->error, r->error.status, "%s: %s", c->name, r->error.message);
    }
}

static void print_reply(request *r) {
    const bool failed = r->error.status != INSTEP_OK;
    if (r->from->json) {
        json_add_text(r->reply, "error", failed ? r->error.message : NULL);
        json_print_line(r->reply, stdout);
        return;
    }
    const cJSON *line;
    cJSON_ArrayForEach(line, cJSON_GetObjectItem(r->reply, "lines")) {
        report_line("%s", line->valuestring);
    }
    if (failed) {
        report_failure(EXIT_FINE, "%s", r->error.message);
    }
    cJSON_Delete(r->reply);
}

bool commands_run_next(command_reader *from) {
    const char *fault = NULL;
    char *line = typed_lines_next(&from->typed, &fault);
    if (!line) {
        return false;
    }
    if (!line[0] && !fault) {
        instep_server_start(from->server);
        return true;
    }
    request r = {from, instep_server_get_info(from->server), .reply = notice_json("reply")};
    const command *c = fault ? NULL : find_command(line, &r.words);
    json_add_text(r.reply, "command", c ? c->name : NULL);
    cJSON_AddArrayToObject(r.reply, "lines");
    if (c) {
        carry_out(&r, c);
    } else if (fault) {
        refuse(&r, fault);
    } else {
        error_set(&r.error, INSTEP_ERROR_ARGUMENT, "'%.64s' is no command; `help` lists them",
                  line);
    }
    print_reply(&r);
    return true;
}
