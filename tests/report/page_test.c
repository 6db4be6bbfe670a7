// What a report tells of made-up matches, whose logs are written figure by figure.
#include <stdlib.h>

#include "base/units.h"
#include "platform/os/files.h"
#include "tests/log/recording.h"
#include "tools/instep/report/incidents.h"
#include "tools/instep/report/page.h"

enum {
    RATE = RECORDING_TICK_RATE,
    MOST_PLAYERS = 256
};

typedef struct made_up {
    recording *recording;
    network_log network;
    instep_link_stats links[MOST_PLAYERS];
    uint32_t players;
    uint64_t tick, second;
    buffer next_frame;

    file_path folder;
    story story;
    incidents found;
    char *page;
} made_up;

static void change_seat(made_up *m, uint32_t seat, instep_seat_change change, const char *name) {
    frame_put(&m->next_frame,
              &(frame_record){RECORD_SEAT, seat, change, {(const uint8_t *)name, strlen(name)}});
}

// All but the last seat are taken at the start.
static made_up *begin_under(bool relayed, log_author author, uint32_t seats, const char *name) {
    static const uint8_t empty_seats[MOST_PLAYERS];
    made_up *m = or_out_of_memory(calloc(1, sizeof *m));
    recording *r = m->recording = recording_create(1, 0);
    r->header.setup.seat_count = seats;
    r->header.author = author;
    r->header.relayed = relayed;
    r->header.seat = author == LOG_BY_CLIENT ? 0 : INSTEP_NO_SEAT;
    const instep_store store = memory_store_use(&r->store);
    r->log = log_open(&store, r->rules, &r->header, NULL);
    log_keyframe(r->log, &(snapshot){0, {empty_seats, seats}, buffer_span(&r->state)});
    for (m->players = 0; m->players + 1 < seats; m->players++) {
        change_seat(m, m->players, INSTEP_SEAT_JOINED, name);
        m->links[m->players].rtt_us = 50 * MS;
    }
    return m;
}

static made_up *begin_as(log_author author, uint32_t seats, const char *name) {
    return begin_under(false, author, seats, name);
}

static made_up *begin(uint32_t seats, const char *name) {
    return begin_as(LOG_BY_SERVER, seats, name);
}

// A second in which this many ticks pass, and every seat but `silent` is heard from.
static void pass_second(made_up *m, uint32_t ticks, uint32_t silent) {
    for (uint32_t i = 0; i < ticks; i++, m->tick++) {
        log_frame(m->recording->log, (sealed_frame){buffer_span(&m->next_frame), 0}, 0);
        buffer_clear(&m->next_frame);
    }
    for (uint32_t seat = 0; seat < m->players; seat++) {
        m->links[seat].played_us += time_of_ticks(ticks, RATE);
        m->links[seat].bytes_up += seat == silent ? 0 : 300 * ticks;
        m->links[seat].bytes_down += 500 * ticks;
    }
    m->second++;
    network_log_sample(&m->network, m->recording->log,
                       (network_moment){m->tick, m->second * SECOND}, 0, m->links, m->players);
    assert_int_equal(log_flush(m->recording->log, NULL), INSTEP_OK);
}

static void play_until(made_up *m, uint64_t second) {
    while (m->second < second) {
        pass_second(m, RATE, INSTEP_NO_SEAT);
    }
}

static void make_report(made_up *m) {
    assert_int_equal(log_close(m->recording->log, m->tick, 0, NULL), INSTEP_OK);
    m->recording->log = NULL;
    file_path log;
    instep_error error;
    const span bytes = recording_bytes(m->recording);
    assert_int_equal(folder_make_temporary(&m->folder, NULL), INSTEP_OK);
    assert_int_equal(path_join(&log, m->folder.text, "match.instep", NULL), INSTEP_OK);
    assert_int_equal(file_replace(log.text, bytes.data, bytes.size, &error), INSTEP_OK);
    assert_int_equal(story_open(&m->story, log.text, NULL, &error), INSTEP_OK);
    assert_int_equal(m->story.log.damage.status, INSTEP_OK);
    incidents_find(&m->found, &m->story);

    FILE *file = or_out_of_memory(tmpfile());
    page_write(file, &m->story);
    const size_t size = (size_t)ftell(file);
    m->page = or_out_of_memory(calloc(size + 1, 1));
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_int_equal(fread(m->page, 1, size, file), size);
    fclose(file);
}

static void finish(made_up *m) {
    folder_remove(m->folder.text);
    free(m->page);
    incidents_free(&m->found);
    story_close(&m->story);
    buffer_free(&m->next_frame);
    network_log_free(&m->network);
    recording_destroy(m->recording);
    free(m);
}

typedef struct expected {
    incident_kind kind;
    uint32_t seat;
    double from_s, to_s;
    const char *words;
} expected;

