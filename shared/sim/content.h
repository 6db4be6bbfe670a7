// The data that everyone in a match must have the same copy of, as names and hashes. The hashes
// catch mistakes. They need not resist forgery, since a client could claim any hash.
#ifndef SIM_CONTENT_H
#define SIM_CONTENT_H

#include <instep/game.h>
#include <instep/storage.h>

#include "base/bytes.h"

enum {
    CONTENT_MAX_NAME_BYTES = 255
};

typedef struct content_item {
    char name[CONTENT_MAX_NAME_BYTES + 1];
    uint64_t size, hash;
    uint64_t path_hash; // tells one file named twice from two with one name; 0 if it is no file
} content_item;

// Starts from zero.
typedef struct content_list {
    content_item *items; // in the order of their names, which all differ
    uint32_t count;
} content_list;

// Such as instep_source_file.
typedef instep_status (*file_opener)(const char *path, instep_source *source, instep_error *error);

// Hashes what a game or a config names, and adds it. A path that the list has already counts once.
instep_status content_add(content_list *list, const instep_content *named, size_t count,
                          file_opener open, instep_error *error);
// Adds all of another list.
instep_status content_merge(content_list *list, const content_list *more, instep_error *error);
void content_free(content_list *list);

// Stands for the whole list; 0 for an empty one.
uint64_t content_digest(const content_list *list);
// Fails with INSTEP_ERROR_OTHER_GAME, naming the first file that differs or that one side lacks.
// `us` and `them` are as for identity_compare.
instep_status content_compare(const content_list *ours, const char *us, const content_list *theirs,
                              const char *them, instep_error *error);

void content_put(buffer *out, const content_list *list);
// Reads untrusted bytes into an empty list, which must be freed whatever the result.
instep_status content_get(reader *in, content_list *list, instep_error *error);

#endif
