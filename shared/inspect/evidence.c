#include "inspect/evidence.h"

#include "base/error.h"
#include "log/cursor.h"

void evidence_add_frame(evidence *out, uint64_t tick, sealed_frame frame) {
    desync_record *record = &out->record;
    const size_t capacity = out->bodies.capacity;
    put_bytes(&out->bodies, frame.body.data, frame.body.size);
    if (!out->bodies.failed) {
        frame.body.data = out->bodies.data + out->bodies.size - frame.body.size;
        put_bytes(&out->frames, &frame, sizeof frame);
    }
    sealed_frame *frames = (void *)out->frames.data;
    if (record->frame_count == 0) {
        record->first_frame_tick = tick;
    }
    record->frames = frames;
    record->frame_count = (uint32_t)(out->frames.size / sizeof frame);
    if (out->bodies.capacity != capacity) { // the bodies have moved
        const uint8_t *body = out->bodies.data;
        for (uint32_t i = 0; i < record->frame_count; i++) {
            frames[i].body.data = body;
            body += frames[i].body.size;
        }
    }
}

// The first unbroken run of frames.
static instep_status read_frames(log_file *file, evidence *out, instep_error *error) {
    const desync_record *record = &out->record;
    log_cursor cursor = {.file = file};
    instep_error why;
    instep_status status;
    while ((status = log_cursor_next(&cursor, &why)) == INSTEP_OK) {
        if (!log_cursor_at_keyframe(&cursor) &&
            (record->frame_count == 0 ||
             cursor.tick == record->first_frame_tick + record->frame_count)) {
            evidence_add_frame(out, cursor.tick, cursor.frame.sealed);
        }
    }
    log_cursor_free(&cursor);
    if (out->frames.failed || out->bodies.failed) {
        return error_no_memory(error);
    }
    return status == INSTEP_ERROR_END ? INSTEP_OK : error_set(error, status, "%s", why.message);
}

static instep_status read_state(log_file *file, uint64_t offset, buffer *storage, span *state,
                                instep_error *error) {
    span body;
    const instep_status status = log_read_chunk(file, offset, &body, error);
    reader in = reader_of(body);
    get_varint(&in);
    *state = log_unpack_state(file, &in, storage);
    if (status == INSTEP_OK && in.failed) {
        return log_damaged(offset, file->first_tick,
                           "evidence does not unpack to a state of this game's size", error);
    }
    return status;
}

instep_status evidence_read(log_file *file, evidence *out, instep_error *error) {
    desync_record *record = &out->record;
    *record = file->desync;
    span *const states[EVIDENCE_ROLES] = {[EVIDENCE_SERVER] = &record->server_state,
                                          [EVIDENCE_CLIENT] = &record->client_state,
                                          [EVIDENCE_CLIENT_BEFORE] = &record->client_before};
    instep_status status = read_frames(file, out, error);
    for (size_t role = 0; role < EVIDENCE_ROLES && status == INSTEP_OK; role++) {
        if (file->evidence_at[role] > 0) {
            status =
                read_state(file, file->evidence_at[role], &out->states[role], states[role], error);
        }
    }
    const log_entry *agreed = record->tick > 0 ? log_keyframe_before(file, record->tick - 1) : NULL;
    if (status == INSTEP_OK && agreed && agreed->has_state) {
        status = log_read_keyframe(file, agreed, &out->agreed, error);
        record->agreed = out->agreed.snapshot;
    }
    return status;
}

void evidence_free(evidence *e) {
    stored_state_free(&e->agreed);
    for (size_t role = 0; role < EVIDENCE_ROLES; role++) {
        buffer_free(&e->states[role]);
    }
    buffer_free(&e->frames);
    buffer_free(&e->bodies);
    *e = (evidence){0};
}

const sealed_frame *evidence_frame(const desync_record *record, uint64_t tick) {
    const bool held =
        tick >= record->first_frame_tick && tick - record->first_frame_tick < record->frame_count;
    return held ? &record->frames[tick - record->first_frame_tick] : NULL;
}

bool evidence_can_rerun(const desync_record *record) {
    return record->agreed.state.data && record->agreed.tick < record->tick &&
           evidence_frame(record, record->agreed.tick + 1) && evidence_frame(record, record->tick);
}

// Seats and held inputs follow from the frames alone, so the game is not stepped.
static instep_status feed_to_bad_tick(world *w, const desync_record *record, instep_error *error) {
    instep_status status = world_load(w, &record->agreed, error);
    for (uint64_t tick = record->agreed.tick + 1; tick <= record->tick && status == INSTEP_OK;
         tick++) {
        status = world_feed(w, evidence_frame(record, tick)->body, error);
    }
    return status;
}

instep_status evidence_load(world *w, const desync_record *record, span state,
                            instep_error *error) {
    buffer roster = {0};
    world_encode_roster(w, &roster);
    const instep_status status =
        world_load(w, &(snapshot){record->tick, buffer_span(&roster), state}, error);
    buffer_free(&roster);
    return status;
}

world *evidence_world(const desync_record *record, span state, const rules *r,
                      const instep_setup *setup, instep_error *error) {
    if (!state.data) {
        error_set(error, INSTEP_ERROR_END, "the log lacks that side's state");
        return NULL;
    }
    world *w = world_create(r, setup, error);
    if (!w) {
        return NULL;
    }
    instep_status status =
        evidence_can_rerun(record) ? feed_to_bad_tick(w, record, error) : INSTEP_OK;
    if (status == INSTEP_OK) {
        status = evidence_load(w, record, state, error);
    }
    if (status != INSTEP_OK) {
        world_destroy(w);
        return NULL;
    }
    return w;
}