static void assert_told(const made_up *m, const expected *wanted, size_t count) {
    const incident *told[20];
    size_t left_out;
    assert_int_equal(incidents_choose(incidents_all(&m->found), 20, told, &left_out), count);
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(incident_label(told[i]->kind), incident_label(wanted[i].kind));
        assert_int_equal(told[i]->seat, wanted[i].seat);
        assert_near(told[i]->from_s, wanted[i].from_s, 1e-6);
        assert_near(told[i]->to_s, wanted[i].to_s, 1e-6);
        assert_says(m->page, wanted[i].words);
    }
}

TEST(a_calm_match_has_nothing_to_tell) {
    made_up *m = begin(3, "ada");
    play_until(m, 10);
    pass_second(m, 0, INSTEP_NO_SEAT); // saying goodbye
    pass_second(m, 0, INSTEP_NO_SEAT);
    make_report(m);
    assert_told(m, NULL, 0);
    assert_says(m->page, "2 players, 10.0 s");
    assert_says(m->page, "Nothing out of the ordinary");
    assert_says(m->page, "<td>50</td>");
    assert_says(m->page, "<td>3.0</td><td>5.0</td></tr>");
    finish(m);
}

TEST(each_trouble_is_told_of_its_player_at_its_time) {
    made_up *m = begin(4, "ada");
    play_until(m, 3);
    m->links[2].rtt_us = 700 * MS;
    m->links[2].buffered_ticks = 25;
    play_until(m, 5);
    m->links[2].rtt_us = 50 * MS;
    m->links[2].buffered_ticks = 0;
    play_until(m, 8);
    change_seat(m, 1, INSTEP_SEAT_WENT_AWAY, "");
    pass_second(m, RATE, 1);
    pass_second(m, RATE, 1);
    change_seat(m, 1, INSTEP_SEAT_CAME_BACK, "");
    play_until(m, 14);
    m->links[0].stalls += 4;
    play_until(m, 16);
    pass_second(m, 5, INSTEP_NO_SEAT); // a pause of two seconds, which puts later ticks off
    pass_second(m, 0, INSTEP_NO_SEAT);
    pass_second(m, 5, INSTEP_NO_SEAT);
    change_seat(m, 3, INSTEP_SEAT_JOINED, "cy");
    play_until(m, 22);
    log_desync_mark(m->recording->log, 190, 3);
    change_seat(m, 0, INSTEP_SEAT_LEFT, "");
    play_until(m, 24);
    make_report(m);
    static const expected wanted[] = {
        {INCIDENT_LAG, 2, 3, 5,
         "Its round trip rose to 700 ms, from a usual 50; it fell 2.5 s behind"},
        {INCIDENT_OUTAGE, 1, 8, 10, "went silent"},
        {INCIDENT_AWAY, 1, 8.1, 10.1, "marked it away for 2.0 s"},
        {INCIDENT_STALLS, 0, 14, 15, "stood still for 0.4 s"},
        {INCIDENT_PAUSE, INSTEP_NO_SEAT, 16.5, 18.5, "stood on tick 165 for 2.0 s"},
        {INCIDENT_JOIN, 3, 19.1, 19.1, "joined on tick 171"},
        {INCIDENT_DESYNC, 3, 21, 21, "seat 3 (cy) desynced at tick 190, 1 left early"},
        {INCIDENT_LEAVE, 0, 22.1, 22.1, "left at tick 201"}};
    assert_told(m, wanted, sizeof wanted / sizeof wanted[0]);
    finish(m);
}

TEST(an_injected_outage_is_placed_exactly_and_told_once_with_its_stalls) {
    made_up *m = begin(3, "ada");
    injected_link injected = {
        {.outage_start_us = 5 * (uint64_t)SECOND, .outage_us = 2 * (uint64_t)SECOND}, "metro"};
    network_log_link(&m->network, m->recording->log, (network_moment){0}, 1, &injected,
                     1500 * (uint64_t)MS);
    play_until(m, 4);
    m->links[1].stalls += 19;
    pass_second(m, RATE, 1);
    play_until(m, 8);
    injected.link.up.loss = injected.link.down.loss = 0.25;
    network_log_link(&m->network, m->recording->log, (network_moment){80, 8 * (uint64_t)SECOND}, 1,
                     &injected, 9500 * (uint64_t)MS);
    play_until(m, 10);
    make_report(m);
    static const expected wanted[] = {
        {INCIDENT_OUTAGE, 1, 3.5, 5.5,
         "2.0 s, timed for 5 s after it connected; its game stood still for 1.9 s"},
        {INCIDENT_LINK_CHANGE, 1, 8, 8, "25% loss"}};
    assert_told(m, wanted, 2);
    assert_says(m->page, "metro");
    finish(m);
}

