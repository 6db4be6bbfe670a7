#include "tools/instep/report/stoppages.h"

#include <math.h>

// A server that runs logs a sample each second, even in a pause.
#define LEAST_GAP_S 2.5
// How long a client's figures take to settle once the server is back.
#define AFTERMATH_S 2

static void drop_samples(story_player *p, const story *s, double last_s) {
    size_t count, kept = 0, next = 0;
    const stoppage *stoppages = story_stoppages(s, &count);
    network_sample *samples = (network_sample *)(void *)p->samples.data;
    for (size_t i = 0; i < p->samples.size / sizeof *samples; i++) {
        const double at_s = seconds_of(samples[i].at.time_us);
        while (next < count && at_s > stoppages[next].to_s + AFTERMATH_S) {
            next++;
        }
        if (at_s > last_s || (next < count && at_s > stoppages[next].from_s)) {
            p->lacks_samples = true;
        } else {
            samples[kept++] = samples[i];
        }
    }
    p->samples.size = kept * sizeof *samples;
}

void stoppages_find(story *s) {
    const log_file *file = s->log.file;
    if (file->header.author != LOG_BY_SERVER) {
        return;
    }
    size_t count;
    const network_moment *moments = network_moments(&s->history, &count);
    for (size_t i = 1; i < count; i++) {
        const double last_s = seconds_of(moments[i - 1].time_us);
        const double played_s =
            (double)(moments[i].tick - moments[i - 1].tick) / story_tick_rate(s);
        const stoppage gap = {last_s + fmin(played_s, 1), seconds_of(moments[i].time_us)};
        if (gap.to_s - last_s > LEAST_GAP_S + played_s - fmin(played_s, 1)) {
            put_bytes(&s->stoppages, &gap, sizeof gap);
        }
    }
    const bool was_lost = file->truncated && !s->results.server.summary;
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        drop_samples(&s->players[seat], s, was_lost ? s->end_s + 0.1 : INFINITY);
    }
}
