// Getting a world's state out and back in, whether Instep holds it or the game saves and loads it.
#include <inttypes.h>

#include "base/error.h"
#include "sim/layout.h"
#include "sim/path.h"
#include "sim/world_parts.h"

static const char CORRUPTING[] = "corrupting a field";

static instep_status save_undescribed(const world *w, buffer *out, instep_error *error) {
    buffer_clear(out);
    size_t size = 1;
    for (int attempt = 0; attempt < 2; attempt++) {
        if (!buffer_grow(out, size)) {
            return error_no_memory(error);
        }
        size = w->rules->game.save(w->state, out->data, out->capacity);
        if (size > INSTEP_MAX_STATE_BYTES) {
            return error_set(error, INSTEP_ERROR_LIMIT,
                             "the game saves a state of %zu bytes, past the limit of %u", size,
                             INSTEP_MAX_STATE_BYTES);
        }
        if (size <= out->capacity) {
            out->size = size;
            return INSTEP_OK;
        }
    }
    return error_set(error, INSTEP_ERROR_GAME,
                     "the game's `save` gave two different sizes for one state");
}

// The described struct: the state itself, or the one that `save` and `load` work on. NULL if out of
// memory.
static void *described_struct(world *w) {
    if (!w->rules->game.save) {
        return w->state;
    }
    const size_t size = schema_struct_size(w->rules->state);
    if (!w->saved.data && buffer_extend(&w->saved, size)) {
        memset(w->saved.data, 0, size);
    }
    return w->saved.data;
}

// Brings the described struct, or else the saved bytes, up to date.
static instep_status save(world *w, instep_error *error) {
    if (!w->rules->game.save) {
        return INSTEP_OK;
    }
    if (!w->rules->state) {
        return save_undescribed(w, &w->saved, error);
    }
    if (!described_struct(w)) {
        return error_no_memory(error);
    }
    const size_t size = w->rules->game.save(w->state, w->saved.data, w->saved.size);
    if (size != w->saved.size) {
        return error_set(error, INSTEP_ERROR_GAME,
                         "the game's `save` gave %zu bytes, but its `state` describes %zu", size,
                         w->saved.size);
    }
    return INSTEP_OK;
}

// Hands `bytes` to the game's `load`, if it has one.
static instep_status load(world *w, span bytes, instep_status failure, instep_error *error) {
    const void *data = bytes.data ? (const void *)bytes.data : "";
    if (w->rules->game.load && !w->rules->game.load(w->state, data, bytes.size)) {
        return error_set(error, failure, "the game's `load` refused the state of tick %" PRIu64,
                         w->tick);
    }
    return INSTEP_OK;
}

instep_status world_encode(world *w, buffer *out, instep_error *error) {
    if (rules_require_saving(w->rules, "this", error) != INSTEP_OK) {
        return INSTEP_ERROR_GAME;
    }
    if (!w->rules->state) {
        return save_undescribed(w, out, error);
    }
    buffer_clear(out);
    const instep_status status = save(w, error);
    return status != INSTEP_OK ? status
                               : schema_encode(w->rules->state, described_struct(w), out, error);
}

void world_encode_roster(const world *w, buffer *out) {
    roster_encode(&w->roster, out);
}

instep_status world_encode_and_hash(world *w, buffer *encoded, uint64_t *hash,
                                    instep_error *error) {
    buffer_clear(encoded);
    const instep_status status = w->rules->can_save ? world_encode(w, encoded, error) : INSTEP_OK;
    if (status == INSTEP_OK) {
        *hash = w->rules->hashes_itself ? w->rules->game.hash(w->state)
                                        : hash_bytes(buffer_span(encoded));
    }
    return status;
}

instep_status world_hash(world *w, buffer *encoded, uint64_t *hash, instep_error *error) {
    if (rules_encode_to_hash(w->rules)) {
        return world_encode_and_hash(w, encoded, hash, error);
    }
    buffer_clear(encoded);
    *hash = w->rules->game.hash(w->state);
    return INSTEP_OK;
}

static instep_status load_roster(world *w, span encoded, instep_error *error) {
    bool sound = roster_decode(&w->roster, encoded);
    memset(w->held, 0, w->setup.seat_count * w->held_stride);
    for (uint32_t seat = 0; sound && w->rules->held && seat < w->setup.seat_count; seat++) {
        sound = schema_decode(w->rules->held, world_held(w, seat), world_held_struct(w, seat),
                              NULL) == INSTEP_OK;
    }
    return sound ? INSTEP_OK
                 : error_set(error, INSTEP_ERROR_DAMAGED, "a snapshot's list of seats is damaged");
}

