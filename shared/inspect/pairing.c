#include "inspect/pairing.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct keyed_index {
    uint64_t key;
    uint32_t index;
} keyed_index;

span get_element(const schema_node *node, reader *in) {
    reader end = *in;
    skip_elements(node, 1, &end);
    return get_bytes(in, in->left - end.left);
}

field_value element_key(const schema_node *list, span element) {
    reader in = reader_of(element);
    for (const schema_node *field = list->fields; field < list->key; field++) {
        skip_elements(field, get_element_count(field, &in), &in);
    }
    return value_get(&in, list->key->kind);
}

static int by_key_then_index(const void *left, const void *right) {
    const keyed_index *a = left;
    const keyed_index *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

// Fills in `side`, and returns its keys in order, or NULL if out of memory.
static keyed_index *read_list(const schema_node *list, reader in, paired_list *side) {
    side->count = get_element_count(list, &in);
    const size_t slots = (size_t)side->count + 1;
    side->items = memory_allocate(slots, sizeof *side->items);
    side->partners = memory_allocate(slots, sizeof *side->partners);
    keyed_index *keys = side->items && side->partners ? memory_allocate(slots, sizeof *keys) : NULL;
    if (!keys) {
        return NULL;
    }
    for (uint32_t i = 0; i < side->count; i++) {
        side->items[i] = (list_item){get_element(list, &in), i};
        side->partners[i] = NO_PARTNER;
        keys[i] = (keyed_index){element_key(list, side->items[i].bytes).bits, i};
    }
    qsort(keys, side->count, sizeof *keys, by_key_then_index);
    return keys;
}

static void pair_up(pairing *p, const keyed_index *server, const keyed_index *client) {
    uint32_t pairs = 0;
    for (uint32_t s = 0, c = 0; s < p->server.count && c < p->client.count;) {
        if (server[s].key == client[c].key) {
            p->server.partners[server[s].index] = client[c].index;
            p->client.partners[client[c++].index] = server[s++].index;
            pairs++;
        } else if (server[s].key < client[c].key) {
            s++;
        } else {
            c++;
        }
    }
    p->same_keys = pairs == p->server.count && pairs == p->client.count;
}

bool pairing_make(const schema_node *list, reader server, reader client, pairing *p) {
    *p = (pairing){0};
    keyed_index *server_keys = read_list(list, server, &p->server);
    keyed_index *client_keys = read_list(list, client, &p->client);
    const bool good = server_keys && client_keys;
    if (good) {
        pair_up(p, server_keys, client_keys);
    } else {
        pairing_free(p);
    }
    memory_free(server_keys);
    memory_free(client_keys);
    return good;
}

void pairing_free(pairing *p) {
    memory_free(p->server.items);
    memory_free(p->server.partners);
    memory_free(p->client.items);
    memory_free(p->client.partners);
    *p = (pairing){0};
}
