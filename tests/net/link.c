// The link model: what it does, measured against what was asked.
#include <math.h>

#include "net/link_model.h"
#include "platform/os/host.h"
#include "tests/unit.h"

enum {
    COUNT = 200000
};

typedef struct measured {
    double loss, burst, duplicate, reordered; // shares of those sent, but for the burst's length
    double mean_us, deviation_us;
    uint64_t least_us, most_us, last_arrival_us, digest;
} measured;

static uint32_t carry(link_model *model, link_way way, uint64_t now_us, size_t size,
                      delay_line *line) {
    static const uint8_t bytes[2000];
    return link_model_carry(model, way, now_us, (span){bytes, size}, line, now_us);
}

// Sends COUNT datagrams of 97 bytes, which is 1,000 bits on the wire.
static measured measure(const instep_link *link, link_way way, uint64_t gap_us) {
    link_model model = link_model_of(link);
    delay_line line = {.most_bytes = 1 << 28};
    measured m = {.least_us = UINT64_MAX};
    double runs = 0, arrivals = 0;
    uint64_t newest_us = 0;
    for (uint32_t i = 0, last = 1; i <= COUNT; i++) {
        const uint32_t copies = i < COUNT ? carry(&model, way, i * gap_us, 97, &line) : 1;
        m.loss += copies == 0;
        m.duplicate += copies == 2;
        runs += copies == 0 && last != 0;
        last = copies;
        for (const delayed_datagram *d;
             (d = delay_line_take(&line, i < COUNT ? i * gap_us : UINT64_MAX));) {
            const uint64_t took_us = d->due_us - d->tag;
            arrivals++;
            m.mean_us += (double)took_us;
            m.deviation_us += (double)took_us * (double)took_us;
            m.least_us = took_us < m.least_us ? took_us : m.least_us;
            m.most_us = took_us > m.most_us ? took_us : m.most_us;
            m.reordered += d->tag < newest_us;
            newest_us = d->tag > newest_us ? d->tag : newest_us;
            m.last_arrival_us = d->due_us;
            m.digest = m.digest * 31 + d->due_us;
        }
    }
    delay_line_free(&line);
    m.burst = runs > 0 ? m.loss / runs : 0;
    m.loss /= COUNT;
    m.duplicate /= COUNT;
    m.reordered /= COUNT;
    m.mean_us /= arrivals > 0 ? arrivals : 1;
    m.deviation_us = sqrt(m.deviation_us / (arrivals > 0 ? arrivals : 1) - m.mean_us * m.mean_us);
    return m;
}

TEST(each_profile_has_its_stated_delay_jitter_and_loss) {
    static const struct {
        const char *name;
        double round_trip_ms, jitter_ms, loss;
    } table[] = {{"lan", 2, 0, 0},         {"broadband", 40, 4, 0.005},
                 {"wifi", 80, 20, 0.02},   {"mobile", 150, 30, 0.05},
                 {"awful", 300, 50, 0.25}, {"extreme", 2000, 0, 0.25}};
    for (uint32_t i = 0; i < 6; i++) {
        instep_link link = instep_link_default();
        assert_string_equal(instep_link_profile_name(i), table[i].name);
        assert_int_equal(instep_link_profile(&link, table[i].name, NULL), INSTEP_OK);
        const measured m = measure(&link, (link_way)(i % 2), 16667);
        const double middle_us = table[i].round_trip_ms * 500,
                     jitter_us = table[i].jitter_ms * 1000;
        assert_near(m.mean_us, middle_us, 1 + jitter_us / 100);
        assert_near(m.least_us, middle_us - jitter_us, 10);
        assert_near(m.most_us, middle_us + jitter_us, 10);
        assert_near(m.deviation_us, jitter_us / sqrt(3), 10 + jitter_us / 100);
        assert_near(m.loss, table[i].loss, table[i].loss / 15);
        assert_true((m.reordered > 0) == (2 * jitter_us > 16667));
        assert_true(table[i].loss == 0 || fabs(m.burst - 1 / (1 - table[i].loss)) < 0.02);
    }
    assert_null(instep_link_profile_name(6));
}

TEST(a_modem_carries_3600_bytes_a_second_each_way_after_50_ms) {
    static const uint8_t payload[360 - UDP_IP_HEADER_BYTES];
    instep_link link = instep_link_default();
    assert_int_equal(instep_link_profile(&link, "modem", NULL), INSTEP_OK);
    link_model model = link_model_of(&link);
    for (link_way way = LINK_UP; way <= LINK_DOWN; way++) {
        delay_line line = {.most_bytes = 1 << 20};
        for (uint64_t i = 1; i <= 5; i++) {
            link_model_carry(&model, way, 0, (span){payload, sizeof payload}, &line, 0);
            assert_int_equal(delay_line_due_us(&line), i * 100000 + 50000);
            delay_line_take(&line, UINT64_MAX);
        }
        delay_line_free(&line);
    }
}

