#include "tests/sim/random_schema.h"

#include <stdlib.h>

enum {
    STRUCTS = 4,
    MOST_FIELDS = 6
};

static instep_type structs[STRUCTS];
static instep_field fields[STRUCTS][MOST_FIELDS];

#define DESCRIBER(n)                                                                               \
    static const instep_type *struct_##n(void) {                                                   \
        return &structs[n];                                                                        \
    }
DESCRIBER(0)
DESCRIBER(1)
DESCRIBER(2)
DESCRIBER(3)

static const instep_describe struct_types[STRUCTS] = {struct_0, struct_1, struct_2, struct_3};
static const instep_describe scalar_types[] = {
    INSTEP_TYPE(instep_bool), INSTEP_TYPE(instep_u8),  INSTEP_TYPE(instep_i8),
    INSTEP_TYPE(instep_u16),  INSTEP_TYPE(instep_i16), INSTEP_TYPE(instep_u32),
    INSTEP_TYPE(instep_i32),  INSTEP_TYPE(instep_u64), INSTEP_TYPE(instep_i64),
    INSTEP_TYPE(instep_fix),  INSTEP_TYPE(instep_f32), INSTEP_TYPE(instep_f64)};

static size_t gap(instep_rng *rng) {
    return instep_rng_below(rng, 4) == 0 ? instep_rng_below(rng, 4) : 0;
}

// Struct `level` may hold those before it. Only the last has long arrays, to keep objects small.
static instep_field random_field(instep_rng *rng, uint32_t level, size_t *size) {
    const bool nests = level > 0 && instep_rng_below(rng, 2) == 0;
    const uint32_t shape = instep_rng_below(rng, 5);
    instep_field field = {.type = nests ? struct_types[instep_rng_below(rng, level)]
                                        : scalar_types[instep_rng_below(rng, 12)],
                          .shape = shape <= INSTEP_SHAPE_LIST ? shape : INSTEP_SHAPE_ONE,
                          .length = 1};
    const instep_type *type = field.type();
    if (field.shape != INSTEP_SHAPE_ONE) {
        field.length += instep_rng_below(rng, level == STRUCTS - 1 && type->size < 40 ? 700 : 4);
    }
    if (field.shape == INSTEP_SHAPE_LIST) {
        field.count_offset = *size + gap(rng);
        *size = field.count_offset + sizeof(uint32_t);
        if (nests && type->fields->shape == INSTEP_SHAPE_ONE && !type->fields->type()->fields) {
            field.key = type->fields->name;
        }
    }
    field.offset = *size + gap(rng);
    field.size = field.length * type->size;
    *size = field.offset + field.size;
    return field;
}

instep_describe random_description(instep_rng *rng) {
    static const char *const names[MOST_FIELDS] = {"a", "b", "c", "d", "e", "f"};
    for (uint32_t level = 0; level < STRUCTS; level++) {
        const uint32_t count = 1 + instep_rng_below(rng, MOST_FIELDS);
        const bool backwards = instep_rng_below(rng, 8) == 0; // from the order in memory
        size_t size = 0;
        for (uint32_t i = 0; i < count; i++) {
            instep_field *field = &fields[level][backwards ? count - 1 - i : i];
            *field = random_field(rng, level, &size);
            field->name = names[i];
        }
        structs[level] = (instep_type){INSTEP_KIND_STRUCT, size + gap(rng), fields[level], count};
    }
    return struct_types[STRUCTS - 1];
}

static void set_counts(instep_rng *rng, const instep_type *type, uint8_t *object) {
    for (uint32_t f = 0; f < type->field_count; f++) {
        const instep_field *field = &type->fields[f];
        uint32_t count = field->length;
        if (field->shape == INSTEP_SHAPE_LIST) {
            count = instep_rng_below(rng, field->length + 1);
            memcpy(object + field->count_offset, &count, sizeof count);
        }
        for (uint32_t i = 0; i < count; i++) {
            set_counts(rng, field->type(), object + field->offset + i * field->type()->size);
        }
    }
}

uint8_t *random_object(instep_rng *rng, const instep_type *type) {
    uint8_t *object = malloc(type->size);
    if (!object) {
        abort();
    }
    for (size_t i = 0; i < type->size; i++) {
        object[i] = instep_rng_below(rng, 3) == 0 ? 0 : (uint8_t)instep_rng_u64(rng);
    }
    set_counts(rng, type, object);
    return object;
}

static uint64_t scalar_at(const uint8_t *place, size_t size) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } any = {.u64 = 0};
    memcpy(&any, place, size);
    return size == 1 ? any.u8 : size == 2 ? any.u16 : size == 4 ? any.u32 : any.u64;
}

void plain_encode(const instep_type *type, const uint8_t *object, buffer *out) {
    if (type->kind != INSTEP_KIND_STRUCT) {
        const uint64_t bits = scalar_at(object, type->size);
        put_uint(out, type->kind == INSTEP_KIND_BOOL ? bits != 0 : bits, type->size);
    }
    for (uint32_t f = 0; f < type->field_count; f++) {
        const instep_field *field = &type->fields[f];
        uint64_t count = field->length;
        if (field->shape == INSTEP_SHAPE_LIST) {
            count = scalar_at(object + field->count_offset, 4);
            put_uint(out, count, 4);
        }
        for (size_t i = 0; i < count; i++) {
            plain_encode(field->type(), object + field->offset + i * field->type()->size, out);
        }
    }
}
