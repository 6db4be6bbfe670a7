// Moves a struct's described bytes to an encoding, from one, or to another struct.
#include <assert.h>

#include "base/error.h"
#include "sim/bounds.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#if XXH_VERSION_NUMBER < 800
#error "Instep needs xxHash 0.8.0 or later: earlier releases of XXH3 give different hashes"
#endif

// Elements without lists are moved run by run, this many at a time so that they stay in the cache.
enum {
    BATCH = 256
};

typedef struct direction {
    bool from_struct, to_struct;
    bool clears; // whether slots that a list gives up are zeroed
} direction;

// One run of each of `count` elements.
typedef struct column {
    uint8_t *to;
    const uint8_t *from;
    size_t to_stride, from_stride, count;
} column;

// Copies `size` bytes, from `part` to twice that, as two moves that the compiler does in registers.
static inline void copy_ends(column c, size_t size, size_t part) {
    for (size_t i = 0; i < c.count; i++) {
        uint8_t *to = c.to + i * c.to_stride;
        const uint8_t *from = c.from + i * c.from_stride;
        memcpy(to, from, part);
        memcpy(to + size - part, from + size - part, part);
    }
}

static void copy_column(column c, size_t size) {
    if (size == c.to_stride && size == c.from_stride) {
        memcpy(c.to, c.from, size * c.count);
    } else if (size > 32) {
        for (size_t i = 0; i < c.count; i++) {
            memcpy(c.to + i * c.to_stride, c.from + i * c.from_stride, size);
        }
    } else if (size >= 16) {
        copy_ends(c, size, 16);
    } else if (size >= 8) {
        copy_ends(c, size, 8);
    } else if (size >= 4) {
        copy_ends(c, size, 4);
    } else if (size >= 2) {
        copy_ends(c, size, 2);
    } else {
        copy_ends(c, 1, 1);
    }
}

static void swap_column(column c, const byte_run *run) {
    for (size_t i = 0; i < c.count; i++) {
        for (size_t at = 0; at < run->size; at++) {
            c.to[i * c.to_stride + at] = c.from[i * c.from_stride + (at ^ (run->width - 1))];
        }
    }
}

// Bools are read as bytes, since one that holds neither 0 nor 1 may not be read as a bool.
static void settle_bools(column c, size_t size) {
    for (size_t at = 0; at < size; at++) {
        for (size_t i = 0; i < c.count; i++) {
            c.to[i * c.to_stride + at] = c.from[i * c.from_stride + at] != 0;
        }
    }
}

static size_t move_elements(const direction *way, const schema_node *node, uint8_t *to,
                            const uint8_t *from, size_t count);

// Any run but one that holds lists. `c` starts at the elements.
static inline void move_column(const direction *way, const byte_run *run, column c) {
    c.to += way->to_struct ? run->offset : run->at;
    c.from += way->from_struct ? run->offset : run->at;
    if (run->kind == RUN_BOOLS) {
        settle_bools(c, run->size);
    } else if (run->kind == RUN_ARRAY) {
        for (size_t i = 0; i < c.count; i++) {
            move_elements(way, run->node, c.to + i * c.to_stride, c.from + i * c.from_stride,
                          run->node->length);
        }
    } else if (run->kind == RUN_SWAPPED && way->from_struct != way->to_struct) {
        swap_column(c, run);
    } else if (c.count == 1) {
        memcpy(c.to, c.from, run->size);
    } else {
        copy_column(c, run->size);
    }
}

static void clear_vacated(const byte_run *run, uint8_t *parent, uint32_t count) {
    const schema_node *list = run->node;
    uint32_t before;
    memcpy(&before, parent + run->count_offset, sizeof before);
    before = before < list->length ? before : list->length;
    if (before > count) {
        memset(parent + run->offset + count * list->stride, 0, (before - count) * list->stride);
    }
}

static uint32_t move_count(const direction *way, const byte_run *run, uint8_t *to,
                           const uint8_t *from) {
    uint32_t count;
    if (way->from_struct) {
        memcpy(&count, from + run->count_offset, sizeof count);
    } else {
        reader in = reader_of((span){from + run->at, COUNT_BYTES});
        count = (uint32_t)get_uint(&in, COUNT_BYTES);
    }
    if (way->clears) {
        clear_vacated(run, to, count);
    }
    if (way->to_struct) {
        memcpy(to + run->count_offset, &count, sizeof count);
    } else {
        for (size_t i = 0; i < COUNT_BYTES; i++) {
            to[run->at + i] = (uint8_t)(count >> (8 * i));
        }
    }
    return count;
}

