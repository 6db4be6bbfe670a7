// Making a client, in three stages as it learns more, and taking it apart.
#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "client/core/core.h"
#include "platform/build_id.h"

void instep_client_config_init(instep_client_config *config, size_t size) {
    const instep_client_config defaults = {.seat = INSTEP_NO_SEAT,
                                           .max_predict_ticks = 24,
                                           .max_work_us = 50 * MS,
                                           .give_up_s = 30,
                                           .machine = instep_machine_default()};
    config_offer(config, size, &defaults, sizeof defaults);
}

instep_status client_take_game(instep_client *client, const instep_game *game,
                               instep_error *error) {
    client->rules = rules_create(game, error);
    if (!client->rules) {
        return error->status;
    }
    client->contact.join.game = client->rules->identity;
    client->contact.join.build = build_of_game(&client->rules->game);
    client->config.game = game;
    for (int i = 0; i < 2; i++) {
        buffer *held = i == 0 ? &client->input.held : &client->input.sent_held;
        uint8_t *zeros = buffer_extend(held, client->rules->held_size);
        if (!zeros) {
            return error_no_memory(error);
        }
        memset(zeros, 0, held->size);
    }
    return client->corrupt_field ? rules_check_path(client->rules, client->corrupt_field, error)
                                 : INSTEP_OK;
}

static instep_status make_worlds(instep_client *client, instep_error *error) {
    const instep_setup *setup = &client->info.setup;
    confirmed *c = &client->confirmed;
    c->now = world_create(client->rules, setup, error);
    c->before = c->now ? world_create(client->rules, setup, error) : NULL;
    if (!c->before) {
        return error->status;
    }
    client->lobby = memory_allocate(setup->seat_count, sizeof *client->lobby);
    const bool wants_bot = client->config.bot && client->info.seat != INSTEP_NO_SEAT;
    if (wants_bot) {
        uint64_t seed;
        client->config.machine.entropy(client->config.machine.user, &seed, sizeof seed);
        client->input.bot = bot_create(client->rules, setup, client->info.seat, seed, false);
    }
    return client->lobby && (client->input.bot || !wants_bot) ? INSTEP_OK : error_no_memory(error);
}

instep_status client_take_welcome(instep_client *client, const welcome *greeting,
                                  instep_error *error) {
    instep_client_info *info = &client->info;
    const uint32_t longest_delay = INSTEP_MAX_DELAY_S * greeting->setup.tick_rate;
    client->contact.welcomed = true;
    client->contact.join.token = greeting->token;
    if (client->config.delay_ticks > longest_delay) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "a delay of %" PRIu32 " ticks is too long: at this match's tick rate the "
                         "most is %" PRIu32,
                         client->config.delay_ticks, longest_delay);
    }
    info->setup = greeting->setup;
    info->seat = greeting->seat;
    const instep_status status = make_worlds(client, error);
    if (status != INSTEP_OK) {
        info->setup = (instep_setup){0}; // there are no `seats` for these to index
        info->seat = INSTEP_NO_SEAT;
        return status;
    }
    info->game = client->config.game;
    info->late = greeting->late;
    info->last_tick = greeting->last_tick;
    info->token = greeting->token;
    info->may_pause = greeting->may_pause && greeting->seat != INSTEP_NO_SEAT;
    info->seats = client->lobby;
    info->phase = greeting->under_way ? INSTEP_PHASE_LOADING : INSTEP_PHASE_LOBBY;
    client->server_build = greeting->build;
    client->recorder = (recorder){.store = client->config.logs,
                                  .rules = client->rules,
                                  .events = &client->events,
                                  .header = {.match_id = greeting->match_id,
                                             .author = LOG_BY_CLIENT,
                                             .seat = greeting->seat,
                                             .late = greeting->late,
                                             .setup = greeting->setup,
                                             .build = client->contact.join.build}};
    pacing_start(&client->pacing, greeting->setup.tick_rate);
    return INSTEP_OK;
}

