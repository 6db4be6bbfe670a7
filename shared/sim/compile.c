// Checks a game's description of a struct, and turns it into a schema's tree.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "sim/layout.h"
#include "sim/path.h"

typedef struct compiler {
    schema *schema;
    field_path path;
    instep_error *error;
} compiler;

// Reports what is wrong with the field at the current path, and returns false.
PRINTF_LIKE(3, 4)
static bool refuse(const compiler *c, instep_status status, const char *format, ...) {
    char fault[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    error_set(c->error, status, "the game's %s%s%.200s %s", c->schema->what,
              c->path.size > 0 ? " field " : "", c->path.text, fault);
    return false;
}

// An upper bound on the nodes that `type` needs. It stops counting soon after the limit.
static void count_nodes(const instep_type *type, uint32_t depth, uint64_t *count) {
    if (!type || type->kind != INSTEP_KIND_STRUCT || !type->fields ||
        depth >= INSTEP_MAX_SCHEMA_DEPTH) {
        return;
    }
    *count += type->field_count;
    for (uint32_t i = 0; i < type->field_count && *count <= INSTEP_MAX_SCHEMA_FIELDS; i++) {
        count_nodes(type->fields[i].type ? type->fields[i].type() : NULL, depth + 1, count);
    }
}

static bool ranges_overlap(size_t a, size_t a_size, size_t b, size_t b_size) {
    return a < b + b_size && b < a + a_size;
}

static bool field_overlaps(const schema_node *field, size_t offset, size_t size) {
    return ranges_overlap(field->offset, field->length * field->stride, offset, size) ||
           (field->shape == INSTEP_SHAPE_LIST &&
            ranges_overlap(field->count_offset, COUNT_BYTES, offset, size));
}

static bool check_overlaps(const compiler *c, const schema_node *parent, const schema_node *field) {
    const bool is_list = field->shape == INSTEP_SHAPE_LIST;
    const size_t size = field->length * field->stride;
    if (is_list && ranges_overlap(field->offset, size, field->count_offset, COUNT_BYTES)) {
        return refuse(c, INSTEP_ERROR_GAME, "overlaps its own count");
    }
    for (const schema_node *earlier = parent->fields; earlier < field; earlier++) {
        if (field_overlaps(earlier, field->offset, size) ||
            (is_list && field_overlaps(earlier, field->count_offset, COUNT_BYTES))) {
            return refuse(c, INSTEP_ERROR_GAME, "overlaps the field %s", earlier->name);
        }
    }
    return true;
}

static bool lies_within(size_t offset, size_t size, size_t total) {
    return offset <= total && size <= total - offset;
}

static bool check_extent(const compiler *c, const instep_field *described, size_t stride,
                         size_t total) {
    if ((unsigned)described->shape > INSTEP_SHAPE_LIST) {
        return refuse(c, INSTEP_ERROR_GAME, "has an unknown shape, %u", (unsigned)described->shape);
    }
    if (described->length == 0 ||
        (described->shape == INSTEP_SHAPE_ONE && described->length != 1)) {
        return refuse(c, INSTEP_ERROR_GAME,
                      "has a length of %" PRIu32 "; give 1, or more for an array or list",
                      described->length);
    }
    if (described->size % described->length != 0 || described->size / described->length != stride) {
        return refuse(c, INSTEP_ERROR_GAME,
                      "has a size of %zu bytes, but is described as %" PRIu32 " of %zu bytes",
                      described->size, described->length, stride);
    }
    if (!lies_within(described->offset, described->size, total) ||
        (described->shape == INSTEP_SHAPE_LIST &&
         !lies_within(described->count_offset, COUNT_BYTES, total))) {
        return refuse(c, INSTEP_ERROR_GAME, "lies outside its struct of %zu bytes", total);
    }
    return true;
}

static bool find_key(const compiler *c, const instep_field *described, schema_node *field) {
    if (!described->key || described->key[0] == '\0') {
        return true;
    }
    if (described->shape != INSTEP_SHAPE_LIST) {
        return refuse(c, INSTEP_ERROR_GAME, "has a key, but is not a list");
    }
    field->key = field_named(field, described->key, strlen(described->key));
    if (!field->key) {
        return refuse(c, INSTEP_ERROR_GAME, "has the key \"%.64s\", which its elements lack",
                      described->key);
    }
    if (field->key->kind == INSTEP_KIND_STRUCT || field->key->shape != INSTEP_SHAPE_ONE) {
        return refuse(c, INSTEP_ERROR_GAME, "has the key \"%s\", which is not a single value",
                      described->key);
    }
    return true;
}

static bool add_type(compiler *c, const instep_type *type, schema_node *node, uint32_t depth);

static bool add_field(compiler *c, const instep_field *described, schema_node *parent,
                      uint32_t depth) {
    if (!described->name || !field_name_is_valid(described->name)) {
        return refuse(c, INSTEP_ERROR_GAME,
                      "has a field named \"%.80s\"; use a C identifier of up to %d characters",
                      described->name ? described->name : "", FIELD_MAX_NAME_BYTES);
    }
    const size_t before = path_add_name(&c->path, described->name);
    if (field_named(parent, described->name, strlen(described->name))) {
        return refuse(c, INSTEP_ERROR_GAME, "is described twice");
    }
    schema_node *field = &parent->fields[parent->field_count++];
    snprintf(field->name, sizeof field->name, "%s", described->name);
    field->shape = described->shape;
    field->length = described->length;
    field->offset = described->offset;
    field->count_offset = described->count_offset;
    const bool ok = add_type(c, described->type ? described->type() : NULL, field, depth) &&
                    check_extent(c, described, field->stride, parent->stride) &&
                    check_overlaps(c, parent, field) && find_key(c, described, field);
    path_cut(&c->path, before);
    return ok;
}

static bool add_struct(compiler *c, const instep_type *type, schema_node *node, uint32_t depth) {
    if (depth == INSTEP_MAX_SCHEMA_DEPTH) {
        return refuse(c, INSTEP_ERROR_LIMIT,
                      "nests structs past the limit of %u; does one contain itself?",
                      INSTEP_MAX_SCHEMA_DEPTH);
    }
    if (!type->fields || type->field_count == 0) {
        return refuse(c, INSTEP_ERROR_GAME, "is a struct without fields");
    }
    if (type->field_count > INSTEP_MAX_SCHEMA_FIELDS + 1 - c->schema->node_count) {
        return refuse(c, INSTEP_ERROR_LIMIT, "takes the description past the limit of %u fields",
                      INSTEP_MAX_SCHEMA_FIELDS);
    }
    node->fields = &c->schema->nodes[c->schema->node_count];
    c->schema->node_count += type->field_count;
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (!add_field(c, &type->fields[i], node, depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool add_type(compiler *c, const instep_type *type, schema_node *node, uint32_t depth) {
    if (!type) {
        return refuse(c, INSTEP_ERROR_GAME, "has no type");
    }
    node->kind = type->kind;
    node->stride = type->size;
    if (type->kind == INSTEP_KIND_STRUCT) {
        if (!add_struct(c, type, node, depth)) {
            return false;
        }
    } else if (kind_width(type->kind) == 0) {
        return refuse(c, INSTEP_ERROR_GAME, "is of an unknown kind, %u", (unsigned)type->kind);
    } else if (type->size != kind_width(type->kind)) {
        return refuse(c, INSTEP_ERROR_GAME, "has a type of %zu bytes, where its kind takes %zu",
                      type->size, kind_width(type->kind));
    }
    node_measure(node);
    return true;
}

static bool add_root(compiler *c, const instep_type *type) {
    schema_node *root = c->schema->nodes;
    if (!add_type(c, type, root, 0)) {
        return false;
    }
    if (root->min_size > INSTEP_MAX_STATE_BYTES) {
        return refuse(c, INSTEP_ERROR_LIMIT, "encodes to more than the limit of %u bytes",
                      INSTEP_MAX_STATE_BYTES);
    }
    if (root->stride >= ENCODED_SIZE_CAP) {
        return refuse(c, INSTEP_ERROR_LIMIT, "is a struct of %zu bytes, and the limit is 1 GiB",
                      root->stride);
    }
    return true;
}

schema *schema_compile(instep_describe type, const char *what, instep_error *error) {
    const instep_type *root = type ? type() : NULL;
    // The root must be a struct, so a bare scalar is wrapped in one with a single field, "value".
    const size_t size = root ? root->size : 0;
    const instep_field value = {"value", type, INSTEP_SHAPE_ONE, 1, 0, size, 0, NULL};
    const instep_type wrapped = {INSTEP_KIND_STRUCT, size, &value, 1};
    if (root && root->kind != INSTEP_KIND_STRUCT) {
        root = &wrapped;
    }
    uint64_t count = 0;
    count_nodes(root, 0, &count);
    if (count > INSTEP_MAX_SCHEMA_FIELDS) {
        count = INSTEP_MAX_SCHEMA_FIELDS; // add_struct will refuse it, naming the field
    }
    compiler c = {.schema = schema_allocate(what, (uint32_t)count + 1), .error = error};
    if (!c.schema) {
        error_no_memory(error);
    } else if (add_root(&c, root)) {
        if (schema_plan_runs(c.schema)) {
            return c.schema;
        }
        error_no_memory(error);
    }
    schema_destroy(c.schema);
    return NULL;
}
