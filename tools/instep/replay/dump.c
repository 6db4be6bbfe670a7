#include "tools/instep/replay/dump.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>

#include "cli/diff_report.h"
#include "inspect/evidence.h"
#include "inspect/fields.h"

// Each level of structs may sit in an array.
typedef cJSON *open_values[2 * INSTEP_MAX_SCHEMA_DEPTH + 2];

static bool add_field(void *user, const field_visit *visit) {
    cJSON **open = user;
    if (visit->kind == VISIT_STRUCT_END || visit->kind == VISIT_ARRAY_END) {
        return true;
    }
    cJSON *item = visit->kind == VISIT_VALUE    ? value_json(visit->value)
                  : visit->kind == VISIT_STRUCT ? cJSON_CreateObject()
                                                : cJSON_CreateArray();
    open[visit->depth] = or_out_of_memory(item);
    if (visit->name) {
        cJSON_AddItemToObject(open[visit->depth - 1], visit->name, item);
    } else if (visit->depth > 0) {
        cJSON_AddItemToArray(open[visit->depth - 1], item);
    }
    return true;
}

static cJSON *undescribed_json(span state) {
    char *hex = or_out_of_memory(malloc(2 * state.size + 1));
    cJSON *object = or_out_of_memory(cJSON_CreateObject());
    cJSON_AddStringToObject(object, "bytes",
                            sodium_bin2hex(hex, 2 * state.size + 1, state.data, state.size));
    free(hex);
    return object;
}

static instep_status print_state(const log_file *file, span state, instep_error *error) {
    open_values open = {0};
    if (!file->state) {
        open[0] = undescribed_json(state);
    } else if (fields_walk(file->state, state, add_field, open, error) != INSTEP_OK) {
        return error->status;
    }
    json_print(open[0], stdout);
    return INSTEP_OK;
}

instep_status dump_evidence(const opened_log *log, evidence_role role, instep_error *error) {
    if (!log->file->is_desync) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "--side is for a desync log, and %s is a match's", log->path.text);
    }
    if (log->file->evidence_at[role] == 0) {
        return error_set(error, INSTEP_ERROR_END, "%s lacks that state", log->path.text);
    }
    evidence found = {0};
    instep_status status = evidence_read(log->file, &found, error);
    if (status == INSTEP_OK) {
        status = print_state(log->file, buffer_span(&found.states[role]), error);
    }
    evidence_free(&found);
    return status;
}

static instep_status dump_keyframe(const opened_log *log, const log_entry *keyframe,
                                   instep_error *error) {
    stored_state stored = {0};
    instep_status status = log_read_keyframe(log->file, keyframe, &stored, error);
    if (status == INSTEP_OK) {
        status = print_state(log->file, stored.snapshot.state, error);
    }
    stored_state_free(&stored);
    return status;
}

static instep_status dump_simulated(const opened_log *log, uint64_t tick, instep_error *error) {
    instep_replay *replay = opened_log_replay(log, error);
    instep_status status = replay ? instep_replay_seek(replay, tick, error) : error->status;
    if (status == INSTEP_OK) {
        status = print_state(log->file, replay_encoded(replay), error);
    }
    if (status == INSTEP_OK && !instep_replay_get_info(replay)->in_sync) {
        status = error_set(error, INSTEP_ERROR_DESYNC,
                           "this is not the state that the server had on tick %" PRIu64
                           "; --verify finds where the replay strays",
                           tick);
    }
    instep_replay_close(replay);
    return status;
}

static instep_status refuse_tick(const log_file *file, uint64_t tick, instep_error *error) {
    if (file->keyframe_count == 0) {
        return error_set(error, INSTEP_ERROR_END, "the log holds no state");
    }
    if (tick < file->first_tick || tick > file->last_tick) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "the log has no tick %" PRIu64 "; it holds ticks %" PRIu64 " to %" PRIu64,
                         tick, file->first_tick, file->last_tick);
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT,
                     "tick %" PRIu64 " is in a gap of the log, which starts after tick %" PRIu64
                     "; another log of the match may have it",
                     tick, log_nearest_tick(file, tick));
}

instep_status dump_tick(const opened_log *log, uint64_t tick, instep_error *error) {
    const log_file *file = log->file;
    if (file->is_desync && tick == file->desync.tick && file->evidence_at[EVIDENCE_SERVER] > 0) {
        return dump_evidence(log, EVIDENCE_SERVER, error);
    }
    const log_entry *keyframe = log_keyframe_before(file, tick);
    if (!keyframe || log_nearest_tick(file, tick) != tick) {
        return refuse_tick(file, tick, error);
    }
    if (keyframe->tick == tick) {
        return dump_keyframe(log, keyframe, error);
    }
    if (!log->rules) {
        return error_set(error, log->no_game.status,
                         "%s. Without the game only stored states can be dumped, such as --at "
                         "%" PRIu64,
                         log->no_game.message, keyframe->tick);
    }
    return dump_simulated(log, tick, error);
}
