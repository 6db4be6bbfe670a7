#include "tools/instep/replay/dump.h"

#include <inttypes.h>
#include <sodium.h>

#include "base/arithmetic.h"
#include "cli/json.h"
#include "cli/report.h"
#include "inspect/evidence.h"
#include "inspect/fields.h"
#include "platform/os/streams.h"

static const char DUMPING[] = "--dump";

// A state can have millions of values, and a cJSON tree of them would take a hundred times its
// size. So they are printed as they are read, in the layout that cJSON gives the other output.

static void print_indent(uint32_t depth) {
    putchar('\n');
    for (uint32_t i = 0; i < depth; i++) {
        putchar('\t');
    }
}

static void print_key(const char *name) {
    cJSON *string = or_out_of_memory(cJSON_CreateStringReference(name));
    char *quoted = or_out_of_memory(cJSON_PrintUnformatted(string));
    printf("%s:\t", quoted);
    cJSON_free(quoted);
    cJSON_Delete(string);
}

static bool print_field(void *user, const field_visit *visit) {
    (void)user;
    if (visit->kind == VISIT_STRUCT_END) {
        print_indent(visit->depth);
        putchar('}');
        return true;
    }
    if (visit->kind == VISIT_ARRAY_END) {
        putchar(']');
        return true;
    }
    if (visit->depth > 0 && visit->index > 0) {
        fputs(visit->name ? "," : ", ", stdout);
    }
    if (visit->name) {
        print_indent(visit->depth);
        print_key(visit->name);
    }
    if (visit->kind != VISIT_VALUE) {
        putchar(visit->kind == VISIT_STRUCT ? '{' : '[');
        return true;
    }
    char text[VALUE_TEXT_BYTES];
    value_format(visit->value, text);
    if (value_is_json_literal(visit->value)) {
        fputs(text, stdout);
    } else {
        printf("\"%s\"", text);
    }
    return !ferror(stdout);
}

static void print_undescribed(span state) {
    enum {
        PIECE_BYTES = 4096
    };
    fputs("{\n\t\"bytes\":\t\"", stdout);
    for (size_t done = 0; done < state.size; done += PIECE_BYTES) {
        char hex[2 * PIECE_BYTES + 1];
        const size_t size = (size_t)min_u64(PIECE_BYTES, state.size - done);
        fputs(sodium_bin2hex(hex, sizeof hex, state.data + done, size), stdout);
    }
    fputs("\"\n}", stdout);
}

static instep_status print_state(const log_file *file, span state, instep_error *error) {
    if (!file->state) {
        print_undescribed(state);
    } else if (fields_walk(file->state, state, print_field, NULL, error) != INSTEP_OK) {
        return error->status;
    }
    report_line("%s", "");
    return INSTEP_OK;
}

instep_status dump_evidence(const opened_log *log, evidence_role role, instep_error *error) {
    if (!log->file->is_desync) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "--side is for a desync log, and %s is a match's", log->path.text);
    }
    if (log_require_saving(log->file, DUMPING, error) != INSTEP_OK) {
        return error->status;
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
    int output = output_divert();
    instep_replay *replay = opened_log_replay(log, error);
    instep_status status = replay ? replay_go_to(replay, tick, error) : error->status;
    if (status == INSTEP_OK) {
        warn_of_load_fault(replay);
        const span state = replay_encoded(replay);
        output_restore(output);
        status = state.data ? print_state(log->file, state, error)
                            : error_set(error, INSTEP_ERROR_GAME,
                                        "the game's `save` fails on tick %" PRIu64, tick);
        output = output_divert();
    }
    if (status == INSTEP_OK && !instep_replay_get_info(replay)->in_sync) {
        status = error_set(error, INSTEP_ERROR_DESYNC,
                           "this is not %s state of tick %" PRIu64
                           "; --verify finds where the replay strays",
                           checks_words(log), tick);
    }
    instep_replay_close(replay);
    output_restore(output);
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
    // A later build that can save gives the states of a log that has none.
    if (!(log->rules && log->rules->can_save) &&
        log_require_saving(file, DUMPING, error) != INSTEP_OK) {
        return error->status;
    }
    const log_entry *keyframe = log_keyframe_before(file, tick);
    if (!keyframe || log_nearest_tick(file, tick) != tick) {
        return refuse_tick(file, tick, error);
    }
    if (keyframe->tick == tick && keyframe->has_state) {
        return dump_keyframe(log, keyframe, error);
    }
    if (!log->rules && !keyframe->has_state) {
        return error_set(error, log->no_game.status,
                         "%s. The log stores no state, so only playing it can give one",
                         log->no_game.message);
    }
    if (!log->rules) {
        return error_set(error, log->no_game.status,
                         "%s. Without the game only stored states can be dumped, such as --at "
                         "%" PRIu64,
                         log->no_game.message, keyframe->tick);
    }
    if (rules_require_saving(log->rules, DUMPING, error) != INSTEP_OK) {
        return error->status;
    }
    return dump_simulated(log, tick, error);
}
