#include "tools/lab/experiments/scenario.h"

#include "base/arithmetic.h"

bool scenario_advance(const scenario *s, game_loop *loop, uint64_t until_us) {
    const uint64_t hitch_us = (uint64_t)s->hitch_at_ms * MS, end_us = (uint64_t)s->length_ms * MS;
    if (hitch_us > 0 && max_u64(loop->next_us, loop->frozen_until_us) > hitch_us) {
        loop->frozen_until_us = max_u64(loop->frozen_until_us, hitch_us + HITCH_US);
    }
    if (s->ends_together && loop->frame_us < end_us) {
        loop->next_us = min_u64(loop->next_us, end_us);
        loop->frozen_until_us = min_u64(loop->frozen_until_us, end_us);
    }
    return game_loop_advance(loop, min_u64(until_us, end_us));
}

game_loop scenario_finish(const scenario *s, game_loop loop) {
    while (scenario_advance(s, &loop, UINT64_MAX)) {
    }
    return loop;
}

vector exact_coasting(double at_s) {
    return (vector){at_s, 0};
}
