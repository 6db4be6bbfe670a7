// Someone on the path, who sees every packet of one rig as it is sent.
#ifndef TESTS_MATCH_WIRETAP_H
#define TESTS_MATCH_WIRETAP_H

#include "net/network.h"
#include "protocol/handshake.h"
#include "tests/match/stage.h"

typedef struct overheard {
    link_way way;
    uint64_t peer; // that it is sent to, if it goes down
    size_t size;
    uint8_t bytes[INSTEP_MAX_PACKET_BYTES];
} overheard;

// Starts afresh, on the server and on the clients that join from now on.
rig *wiretap_open(rig_config config);
// Frees what was overheard, and the rig.
void wiretap_close(rig *r);

size_t wiretap_count(void);
overheard wiretap_packet(size_t index);
// Whether these bytes were in any packet.
bool wiretap_saw(const void *bytes, size_t size);
// HANDSHAKE_NONE for a data packet.
handshake_kind overheard_kind(const overheard *packet);

// Runs the rig, and shows `meddle` each packet within a millisecond of its being sent.
void wiretap_run(rig *r, uint64_t duration_us, void (*meddle)(rig *r, overheard packet));

#endif
