// Writing over the memory that a game must not read.
#ifndef TOOLS_INSTEP_SYNCTEST_POISON_H
#define TOOLS_INSTEP_SYNCTEST_POISON_H

#include "sim/schema.h"

// Zero unless `poisoned`. The rubbish varies by tick, so that every bit is tried.
static inline uint8_t poison_byte(bool poisoned, uint64_t tick) {
    static const uint8_t rubbish[] = {0xa5, 0x5a, 0xff, 0x01, 0x7f, 0xc3, 0x3d};
    return poisoned ? rubbish[tick % sizeof rubbish] : 0;
}

typedef struct poisoner poisoner;

poisoner *poisoner_create(const schema *s);
void poisoner_destroy(poisoner *p);

// Fills padding and the fields of dead list slots. Members that the description leaves out are
// spared, unless one is so small that it looks like padding.
void poison_state(const poisoner *p, void *state, uint8_t padding, uint8_t dead_slots);

#endif
