// The course of a series. Each server has a time of trouble, and is then either stopped where it
// stands, or healed and made to finish a match.
#include <inttypes.h>

#include "platform/os/host.h"
#include "platform/storage.h"
#include "server/core/server.h"
#include "sim/schema.h"
#include "tools/instep/soak/series/series.h"

enum {
    SERIES_BEAT_US = 100 * MS,
    LONGEST_TROUBLE_US = 18 * SECOND,
    // Time for a dead player's seat to be given up, in the lobby and then in the match.
    FINISHING_US = 90 * SECOND,
    DELIVERY_US = 30 * SECOND,
    CLOSING_US = 80 * SECOND,
    SERIES_SLACK_BYTES = 256 * 1024 // that the allocator keeps for itself
};

static void take_server_events(series *s) {
    sitting *now = &s->now;
    for (const instep_event *event; (event = instep_server_next_event(now->rig->server));) {
        series_note(s, "server: %s", event->text);
        guests_note_server_event(s, event);
        pauses_note_event(s, event);
        if (event->kind == INSTEP_EVENT_STARTED) {
            records_note_start(s);
        } else if (event->kind == INSTEP_EVENT_ENDED) {
            records_note_end(s, event);
        } else if (event->kind == INSTEP_EVENT_MESSAGE) {
            letters_hear(s, NULL, event);
        } else if (event->kind == INSTEP_EVENT_FAILED) {
            series_fail(s, "%s", event->text);
        }
    }
    if (now->closing_us == 0 && now->rig->server->room.state >= ROOM_CLOSING) {
        now->closing_us = 1 + now->rig->now_us;
    }
}

static void before_server_update(rig *r) {
    series *s = r->user;
    s->updating = NULL;
    pauses_check(s);
    if (!series_server(s)->game_name[0]) {
        s->now.length.by_server = s->now.first_length; // a relay forgets it with its game
    }
}

static void after_server_update(rig *r) {
    take_server_events(r->user);
}

static void note_server_step(void *user, const instep_tick *tick, const void *state,
                             uint64_t hash) {
    records_note_step(user, tick, state, hash);
}

static void run_beat(series *s) {
    take_server_events(s);
    EACH_GUEST(s, g) {
        if (g->is_cut_off && g->machine->client && s->now.rig->now_us >= g->calm_from_us) {
            const instep_link link = series_link(s);
            instep_transport_set_link(g->machine->transport, &link, NULL);
            g->is_cut_off = false;
        }
    }
    rig_run(s->now.rig, SERIES_BEAT_US);
}

static bool goes_on(const series *s, uint64_t end_us) {
    return series_is_sound(s) && s->now.closing_us == 0 && s->now.rig->now_us < end_us &&
           s->now.matches_ended < MAX_MATCHES - 2;
}

// Does what a match needs of people, and no more: it never asks the server to start, nor ends a
// pause that should end by itself.
static void cooperate(series *s) {
    const instep_server_info *server = series_server(s);
    if (pause_was_asked_for(s)) {
        instep_server_pause(s->now.rig->server, false);
    }
    uint32_t players = 0;
    bool is_here[RACE_SEATS] = {0};
    EACH_GUEST(s, g) {
        if (!guest_is_active(g) || g->spectates) {
            continue;
        }
        const instep_client_info *info = guest_info(g);
        players++;
        if (g->is_in && !info->lobby->players[info->seat].ready) {
            instep_client_ready(g->machine->client, true, NULL, NULL);
        }
        for (uint32_t i = 0; i < RACE_SEATS; i++) {
            is_here[i] |= strcmp(s->now.old_seats[i].name, g->name) == 0;
        }
    }
    const bool awaits_old_players = s->now.first_tick > 0 && !s->now.matches[0].has_started;
    // One who finds the match full tries again now and then.
    if (s->now.rig->now_us < s->now.next_arrival_us) {
        return;
    }
    s->now.next_arrival_us = s->now.rig->now_us + 6 * SECOND;
    for (uint32_t i = 0; awaits_old_players && i < RACE_SEATS; i++) {
        if (s->now.old_seats[i].status != INSTEP_SEAT_EMPTY && !is_here[i]) {
            players += guest_add(s, s->now.old_seats[i].name, false) != NULL;
        }
    }
    for (; players < server->setup.players; players++) {
        guest_add(s, NULL, false);
    }
}