// A list, or an array of structs that hold lists. Returns its encoded size less the least.
static size_t move_nested(const direction *way, const byte_run *run, uint8_t *to,
                          const uint8_t *from) {
    const bool is_list = run->kind == RUN_LIST;
    const size_t head = is_list ? COUNT_BYTES : 0;
    const uint32_t count = is_list ? move_count(way, run, to, from) : run->node->length;
    to += way->to_struct ? run->offset : run->at + head;
    from += way->from_struct ? run->offset : run->at + head;
    return head + move_elements(way, run->node, to, from, count) - run->size;
}

// One element. Returns its encoded size.
static size_t move_one(const direction *way, const schema_node *node, uint8_t *to,
                       const uint8_t *from) {
    size_t size = node->min_size;
    for (const byte_run *run = node->runs; run < node->runs + node->run_count; run++) {
        if (run->kind == RUN_LIST || (run->kind == RUN_ARRAY && run->node->has_lists)) {
            const size_t extra = move_nested(way, run, to, from);
            to += way->to_struct ? 0 : extra;
            from += way->from_struct ? 0 : extra;
            size += extra;
        } else {
            move_column(way, run, (column){to, from, 0, 0, 1});
        }
    }
    return size;
}

// Returns their encoded size.
static size_t move_elements(const direction *way, const schema_node *node, uint8_t *to,
                            const uint8_t *from, size_t count) {
    if (node->has_lists) {
        size_t size = 0;
        for (size_t i = 0; i < count; i++) {
            size += move_one(way, node, to + (way->to_struct ? i * node->stride : size),
                             from + (way->from_struct ? i * node->stride : size));
        }
        return size;
    }
    const size_t to_stride = way->to_struct ? node->stride : node->min_size;
    const size_t from_stride = way->from_struct ? node->stride : node->min_size;
    const size_t batch = node->run_count == 1 ? count : BATCH;
    for (size_t done = 0; done < count; done += batch) {
        const column c = {to + done * to_stride, from + done * from_stride, to_stride, from_stride,
                          count - done < batch ? count - done : batch};
        for (uint32_t i = 0; i < node->run_count; i++) {
            move_column(way, &node->runs[i], c);
        }
    }
    return count * node->min_size;
}

static void move_root(const direction *way, const schema *s, void *to, const void *from) {
    assert(s->runs);
    const byte_run *only = s->nodes->runs;
    if (s->nodes->run_count == 1 && only->kind == RUN_BYTES && only->offset == 0) {
        memcpy(to, from, only->size);
    } else {
        move_one(way, s->nodes, to, from);
    }
}

instep_status schema_encode(const schema *s, const void *object, buffer *out, instep_error *error) {
    static const direction way = {.from_struct = true};
    size_t size = 0;
    const instep_status status = schema_measure(s, object, &size, error);
    if (status != INSTEP_OK) {
        return status;
    }
    uint8_t *place = buffer_extend(out, size);
    if (!place) {
        return error_no_memory(error);
    }
    move_root(&way, s, place, object);
    return INSTEP_OK;
}

static instep_status decode(const direction *way, const schema *s, span encoded, void *object,
                            instep_error *error) {
    const instep_status status = schema_check(s, encoded, error);
    if (status == INSTEP_OK) {
        move_root(way, s, object, encoded.data);
    }
    return status;
}

instep_status schema_decode(const schema *s, span encoded, void *object, instep_error *error) {
    static const direction way = {.to_struct = true};
    return decode(&way, s, encoded, object, error);
}

instep_status schema_decode_over(const schema *s, span encoded, void *object, instep_error *error) {
    static const direction way = {.to_struct = true, .clears = true};
    return decode(&way, s, encoded, object, error);
}

instep_status schema_copy(const schema *s, void *to, const void *from, instep_error *error) {
    static const direction way = {.from_struct = true, .to_struct = true, .clears = true};
    size_t size = 0;
    const instep_status status = schema_measure(s, from, &size, error);
    if (status == INSTEP_OK) {
        move_root(&way, s, to, from);
    }
    return status;
}

uint64_t hash_bytes(span bytes) {
    return XXH3_64bits(bytes.data, bytes.size);
}
