// Describing a link: defaults and profiles.

#include <instep/link.h>

#include "base/error.h"
#include "base/text.h"

typedef struct profile {
    const char *name;
    uint32_t round_trip_us, jitter_us;
    double loss;
    uint32_t rate_bit;
} profile;

static const profile profiles[] = {
    {"lan", 2000, 0, 0, 0},
    {"broadband", 40000, 4000, 0.005, 0},
    {"wifi", 80000, 20000, 0.02, 0},
    {"mobile", 150000, 30000, 0.05, 0},
    {"awful", 300000, 50000, 0.25, 0},
    {"extreme", 2000000, 0, 0.25, 0},
    {"modem", 100000, 0, 0, 28800},
};

enum {
    PROFILE_COUNT = sizeof profiles / sizeof profiles[0]
};

void instep_link_init(instep_link *link, size_t size) {
    const instep_link perfect = {.queue_us = 500000, .seed = 1};
    config_offer(link, size, &perfect, sizeof perfect);
}

instep_status instep_link_profile(instep_link *link, const char *name, instep_error *error) {
    for (size_t i = 0; name && i < PROFILE_COUNT; i++) {
        if (text_equal_any_case(name, profiles[i].name)) {
            link->up = link->down = (instep_link_direction){
                .delay_us = profiles[i].round_trip_us / 2,
                .jitter_us = profiles[i].jitter_us,
                .loss = profiles[i].loss,
                .rate_kbit = profiles[i].rate_bit / 1000,
                .rate_extra_bit = profiles[i].rate_bit % 1000,
            };
            return INSTEP_OK;
        }
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT,
                     "there is no link profile called '%.64s'; choose lan, broadband, wifi, "
                     "mobile, awful, extreme or modem",
                     name ? name : "");
}

// Programs step through these as a scale of lag and loss, on which a narrow link has no place.
const char *instep_link_profile_name(uint32_t index) {
    return index < PROFILE_COUNT && profiles[index].rate_bit == 0 ? profiles[index].name : NULL;
}
