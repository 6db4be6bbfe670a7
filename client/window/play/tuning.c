#include "client/window/play/tuning.h"

#include <math.h>

#include "base/units.h"

// Each scale ends with -1.
static const double round_trips_ms[] = {0, 20, 50, 100, 150, 200, 300, 500, 1000, 2000, -1};
static const double jitters_ms[] = {0, 5, 10, 20, 30, 50, 100, 200, -1};
static const double losses_percent[] = {0, 1, 2, 5, 10, 15, 25, 50, 75, 100, -1};
static const double frame_rates[] = {5, 10, 20, 30, 45, 60, 144, 240, -1};

// The nearest notch above or below `value`, or `value` itself if there is none.
static double next_notch(const double *scale, double value, bool down) {
    double below = value;
    for (; *scale >= 0; scale++) {
        if (*scale > value + 1e-6) {
            return down ? below : *scale;
        }
        if (*scale < value - 1e-6) {
            below = *scale;
        }
    }
    return down ? below : value;
}

// Place 0 is a perfect link, and the profiles follow.
static instep_link link_at(uint32_t place) {
    instep_link link = instep_link_default();
    if (place > 0) {
        instep_link_profile(&link, instep_link_profile_name(place - 1), NULL);
    }
    return link;
}

static uint32_t round_trip_us(const instep_link *link) {
    return link->up.delay_us + link->down.delay_us;
}

// Profiles are in order of round trip, which also places a link that is none of them.
static void next_profile(instep_link *link, bool backwards) {
    uint32_t count = 1;
    while (instep_link_profile_name(count - 1)) {
        count++;
    }
    instep_link next = link_at(backwards ? count - 1 : 0);
    for (uint32_t i = 0; i < count; i++) {
        const instep_link other = link_at(backwards ? i : count - 1 - i);
        if (backwards ? round_trip_us(&other) < round_trip_us(link)
                      : round_trip_us(&other) > round_trip_us(link)) {
            next = other;
        }
    }
    link->up = next.up;
    link->down = next.down;
}

bool tune_link(instep_link *link, SDL_Keycode key, bool backwards) {
    const int digit = key - SDLK_0;
    const bool down = digit % 2 == 1;
    if (key == SDLK_n) {
        next_profile(link, backwards);
    } else if (digit == 1 || digit == 2) {
        const double ms = next_notch(round_trips_ms, (double)round_trip_us(link) / MS, down);
        link->up.delay_us = link->down.delay_us = (uint32_t)lround(ms * MS / 2);
    } else if (digit == 3 || digit == 4) {
        const double ms = next_notch(jitters_ms, (double)link->up.jitter_us / MS, down);
        link->up.jitter_us = link->down.jitter_us = (uint32_t)lround(ms * MS);
    } else if (digit == 5 || digit == 6) {
        const double percent = fmax(link->up.loss, link->down.loss) * 100;
        link->up.loss = link->down.loss = next_notch(losses_percent, percent, down) / 100;
    } else if (digit == 0) {
        *link = instep_link_default();
    } else {
        return false;
    }
    return true;
}

uint32_t tune_fps(uint32_t fps, bool down) {
    const uint32_t next = (uint32_t)next_notch(frame_rates, fps, down);
    return next != fps ? next : (uint32_t)frame_rates[down ? SDL_arraysize(frame_rates) - 2 : 0];
}
