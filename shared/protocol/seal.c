#include "protocol/seal.h"

#include "base/arithmetic.h"

// The two counters share a key, so each has its own range of nonces. Neither can reach the end of
// it in a million years.
static const uint64_t FIRST_CONTROL_NONCE = UINT64_C(1) << 62;

seal seal_of(const noise_result *handshake) {
    return (seal){.send_key = handshake->send, .receive_key = handshake->receive};
}

static void encrypt_from(const seal *s, uint64_t nonce, buffer *out, size_t start) {
    const size_t size = out->size - start;
    if (buffer_extend(out, NOISE_TAG_BYTES)) {
        noise_encrypt(&s->send_key, nonce, out->data + start, size);
    }
}

// Data ----------------------------------------------------------------------------------------

size_t seal_begin_data(const seal *s, buffer *out) {
    put_uint(out, s->data_sent, SEAL_SEQUENCE_BYTES);
    return out->size;
}

void seal_end_data(seal *s, buffer *out, size_t start) {
    encrypt_from(s, s->data_sent++, out, start);
}

static uint64_t *word_of(seal *s, uint64_t counter) {
    return &s->seen[counter % REPLAY_WINDOW / 64];
}

static uint64_t bit_of(uint64_t counter) {
    return UINT64_C(1) << counter % 64;
}

static seal_verdict count_once(seal *s, uint64_t counter) {
    if (counter >= s->data_opened) {
        const uint64_t first_skipped = max_u64(s->data_opened, sub_or_zero(counter, REPLAY_WINDOW));
        for (uint64_t skipped = first_skipped; skipped < counter; skipped++) {
            *word_of(s, skipped) &= ~bit_of(skipped);
        }
        *word_of(s, counter) |= bit_of(counter);
        s->data_opened = counter + 1;
        s->data_expected = max_u64(s->data_expected, s->data_opened);
        return SEAL_NEWEST;
    }
    if (s->data_opened - counter > REPLAY_WINDOW || (*word_of(s, counter) & bit_of(counter))) {
        return SEAL_REPLAYED;
    }
    *word_of(s, counter) |= bit_of(counter);
    return SEAL_LATE;
}

unsealed seal_open_data(seal *s, span sealed, uint8_t *room) {
    if (sealed.size < SEAL_DATA_BYTES) {
        return (unsealed){.verdict = SEAL_FORGED};
    }
    const uint16_t sequence = (uint16_t)(sealed.data[0] | sealed.data[1] << 8);
    const uint64_t counter = (uint64_t)unwrap(sequence, 16, (int64_t)s->data_expected);
    const span ciphertext = {sealed.data + SEAL_SEQUENCE_BYTES, sealed.size - SEAL_SEQUENCE_BYTES};
    if (counter >= FIRST_CONTROL_NONCE ||
        !noise_decrypt(&s->receive_key, counter, ciphertext, room)) {
        return (unsealed){.verdict = SEAL_FORGED};
    }
    return (unsealed){count_once(s, counter), sequence, {room, sealed.size - SEAL_DATA_BYTES}};
}

// Control -------------------------------------------------------------------------------------

size_t seal_begin_control(const seal *s, buffer *out) {
    put_uint(out, s->controls_sent, 8);
    const size_t start = out->size;
    put_uint(out, s->data_sent, 8);
    return start;
}

void seal_end_control(seal *s, buffer *out, size_t start) {
    encrypt_from(s, FIRST_CONTROL_NONCE + s->controls_sent++, out, start);
}

unsealed seal_open_control(seal *s, span sealed, uint8_t *room) {
    reader in = reader_of(sealed);
    const uint64_t counter = get_uint(&in, 8);
    if (sealed.size < SEAL_CONTROL_BYTES || counter >= FIRST_CONTROL_NONCE ||
        !noise_decrypt(&s->receive_key, FIRST_CONTROL_NONCE + counter, (span){in.data, in.left},
                       room)) {
        return (unsealed){.verdict = SEAL_FORGED};
    }
    reader text = reader_of((span){room, in.left - NOISE_TAG_BYTES});
    const uint64_t data_sent = min_u64(get_uint(&text, 8), FIRST_CONTROL_NONCE);
    if (counter < s->controls_opened) {
        return (unsealed){.verdict = SEAL_REPLAYED, .text = {text.data, text.left}};
    }
    s->controls_opened = counter + 1;
    s->data_expected = max_u64(s->data_expected, data_sent);
    return (unsealed){.verdict = SEAL_NEWEST, .text = {text.data, text.left}};
}
