#include "log/failed_step.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "log/format.h"

enum {
    FIELD_BYTES = 64 // more than any run of fields below
};

typedef struct body_digest {
    XXH3_state_t hash;
    uint64_t size;
} body_digest;

static void add_to_digest(void *user, span piece) {
    body_digest *digest = user;
    XXH3_64bits_update(&digest->hash, piece.data, piece.size);
    digest->size += piece.size;
}

static void put_number(uint64_t number, void (*put)(void *user, span piece), void *user) {
    uint8_t room[FIELD_BYTES];
    buffer varint = {.data = room, .capacity = sizeof room};
    put_varint(&varint, number);
    put(user, buffer_span(&varint));
}

static void put_sized(span bytes, void (*put)(void *user, span piece), void *user) {
    put_number(bytes.size, put, user);
    put(user, bytes);
}

// The state is not compressed, because zstd allocates.
static void put_body(span fields, const snapshot *before, const step_attempt *attempt,
                     void (*put)(void *user, span piece), void *user) {
    put(user, fields);
    put_sized(before->roster, put, user);
    put_sized(before->state, put, user);
    for (uint64_t tick = attempt->from + 1; tick <= attempt->tick; tick++) {
        put_sized(attempt->frame_body(attempt->user, tick), put, user);
    }
    if (attempt->lead_in > 0) {
        put_number(attempt->lead_in, put, user);
    }
}

bool failed_step_put(const step_attempt *attempt, step_failure cause, uint32_t signal,
                     void (*put)(void *user, span piece), void *user) {
    uint8_t room[FIELD_BYTES];
    buffer fields = {.data = room, .capacity = sizeof room};
    put_varint(&fields, cause);
    put_varint(&fields, signal);
    put_uint(&fields, attempt->from, 8);
    put_varint(&fields, attempt->tick - attempt->from);
    put_varint(&fields, attempt->dt_us);
    put_varint(&fields, attempt->predicted);
    snapshot before = attempt->state_before(attempt->user);
    if (!before.state.data) {
        before.roster = (span){0};
    }

    // The head holds the body's size and check, so the body is gone through twice.
    body_digest digest = {.size = 0};
    XXH3_64bits_reset(&digest.hash);
    put_body(buffer_span(&fields), &before, attempt, add_to_digest, &digest);
    if (digest.size > CHUNK_MAX_BYTES) {
        return false;
    }
    uint8_t head[CHUNK_HEAD_BYTES];
    chunk_head_put(head, (chunk_head){.kind = CHUNK_FAILED_STEP,
                                      .size = (uint32_t)digest.size,
                                      .check = (uint32_t)XXH3_64bits_digest(&digest.hash)});
    put(user, (span){head, sizeof head});
    put_body(buffer_span(&fields), &before, attempt, put, user);
    return true;
}

failed_step failed_step_get(reader *in, snapshot *before) {
    failed_step step = {.cause = (step_failure)get_bounded(in, STEP_EXITED)};
    step.signal = get_bounded(in, UINT8_MAX);
    step.from = get_uint(in, 8);
    step.tick = step.from + get_bounded(in, CHUNK_MAX_BYTES);
    step.dt_us = get_bounded(in, UINT32_MAX);
    step.predicted = get_bounded(in, 1) == 1;
    before->tick = step.from;
    before->roster = get_span(in);
    before->state = get_span(in);
    if (step.from > LOG_MAX_TICK || step.tick > LOG_MAX_TICK || step.tick - step.from > in->left ||
        before->state.size > INSTEP_MAX_STATE_BYTES) {
        reader_fail(in);
        return step;
    }
    if (before->roster.size == 0) {
        *before = (snapshot){.tick = step.from};
    }
    reader rest = *in;
    for (uint64_t tick = step.from; tick < step.tick; tick++) {
        get_span(&rest);
    }
    if (rest.left > 0) {
        step.lead_in = get_bounded(&rest, (uint32_t)(step.tick - step.from));
        if (rest.failed) {
            reader_fail(in);
        }
    }
    return step;
}
