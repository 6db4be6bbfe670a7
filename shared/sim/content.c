#include "sim/content.h"

#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "sim/schema.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    READ_BYTES = 256 * 1024
};

static span span_of(const char *text) {
    return (span){(const uint8_t *)text, strlen(text)};
}

static const content_item *find_name(const content_list *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

// Making a list -------------------------------------------------------------------------------

static instep_status insert(content_list *list, const content_item *item, instep_error *error) {
    const content_item *namesake = find_name(list, item->name);
    if (namesake && item->path_hash != 0 && namesake->path_hash == item->path_hash) {
        return INSTEP_OK;
    }
    if (namesake) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "two pieces of content are called %s; content is known by its name "
                         "without the folder, so give it once, or rename one",
                         item->name);
    }
    if (list->count == INSTEP_MAX_CONTENT) {
        return error_set(error, INSTEP_ERROR_LIMIT,
                         "%s takes the content past the limit of %u files; name an archive of them",
                         item->name, INSTEP_MAX_CONTENT);
    }
    content_item *items = memory_resize(list->items, (list->count + 1) * sizeof *items);
    if (!items) {
        return error_no_memory(error);
    }
    list->items = items;
    uint32_t place = list->count++;
    for (; place > 0 && strcmp(items[place - 1].name, item->name) > 0; place--) {
        items[place] = items[place - 1];
    }
    items[place] = *item;
    return INSTEP_OK;
}

static instep_status hash_source(const instep_source *source, const char *path, uint64_t *hash,
                                 instep_error *error) {
    uint8_t *block = memory_allocate(READ_BYTES, 1);
    if (!block) {
        return error_no_memory(error);
    }
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    instep_status status = INSTEP_OK;
    for (uint64_t done = 0; status == INSTEP_OK && done < source->size; done += READ_BYTES) {
        const size_t size = (size_t)min_u64(source->size - done, READ_BYTES);
        if (source->read(source->user, done, block, size)) {
            XXH3_64bits_update(&state, block, size);
        } else {
            status = error_set(error, INSTEP_ERROR_FILE,
                               "content: cannot read %s at byte offset %" PRIu64, path, done);
        }
    }
    *hash = XXH3_64bits_digest(&state);
    memory_free(block);
    return status;
}

static instep_status hash_file(const char *path, file_opener open, content_item *item,
                               instep_error *error) {
    instep_source source;
    instep_error cause;
    if (open(path, &source, &cause) != INSTEP_OK) {
        return error_set(error, cause.status, "content: %s", cause.message);
    }
    item->size = source.size;
    item->path_hash = hash_bytes(span_of(path));
    const instep_status status = hash_source(&source, path, &item->hash, error);
    if (source.close) {
        source.close(source.user);
    }
    return status;
}

// Both kinds of slash count on every system, so that one path gives everyone the same name.
static instep_status take_name(const char *path, content_item *item, instep_error *error) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    const span text = span_of(name);
    if (text.size == 0 || text.size > CONTENT_MAX_NAME_BYTES || !text_is_plain(text)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "the content \"%.300s\" must end in a name of 1 to %d bytes of UTF-8, "
                         "without control characters",
                         path, CONTENT_MAX_NAME_BYTES);
    }
    memcpy(item->name, text.data, text.size);
    return INSTEP_OK;
}

static instep_status add_one(content_list *list, const instep_content *named, file_opener open,
                             instep_error *error) {
    if (!named->path || !named->path[0]) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "a piece of content has no path");
    }
    content_item item = {.size = named->size};
    instep_status status = INSTEP_OK;
    if (named->data) {
        item.hash = hash_bytes((span){named->data, named->size});
    } else {
        status = hash_file(named->path, open, &item, error);
    }
    if (status == INSTEP_OK) {
        status = take_name(named->path, &item, error);
    }
    return status == INSTEP_OK ? insert(list, &item, error) : status;
}

instep_status content_add(content_list *list, const instep_content *named, size_t count,
                          file_opener open, instep_error *error) {
    if (count > 0 && !named) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "there is a content_count but no content");
    }
    if (count > INSTEP_MAX_CONTENT) {
        return error_set(error, INSTEP_ERROR_LIMIT,
                         "a content_count of %zu is past the limit of %u", count,
                         INSTEP_MAX_CONTENT);
    }
    instep_status status = INSTEP_OK;
    for (size_t i = 0; status == INSTEP_OK && i < count; i++) {
        status = add_one(list, &named[i], open, error);
    }
    return status;
}

