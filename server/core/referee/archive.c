#include "server/core/referee/archive.h"

#include "log/pack.h"

static void add_keyframe(archive *a) {
    snapshot state;
    const state_answer answer = referee_request_state(a->referee, a->logged_tick, &state);
    a->awaits_keyframe = answer == STATE_PENDING;
    if (answer == STATE_READY) {
        recorder_keyframe(&a->recorder, &state);
    }
}

void archive_open(archive *a, referee *ref, recorder log) {
    *a = (archive){.referee = ref, .recorder = log};
    add_keyframe(a);
}

void archive_add_checked_frames(archive *a) {
    sealed_frame frame;
    while (!a->awaits_keyframe && referee_checked_frame(a->referee, a->logged_tick + 1, &frame)) {
        log_frame(archive_log(a), frame, frame.check);
        a->logged_tick++;
    }
}

void archive_end(archive *a) {
    a->awaits_keyframe = false;
    archive_add_checked_frames(a);
    recorder_end(&a->recorder, a->referee->tick, a->referee->hash);
}

void archive_close(archive *a) {
    if (a->referee) {
        archive_end(a);
        recorder_close(&a->recorder, a->referee->tick, a->referee->hash);
    }
}

void archive_add_keyframe_if_due(archive *a) {
    if (a->awaits_keyframe || log_wants_keyframe(archive_log(a))) {
        add_keyframe(a);
        archive_add_checked_frames(a);
    }
}

state_answer archive_pack_state(archive *a, uint64_t tick, buffer *out) {
    snapshot state;
    const state_answer answer = referee_request_state(a->referee, tick, &state);
    if (answer != STATE_PENDING) {
        pack_put(out, state.roster);
        pack_put(out, state.state);
    }
    return answer;
}
