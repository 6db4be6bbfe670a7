#include "server/core/referee/desync_case.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "log/pack.h"
#include "protocol/limits.h"

enum {
    // What clients can make us write, however much they lie.
    LOGS_PER_MATCH = 64,
    LOG_BYTES_PER_MATCH = 256 * 1024 * 1024,
    MOST_FRAMES = 8 * CONTEXT_FRAMES
};

struct desync_case {
    desync_record record;
    buffer kept; // our states and frames
    buffer client_state, client_before;
    sealed_frame frames[MOST_FRAMES];
};

// Points the record at what the referee has, and returns how many bytes that is.
static size_t gather(desync_case *c, referee *judge) {
    desync_record *record = &c->record;
    const uint64_t agreed_tick = record->agreed.tick;
    snapshot bad = {0};
    if (record->tick > 0) {
        judge->kind->request_state(judge, agreed_tick, &record->agreed);
    }
    judge->kind->request_state(judge, record->tick, &bad);
    record->server_state = bad.state;
    size_t bytes = record->agreed.roster.size + record->agreed.state.size + bad.state.size;

    // The referee's frames run without a gap up to its newest, so search back for the first.
    const uint64_t earliest = max_u64(1, sub_or_zero(agreed_tick + 1, CONTEXT_FRAMES));
    const uint64_t last = min_u64(record->tick + CONTEXT_FRAMES, judge->tick);
    sealed_frame frame;
    uint64_t tick = last + 1;
    while (tick > earliest && judge->kind->checked_frame(judge, tick - 1, &frame)) {
        tick--;
    }
    record->first_frame_tick = tick;
    record->frames = c->frames;
    for (; tick <= last && record->frame_count < MOST_FRAMES; tick++) {
        judge->kind->checked_frame(judge, tick, &frame);
        c->frames[record->frame_count++] = frame;
        bytes += frame.body.size;
    }
    return bytes;
}

// `kept` has room already, so earlier copies stay where they are.
static void keep(desync_case *c, span *bytes) {
    if (bytes->data) {
        put_bytes(&c->kept, bytes->data, bytes->size);
        bytes->data = c->kept.data + c->kept.size - bytes->size;
    }
}

static void warn_of_memory(const archive *a, uint64_t tick) {
    events_warn_of_memory(a->recorder.events, tick, "the desync cannot be saved in full");
}

desync_case *desync_case_open(archive *a, const desync_record *report) {
    if (a->desync_logs == LOGS_PER_MATCH) {
        return NULL;
    }
    desync_case *c = memory_allocate(1, sizeof *c);
    if (!c) {
        warn_of_memory(a, report->tick);
        return NULL;
    }
    desync_record *record = &c->record;
    *record = *report;
    record->server_build = a->recorder.header.build;
    const size_t bytes = gather(c, a->referee);
    const size_t most_bytes = bytes + bulk_limit(a->referee->largest_snapshot_bytes);
    if (a->desync_log_bytes + most_bytes > LOG_BYTES_PER_MATCH || !buffer_grow(&c->kept, bytes)) {
        if (c->kept.failed) {
            warn_of_memory(a, report->tick);
        }
        memory_free(c);
        return NULL;
    }
    a->desync_logs++;
    a->desync_log_bytes += most_bytes;
    keep(c, &record->agreed.roster);
    keep(c, &record->agreed.state);
    keep(c, &record->server_state);
    for (uint32_t i = 0; i < record->frame_count; i++) {
        keep(c, &c->frames[i].body);
    }
    return c;
}

void desync_case_add_evidence(desync_case *c, const archive *a, span packed) {
    const size_t most =
        min_u64(a->referee->max_snapshot_bytes, bulk_limit(a->referee->largest_snapshot_bytes) / 2);
    reader in = reader_of(packed);
    const span state = pack_get(&in, most, &c->client_state);
    const span before = pack_get(&in, most, &c->client_before);
    if (reader_done(&in)) {
        c->record.client_state = state;
        c->record.client_before = before;
    } else if (c->client_state.failed || c->client_before.failed) {
        warn_of_memory(a, c->record.tick);
    }
}

void desync_case_close(desync_case *c, archive *a) {
    if (c) {
        recorder_desync(&a->recorder, &c->record);
        buffer_free(&c->kept);
        buffer_free(&c->client_state);
        buffer_free(&c->client_before);
        memory_free(c);
    }
}
