// A list in order of age, from which any item can be taken at once.
#ifndef SERVER_CORE_ROOM_AGE_LIST_H
#define SERVER_CORE_ROOM_AGE_LIST_H

#include <stddef.h>
#include <stdint.h>

// Make it the first member of the item.
typedef struct age_link {
    struct age_link *older, *newer;
    int64_t since_us;
} age_link;

// Starts from zero.
typedef struct age_list {
    age_link *oldest, *newest;
    uint32_t count;
} age_list;

static inline void age_list_add(age_list *list, age_link *link, int64_t now_us) {
    *link = (age_link){.older = list->newest, .since_us = now_us};
    *(list->newest ? &list->newest->newer : &list->oldest) = link;
    list->newest = link;
    list->count++;
}

static inline void age_list_remove(age_list *list, const age_link *link) {
    *(link == list->oldest ? &list->oldest : &link->older->newer) = link->newer;
    *(link == list->newest ? &list->newest : &link->newer->older) = link->older;
    list->count--;
}

// The oldest item, if it dates from before `cutoff_us` or the list has over `most`. Otherwise NULL.
static inline void *age_list_overdue(const age_list *list, int64_t cutoff_us, uint32_t most) {
    age_link *oldest = list->oldest;
    return oldest && (oldest->since_us < cutoff_us || list->count > most) ? oldest : NULL;
}

#endif
