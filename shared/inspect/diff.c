#include "inspect/diff.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "inspect/pairing.h"

typedef struct differ {
    buffer entries;
    uint32_t most;
    uint64_t total;
    bool out_of_memory;
    field_path server_path, client_path;
} differ;

// Counts a difference at the current paths. Returns NULL if it is not to be listed.
static diff_entry *add_entry(differ *d, diff_kind kind) {
    diff_entry *entry =
        d->total++ < d->most ? (void *)buffer_extend(&d->entries, sizeof *entry) : NULL;
    if (entry) {
        *entry = (diff_entry){.kind = kind};
        const field_path *path = kind == DIFF_ONLY_CLIENT ? &d->client_path : &d->server_path;
        memcpy(entry->path, path->text, path->size);
        if (kind != DIFF_ONLY_SERVER) {
            memcpy(entry->client_path, d->client_path.text, d->client_path.size);
        }
    }
    return entry;
}

static void add_value(differ *d, field_value server, field_value client) {
    diff_entry *entry = add_entry(d, DIFF_VALUE);
    if (entry) {
        entry->server_value = server;
        entry->client_value = client;
        value_format(server, entry->server);
        value_format(client, entry->client);
    }
}

static void describe_element(const schema_node *list, span element, char *text) {
    char value[VALUE_TEXT_BYTES] = "present";
    reader in = reader_of(element);
    if (element.size == 0) {
        snprintf(text, DIFF_TEXT_BYTES, "missing");
    } else if (list->key) {
        value_format(element_key(list, element), value);
        snprintf(text, DIFF_TEXT_BYTES, "%s %s", list->key->name, value);
    } else {
        if (list->kind != INSTEP_KIND_STRUCT) {
            value_format(value_get(&in, list->kind), value);
        }
        snprintf(text, DIFF_TEXT_BYTES, "%s", value);
    }
}

static void diff_element(differ *d, const schema_node *node, span server, span client);

// Compares two elements of `field`, or with another `kind` reports them whole. One that is missing
// has no bytes.
static void diff_pair(differ *d, const schema_node *field, diff_kind kind, list_item server,
                      list_item client) {
    if (kind == DIFF_VALUE && span_equal(server.bytes, client.bytes)) {
        return;
    }
    const size_t server_before = path_add_index(&d->server_path, server.index);
    const size_t client_before = path_add_index(&d->client_path, client.index);
    diff_entry *entry = kind == DIFF_VALUE ? NULL : add_entry(d, kind);
    if (entry) {
        describe_element(field, server.bytes, entry->server);
        describe_element(field, client.bytes, entry->client);
    } else if (kind == DIFF_VALUE) {
        diff_element(d, field, server.bytes, client.bytes);
    }
    path_cut(&d->server_path, server_before);
    path_cut(&d->client_path, client_before);
}

static void diff_by_index(differ *d, const schema_node *field, reader server, reader client) {
    const uint32_t server_count = get_element_count(field, &server);
    const uint32_t client_count = get_element_count(field, &client);
    for (uint32_t i = 0; i < server_count || i < client_count; i++) {
        const list_item ours = {get_element(field, &server), i};
        const list_item theirs = {get_element(field, &client), i};
        const diff_kind kind = i >= client_count   ? DIFF_ONLY_SERVER
                               : i >= server_count ? DIFF_ONLY_CLIENT
                                                   : DIFF_VALUE;
        diff_pair(d, field, kind, ours, theirs);
    }
}

// Order is mentioned only where the keys are the same: a missed removal often moves another element
// too, and should still read as one difference.
static void diff_by_key(differ *d, const schema_node *list, reader server, reader client) {
    pairing p;
    if (!pairing_make(list, server, client, &p)) {
        d->out_of_memory = true;
        return;
    }
    const list_item missing = {0};
    bool order_matters = p.same_keys;
    for (uint32_t i = 0; i < p.server.count; i++) {
        const uint32_t partner = p.server.partners[i];
        if (order_matters && partner != i) {
            diff_pair(d, list, DIFF_ORDER, p.server.items[i], p.client.items[i]);
            order_matters = false;
        }
        if (partner == NO_PARTNER) {
            diff_pair(d, list, DIFF_ONLY_SERVER, p.server.items[i], missing);
        } else {
            diff_pair(d, list, DIFF_VALUE, p.server.items[i], p.client.items[partner]);
        }
    }
    for (uint32_t i = 0; i < p.client.count; i++) {
        if (p.client.partners[i] == NO_PARTNER) {
            diff_pair(d, list, DIFF_ONLY_CLIENT, missing, p.client.items[i]);
        }
    }
    pairing_free(&p);
}

