#include "tools/instep/desync/origin.h"

#include "base/error.h"
#include "base/units.h"
#include "platform/os/apart.h"
#include "sim/layout.h"

enum {
    BLOCK_BYTES = 4096, // every region is a whole number of these
    WORD_BYTES = sizeof(uintptr_t),
    MAX_CANDIDATES = 4 * 1024 * 1024,
    MAX_PROBES = 3000,
    PROBE_US = 2 * SECOND
};

static const uint8_t ZEROS[BLOCK_BYTES];

field_value value_in_memory(const uint8_t *address, size_t size, instep_kind kind) {
    uint8_t bytes[sizeof(uint64_t)];
    memory_copy_unchecked(bytes, address, size);
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8 | bytes[machine_is_little_endian() ? size - 1 - i : i];
    }
    return (field_value){kind, bits};
}

const memory_copy *memory_copy_take(void) {
    memory_copy *copy = memory_set_aside(sizeof *copy);
    if (!copy) {
        return NULL;
    }
    memory_map_read(&copy->map);
    for (size_t i = 0; i < copy->map.count; i++) {
        const memory_region *region = &copy->map.regions[i];
        copy->bytes[i] = region->holds_data ? memory_set_aside(region->size) : NULL;
        for (size_t at = 0; copy->bytes[i] && at < region->size; at += BLOCK_BYTES) {
            uint8_t block[BLOCK_BYTES];
            memory_copy_unchecked(block, region->first + at, BLOCK_BYTES);
            if (memcmp(block, ZEROS, BLOCK_BYTES) != 0) { // untouched pages then cost nothing
                memcpy(copy->bytes[i] + at, block, BLOCK_BYTES);
            }
        }
    }
    return copy;
}

static const uint8_t *block_in_copy(const memory_copy *copy, const uint8_t *address) {
    const memory_region *region = memory_map_find(&copy->map, (uintptr_t)address);
    const uint8_t *bytes = region ? copy->bytes[region - copy->map.regions] : NULL;
    return bytes ? bytes + (address - region->first) : ZEROS;
}

// What it points to is set aside, so that the search does not come upon its own workings.
typedef struct search {
    size_t (*save)(const void *state, void *bytes, size_t capacity);
    const void *state;
    field_place field;
    uint8_t *saved, *saved_again;
    size_t size, capacity;
    const memory_copy *before;
    memory_map *map;

    uint8_t **candidates;
    size_t count;
    size_t first, end; // those of the present probe
    unsigned probes;

    uint8_t *best;
    int best_score;
} search;

enum {
    SCORE_CHANGES_FIELD = 1,
    SCORE_CHANGES_NO_OTHER = 2,
    SCORE_SAME_BIT = 4, // it is the field's lowest bit that flips
    SCORE_PERFECT = 7
};

static field_value field_in(const search *s, const uint8_t *saved) {
    return value_in_memory(saved + s->field.offset, s->field.size, s->field.kind);
}

static void flip_and_save(void *user, void *result) {
    const search *s = user;
    memcpy(s->saved_again, s->saved, s->capacity);
    for (size_t i = s->first; i < s->end; i++) {
        uint8_t byte;
        memory_copy_unchecked(&byte, s->candidates[i], 1);
        byte ^= 1;
        memory_copy_unchecked(s->candidates[i], &byte, 1);
    }
    const size_t size = s->save(s->state, s->saved_again, s->capacity);
    const uint64_t flipped = field_in(s, s->saved).bits ^ field_in(s, s->saved_again).bits;
    memcpy(s->saved_again + s->field.offset, s->saved + s->field.offset, s->field.size);
    const bool alone = size == s->size && memcmp(s->saved, s->saved_again, size) == 0;
    // A `save` that no longer fits has written nothing, which says nothing about the field.
    const bool spoiled = size > s->capacity && s->end - s->first > 1;
    *(int *)result = flipped == 0 ? spoiled
                                  : SCORE_CHANGES_FIELD | (alone ? SCORE_CHANGES_NO_OTHER : 0) |
                                        (flipped == 1 ? SCORE_SAME_BIT : 0);
}

// A group that crashes `save` may still hold the origin, so it is split too.
static void probe(search *s, size_t first, size_t end) {
    if (first == end || s->best_score == SCORE_PERFECT || s->probes++ >= MAX_PROBES) {
        return;
    }
    s->first = first;
    s->end = end;
    int score = 0;
    const bool survived = run_apart(flip_and_save, s, &score, sizeof score, PROBE_US);
    if (end - first > 1 && (!survived || score > 0)) {
        probe(s, first, first + (end - first) / 2);
        probe(s, first + (end - first) / 2, end);
    } else if (survived && score > s->best_score) {
        s->best = s->candidates[first];
        s->best_score = score;
    }
}

