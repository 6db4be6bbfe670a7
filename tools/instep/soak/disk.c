// Log stores that fall behind or fill up. Neither may disturb play or spoil what has been written.
#include <inttypes.h>

#include "tools/instep/soak/soak.h"

void disk_trouble(soak *s, slow_disk *d, const char *whose) {
    if (soak_chance(s, 3)) {
        d->files.room = d->files.written + soak_between(s, 1, 2000);
        soak_note(s, "%s disk is nearly full", whose);
    } else {
        const uint64_t duration_us = soak_between(s, 10 * MS, 15 * SECOND);
        d->busy_until_us = s->rig->now_us + duration_us;
        soak_note(s, "%s disk is behind for %" PRIu64 " ms", whose, duration_us / MS);
    }
}

void disk_check_warnings(soak *s, const slow_disk *d, const char *whose) {
    if (d->warned != (d->refused || d->failed)) {
        soak_fail(s, "%s disk %s", whose,
                  d->warned ? "was sound, yet there was a warning"
                            : "lost some of the log, and there was no warning");
    }
}

// A sound game cannot repeat a fault that a relay's checks followed, or one that came after the
// last check, where a client logs its own hashes.
static bool may_hold_a_fault(const soak *s, const instep_replay_info *replayed) {
    return replayed->first_stray_tick >= s->first_fault_tick &&
           (s->is_astray || replayed->first_stray_tick > server_info(s)->checked_tick);
}

void disk_check_log(soak *s, const slow_disk *d, const char *whose) {
    const memory_log *log = memory_store_find(&d->files, "match");
    instep_replay_config config = instep_replay_config_default();
    config.game = &s->game;
    instep_error error = {.message = "there is none"};
    instep_replay *replay =
        log ? instep_replay_open(memory_source(buffer_span(&log->bytes)), &config, &error) : NULL;
    // After a gap a log goes on from an agreed state, and a tie or a lack of players gives none.
    const bool lacks_state = d->refused && d != &s->server_disk &&
                             (s->has_tied || server_info(s)->checked_tick < d->recovered_by);
    if (!replay && (d->failed || lacks_state)) {
        return; // it never got a keyframe
    }
    const instep_status status =
        replay ? instep_replay_verify(replay, UINT64_MAX, &error) : INSTEP_ERROR_END;
    const uint64_t last_tick =
        d == &s->server_disk ? server_info(s)->checked_tick : server_info(s)->tick;
    const bool holds_a_fault =
        status == INSTEP_ERROR_DESYNC && may_hold_a_fault(s, instep_replay_get_info(replay));
    if (status != INSTEP_OK && !holds_a_fault) {
        soak_fail(s, "%s log does not replay: %s", whose, error.message);
    } else {
        const instep_replay_info *end = instep_replay_get_info(replay);
        if (end->tick != last_tick && !d->failed && !lacks_state) {
            soak_fail(s, "%s log ends early, on tick %" PRIu64, whose, end->tick);
        } else if (end->tick > 0 && !s->is_astray && !holds_a_fault &&
                   !soak_server_had(s, end->tick, end->hash)) {
            soak_fail(s, "%s log ends on another state", whose);
        }
    }
    instep_replay_close(replay);
}

bool is_about_logs(const instep_event *event) {
    static const char *const others[] = {"behind the server", "prediction", "was passed over",
                                         "did not load to the agreed hash"};
    bool is = event->kind == INSTEP_EVENT_WARNING;
    for (size_t i = 0; is && i < sizeof others / sizeof others[0]; i++) {
        is = !strstr(event->text, others[i]);
    }
    return is;
}
