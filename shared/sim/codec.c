// Encoding, decoding and copying a described struct. All three are one walk over the schema's runs,
// which differs only in whether each side is laid out as the C struct or as the encoding.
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
    bool clears_unused_slots; // whether slots that a list gives up are zeroed
} direction;

// The same run in each of `count` elements, like one column of a table.
typedef struct column {
    uint8_t *to;
    const uint8_t *from;
    size_t to_stride, from_stride, count;
} column;

// Copies `size` bytes, which must be between `part` and twice that, as two overlapping copies of
// `part` bytes. Their size is a constant, so the compiler needs no call to memcpy.
static inline void copy_overlapping(column c, size_t size, size_t part) {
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
        copy_overlapping(c, size, 16);
    } else if (size >= 8) {
        copy_overlapping(c, size, 8);
    } else if (size >= 4) {
        copy_overlapping(c, size, 4);
    } else if (size >= 2) {
        copy_overlapping(c, size, 2);
    } else {
        copy_overlapping(c, 1, 1);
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
static void normalize_bools(column c, size_t size) {
    for (size_t at = 0; at < size; at++) {
        for (size_t i = 0; i < c.count; i++) {
            c.to[i * c.to_stride + at] = c.from[i * c.from_stride + at] != 0;
        }
    }
}

static size_t move_elements(const direction *dir, const schema_node *node, uint8_t *to,
                            const uint8_t *from, size_t count);

// Handles any run that has no list in it. `c` points at the start of the elements, not at the run.
static inline void move_column(const direction *dir, const byte_run *run, column c) {
    c.to += dir->to_struct ? run->offset : run->encoded_offset;
    c.from += dir->from_struct ? run->offset : run->encoded_offset;
    if (run->kind == RUN_BOOLS) {
        normalize_bools(c, run->size);
    } else if (run->kind == RUN_ARRAY) {
        for (size_t i = 0; i < c.count; i++) {
            move_elements(dir, run->node, c.to + i * c.to_stride, c.from + i * c.from_stride,
                          run->node->length);
        }
    } else if (run->kind == RUN_SWAPPED && dir->from_struct != dir->to_struct) {
        swap_column(c, run);
    } else if (c.count == 1) {
        memcpy(c.to, c.from, run->size);
    } else {
        copy_column(c, run->size);
    }
}

static void clear_unused_slots(const byte_run *run, uint8_t *parent, uint32_t count) {
    const schema_node *list = run->node;
    uint32_t before;
    memcpy(&before, parent + run->count_offset, sizeof before);
    if (before > list->length) {
        before = list->length;
    }
    if (before > count) {
        memset(parent + run->offset + count * list->stride, 0, (before - count) * list->stride);
    }
}

static uint32_t move_count(const direction *dir, const byte_run *run, uint8_t *to,
                           const uint8_t *from) {
    uint32_t count;
    if (dir->from_struct) {
        memcpy(&count, from + run->count_offset, sizeof count);
    } else {
        reader in = reader_of((span){from + run->encoded_offset, COUNT_BYTES});
        count = (uint32_t)get_uint(&in, COUNT_BYTES);
    }
    if (dir->clears_unused_slots) {
        clear_unused_slots(run, to, count);
    }
    if (dir->to_struct) {
        memcpy(to + run->count_offset, &count, sizeof count);
    } else {
        for (size_t i = 0; i < COUNT_BYTES; i++) {
            to[run->encoded_offset + i] = (uint8_t)(count >> (8 * i));
        }
    }
    return count;
}

// Handles a list, or an array of structs with lists in them. Returns how many more bytes it takes
// in the encoding than it would if every list were empty.
static size_t move_nested(const direction *dir, const byte_run *run, uint8_t *to,
                          const uint8_t *from) {
    const bool is_list = run->kind == RUN_LIST;
    const size_t count_bytes = is_list ? COUNT_BYTES : 0;
    const uint32_t count = is_list ? move_count(dir, run, to, from) : run->node->length;
    to += dir->to_struct ? run->offset : run->encoded_offset + count_bytes;
    from += dir->from_struct ? run->offset : run->encoded_offset + count_bytes;
    return count_bytes + move_elements(dir, run->node, to, from, count) - run->size;
}

// Returns the element's encoded size.
static size_t move_element(const direction *dir, const schema_node *node, uint8_t *to,
                           const uint8_t *from) {
    size_t size = node->min_size;
    for (const byte_run *run = node->runs; run < node->runs + node->run_count; run++) {
        if (run->kind == RUN_LIST || (run->kind == RUN_ARRAY && run->node->has_lists)) {
            const size_t extra = move_nested(dir, run, to, from);
            to += dir->to_struct ? 0 : extra;
            from += dir->from_struct ? 0 : extra;
            size += extra;
        } else {
            move_column(dir, run, (column){to, from, 0, 0, 1});
        }
    }
    return size;
}

// Returns the encoded size of all the elements.
static size_t move_elements(const direction *dir, const schema_node *node, uint8_t *to,
                            const uint8_t *from, size_t count) {
    if (node->has_lists) {
        size_t size = 0;
        for (size_t i = 0; i < count; i++) {
            size += move_element(dir, node, to + (dir->to_struct ? i * node->stride : size),
                                 from + (dir->from_struct ? i * node->stride : size));
        }
        return size;
    }
    const size_t to_stride = dir->to_struct ? node->stride : node->min_size;
    const size_t from_stride = dir->from_struct ? node->stride : node->min_size;
    const size_t batch = node->run_count == 1 ? count : BATCH;
    for (size_t done = 0; done < count; done += batch) {
        const column c = {to + done * to_stride, from + done * from_stride, to_stride, from_stride,
                          count - done < batch ? count - done : batch};
        for (uint32_t i = 0; i < node->run_count; i++) {
            move_column(dir, &node->runs[i], c);
        }
    }
    return count * node->min_size;
}

static void move_root(const direction *dir, const schema *s, void *to, const void *from) {
    assert(s->runs);
    const byte_run *only = s->nodes->runs;
    if (s->nodes->run_count == 1 && only->kind == RUN_BYTES && only->offset == 0) {
        memcpy(to, from, only->size);
    } else {
        move_element(dir, s->nodes, to, from);
    }
}

instep_status schema_encode(const schema *s, const void *object, buffer *out, instep_error *error) {
    static const direction dir = {.from_struct = true};
    size_t size = 0;
    const instep_status status = schema_measure(s, object, &size, error);
    if (status != INSTEP_OK) {
        return status;
    }
    uint8_t *place = buffer_extend(out, size);
    if (!place) {
        return error_no_memory(error);
    }
    move_root(&dir, s, place, object);
    return INSTEP_OK;
}

static instep_status decode(const direction *dir, const schema *s, span encoded, void *object,
                            instep_error *error) {
    const instep_status status = schema_check(s, encoded, error);
    if (status == INSTEP_OK) {
        move_root(dir, s, object, encoded.data);
    }
    return status;
}

instep_status schema_decode(const schema *s, span encoded, void *object, instep_error *error) {
    static const direction dir = {.to_struct = true};
    return decode(&dir, s, encoded, object, error);
}

instep_status schema_decode_over(const schema *s, span encoded, void *object, instep_error *error) {
    static const direction dir = {.to_struct = true, .clears_unused_slots = true};
    return decode(&dir, s, encoded, object, error);
}

instep_status schema_copy(const schema *s, void *to, const void *from, instep_error *error) {
    static const direction dir = {
        .from_struct = true, .to_struct = true, .clears_unused_slots = true};
    size_t size = 0;
    const instep_status status = schema_measure(s, from, &size, error);
    if (status == INSTEP_OK) {
        move_root(&dir, s, to, from);
    }
    return status;
}

uint64_t hash_bytes(span bytes) {
    return XXH3_64bits(bytes.data, bytes.size);
}