static instep_status check_config(const instep_client_config *config, instep_error *error) {
    const char *name = config->name ? config->name : "";
    if (strlen(name) > INSTEP_MAX_NAME_BYTES) {
        return error_set(error, INSTEP_ERROR_LIMIT, "the name takes %zu bytes, and the most is %u",
                         strlen(name), INSTEP_MAX_NAME_BYTES);
    }
    const char *fault = NULL;
    if (!text_is_plain((span){(const uint8_t *)name, strlen(name)})) {
        fault = "the name must be UTF-8 text without control characters";
    } else if (!config->game && !(config->games && config->games[0])) {
        fault = "the client's config names no game";
    } else if (!config->machine.entropy) {
        fault = "the client's machine has no `entropy`";
    } else if (config->seat != INSTEP_NO_SEAT && config->seat >= INSTEP_MAX_SEATS) {
        fault = "no match has a seat with that number";
    } else if (config->seat != INSTEP_NO_SEAT && config->spectate) {
        fault = "a spectator has no seat; ask for one or the other";
    } else if ((unsigned)config->loop > INSTEP_LOOP_DELTA) {
        fault = "the client's `loop` is not an instep_loop";
    } else if (config->give_up_s == 0) {
        fault = "the time after which to give up must be at least 1 s";
    }
    return fault ? error_set(error, INSTEP_ERROR_ARGUMENT, "%s", fault) : INSTEP_OK;
}

static instep_status take_config(instep_client *client, instep_error *error) {
    instep_client_config *config = &client->config;
    handshake *join = &client->contact.join;
    *join = (handshake){.kind = HANDSHAKE_JOIN,
                        .token = config->token,
                        .seat = config->seat,
                        .spectate = config->spectate};
    if (config->name) {
        memcpy(join->name, config->name, strlen(config->name));
    }
    config->machine.entropy(config->machine.user, &join->instance, sizeof join->instance);
    client->contact.password = password_key_of(config->password);
    client->contact.greeted_us = client->input.paused_us = -SECOND;
    channel_open(&client->channel, tag_of(&join->instance), 0);
    client->prediction.depth = config->max_predict_ticks;
    client->info = (instep_client_info){.seat = INSTEP_NO_SEAT,
                                        .paused_by = INSTEP_NO_SEAT,
                                        .waiting_for = INSTEP_NO_SEAT,
                                        .loop = config->loop,
                                        .predict = config->predict,
                                        .in_sync = true};
    if (config->corrupt_field) {
        const size_t size = strlen(config->corrupt_field) + 1;
        client->corrupt_field = memory_resize(NULL, size);
        if (!client->corrupt_field) {
            return error_no_memory(error);
        }
        memcpy(client->corrupt_field, config->corrupt_field, size);
    }
    config->name = config->password = config->corrupt_field = NULL;
    return config->game ? client_take_game(client, config->game, error) : INSTEP_OK;
}

instep_client *instep_client_create(const instep_client_config *config, instep_error *error) {
    instep_error unwanted;
    error = error ? error : &unwanted;
    instep_client *client = memory_allocate(1, sizeof *client);
    if (!client) {
        error_no_memory(error);
        return NULL;
    }
    client->config = instep_client_config_default();
    if (config_adopt(&client->config, sizeof client->config, config, "client's config", error) !=
            INSTEP_OK ||
        check_config(&client->config, error) != INSTEP_OK ||
        wire_open(&client->wire, client->config.transport, error) != INSTEP_OK ||
        take_config(client, error) != INSTEP_OK) {
        instep_client_destroy(client);
        return NULL;
    }
    return client;
}

void instep_client_destroy(instep_client *client) {
    if (!client) {
        return;
    }
    contact_close_logs(client);
    buffer *const buffers[] = {
        &client->message,          &client->confirmed.encoded, &client->confirmed.agreed,
        &client->confirmed.roster, &client->input.held,        &client->input.sent_held,
        &client->input.command,    &client->prediction.guess,  NULL};
    for (buffer *const *each = buffers; *each; each++) {
        buffer_free(*each);
    }
    recovery_free(&client->recovery);
    frame_queue_free(&client->prediction.guesses);
    frame_queue_free(&client->feed.frames);
    input_queue_free(&client->input.helds);
    input_queue_free(&client->input.commands);
    bot_destroy(client->input.bot);
    world_destroy(client->prediction.now);
    world_destroy(client->prediction.before);
    world_destroy(client->confirmed.now);
    world_destroy(client->confirmed.before);
    effects_free(&client->effects);
    events_free(&client->events);
    channel_close(&client->channel);
    wire_close(&client->wire);
    rules_destroy(client->rules);
    memory_free(client->lobby);
    memory_free(client->corrupt_field);
    memory_free(client);
}
