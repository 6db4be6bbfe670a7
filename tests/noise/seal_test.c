// What the handshake and the seal refuse, and the secrets around them.
#include <instep/game.h>

#include "protocol/seal.h"
#include "protocol/secrets.h"
#include "tests/unit.h"

static const span PROLOGUE = {(const uint8_t *)"test", 4};
static const span TEXT = {(const uint8_t *)"attack at dawn", 14};

typedef struct packet {
    uint8_t bytes[128];
    size_t size;
} packet;

typedef struct ends {
    noise_key_pair ephemeral; // the client's
    packet response;
    seal client, server;
} ends;

static noise_key_pair pair(uint8_t number) {
    return noise_key_pair_of(&(noise_key){{0, number}});
}

static bool finish(const noise_key_pair *ephemeral, span prologue, const packet *response,
                   noise_result *result) {
    uint8_t payload[sizeof response->bytes];
    noise_key responder;
    return noise_finish(prologue, ephemeral, (span){response->bytes, response->size}, payload,
                        &responder, result);
}

static ends shake_hands(void) {
    ends e = {.ephemeral = pair(1), .response.size = NOISE_RESPONSE_BYTES + TEXT.size};
    const noise_key_pair ephemeral = pair(2), lasting = pair(3);
    noise_result result;
    assert_true(noise_respond(PROLOGUE, &e.ephemeral.public_key, &ephemeral, &lasting, TEXT,
                              e.response.bytes, &result));
    e.server = seal_of(&result);
    assert_true(finish(&e.ephemeral, PROLOGUE, &e.response, &result));
    e.client = seal_of(&result);
    return e;
}

static packet make(seal *s, bool control) {
    packet made;
    buffer out = {.data = made.bytes, .capacity = sizeof made.bytes};
    const size_t start = (control ? seal_begin_control : seal_begin_data)(s, &out);
    put_bytes(&out, TEXT.data, TEXT.size);
    (control ? seal_end_control : seal_end_data)(s, &out, start);
    made.size = out.size;
    return made;
}

static seal_verdict open_packet(seal *s, packet p, bool control) {
    uint8_t room[sizeof p.bytes];
    const unsealed got =
        (control ? seal_open_control : seal_open_data)(s, (span){p.bytes, p.size}, room);
    assert_true(got.verdict == SEAL_FORGED || span_equal(got.text, TEXT));
    return got.verdict;
}

TEST(a_response_is_refused_if_altered_cut_or_meant_for_another) {
    const ends e = shake_hands();
    noise_result result;
    for (size_t at = 0; at < e.response.size; at++) {
        packet spoilt = e.response;
        spoilt.bytes[at] ^= 0x80;
        assert_false(finish(&e.ephemeral, PROLOGUE, &spoilt, &result));
        spoilt = e.response;
        spoilt.size = at;
        assert_false(finish(&e.ephemeral, PROLOGUE, &spoilt, &result));
    }
    const noise_key_pair other = pair(4);
    assert_false(finish(&other, PROLOGUE, &e.response, &result));
    assert_false(finish(&e.ephemeral, TEXT, &e.response, &result));
}

TEST(a_key_of_low_order_gets_no_response) {
    const noise_key_pair ours = pair(1);
    packet response;
    noise_result result;
    for (uint8_t point = 0; point < 2; point++) {
        assert_false(noise_respond(PROLOGUE, &(noise_key){{point}}, &ours, &ours, TEXT,
                                   response.bytes, &result));
    }
}

TEST(an_altered_cut_or_reflected_packet_changes_nothing) {
    for (int control = 0; control < 2; control++) {
        ends e = shake_hands();
        const seal before = e.server;
        const packet sound = make(&e.client, control);
        assert_int_equal(sound.size, TEXT.size + (control ? SEAL_CONTROL_BYTES : 18));
        for (size_t bit = 0; bit < 8 * sound.size; bit++) {
            packet spoilt = sound;
            spoilt.bytes[bit / 8] ^= (uint8_t)(1u << bit % 8);
            assert_int_equal(open_packet(&e.server, spoilt, control), SEAL_FORGED);
            spoilt = sound;
            spoilt.size = bit / 8;
            assert_int_equal(open_packet(&e.server, spoilt, control), SEAL_FORGED);
        }
        assert_int_equal(open_packet(&e.client, sound, control), SEAL_FORGED);
        assert_int_equal(open_packet(&e.server, sound, !control), SEAL_FORGED);
        assert_memory_equal(&e.server, &before, sizeof before);
        assert_int_equal(open_packet(&e.server, sound, control), SEAL_NEWEST);
        assert_int_equal(open_packet(&e.server, sound, control), SEAL_REPLAYED);
    }
}