static span get_field(const schema_node *field, reader *in) {
    reader end = *in;
    skip_elements(field, get_element_count(field, &end), &end);
    return get_bytes(in, in->left - end.left);
}

static void diff_field(differ *d, const schema_node *field, span server, span client) {
    const size_t server_before = path_add_name(&d->server_path, field->name);
    const size_t client_before = path_add_name(&d->client_path, field->name);
    if (field->shape == INSTEP_SHAPE_ONE) {
        diff_element(d, field, server, client);
    } else if (field->key) {
        diff_by_key(d, field, reader_of(server), reader_of(client));
    } else {
        diff_by_index(d, field, reader_of(server), reader_of(client));
    }
    path_cut(&d->server_path, server_before);
    path_cut(&d->client_path, client_before);
}

static void diff_element(differ *d, const schema_node *node, span server, span client) {
    reader ours = reader_of(server);
    reader theirs = reader_of(client);
    if (node->kind != INSTEP_KIND_STRUCT) {
        add_value(d, value_get(&ours, node->kind), value_get(&theirs, node->kind));
    }
    for (uint32_t i = 0; i < node->field_count; i++) {
        const span our_field = get_field(&node->fields[i], &ours);
        const span their_field = get_field(&node->fields[i], &theirs);
        if (!span_equal(our_field, their_field)) {
            diff_field(d, &node->fields[i], our_field, their_field);
        }
    }
}

static void set_paths(differ *d, const char *name) {
    path_cut(&d->server_path, 0);
    path_cut(&d->client_path, 0);
    path_add_name(&d->server_path, name);
    path_add_name(&d->client_path, name);
}

static void diff_bytes(differ *d, span server, span client) {
    set_paths(d, "size");
    diff_entry *entry = server.size != client.size ? add_entry(d, DIFF_SIZE) : NULL;
    if (entry) {
        snprintf(entry->server, sizeof entry->server, "%zu", server.size);
        snprintf(entry->client, sizeof entry->client, "%zu", client.size);
    }
    for (size_t i = 0; i < server.size && i < client.size; i++) {
        if (server.data[i] == client.data[i]) {
            continue;
        }
        if (d->total < d->most) {
            char name[32];
            snprintf(name, sizeof name, "byte %zu", i);
            set_paths(d, name);
        }
        add_value(d, (field_value){INSTEP_KIND_U8, server.data[i]},
                  (field_value){INSTEP_KIND_U8, client.data[i]});
    }
}

instep_status diff_states(const schema *s, span server, span client, uint32_t most,
                          state_diff *diff, instep_error *error) {
    *diff = (state_diff){0};
    differ d = {.most = most};
    if (!s) {
        diff_bytes(&d, server, client);
    } else if (schema_check(s, server, error) == INSTEP_OK &&
               schema_check(s, client, error) == INSTEP_OK) {
        diff_element(&d, s->nodes, server, client);
    } else {
        return INSTEP_ERROR_DAMAGED;
    }
    if (d.out_of_memory || d.entries.failed) {
        buffer_free(&d.entries);
        return error_no_memory(error);
    }
    *diff = (state_diff){(diff_entry *)(void *)d.entries.data,
                         (uint32_t)(d.entries.size / sizeof(diff_entry)), d.total, !s};
    return INSTEP_OK;
}

void diff_free(state_diff *diff) {
    memory_free(diff->entries);
    *diff = (state_diff){0};
}

void diff_summarise(const state_diff *diff, char text[DIFF_TEXT_BYTES]) {
    const bool by_size = diff->count > 0 && diff->entries[0].kind == DIFF_SIZE;
    const uint64_t values = diff->total - by_size;
    if (by_size && values == 0) {
        snprintf(text, DIFF_TEXT_BYTES, "The size differs");
        return;
    }
    snprintf(text, DIFF_TEXT_BYTES, "%s%" PRIu64 " %s%s differ%s", by_size ? "The size and " : "",
             values, diff->by_byte ? "byte" : "field", values == 1 ? "" : "s",
             diff->total == 1 ? "s" : "");
}