TEST(profiles_are_named_in_any_case_and_others_are_refused) {
    instep_link link = instep_link_default();
    instep_error error;
    assert_int_equal(instep_link_profile(&link, "MoBile", NULL), INSTEP_OK);
    assert_int_equal(instep_link_profile(&link, NULL, NULL), INSTEP_ERROR_ARGUMENT);
    assert_int_equal(instep_link_profile(&link, "mobiles", &error), INSTEP_ERROR_ARGUMENT);
    assert_says(error.message, "lan, broadband");
    assert_int_equal(link.down.delay_us, 75000);
}

TEST(bursts_have_the_length_asked_for_and_leave_the_loss_alone) {
    static const double cases[][3] = {
        {0.1, 1, 1}, {0.1, 4, 4}, {0.25, 20, 20}, {0.9, 2, 9}}; // loss, burst, what is possible
    for (size_t i = 0; i < 4; i++) {
        instep_link link = instep_link_default();
        link.up = (instep_link_direction){.loss = cases[i][0], .burst = cases[i][1]};
        const measured m = measure(&link, LINK_UP, 1000);
        assert_near(m.loss, cases[i][0], 0.015);
        assert_near(m.burst, cases[i][2], cases[i][2] / 20);
    }
}

TEST(one_direction_can_be_dead_and_the_other_perfect) {
    instep_link link = instep_link_default();
    link.up = (instep_link_direction){.loss = 1, .burst = 3};
    assert_near(measure(&link, LINK_UP, 1000).loss, 1, 0);
    const measured down = measure(&link, LINK_DOWN, 1000);
    assert_near(down.loss, 0, 0);
    assert_int_equal(down.most_us, 0);
}

TEST(duplicates_come_as_often_as_asked) {
    instep_link link = instep_link_default();
    link.up.duplicate = 0.1;
    assert_near(measure(&link, LINK_UP, 1000).duplicate, 0.1, 0.003);
}

TEST(jitter_larger_than_the_delay_stops_at_zero) {
    instep_link link = instep_link_default();
    link.up = (instep_link_direction){.delay_us = 1000, .jitter_us = 5000};
    const measured m = measure(&link, LINK_UP, 1000);
    assert_int_equal(m.least_us, 0);
    assert_int_equal(m.most_us, 6000);
}

TEST(a_rate_limit_fills_its_queue_and_then_drops) {
    instep_link link = instep_link_default();
    link.up.rate_kbit = 300;
    const measured light = measure(&link, LINK_UP, 4000);
    assert_near(light.loss, 0, 0);
    assert_in_range(light.most_us, 3333, 3334);
    const measured heavy = measure(&link, LINK_UP, 1000);
    assert_near((1 - heavy.loss) * COUNT * 1e6 / (double)heavy.last_arrival_us, 300, 0.01);
    assert_in_range(heavy.most_us, 500000, 503334);
}

TEST(an_outage_drops_or_holds_and_is_timed_from_the_first_datagram) {
    for (uint32_t holds = 0; holds <= 1; holds++) {
        instep_link link = instep_link_default();
        link.down.delay_us = 7;
        link.outage_start_us = 100;
        link.outage_us = 50;
        link.outage_holds = holds;
        link_model model = link_model_of(&link);
        delay_line line = {.most_bytes = 1 << 20};
        carry(&model, LINK_UP, 5000, 1, &line);
        delay_line_take(&line, 5000);
        assert_int_equal(link_model_change(&model, &link, NULL), INSTEP_OK);
        for (uint64_t now_us = 5000; now_us < 5200; now_us++) {
            const bool out = now_us >= 5100 && now_us < 5150;
            assert_int_equal(carry(&model, LINK_DOWN, now_us, 1, &line), out ? holds : 1);
            const delayed_datagram *d = delay_line_take(&line, UINT64_MAX);
            assert_true(!d || d->due_us == (out ? 5150 : now_us) + 7);
        }
        assert_int_equal(model.lanes[LINK_DOWN].counts.cut, holds ? 0 : 50);
        delay_line_free(&line);
    }
}

TEST(a_seed_repeats_itself_and_no_other_seed_or_direction) {
    instep_link link = instep_link_default();
    instep_link_profile(&link, "awful", NULL);
    const uint64_t digest = measure(&link, LINK_UP, 16667).digest;
    assert_int_equal(measure(&link, LINK_UP, 16667).digest, digest);
    assert_int_not_equal(measure(&link, LINK_DOWN, 16667).digest, digest);
    link.seed++;
    assert_int_not_equal(measure(&link, LINK_UP, 16667).digest, digest);
}