static instep_status load_state(world *w, span encoded, instep_error *error) {
    if (!w->rules->state) {
        return encoded.size <= INSTEP_MAX_STATE_BYTES
                   ? load(w, encoded, INSTEP_ERROR_DAMAGED, error)
                   : error_set(error, INSTEP_ERROR_DAMAGED,
                               "the state is past the limit of %u bytes", INSTEP_MAX_STATE_BYTES);
    }
    void *object = described_struct(w);
    const instep_status status = object
                                     ? schema_decode_over(w->rules->state, encoded, object, error)
                                     : error_no_memory(error);
    return status != INSTEP_OK ? status
                               : load(w, buffer_span(&w->saved), INSTEP_ERROR_DAMAGED, error);
}

instep_status world_load(world *w, const snapshot *from, instep_error *error) {
    const instep_game *game = &w->rules->game;
    if (rules_require_saving(w->rules, "starting from a saved tick", error) != INSTEP_OK) {
        return INSTEP_ERROR_GAME;
    }
    world_drop_fed(w);
    w->tick = from->tick;
    instep_status status = load_roster(w, from->roster, error);
    if (status == INSTEP_OK) {
        status = load_state(w, from->state, error);
    }
    if (status == INSTEP_OK && game->validate && !game->validate(w->state, &w->setup)) {
        return error_set(error, INSTEP_ERROR_DAMAGED,
                         "the game's `validate` refused the state of tick %" PRIu64, w->tick);
    }
    return status;
}

static instep_status copy_saved(world *to, world *from, instep_error *error) {
    instep_status status = save(from, error);
    if (status == INSTEP_OK && to->rules->state) {
        void *object = described_struct(to);
        status = object ? schema_copy(to->rules->state, object, from->saved.data, error)
                        : error_no_memory(error);
    }
    const buffer *bytes = to->rules->state ? &to->saved : &from->saved;
    return status != INSTEP_OK ? status : load(to, buffer_span(bytes), INSTEP_ERROR_GAME, error);
}

instep_status world_copy(world *to, world *from, instep_error *error) {
    if (to == from) {
        return INSTEP_OK;
    }
    if (rules_require_saving(to->rules, "copying a world", error) != INSTEP_OK) {
        return INSTEP_ERROR_GAME;
    }
    world_drop_fed(to);
    to->tick = from->tick;
    roster_copy(&to->roster, &from->roster);
    memcpy(to->held, from->held, to->setup.seat_count * to->held_stride);
    return to->rules->game.save ? copy_saved(to, from, error)
                                : schema_copy(to->rules->state, to->state, from->state, error);
}

// Finds the byte that holds the lowest bit of `path`.
static instep_status find_low_byte(world *w, const char *path, size_t *offset,
                                   instep_error *error) {
    if (!w->rules->state) {
        const instep_status status = path_read_byte(path, offset, error);
        return status != INSTEP_OK || *offset < w->saved.size
                   ? status
                   : error_set(error, INSTEP_ERROR_ARGUMENT,
                               "byte %zu is not there: the state has %zu bytes at this tick",
                               *offset, w->saved.size);
    }
    field_place place = {0};
    const instep_status status =
        schema_locate_scalar(w->rules->state, path, described_struct(w), &place, error);
    *offset = place.offset + (machine_is_little_endian() ? 0 : place.size - 1);
    return status;
}

instep_status world_corrupt(world *w, const char *path, instep_error *error) {
    size_t offset = 0;
    instep_status status = rules_require_saving(w->rules, CORRUPTING, error);
    if (status == INSTEP_OK) {
        status = save(w, error);
    }
    if (status == INSTEP_OK) {
        status = find_low_byte(w, path, &offset, error);
    }
    if (status != INSTEP_OK) {
        return status;
    }
    uint8_t *bytes = w->rules->game.save ? w->saved.data : w->state;
    bytes[offset] ^= 1;
    return load(w, buffer_span(&w->saved), INSTEP_ERROR_ARGUMENT, error);
}

instep_status rules_check_path(const rules *r, const char *path, instep_error *error) {
    if (rules_require_saving(r, CORRUPTING, error) != INSTEP_OK) {
        return INSTEP_ERROR_GAME;
    }
    field_place place;
    return r->state ? schema_locate_scalar(r->state, path, NULL, &place, error)
                    : path_read_byte(path, &place.offset, error);
}
