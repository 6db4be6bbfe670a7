// Describing a link: defaults and profiles.
#include <ctype.h>

#include <instep/link.h>

#include "base/error.h"

typedef struct profile {
    const char *name;
    uint32_t round_trip_us, jitter_us;
    double loss;
} profile;

static const profile profiles[] = {
    {"lan", 2000, 0, 0},
    {"broadband", 40000, 4000, 0.005},
    {"wifi", 80000, 20000, 0.02},
    {"mobile", 150000, 30000, 0.05},
    {"awful", 300000, 50000, 0.25},
    {"extreme", 2000000, 0, 0.25},
};

enum {
    PROFILE_COUNT = sizeof profiles / sizeof profiles[0]
};

void instep_link_init(instep_link *link, size_t size) {
    const instep_link perfect = {.queue_us = 500000, .seed = 1};
    config_offer(link, size, &perfect, sizeof perfect);
}

static bool is_named(const char *typed, const char *name) {
    for (; *name; typed++, name++) {
        if (tolower((unsigned char)*typed) != *name) {
            return false;
        }
    }
    return *typed == '\0';
}

instep_status instep_link_profile(instep_link *link, const char *name, instep_error *error) {
    for (size_t i = 0; name && i < PROFILE_COUNT; i++) {
        if (is_named(name, profiles[i].name)) {
            link->up = link->down = (instep_link_direction){
                .delay_us = profiles[i].round_trip_us / 2,
                .jitter_us = profiles[i].jitter_us,
                .loss = profiles[i].loss,
            };
            return INSTEP_OK;
        }
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT,
                     "there is no link profile called '%.64s'; choose lan, broadband, wifi, "
                     "mobile, awful or extreme",
                     name ? name : "");
}

const char *instep_link_profile_name(uint32_t index) {
    return index < PROFILE_COUNT ? profiles[index].name : NULL;
}