TEST(values_out_of_range_are_named) {
    static const struct {
        instep_link_direction direction;
        const char *name;
    } cases[] = {{{.delay_us = 10000001}, "downward delay"},
                 {{.jitter_us = UINT32_MAX}, "jitter"},
                 {{.loss = 5}, "loss"},
                 {{.loss = NAN}, "loss"},
                 {{.burst = 0.5}, "burst"},
                 {{.duplicate = -1}, "duplicate"}};
    instep_link link = instep_link_default(), ours;
    instep_error error;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        link.down = cases[i].direction;
        assert_int_equal(link_adopt(&ours, &link, &error), INSTEP_ERROR_ARGUMENT);
        assert_says(error.message, cases[i].name);
    }
    assert_int_equal(link_adopt(&ours, &(instep_link){0}, NULL), INSTEP_ERROR_ARGUMENT);
}

TEST(a_delay_line_gives_back_every_datagram_in_time_order) {
    delay_line line = {.most_bytes = 1 << 26};
    instep_rng rng = instep_rng_seed(1);
    delayed_datagram last = {0};
    uint32_t taken = 0;
    for (uint64_t now_us = 0; now_us < 20100; now_us++) {
        uint8_t bytes[1500];
        memset(bytes, (uint8_t)now_us, sizeof bytes);
        assert_true(now_us >= 20000 || delay_line_put(&line, now_us + instep_rng_below(&rng, 100),
                                                      now_us, (span){bytes, 1 + now_us % 1500}));
        for (const delayed_datagram *d; (d = delay_line_take(&line, now_us)); taken++) {
            assert_int_equal(d->due_us, now_us);
            assert_true(taken == 0 || d->due_us > last.due_us || d->tag > last.tag);
            assert_int_equal(d->size, 1 + d->tag % 1500);
            assert_int_equal(d->data[d->size - 1], (uint8_t)d->tag);
            last = *d;
        }
    }
    assert_int_equal(taken, 20000);
    delay_line_free(&line);
}

TEST(a_full_delay_line_drops_and_can_reuse_its_memory_for_another_size) {
    const instep_link link = instep_link_default();
    link_model model = link_model_of(&link);
    delay_line line = {.most_bytes = 65536};
    for (size_t size = 2000; size > 0; size /= 100) {
        uint32_t kept = 0;
        for (int i = 0; i < 1000; i++) {
            kept += carry(&model, LINK_UP, 0, size, &line);
        }
        assert_in_range(kept, 31, 256);
        assert_in_range(line.bytes, 0, line.most_bytes);
        while (delay_line_take(&line, 0)) {
        }
    }
    assert_in_range(model.lanes[LINK_UP].counts.overflowed, 1700, 1938);
    delay_line_free(&line);
}

TEST(a_warm_link_takes_no_more_memory) {
    instep_link link = instep_link_default();
    link.up.delay_us = 100;
    link_model model = link_model_of(&link);
    delay_line line = {.most_bytes = 1 << 26};
    uint64_t warm_bytes = 0;
    for (uint64_t now_us = 0; now_us < 10000; now_us++) {
        carry(&model, LINK_UP, now_us, now_us % 200, &line);
        delay_line_take(&line, now_us);
        warm_bytes = now_us == 200 ? process_heap_bytes() : warm_bytes;
    }
    assert_int_equal(process_heap_bytes(), warm_bytes);
    delay_line_free(&line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_profile_has_its_stated_delay_jitter_and_loss),
        cmocka_unit_test(a_modem_carries_3600_bytes_a_second_each_way_after_50_ms),
        cmocka_unit_test(profiles_are_named_in_any_case_and_others_are_refused),
        cmocka_unit_test(bursts_have_the_length_asked_for_and_leave_the_loss_alone),
        cmocka_unit_test(one_direction_can_be_dead_and_the_other_perfect),
        cmocka_unit_test(duplicates_come_as_often_as_asked),
        cmocka_unit_test(jitter_larger_than_the_delay_stops_at_zero),
        cmocka_unit_test(a_rate_limit_fills_its_queue_and_then_drops),
        cmocka_unit_test(an_outage_drops_or_holds_and_is_timed_from_the_first_datagram),
        cmocka_unit_test(a_seed_repeats_itself_and_no_other_seed_or_direction),
        cmocka_unit_test(values_out_of_range_are_named),
        cmocka_unit_test(a_delay_line_gives_back_every_datagram_in_time_order),
        cmocka_unit_test(a_full_delay_line_drops_and_can_reuse_its_memory_for_another_size),
        cmocka_unit_test(a_warm_link_takes_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
