// A desync: keeping the evidence, trading it with the server, and taking the server's state. The
// client plays on meanwhile in its own wrong world, keeping the frames to step them again.
#include <inttypes.h>

#include "base/memory.h"
#include "client/core/core.h"
#include "log/pack.h"

enum {
    EVIDENCE_WAIT_US = 60 * SECOND,
    MOST_LOGS = 8,
    // Repairs come after 0, 1, 2, 4 and 8 s. A long enough time in sync wipes the slate.
    MOST_REPAIRS = 5,
    FORGIVEN_US = 30 * SECOND
};

void recovery_free(recovery *r) {
    buffer_free(&r->agreed_roster);
    buffer_free(&r->agreed_state);
    buffer_free(&r->before);
    buffer_free(&r->bad);
    buffer_free(&r->server_roster);
    buffer_free(&r->server_state);
}

static span copy_of(buffer *storage, const buffer *from) {
    buffer_clear(storage);
    put_bytes(storage, from->data, from->size);
    return storage->failed ? (span){0} : buffer_span(storage);
}

static void keep_evidence(instep_client *client) {
    recovery *r = &client->recovery;
    const confirmed *c = &client->confirmed;
    desync_record *record = &r->record;
    *record = (desync_record){.tick = client->info.tick,
                              .seat = client->info.seat,
                              .loop = client->info.loop,
                              .server_build = client->server_build,
                              .client_build = client->contact.join.build,
                              .client_state = copy_of(&r->bad, &c->encoded)};
    const bool seated = record->seat != INSTEP_NO_SEAT && client->info.seats[record->seat].name[0];
    memcpy(record->name, seated ? client->info.seats[record->seat].name : client->contact.join.name,
           sizeof record->name);
    if (record->tick == 0) {
        return;
    }
    world_encode_roster(c->before, &r->agreed_roster);
    record->agreed = (snapshot){c->agreed_tick, buffer_span(&r->agreed_roster),
                                copy_of(&r->agreed_state, &c->agreed)};
    // `before` was copied as the step began, so it shows anything written since the last hash.
    if (world_encode(c->before, &r->before, NULL) == INSTEP_OK &&
        record->loop != INSTEP_LOOP_DELTA &&
        !span_equal(buffer_span(&r->before), record->agreed.state)) {
        record->client_before = buffer_span(&r->before);
    }
}

static void send_report(instep_client *client) {
    const desync_record *record = &client->recovery.record;
    const uint64_t report[] = {record->tick, record->agreed.tick, record->loop};
    message_put_numbers(lane_of(&client->channel, LANE_LIVE), UP_DESYNC, 3, report);

    // The server takes no more than its own states would justify.
    const size_t most = bulk_limit(record->agreed.state.size) / 2 - 1024;
    const size_t most_packed = most - most / 64;
    buffer *body = &client->message;
    buffer_clear(body);
    put_varint(body, record->tick);
    pack_put(body, record->client_state.size <= most_packed || record->tick == 0
                       ? record->client_state
                       : (span){0});
    pack_put(body, record->client_before.size <= most_packed ? record->client_before : (span){0});
    if (!body->failed) {
        message_put(lane_of(&client->channel, LANE_BULK), UP_EVIDENCE, buffer_span(body));
    }
    buffer_free(body);
}

void recovery_begin(instep_client *client) {
    recovery *r = &client->recovery;
    instep_client_info *info = &client->info;
    info->in_sync = false;
    info->first_desync_tick = info->desyncs++ == 0 ? info->tick : info->first_desync_tick;
    client->prediction.valid = false;
    r->strikes = client->clock.awake_us - r->repaired_us > FORGIVEN_US ? 0 : r->strikes;
    r->strikes += loop_is_exact(client);
    r->open = true;
    r->has_state = false;
    r->opened_us = client->clock.awake_us;
    keep_evidence(client);
    send_report(client);
    recorder_mark_desync(&client->recorder, info->tick, info->seat);
    events_add(&client->events, own_event(client, INSTEP_EVENT_DESYNC),
               "desync on tick %" PRIu64 ": our state is not the server's", info->tick);
}

uint64_t recovery_first_frame(const instep_client *client) {
    const recovery *r = &client->recovery;
    const uint64_t tick = r->open || r->has_state ? r->record.agreed.tick : client->info.tick;
    return sub_or_zero(tick + 1, CONTEXT_FRAMES);
}

void recovery_close_case(instep_client *client) {
    recovery *r = &client->recovery;
    if (!r->open) {
        return;
    }
    r->open = false;
    if (r->logs++ >= MOST_LOGS) {
        return;
    }
    const frame_queue *queue = &client->feed.frames;
    desync_record record = r->record;
    record.first_frame_tick =
        max_u64(queue->first, sub_or_zero(record.agreed.tick + 1, CONTEXT_FRAMES));
    const uint64_t end = min_u64(queue->end, record.tick + 1 + CONTEXT_FRAMES);
    const size_t count = (size_t)sub_or_zero(end, record.first_frame_tick);
    sealed_frame *frames = memory_allocate(count + 1, sizeof *frames);
    for (; frames && record.frame_count < count; record.frame_count++) {
        frames[record.frame_count] =
            frame_queue_at(queue, record.first_frame_tick + record.frame_count);
    }
    record.frames = frames;
    recorder_desync(&client->recorder, &record);
    memory_free(frames);
}

void recovery_take_evidence(instep_client *client, uint64_t tick, reader *packed) {
    recovery *r = &client->recovery;
    if (!r->open || tick != r->record.tick) {
        get_bytes(packed, packed->left); // of a case that has been closed
        return;
    }
    const size_t most = world_max_snapshot_size(client->confirmed.now);
    const span roster = pack_get(packed, most, &r->server_roster);
    const span state = pack_get(packed, most, &r->server_state);
    if (reader_done(packed)) {
        r->record.server_state = state;
        r->has_state = roster.data && state.data;
        recovery_close_case(client);
    }
}

static void give_up(instep_client *client) {
    instep_error why;
    error_set(&why, INSTEP_ERROR_DESYNC,
              "left the match after %" PRIu32 " desyncs in a row, the first on tick %" PRIu64
              ": this build does not play the game as the server's does; `instep desync` explains "
              "the logs",
              client->recovery.strikes, client->info.first_desync_tick);
    contact_leave(client, &why);
}

void recovery_update(instep_client *client) {
    recovery *r = &client->recovery;
    const int64_t waited_us = client->clock.awake_us - r->opened_us;
    if (r->open && waited_us > EVIDENCE_WAIT_US) {
        recovery_close_case(client);
    }
    r->has_state &= loop_is_exact(client);
    if (client->info.in_sync || r->open || !loop_is_exact(client)) {
        return;
    }
    if (r->strikes > MOST_REPAIRS) {
        give_up(client);
        return;
    }
    const int64_t back_off_us =
        r->strikes < 2 || client->feed.ended ? 0 : SECOND << (r->strikes - 2);
    if (waited_us < back_off_us) {
        return;
    }
    if (r->has_state) {
        r->has_state = false;
        stepping_load(client, &(snapshot){r->record.tick, buffer_span(&r->server_roster),
                                          r->record.server_state});
        recovery_free(r);
    } else {
        feed_ask_for_snapshot(client);
    }
}