static void finish_a_match(series *s) {
    series_note(s, "the trouble is over");
    const uint32_t ended = s->now.matches_ended;
    const uint64_t end_us = s->now.rig->now_us + FINISHING_US;
    while (goes_on(s, end_us) && s->now.matches_ended == ended) {
        cooperate(s);
        run_beat(s);
    }
    if (s->now.rig->now_us >= end_us && s->now.matches_ended == ended) {
        series_fail(s, "match %" PRIu32 " is stuck on tick %" PRIu64, ended + 1,
                    series_server(s)->tick);
    }
    const uint64_t due_us = s->now.rig->now_us + DELIVERY_US;
    while (goes_on(s, due_us) && letters_awaited_by(s)) {
        run_beat(s);
    }
    if (s->now.rig->now_us >= due_us && letters_awaited_by(s)) {
        series_fail(s, "a message never reached %s", letters_awaited_by(s)->name);
    }
}

static bool anyone_runs(series *s) {
    bool runs = !instep_phase_is_over(series_server(s)->phase);
    EACH_GUEST(s, g) {
        runs |= g->machine->client && !instep_phase_is_over(guest_info(g)->phase);
    }
    return runs;
}

static void play(series *s) {
    sitting *now = &s->now;
    for (uint32_t i = 0; i < RACE_SEATS; i++) {
        if (now->old_seats[i].status != INSTEP_SEAT_EMPTY) {
            guest_add(s, now->old_seats[i].name, false);
        }
    }
    while (series_is_sound(s) && now->guest_count < now->rig->config.server.players) {
        guest_add(s, NULL, false);
    }
    const uint64_t end_us = series_below(s, LONGEST_TROUBLE_US);
    while (goes_on(s, end_us)) {
        mischief_do(s);
        run_beat(s);
    }
    if (!series_chance(s, 3)) {
        finish_a_match(s);
    }
    for (uint32_t i = series_below(s, 10); i > 0 && goes_on(s, UINT64_MAX); i--) {
        run_beat(s);
    }
    series_note(s, "the server is stopped");
    instep_server_stop(now->rig->server);
    const instep_rng kept = s->rng; // since a thread's pace may decide how long the rest takes
    const uint64_t closed_us = now->rig->now_us + CLOSING_US;
    while (series_is_sound(s) && anyone_runs(s) && now->rig->now_us < closed_us) {
        run_beat(s);
    }
    if (anyone_runs(s)) {
        series_fail(s, "it did not end for everyone");
    }
    s->rng = kept;
    rig_kill_server(now->rig);
}

static rig_config random_config(series *s, instep_setting_value *length) {
    const uint32_t seat_count = 1 + series_below(s, RACE_SEATS);
    const uint32_t players = 1 + series_below(s, seat_count);
    rig_config config = rig_config_default(&s->game, players, series_below(s, UINT32_MAX));
    instep_server_config *server = &config.server;
    server->max_players = seat_count;
    server->max_spectators = MAX_GUESTS;
    server->logs = slow_disk_use(&s->now.disk, &s->now.rig);
    if (series_chance(s, 4)) {
        // As for a folder, a thread writes these, and its queue passes from match to match.
        s->now.queued_store = memory_store_use(&s->now.disk.files);
        server->logs = store_for_any_thread(&s->now.queued_store);
    }
    server->observer = (instep_observer){s, note_server_step};
    server->tick_rate = series_chance(s, 2) ? 10 : 20;
    *length =
        (instep_setting_value){"length", 1 + series_below(s, 4 * (uint64_t)server->tick_rate)};
    server->settings = length;
    server->setting_count = 1;
    server->last_tick = series_chance(s, 4) ? (uint64_t)length->value + series_below(s, 4) : 0;
    server->late = series_chance(s, 4) ? INSTEP_LATE_WAIT : INSTEP_LATE_PROCEED;
    server->relay = series_chance(s, 2);
    server->game = server->relay ? NULL : &s->game;
    server->lobby_host =
        series_chance(s, 2) ? INSTEP_LOBBY_HOST_PLAYER : (instep_lobby_host)series_below(s, 2);
    server->matches = series_chance(s, 2) ? 0 : 1 + series_below(s, 3);
    server->when_empty = (instep_when_empty)series_below(s, 3);
    server->pause_when_away = series_chance(s, 3);
    server->lock_host_pause = series_chance(s, 2);
    server->players_may_pause = !series_chance(s, 4);
    server->seat_hold_s = SEAT_HOLD_S;
    server->load_timeout_s = 20;
    server->start_data = "a map";
    server->start_data_size = series_chance(s, 2) ? 0 : 5;
    return config;
}