TEST(each_packet_counts_once_in_any_order_within_the_window) {
    enum {
        PACKETS = 200000
    };
    static bool seen[PACKETS];
    ends e = shake_hands();
    instep_rng rng = instep_rng_seed(1);
    uint64_t next = 0;
    while (next < PACKETS - 3000) {
        const uint32_t reach = instep_rng_below(&rng, 50) ? 8 : 3000;
        const uint64_t ahead = next + instep_rng_below(&rng, reach);
        const uint64_t back = instep_rng_below(&rng, instep_rng_below(&rng, 2) ? 16 : 1100);
        const uint64_t counter = ahead > back ? ahead - back : 0;
        seal_verdict wanted = SEAL_LATE;
        if (counter >= next) {
            wanted = SEAL_NEWEST;
            next = counter + 1;
        } else if (seen[counter] || next - counter > REPLAY_WINDOW) {
            wanted = SEAL_REPLAYED;
        }
        seen[counter] = true;
        e.client.data_sent = counter;
        assert_int_equal(open_packet(&e.server, make(&e.client, false), false), wanted);
    }
}

TEST(a_control_packet_bridges_a_gap_too_long_for_16_bits) {
    ends e = shake_hands();
    const packet first = make(&e.client, false);
    const packet early = make(&e.client, true);
    assert_int_equal(open_packet(&e.server, first, false), SEAL_NEWEST);
    e.client.data_sent += 15 * 60 * 4000;
    assert_int_equal(open_packet(&e.server, make(&e.client, false), false), SEAL_FORGED);
    assert_int_equal(open_packet(&e.server, make(&e.client, true), true), SEAL_NEWEST);
    assert_int_equal(open_packet(&e.server, early, true), SEAL_REPLAYED);
    assert_int_equal(open_packet(&e.server, make(&e.client, false), false), SEAL_NEWEST);
    assert_int_equal(open_packet(&e.server, first, false), SEAL_FORGED);
}

TEST(a_proof_is_good_for_one_password_and_one_handshake) {
    password_key key, again, other;
    assert_int_equal(password_key_make("secret", &key, NULL), INSTEP_OK);
    assert_int_equal(password_key_make("secret", &again, NULL), INSTEP_OK);
    assert_int_equal(password_key_make("Secret", &other, NULL), INSTEP_OK);
    const noise_key hash = {{1}};
    const mac proofs[] = {password_proof(&key, &hash), password_proof(&again, &hash),
                          password_proof(&other, &hash), password_proof(&key, &(noise_key){{2}})};
    assert_memory_equal(&proofs[0], &proofs[1], MAC_BYTES);
    assert_memory_not_equal(&proofs[0], &proofs[2], MAC_BYTES);
    assert_memory_not_equal(&proofs[0], &proofs[3], MAC_BYTES);
    assert_int_equal(password_key_make("", &key, NULL), INSTEP_OK);
    assert_false(key.set);
}

TEST(a_fingerprint_is_read_in_either_case_and_only_whole) {
    fingerprint parsed;
    instep_error error;
    assert_int_equal(fingerprint_parse("00112233445566778899AABBccddeeff", &parsed, &error),
                     INSTEP_OK);
    assert_string_equal(parsed.text, "00112233445566778899aabbccddeeff");
    static const char *const bad[] = {"0011", "00112233445566778899aabbccddeefg",
                                      "00112233445566778899aabbccddeeff0"};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_int_equal(fingerprint_parse(bad[i], &parsed, &error), INSTEP_ERROR_ARGUMENT);
        assert_says(error.message, "32 hexadecimal digits");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_response_is_refused_if_altered_cut_or_meant_for_another),
        cmocka_unit_test(a_key_of_low_order_gets_no_response),
        cmocka_unit_test(an_altered_cut_or_reflected_packet_changes_nothing),
        cmocka_unit_test(each_packet_counts_once_in_any_order_within_the_window),
        cmocka_unit_test(a_control_packet_bridges_a_gap_too_long_for_16_bits),
        cmocka_unit_test(a_proof_is_good_for_one_password_and_one_handshake),
        cmocka_unit_test(a_fingerprint_is_read_in_either_case_and_only_whole),
    };
    return crypto_start(NULL) == INSTEP_OK ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