TEST(a_client_places_a_mark_by_when_the_server_made_it) {
    made_up *m = begin_as(LOG_BY_CLIENT, 2, "ada");
    play_until(m, 3);
    for (int second = 0; second < 4; second++) {
        pass_second(m, 0, INSTEP_NO_SEAT);
    }
    // The frames of the outage all arrive in the second after it.
    for (; m->tick < 79; m->tick++) {
        if (m->tick == 59 || m->tick == 72) {
            change_seat(m, 0, m->tick == 59 ? INSTEP_SEAT_WENT_AWAY : INSTEP_SEAT_CAME_BACK, "");
        }
        log_frame(m->recording->log, (sealed_frame){buffer_span(&m->next_frame), 0}, 0);
        buffer_clear(&m->next_frame);
    }
    pass_second(m, 1, INSTEP_NO_SEAT);
    play_until(m, 10);
    make_report(m);
    assert_told(m, &(expected){INCIDENT_AWAY, 0, 6, 7.3, "marked it away for 1.3 s"}, 1);
    finish(m);
}

TEST(a_server_that_stood_still_is_one_incident_and_no_fault_of_a_link) {
    made_up *m = begin(3, "ada");
    play_until(m, 4);
    m->second += 5;
    m->links[0].stalls = m->links[1].stalls = 50;
    play_until(m, 14);
    make_report(m);
    assert_told(m, &(expected){INCIDENT_HANG, INSTEP_NO_SEAT, 5, 10, "did not run for 5.0 s"}, 1);
    finish(m);
}

TEST(a_relayed_match_has_a_majority_and_no_server) {
    made_up *m = begin_under(true, LOG_BY_SERVER, 4, "ada");
    play_until(m, 2);
    log_desync_mark(m->recording->log, 5, 1);
    change_seat(m, 2, INSTEP_SEAT_WENT_AWAY, "");
    play_until(m, 4);
    make_report(m);
    assert_says(m->page, "seat 1 (ada) desynced at tick 5");
    assert_says(m->page, "differed from the majority");
    assert_says(m->page, "The relay, hearing nothing");
    assert_null(strstr(m->page, "server"));
    finish(m);
}

TEST(a_tie_blames_nobody) {
    made_up *m = begin_under(true, LOG_BY_SERVER, 3, "ada");
    play_until(m, 2);
    log_desync_mark(m->recording->log, 5, 1);
    log_tie_mark(m->recording->log, 5);
    make_report(m);
    assert_string_equal(m->story.verdict.words, "the players differ at tick 5");
    assert_int_equal(m->story.worst, OUTCOME_DESYNCED);
    assert_string_equal(m->story.players[0].outcome.words, m->story.players[1].outcome.words);
    const char *const blame[] = {"server", "spectator", "desynced", "client went wrong",
                                 "the majority"};
    for (size_t i = 0; i < sizeof blame / sizeof blame[0]; i++) {
        assert_null(strstr(m->page, blame[i]));
    }
    finish(m);
}

TEST(a_name_stays_text) {
    made_up *m = begin(2, "<script>\"x'&");
    play_until(m, 2);
    log_desync_mark(m->recording->log, 5, 0);
    make_report(m);
    assert_says(m->page, "&#60;script&#62;&#34;x&#39;&#38;");
    assert_null(strstr(m->page, "<script"));
    assert_null(strstr(m->page, "\"x'"));
    finish(m);
}

TEST(an_hour_of_a_crowd_on_wild_links_stays_under_five_megabytes) {
    made_up *m = begin(MOST_PLAYERS, "a name of the greatest length...");
    change_seat(m, m->players++, INSTEP_SEAT_JOINED, "last");
    instep_rng rng = instep_rng_seed(1);
    while (m->second < 3600) {
        for (uint32_t seat = 0; seat < m->players; seat++) {
            instep_link_stats *link = &m->links[seat];
            link->rtt_us = instep_rng_below(&rng, 400 * MS);
            link->jitter_us = link->rtt_us / 3;
            link->input_delay_us = link->rtt_us * 2;
            link->loss_up = link->loss_down = (float)instep_rng_below(&rng, 3000) / 10000;
            link->buffered_ticks = instep_rng_below(&rng, 500);
            link->stalls += instep_rng_below(&rng, 20) == 0 ? instep_rng_below(&rng, 10) : 0;
            link->late_inputs += instep_rng_below(&rng, 500);
            link->bytes_down += instep_rng_below(&rng, 90000);
        }
        pass_second(m, RATE, instep_rng_below(&rng, m->players));
    }
    make_report(m);
    assert_in_range(strlen(m->page), 1000 * 1000, 5 * 1000 * 1000);
    assert_says(m->page, "256 players, 60 min");
    assert_says(m->page, "id=\"seat-255\"");
    finish(m);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_calm_match_has_nothing_to_tell),
        cmocka_unit_test(each_trouble_is_told_of_its_player_at_its_time),
        cmocka_unit_test(an_injected_outage_is_placed_exactly_and_told_once_with_its_stalls),
        cmocka_unit_test(a_client_places_a_mark_by_when_the_server_made_it),
        cmocka_unit_test(a_server_that_stood_still_is_one_incident_and_no_fault_of_a_link),
        cmocka_unit_test(a_relayed_match_has_a_majority_and_no_server),
        cmocka_unit_test(a_tie_blames_nobody),
        cmocka_unit_test(a_name_stays_text),
        cmocka_unit_test(an_hour_of_a_crowd_on_wild_links_stays_under_five_megabytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
