#include "sim/bounds.h"

#include <inttypes.h>

#include "base/error.h"
#include "sim/path.h"

// Where a check failed. The path to the field is recorded only as the failing calls return,
// innermost first, so a check that passes spends nothing on it.
typedef struct bounds_fault {
    struct {
        const schema_node *field;
        uint32_t index;
    } trail[INSTEP_MAX_SCHEMA_DEPTH + 1];
    uint32_t depth;
    uint32_t value; // the bad count or bool
    bool in_count;
    uint32_t index; // of the element that the failure was in, for the next entry of `trail`
} bounds_fault;

static void unwind_field(bounds_fault *f, const schema_node *field) {
    f->trail[f->depth].field = field;
    f->trail[f->depth++].index = f->index;
}

static void unwind_element(bounds_fault *f, uint32_t index) {
    f->index = index;
}

static void begin_fault(bounds_fault *f, uint32_t value, bool in_count) {
    *f = (bounds_fault){.value = value, .in_count = in_count};
}

static instep_status report_fault(const schema *s, const bounds_fault *f, instep_status status,
                                  instep_error *error) {
    field_path path = {0};
    for (uint32_t i = f->depth; i-- > 0;) {
        path_add_name(&path, f->trail[i].field->name);
        if (f->trail[i].field->shape != INSTEP_SHAPE_ONE && (i > 0 || !f->in_count)) {
            path_add_index(&path, f->trail[i].index);
        }
    }
    if (f->in_count) {
        return error_set(error, status,
                         "the %s's list %.300s holds %" PRIu32 ", past its capacity of %" PRIu32,
                         s->what, path.text, f->value, f->trail[0].field->length);
    }
    return error_set(error, status, "the %s's bool %.300s holds %" PRIu32 ", not 0 or 1", s->what,
                     path.text, f->value);
}

// Adds the encoded size of the live list elements within `element` to `size`.
static bool measure_element(const schema_node *node, const uint8_t *element, uint64_t *size,
                            bounds_fault *f) {
    for (const schema_node *field = node->fields; field < node->fields + node->field_count;
         field++) {
        uint32_t count = field->length;
        if (field->shape == INSTEP_SHAPE_LIST) {
            count = list_count(field, element);
            if (count > field->length) {
                begin_fault(f, count, true);
                unwind_field(f, field);
                return false;
            }
            *size += (uint64_t)count * field->min_size;
        }
        for (uint32_t i = 0; field->has_lists && i < count; i++) {
            if (!measure_element(field, element + field->offset + i * field->stride, size, f)) {
                unwind_element(f, i);
                unwind_field(f, field);
                return false;
            }
        }
    }
    return true;
}

instep_status schema_measure_lists(const schema *s, const void *object, size_t *size,
                                   instep_error *error) {
    uint64_t total = s->nodes->min_size;
    bounds_fault f;
    if (!measure_element(s->nodes, object, &total, &f)) {
        return report_fault(s, &f, INSTEP_ERROR_GAME, error);
    }
    if (total > INSTEP_MAX_STATE_BYTES) {
        return error_set(error, INSTEP_ERROR_LIMIT,
                         "the %s encodes to %" PRIu64 " bytes, past the limit of %u", s->what,
                         total, INSTEP_MAX_STATE_BYTES);
    }
    *size = (size_t)total;
    return INSTEP_OK;
}

static bool check_elements(const schema_node *node, uint32_t count, reader *in, bounds_fault *f);

static bool check_element(const schema_node *node, reader *in, bounds_fault *f) {
    if (node->kind == INSTEP_KIND_BOOL) {
        const uint32_t value = (uint32_t)get_uint(in, 1);
        if (value > 1) {
            begin_fault(f, value, false);
        }
        return value <= 1;
    }
    for (uint32_t i = 0; i < node->field_count; i++) {
        const schema_node *field = &node->fields[i];
        const uint32_t count = get_element_count(field, in);
        if (count > field->length) {
            begin_fault(f, count, true);
            unwind_field(f, field);
            return false;
        }
        if (!check_elements(field, count, in, f)) {
            unwind_field(f, field);
            return false;
        }
    }
    return true;
}

// If the bytes end early, this marks the reader as failed but still returns true.
static bool check_elements(const schema_node *node, uint32_t count, reader *in, bounds_fault *f) {
    if (!node->has_lists && !node->has_bools) {
        get_bytes(in, (uint64_t)count * node->min_size);
        return true;
    }
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        if (!check_element(node, in, f)) {
            unwind_element(f, i);
            return false;
        }
    }
    return true;
}

instep_status schema_check(const schema *s, span encoded, instep_error *error) {
    if (encoded.size > INSTEP_MAX_STATE_BYTES) {
        return error_set(error, INSTEP_ERROR_DAMAGED, "the %s is past the limit of %u bytes",
                         s->what, INSTEP_MAX_STATE_BYTES);
    }
    reader in = reader_of(encoded);
    bounds_fault f;
    if (!check_elements(s->nodes, 1, &in, &f)) {
        return report_fault(s, &f, INSTEP_ERROR_DAMAGED, error);
    }
    if (!reader_done(&in)) {
        return error_set(error, INSTEP_ERROR_DAMAGED,
                         "the %s's %zu bytes are too %s for its fields", s->what, encoded.size,
                         in.failed ? "few" : "many");
    }
    return INSTEP_OK;
}
