// The captions under the six machines of the match, over the range of every control. They are
// checked against the server's own ticks and states.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/lab/keyboard.h"
#include "tests/unit.h"

enum {
    FRAME_RATES = 12,
    LAGS = 5,
    LOSSES = 5,

    LOOK_US = 250 * MS,

    HITCH_AFTER_LOOK = 8
};

static lab shown;
static uint64_t hitch_us; // when it began, or 0

static bool ship_has_strayed(const comparison *c, const spectator *s) {
    const vector ours = s->track.places[s->track.last_tick];
    const vector theirs = c->server_track.places[s->track.last_tick];
    return ours.x != theirs.x || ours.y != theirs.y;
}

// Returns what is wrong with the caption, or NULL.
static const char *fault_in(const char *caption, const comparison *c, const spectator *s) {
    const double behind_s = (double)(c->server_track.last_tick - s->track.last_tick) / 60;
    // A caption is as of the machine's latest picture, which is up to one frame old.
    const double age_s = 1.0 / s->machine->fps + 1.0 / 60;
    const bool in_hitch = hitch_us && seconds(c->rig->now_us - hitch_us) <= 0.5 + age_s;
    const char *number = strpbrk(caption, "0123456789");
    if (strstr(caption, "Frozen")) {
        return in_hitch ? NULL : "it is not frozen";
    }
    if (number && fabs(strtod(number, NULL) + age_s / 2 - behind_s) > age_s / 2 + 0.07) {
        return "the time is wrong";
    }
    if (!number && behind_s > 0.2 + age_s) {
        return "it is not in time";
    }
    const bool says_desync = strstr(caption, "nother world") != NULL;
    if (says_desync ? s->loop != INSTEP_LOOP_DELTA : ship_has_strayed(c, s)) {
        return "the worlds say otherwise";
    }
    const bool too_slow = s->loop == INSTEP_LOOP_DO_NOTHING && s->machine->fps < 60;
    if ((strstr(caption, "Slow motion") != NULL) != too_slow) {
        return "its speed says otherwise";
    }
    const double link_s = shown.conditions.rtt_ms / 2000.0;
    if (strstr(caption, "of lag") &&
        behind_s > link_s + age_s + (shown.conditions.loss_percent ? 0.75 : 0.25)) {
        return "the link does not explain it";
    }
    return (strstr(caption, "✓") != NULL) == (s->loop == INSTEP_LOOP_FIXED) ? NULL
                                                                            : "the tick mark";
}

static void look(void) {
    const comparison *c = shown.match->comparison;
    for (const spectator *s = c->spectators; s < c->spectators + SPECTATOR_COUNT; s++) {
        char caption[LINE_BYTES];
        spectator_caption(c, s, caption);
        const char *fault = fault_in(caption, c, s);
        if (fault) {
            fail_msg("%s at %u fps, lag %u ms, loss %u%%, tick %u of %u says \"%s\": %s",
                     instep_loop_name(s->loop), s->machine->fps, shown.conditions.rtt_ms,
                     shown.conditions.loss_percent, (unsigned)s->track.last_tick,
                     (unsigned)c->server_track.last_tick, caption, fault);
        }
    }
}

static void watch(int length_s) {
    hitch_us = 0;
    press(&shown, SDLK_r);
    assert_int_equal(shown.error.status, INSTEP_OK);
    for (int i = 1; i <= length_s * SECOND / LOOK_US; i++) {
        lab_advance(&shown, LOOK_US);
        look();
        if (i == HITCH_AFTER_LOOK) {
            press(&shown, SDLK_h);
            hitch_us = shown.match->comparison->rig->now_us;
        }
    }
    const spectator *slow_delta = &shown.match->comparison->spectators[3];
    assert_true(ship_has_strayed(shown.match->comparison, slow_delta));
}

// Each pair of values of frame rate, lag and loss comes up at least once.
TEST(every_verdict_agrees_with_the_server_at_every_setting) {
    lab_open(&shown, &match_experiment);
    press_times(&shown, SDLK_DOWN, FRAME_RATES);
    for (int rate = 0; rate < FRAME_RATES; rate++) {
        for (int lag = 0; lag < LAGS; lag++) {
            watch(4);
            press(&shown, SDLK_l);
            press(&shown, SDLK_o);
        }
        press(&shown, SDLK_o);
        press(&shown, SDLK_UP);
    }
    assert_int_equal(shown.conditions.slow_fps, MAX_FPS);
    lab_close(&shown);
}

TEST(the_verdicts_hold_for_a_whole_match_at_the_worst_setting) {
    lab_open(&shown, &match_experiment);
    press_times(&shown, SDLK_DOWN, FRAME_RATES);
    press_times(&shown, SDLK_l, LAGS - 1);
    press_times(&shown, SDLK_o, LOSSES - 1);
    assert_int_equal(shown.conditions.loss_percent, 25);
    watch(COMPARISON_LENGTH_S - 1);
    lab_close(&shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_verdict_agrees_with_the_server_at_every_setting),
        cmocka_unit_test(the_verdicts_hold_for_a_whole_match_at_the_worst_setting)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
