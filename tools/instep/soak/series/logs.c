// The logs of a series: one for each match, which replays with its lobby to its hash and result.
#include <inttypes.h>

#include "tools/instep/soak/series/series.h"

static bool is_match_log(const memory_log *log) {
    return strncmp(log->name, "match", strlen("match")) == 0;
}

static instep_replay *open_replay(const series *s, span bytes, instep_error *error) {
    instep_replay_config config = instep_replay_config_default();
    config.game = &s->game;
    return instep_replay_open(memory_source(bytes), &config, error);
}

// `writer` is NULL for the server. Returns a bit for the match that the log is of.
static uint32_t check_log(series *s, const slow_disk *d, const guest *writer, span bytes) {
    const char *who = writer ? writer->name : "the server";
    instep_error error;
    instep_replay *replay = open_replay(s, bytes, &error);
    if (!replay) {
        if (!slow_disk_was_busy(d) && error.status != INSTEP_ERROR_END) {
            series_fail(s, "a log of %s does not open: %s", who, error.message);
        }
        return 0;
    }
    const instep_replay_info *info = instep_replay_get_info(replay);
    const match_record *record = record_of(s, &info->setup);
    const uint32_t number = 1 + (uint32_t)(record - s->now.matches);
    // After a relay's last check, a client logs its own hashes.
    const bool may_stray =
        record->is_doubtful || (writer && writer->has_had_fault && s->now.rig->config.server.relay);
    const instep_status status = instep_replay_verify(replay, UINT64_MAX, &error);
    const uint64_t hash = record_hash(record, info->tick);
    const char *fault = NULL;
    if (status != INSTEP_OK && !(status == INSTEP_ERROR_DESYNC && may_stray)) {
        fault = error.message;
    } else if (record->has_started && race_lobby_digest(&info->setup) != record->lobby_digest) {
        fault = "it has another lobby";
    } else if (!may_stray && hash != 0 && hash != info->hash) {
        fault = "it ends on another hash";
    } else if ((info->result || (!writer && !slow_disk_was_busy(d))) &&
               !record_has_result(record, info->result)) {
        fault = "it has another result";
    } else if (!writer && !slow_disk_was_busy(d) && info->tick < record->result.tick) {
        fault = "it ends early";
    }
    if (fault) {
        series_fail(s, "the log that %s wrote of match %" PRIu32 " is wrong: %s", who, number,
                    fault);
    }
    instep_replay_close(replay);
    return 1u << (number - 1);
}

static uint32_t check_disk(series *s, const slow_disk *d, const guest *writer) {
    uint32_t logged = 0;
    for (const memory_log *log = d->files.first; log; log = log->next) {
        const uint32_t match =
            is_match_log(log) ? check_log(s, d, writer, buffer_span(&log->bytes)) : 0;
        if (logged & match) {
            series_fail(s, "%s wrote two logs of one match", writer ? writer->name : "the server");
        }
        logged |= match;
    }
    return logged;
}

void logs_check(series *s) {
    const uint32_t logged = check_disk(s, &s->now.disk, NULL);
    for (uint32_t i = 0; i < MAX_MATCHES && !slow_disk_was_busy(&s->now.disk); i++) {
        if (s->now.matches[i].result.tick > 0 && !(logged >> i & 1)) {
            series_fail(s, "the server has no log of match %" PRIu32, i + 1);
        }
    }
    EACH_GUEST(s, g) {
        check_disk(s, &g->disk, g);
    }
}

instep_replay *logs_pick(series *s, buffer *bytes) {
    const slow_disk *d = series_chance(s, 2)
                             ? &s->now.disk
                             : &s->now.guests[series_below(s, s->now.guest_count)].disk;
    uint32_t seen = 0;
    for (const memory_log *log = d->files.first; log; log = log->next) {
        if (is_match_log(log) && series_chance(s, ++seen)) {
            buffer_clear(bytes);
            put_bytes(bytes, log->bytes.data, log->bytes.size);
        }
    }
    instep_replay *replay = open_replay(s, buffer_span(bytes), NULL);
    if (!replay) {
        return NULL;
    }
    const instep_replay_info *info = instep_replay_get_info(replay);
    const uint64_t tick =
        info->first_tick + series_below(s, info->last_tick - info->first_tick + 1);
    instep_error error;
    if (instep_replay_seek(replay, tick, &error) != INSTEP_OK) {
        series_fail(s, "a log cannot be moved to tick %" PRIu64 ": %s", tick, error.message);
    }
    return replay;
}