static instep_status why_not_resumable(const series *s, const instep_replay_info *saved) {
    if (s->game.create && !s->game.save) {
        return INSTEP_ERROR_GAME;
    }
    if (!saved->in_sync) {
        return INSTEP_ERROR_DESYNC;
    }
    return saved->result && saved->tick >= saved->result->tick ? INSTEP_ERROR_END : INSTEP_OK;
}

// `resume` may be NULL, and is closed. Returns whether there is a server.
static bool open_sitting(series *s, instep_replay *resume) {
    sitting *now = &s->now;
    instep_setting_value length;
    rig_config config = random_config(s, &length);
    config.server.resume = resume;
    const instep_replay_info *saved = resume ? instep_replay_get_info(resume) : NULL;
    instep_error error = {0};
    now->rig = rig_create(&config, &error);
    now->first_seed = saved ? saved->setup.seed : config.server.seed;
    now->paused_tick = UINT64_MAX;
    now->length.by_server = now->first_length =
        (uint64_t)(saved ? saved->setup.settings[0] : length.value);
    now->start_data.by_server =
        saved ? start_data_hash(&saved->setup)
              : hash_bytes((span){config.server.start_data, config.server.start_data_size});
    if (error.status != (saved ? why_not_resumable(s, saved) : INSTEP_OK)) {
        series_fail(s, "%s", now->rig ? "a log was resumed that cannot be" : error.message);
    } else if (saved && now->rig) {
        const instep_view *view = instep_replay_view(resume, 1);
        memcpy(now->old_seats, view->seats, view->seat_count * sizeof *view->seats);
        now->first_tick = now->attended_tick = saved->tick;
        now->matches[0].is_doubtful = ((const race_state *)view->confirmed)->taint != 0;
        if (series_server(s)->tick != saved->tick || series_server(s)->hash != saved->hash) {
            series_fail(s, "the resumed match starts from another state");
        }
    }
    instep_replay_close(resume);
    if (!now->rig) {
        return false;
    }
    now->rig->user = s;
    now->rig->before_server_update = before_server_update;
    now->rig->after_server_update = after_server_update;
    series_note(s,
                "a %s with host %d, when_empty %d and %" PRIu32 " of %" PRIu32
                " seats opens on tick %" PRIu64 ", for a game that %s save",
                config.server.relay ? "relay" : "server", (int)config.server.lobby_host,
                (int)config.server.when_empty, series_server(s)->setup.players,
                series_server(s)->setup.seat_count, now->first_tick,
                s->game.create && !s->game.save ? "cannot" : "can");
    return true;
}

static void close_sitting(series *s) {
    rig *r = s->now.rig;
    s->now.rig = NULL; // logs are written as it is destroyed, and their disks must not look at it
    rig_destroy(r);
    memory_store_free(&s->now.disk.files);
    EACH_GUEST(s, g) {
        memory_store_free(&g->disk.files);
    }
    for (uint32_t i = 0; i < MAX_MATCHES; i++) {
        buffer_free(&s->now.matches[i].hashes);
    }
    s->now = (sitting){0};
}

instep_status series_run(uint64_t seed, bool verbose, instep_error *failure) {
    const uint64_t heap_at_start = process_heap_bytes();
    series s = {.rng = instep_rng_seed(seed ^ UINT64_C(0x5e71e5) << 40),
                .story = {.rig = &s.now.rig,
                          .opening = "in the series of short matches, ",
                          .verbose = verbose}};
    s.game = race_game(&s);
    buffer saved = {0};
    instep_replay *resume = NULL;
    if (open_sitting(&s, NULL)) {
        play(&s);
        logs_check(&s);
        resume = series_is_sound(&s) ? logs_pick(&s, &saved) : NULL;
    }
    close_sitting(&s);
    if (resume && open_sitting(&s, resume)) {
        play(&s);
        logs_check(&s);
    }
    close_sitting(&s);
    buffer_free(&saved);
    const uint64_t leaked = sub_or_zero(process_heap_bytes(), heap_at_start);
    if (leaked > SERIES_SLACK_BYTES) {
        series_fail(&s, "%" PRIu64 " kB were never freed", leaked / 1000);
    }
    *failure = s.story.failure;
    return s.story.failure.status;
}
