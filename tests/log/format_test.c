// Logs that format version 1 wrote. They must be read for ever, so never regenerate them.
#include <sodium.h>

#include "inspect/timeline.h"
#include "tests/log/recording.h"

static const char match_hex[] =
    "89494e535445500a01000000489f0000007556106de2f1d7f5ef030000000000000101000574616c6c79035c539d"
    "46a8e9e95005312e302e30046363203106616261637573043061306207000000000000000a020401020000000000"
    "0000010762616c6c6173743a06040373756d080001066d696e74656406000105636f696e73000208020269640600"
    "0105776f7274680a0001010762616c6c61737408028080040a010104707573680200010a0101046d696e74020001"
    "4b340000001188c20662d5b84500000000000000000400000000252528b52ffd2024e50000b0070002000000d70d"
    "3259e4e1cb631c663cf4d73c4c04010032c0024654000000dee5ad8b6d9c38cc01000000000000000a0000001602"
    "0003616461060002626f7167ee6a00f3703847080069042c1ebee432008cea16d6009ce6dcd100a517aca804045f"
    "fde7fc1500ee87a79f00d5c1c0a40a007505015bcf929f94461c000000ab976ad786e60eeb0b0000000000000002"
    "000000004e7802c90500f668c6cb30050000004d090000001bdaab68366ffd340c00000000000000014b4d000000"
    "e7f2e596f2bab4ba0c000000000000000d0103616461f60102626f5f00002d3528b52ffd202c610100b26f893e2c"
    "5dbfa201000000010000000100000000c0160002000000d70d3259e4e1cb631c663cf4d73c4c04463e000000cac9"
    "2ab2027c1ed90d000000000000000800000000a0c58ea10400e6b220edd4004e89b194009402a03500d7e59e2500"
    "e7a2f5b700afd1b109100a000263790101884dbbea494611000000966da6b06a07658e1500000000000000010000"
    "0000fa716dee451000000055a63c1432ffa9d81500000000000000fa716dee4cd9d9d7";

static const char desync_hex[] =
    "89494e535445500a01000000489b000000ba96607ec97e9a52ef0300000000000000ffffffff0f000574616c6c79"
    "035c539d46a8e9e95005312e302e30046363203106616261637573043061306207000000000000000a0204000107"
    "62616c6c6173743a06040373756d080001066d696e74656406000105636f696e730002080202696406000105776f"
    "7274680a0001010762616c6c61737408028080040a010104707573680200010a0101046d696e74020001443b0000"
    "0022eecb6fd08bc3ca03000000000000000102626f0005312e302e30046363203106616261637573043061306205"
    "312e302e3004636320310661626163757304306130625317000000fba65ee15b4c975200151428b52ffd20145d00"
    "00283e71ee050001001dd00253170000009f9469888256ed6701151428b52ffd20145d0000283f71ee050001001d"
    "d0025316000000184adfcd74174f2502151328b52ffd201455000020c5ee3000010008200246210000008a298a9c"
    "f897353d01000000000000000200000016020003616461060002626f7a8124b3004ab6c8ca4b2b000000b05c604e"
    "720e47ea02000000000000000d0103616461000102626f000000151328b52ffd201455000020c5ee300001000820"
    "02461f0000003d3a701426c443d6030000000000000003000000080069042cca722978008e04379e00330b01aa45"
    "00000000c294d338930d3998";

static span from_hex(const char *hex) {
    static uint8_t bytes[1024];
    size_t size = 0;
    assert_int_equal(sodium_hex2bin(bytes, sizeof bytes, hex, strlen(hex), NULL, &size, NULL), 0);
    return (span){bytes, size};
}

TEST(a_version_1_match_log_still_plays) {
    instep_replay *replay = must_open_replay(from_hex(match_hex));
    const instep_replay_info *info = instep_replay_get_info(replay);
    assert_int_equal(instep_replay_verify(replay, UINT64_MAX, NULL), INSTEP_OK);
    assert_int_equal(info->tick, 21);
    assert_int_equal(info->hash, UINT64_C(0xd7d9d94cee6d71fa));
    assert_int_equal(info->seat, 1);
    assert_false(info->truncated);
    instep_replay_close(replay);

    log_file *file = must_open_file(from_hex(match_hex));
    log_timeline timeline;
    assert_int_equal(log_timeline_read(file, &timeline, NULL), INSTEP_OK);
    assert_int_equal(timeline.count, 5);
    assert_int_equal(timeline.marks[2].kind, INSTEP_EVENT_DESYNC);
    assert_int_equal(timeline.marks[2].tick, 12);
    assert_int_equal(file->end_hash, UINT64_C(0xd7d9d94cee6d71fa));
    log_timeline_free(&timeline);
    log_file_close(file);
}

TEST(a_version_1_desync_log_still_gives_its_record) {
    log_file *file = must_open_file(from_hex(desync_hex));
    evidence found = {0};
    const desync_record *record = &found.record;
    assert_int_equal(evidence_read(file, &found, NULL), INSTEP_OK);
    assert_int_equal(record->tick, 3);
    assert_string_equal(record->name, "bo");
    assert_string_equal(record->client_build.id, "0a0b");
    assert_true(evidence_can_rerun(record));
    assert_int_equal(record->frame_count, 5);
    assert_int_equal((uint32_t)hash_bytes(record->server_state), evidence_frame(record, 3)->check);
    assert_int_equal(record->server_state.data[0] ^ record->client_state.data[0], 1);
    assert_true(span_equal(record->client_before, record->agreed.state));
    evidence_free(&found);
    log_file_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_match_log_still_plays),
        cmocka_unit_test(a_version_1_desync_log_still_gives_its_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
