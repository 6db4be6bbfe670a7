#include "server/core/referee/archive.h"

#include "log/pack.h"

static void add_keyframe(archive *a) {
    snapshot state;
    if (a->referee->kind->request_state(a->referee, a->referee->tick, &state) == STATE_READY) {
        recorder_keyframe(&a->recorder, &state);
    }
}

void archive_open(archive *a, referee *judge, recorder log) {
    *a = (archive){.referee = judge, .recorder = log};
    add_keyframe(a);
}

void archive_close(archive *a) {
    if (a->referee) {
        recorder_close(&a->recorder, a->referee->tick, a->referee->hash);
    }
    buffer_free(&a->packed);
}

void archive_add_keyframe_if_due(archive *a) {
    if (log_wants_keyframe(a->recorder.log)) {
        add_keyframe(a);
    }
}

state_answer archive_pack_state(archive *a, uint64_t tick, span *packed) {
    snapshot state;
    const state_answer answer = a->referee->kind->request_state(a->referee, tick, &state);
    if (answer == STATE_PENDING) {
        return answer;
    }
    if (a->packed.size == 0 || a->packed.failed || a->packed_tick != tick) {
        buffer_clear(&a->packed);
        pack_put(&a->packed, state.roster);
        pack_put(&a->packed, state.state);
        a->packed_tick = tick;
    }
    *packed = a->packed.failed ? (span){0} : buffer_span(&a->packed);
    return answer;
}
