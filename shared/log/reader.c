// Looking things up in a log that is open.
#include "log/reader.h"

#include <inttypes.h>

#include "base/error.h"
#include "log/pack.h"

instep_status log_damaged(uint64_t offset, uint64_t last_good_tick, const char *why,
                          instep_error *error) {
    return error_set(error, INSTEP_ERROR_DAMAGED,
                     "the log is damaged at byte offset %" PRIu64
                     " (%s); the last good tick is %" PRIu64,
                     offset, why, last_good_tick);
}

const log_entry *log_keyframe_before(const log_file *file, uint64_t tick) {
    for (size_t i = log_entry_count(file); i-- > 0;) {
        const log_entry *entry = log_entry_at(file, i);
        if (entry->frame_count == 0 && entry->tick <= tick) {
            return entry;
        }
    }
    return NULL;
}

const log_entry *log_run_start(const log_file *file, uint64_t tick) {
    const log_entry *start = log_keyframe_before(file, tick);
    for (const log_entry *entry = start; entry && entry > log_entry_at(file, 0); entry--) {
        if (!entry[-1].playable || entry[-1].tick != entry->tick - entry->frame_count) {
            break;
        }
        if (entry[-1].frame_count == 0) {
            start = entry - 1;
        }
    }
    return start;
}

const char *log_reference_name(const log_header *header, bool tied) {
    if (!header->relayed) {
        return "server";
    }
    return tied ? "other side" : "majority";
}

const char *log_host_name(const log_header *header) {
    return header->relayed ? "relay" : "server";
}

instep_status log_require_saving(const log_file *file, const char *feature, instep_error *error) {
    const rules logged = {.identity = file->identity, .can_save = file->can_save};
    return rules_require_saving(&logged, feature, error);
}

uint64_t log_nearest_tick(const log_file *file, uint64_t tick) {
    for (size_t i = log_entry_count(file); i-- > 0;) {
        const log_entry *entry = log_entry_at(file, i);
        if (entry->playable && entry->tick - entry->frame_count <= tick) {
            return entry->tick < tick ? entry->tick : tick;
        }
    }
    return file->first_tick;
}

instep_status log_read_chunk(log_file *file, uint64_t offset, span *body, instep_error *error) {
    const chunk found = chunks_read(&file->chunks, offset);
    *body = found.body;
    if (file->chunks.failed || found.state == CHUNK_DAMAGED) {
        return error_set(error, INSTEP_ERROR_FILE,
                         "the log can no longer be read at byte offset %" PRIu64
                         "; it may have changed since it was opened",
                         offset);
    }
    return INSTEP_OK;
}

bool log_next_chunk(log_file *file, chunk_kind kind, uint64_t *position, span *body) {
    if (*position == 0) {
        *position = LOG_PREAMBLE_BYTES;
    }
    while (*position < file->chunks.source.size) {
        const chunk found = chunks_read(&file->chunks, *position);
        const bool whole = found.state == CHUNK_WHOLE;
        *position = whole && found.kind == CHUNK_END ? file->chunks.source.size : found.next;
        if (whole && found.kind == kind) {
            *body = found.body;
            return true;
        }
    }
    return false;
}

span log_unpack_state(const log_file *file, reader *in, buffer *storage) {
    size_t most = INSTEP_MAX_STATE_BYTES;
    if (file->state && schema_max_encoded_size(file->state) < most) {
        most = schema_max_encoded_size(file->state);
    }
    return pack_get(in, most, storage);
}

instep_status log_read_keyframe(log_file *file, const log_entry *keyframe, stored_state *out,
                                instep_error *error) {
    if (!keyframe->has_state) {
        return error_set(error, INSTEP_ERROR_END,
                         "the log stores no state of tick 0, so only the game can make it");
    }
    span body;
    const instep_status status = log_read_chunk(file, keyframe->offset, &body, error);
    if (status != INSTEP_OK) {
        return status;
    }
    reader in = reader_of(body);
    get_uint(&in, 8);
    const span roster = get_span(&in);
    buffer_clear(&out->roster);
    put_bytes(&out->roster, roster.data, roster.size);
    const span state = log_unpack_state(file, &in, &out->state);
    out->snapshot = (snapshot){keyframe->tick, buffer_span(&out->roster), state};
    if (out->roster.failed || out->state.failed) {
        return error_no_memory(error);
    }
    if (!state.data) {
        return log_damaged(keyframe->offset,
                           keyframe == log_entry_at(file, 0) ? 0 : keyframe[-1].tick,
                           "a keyframe does not unpack to a state of this game's size", error);
    }
    return INSTEP_OK;
}

void stored_state_free(stored_state *stored) {
    buffer_free(&stored->roster);
    buffer_free(&stored->state);
}