instep_status content_merge(content_list *list, const content_list *more, instep_error *error) {
    instep_status status = INSTEP_OK;
    for (uint32_t i = 0; status == INSTEP_OK && i < more->count; i++) {
        status = insert(list, &more->items[i], error);
    }
    return status;
}

void content_free(content_list *list) {
    memory_free(list->items);
    *list = (content_list){0};
}

// Comparing -----------------------------------------------------------------------------------

static void put_item(buffer *out, const content_item *item) {
    put_text(out, item->name);
    put_varint(out, item->size);
    put_uint(out, item->hash, 8);
}

uint64_t content_digest(const content_list *list) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        uint8_t room[sizeof digest + sizeof(content_item)];
        buffer bytes = {.data = room, .capacity = sizeof room};
        put_uint(&bytes, digest, sizeof digest);
        put_item(&bytes, &list->items[i]);
        digest = hash_bytes(buffer_span(&bytes));
    }
    return digest;
}

static bool same_bytes(const content_item *a, const content_item *b) {
    return a->size == b->size && a->hash == b->hash;
}

static instep_status refuse_copy(const content_item *ours, const char *us,
                                 const content_item *theirs, const char *them,
                                 instep_error *error) {
    return error_set(error, INSTEP_ERROR_OTHER_GAME,
                     "%s has another copy of %s than %s: %" PRIu64 " bytes with hash %016" PRIx64
                     ", not %" PRIu64 " with %016" PRIx64,
                     us, ours->name, them, ours->size, ours->hash, theirs->size, theirs->hash);
}

// Fails for the first item of `owned` whose name is not in `other`.
static instep_status refuse_extra(const content_list *owned, const char *owner,
                                  const content_list *other, const char *other_side,
                                  instep_error *error) {
    for (uint32_t i = 0; i < owned->count; i++) {
        const content_item *item = &owned->items[i];
        if (find_name(other, item->name)) {
            continue;
        }
        for (uint32_t k = 0; k < other->count; k++) {
            if (same_bytes(item, &other->items[k]) && !find_name(owned, other->items[k].name)) {
                return error_set(error, INSTEP_ERROR_OTHER_GAME,
                                 "%s has the content %.180s, which %s calls %.180s; rename it",
                                 owner, item->name, other_side, other->items[k].name);
            }
        }
        return error_set(error, INSTEP_ERROR_OTHER_GAME,
                         "%s has the content %s, which %s lacks; both must name the same files "
                         "(--content PATH)",
                         owner, item->name, other_side);
    }
    return INSTEP_OK;
}

instep_status content_compare(const content_list *ours, const char *us, const content_list *theirs,
                              const char *them, instep_error *error) {
    for (uint32_t i = 0; i < ours->count; i++) {
        const content_item *namesake = find_name(theirs, ours->items[i].name);
        if (namesake && !same_bytes(&ours->items[i], namesake)) {
            return refuse_copy(&ours->items[i], us, namesake, them, error);
        }
    }
    const instep_status status = refuse_extra(theirs, them, ours, us, error);
    return status == INSTEP_OK ? refuse_extra(ours, us, theirs, them, error) : status;
}

// Bytes ---------------------------------------------------------------------------------------

void content_put(buffer *out, const content_list *list) {
    put_varint(out, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        put_item(out, &list->items[i]);
    }
}

instep_status content_get(reader *in, content_list *list, instep_error *error) {
    const uint32_t count = get_bounded(in, INSTEP_MAX_CONTENT);
    if (count > 0 && !(list->items = memory_allocate(count, sizeof *list->items))) {
        return error_no_memory(error);
    }
    for (; !in->failed && list->count < count; list->count++) {
        content_item *item = &list->items[list->count];
        get_text(in, item->name, sizeof item->name);
        item->size = get_varint(in);
        item->hash = get_uint(in, 8);
        if (strcmp(list->count > 0 ? item[-1].name : "", item->name) >= 0) {
            reader_fail(in);
        }
    }
    return in->failed ? error_set(error, INSTEP_ERROR_DAMAGED, "a list of content is damaged")
                      : INSTEP_OK;
}
