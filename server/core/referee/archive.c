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

bool archive_finish(archive *a) {
    recorder_end(&a->recorder, a->referee->tick, a->referee->hash);
    return !recorder_is_writing(&a->recorder);
}

void archive_close(archive *a) {
    if (a->referee) {
        recorder_close(&a->recorder, a->referee->tick, a->referee->hash);
    }
}

void archive_add_keyframe_if_due(archive *a) {
    if (log_wants_keyframe(a->recorder.log)) {
        add_keyframe(a);
    }
}

state_answer archive_pack_state(archive *a, uint64_t tick, buffer *out) {
    snapshot state;
    const state_answer answer = a->referee->kind->request_state(a->referee, tick, &state);
    if (answer != STATE_PENDING) {
        pack_put(out, state.roster);
        pack_put(out, state.state);
    }
    return answer;
}
