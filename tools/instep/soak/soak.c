#include "tools/instep/soak/soak.h"

uint64_t soak_server_hash(const soak *s, uint64_t tick) {
    uint64_t hash;
    memcpy(&hash, s->hashes.data + (tick - 1) * sizeof hash, sizeof hash);
    return hash;
}

bool soak_server_had(const soak *s, uint64_t tick, uint64_t hash) {
    return tick > 0 && tick <= s->hashes.size / sizeof hash && soak_server_hash(s, tick) == hash;
}