static size_t low_byte(const search *s) {
    return machine_is_little_endian() ? 0 : s->field.size - 1;
}

static void add_candidate(search *s, uint8_t *address) {
    if (s->count < MAX_CANDIDATES) {
        s->candidates[s->count++] = address;
    }
}

// The words of memory, in the order in which they are tried. Flipping a pointer mostly crashes, but
// a small number in a used block may share its word with what is left of one.
typedef enum word_kind {
    WORD_CHANGED,
    WORD_CHANGED_POINTER,
    WORD_UNCHANGED,
    WORD_UNCHANGED_POINTER,
    WORD_KINDS
} word_kind;

static word_kind kind_of_word(const search *s, const uint8_t *now, const uint8_t *before) {
    uintptr_t value;
    memcpy(&value, now, WORD_BYTES);
    const bool is_pointer = memory_map_find(s->map, value) != NULL;
    if (memcmp(now, before, WORD_BYTES) != 0) {
        return is_pointer ? WORD_CHANGED_POINTER : WORD_CHANGED;
    }
    return is_pointer ? WORD_UNCHANGED_POINTER : WORD_UNCHANGED;
}

// Takes every byte of a changed word. Of the other kinds there are too many for that, so only the
// field's own value is taken.
static void scan_block(search *s, uint8_t *address, word_kind wanted) {
    uint8_t now[BLOCK_BYTES];
    memory_copy_unchecked(now, address, BLOCK_BYTES);
    const uint8_t *before = block_in_copy(s->before, address);
    if (memcmp(now, wanted < WORD_UNCHANGED ? before : ZEROS, BLOCK_BYTES) == 0) {
        return;
    }
    const size_t size = s->field.size;
    for (size_t word = 0; word < BLOCK_BYTES; word += WORD_BYTES) {
        if (kind_of_word(s, now + word, before + word) != wanted) {
            continue;
        }
        for (size_t at = word; at < word + WORD_BYTES; at++) {
            if (wanted == WORD_CHANGED) {
                add_candidate(s, address + at);
            } else if (at % size == 0 && memcmp(now + at, s->saved + s->field.offset, size) == 0) {
                add_candidate(s, address + at + low_byte(s));
            }
        }
    }
}

static void try_words(search *s, word_kind wanted) {
    s->count = 0;
    s->probes = 0;
    for (const memory_region *r = s->map->regions; r < s->map->regions + s->map->count; r++) {
        for (size_t at = 0; r->holds_data && at < r->size; at += BLOCK_BYTES) {
            scan_block(s, r->first + at, wanted);
        }
    }
    probe(s, 0, s->count);
}

instep_status origin_find(const world *w, const rules *r, field_place field,
                          const memory_copy *before, origin *out, instep_error *error) {
    search s = {r->game.save, world_state(w), field, .before = before};
    uint8_t none;
    s.size = r->state ? schema_struct_size(r->state) : s.save(s.state, &none, 0);
    if (field.offset + field.size > s.size) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "this run saved only %zu bytes", s.size);
    }
    s.capacity = r->state ? s.size : 2 * s.size + BLOCK_BYTES;
    s.saved = memory_set_aside(s.capacity);
    s.saved_again = memory_set_aside(s.capacity);
    s.map = memory_set_aside(sizeof *s.map);
    s.candidates = memory_set_aside(MAX_CANDIDATES * sizeof *s.candidates);
    if (!s.saved || !s.saved_again || !s.map || !s.candidates) {
        return error_no_memory(error);
    }
    memory_map_read(s.map);
    s.save(s.state, s.saved, s.capacity);
    for (word_kind kind = 0; kind < WORD_KINDS && !(s.best_score & SCORE_SAME_BIT); kind++) {
        try_words(&s, kind);
    }
    if (!s.best) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "no byte of the game's memory was found that `save` makes the field from; "
                         "name the variable with --watch");
    }
    *out = (origin){s.best, .saved = field_in(&s, s.saved)};
    out->is_copied =
        (s.best_score & SCORE_SAME_BIT) &&
        value_in_memory(s.best - low_byte(&s), field.size, field.kind).bits == out->saved.bits;
    out->address -= out->is_copied ? low_byte(&s) : 0;
    return INSTEP_OK;
}
