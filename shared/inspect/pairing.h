// Pairs the elements of two encoded lists by their key. Equal keys pair up in the order they come.
#ifndef INSPECT_PAIRING_H
#define INSPECT_PAIRING_H

#include "inspect/value.h"
#include "sim/layout.h"

#define NO_PARTNER UINT32_MAX

typedef struct list_item {
    span bytes;
    uint32_t index;
} list_item;

typedef struct paired_list {
    list_item *items;
    uint32_t *partners; // for each item, an index in the other list or NO_PARTNER
    uint32_t count;
} paired_list;

typedef struct pairing {
    paired_list server, client;
    bool same_keys; // whether every item has a partner
} pairing;

// The readers stand at the lists' counts, in checked bytes. False if out of memory.
bool pairing_make(const schema_node *list, reader server, reader client, pairing *p);
void pairing_free(pairing *p);

// The bytes of the next element of `node`; none at the end of the reader.
span get_element(const schema_node *node, reader *in);
field_value element_key(const schema_node *list, span element);

#endif
