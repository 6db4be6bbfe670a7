#include "cli/link_options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DELAY_US 10000000u
#define MAX_OUTAGE_US 86400000000u

// Each of these reads a value into one direction.
typedef instep_status (*direction_reader)(const char *text, instep_link_direction *way,
                                          instep_error *error);

static instep_status read_ms(const char *text, uint32_t parts, uint32_t *part_us,
                             instep_error *error) {
    uint64_t whole_us = 0;
    const instep_status status =
        value_duration(text, IN_MS, 0, (uint64_t)parts * MAX_DELAY_US, &whole_us, error);
    *part_us = (uint32_t)(whole_us / parts);
    return status;
}

static instep_status read_rtt(const char *text, instep_link_direction *way, instep_error *error) {
    return read_ms(text, 2, &way->delay_us, error);
}

static instep_status read_delay(const char *text, instep_link_direction *way, instep_error *error) {
    return read_ms(text, 1, &way->delay_us, error);
}

static instep_status read_jitter(const char *text, instep_link_direction *way,
                                 instep_error *error) {
    static const char sign[] = "±";
    const bool has_sign = text[0] == sign[0] && text[1] == sign[1];
    return read_ms(has_sign ? text + 2 : text, 1, &way->jitter_us, error);
}

static instep_status read_loss(const char *text, instep_link_direction *way, instep_error *error) {
    return value_percent(text, &way->loss, error);
}

static instep_status read_burst(const char *text, instep_link_direction *way, instep_error *error) {
    const bool off = value_is(text, "0");
    return value_real(text, off ? 0 : 1, 1000, &way->burst, error);
}

static instep_status read_duplicate(const char *text, instep_link_direction *way,
                                    instep_error *error) {
    return value_percent(text, &way->duplicate, error);
}

static instep_status read_rate(const char *text, instep_link_direction *way, instep_error *error) {
    uint64_t rate_bit = 0;
    const instep_status status = value_rate(text, &rate_bit, error);
    way->rate_kbit = (uint32_t)(rate_bit / 1000);
    way->rate_extra_bit = (uint32_t)(rate_bit % 1000);
    return status;
}

// And these, into the whole link.
typedef instep_status (*link_reader)(const char *text, instep_link *link, instep_error *error);

static instep_status read_profile(const char *text, instep_link *link, instep_error *error) {
    char name[65], more;
    const bool one_word = sscanf(text, " %64s %c", name, &more) == 1;
    return instep_link_profile(link, one_word ? name : text, error);
}

typedef struct loaded_trace {
    struct loaded_trace *next;
    instep_trace *trace;
    char path[];
} loaded_trace;

// Links are copied freely and point to their trace, so each is read once and kept until exit.
static loaded_trace *loaded_traces;

static instep_status read_trace(const char *text, instep_link *link, instep_error *error) {
    for (const loaded_trace *each = loaded_traces; each; each = each->next) {
        if (strcmp(each->path, text) == 0) {
            link->trace = each->trace;
            return INSTEP_OK;
        }
    }
    instep_trace *trace = instep_trace_open(text, error);
    if (!trace) {
        return INSTEP_ERROR_ARGUMENT;
    }
    const size_t path_size = strlen(text) + 1;
    loaded_trace *added = or_out_of_memory(malloc(sizeof *added + path_size));
    added->next = loaded_traces;
    link->trace = added->trace = trace;
    memcpy(added->path, text, path_size);
    loaded_traces = added;
    return INSTEP_OK;
}

static instep_status read_outage(const char *text, instep_link *link, instep_error *error) {
    char start[64];
    const char *length = value_split(text, ':', start, sizeof start);
    if (!length) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%.64s' is not START:SECONDS, such as 10:2 for 2 s from the tenth", text);
    }
    if (value_duration(start, IN_SECONDS, 0, MAX_OUTAGE_US, &link->outage_start_us, error)) {
        return INSTEP_ERROR_ARGUMENT;
    }
    return value_duration(length, IN_SECONDS, 0, MAX_OUTAGE_US, &link->outage_us, error);
}

static instep_status read_holds(const char *text, instep_link *link, instep_error *error) {
    (void)text, (void)error;
    link->outage_holds = true;
    return INSTEP_OK;
}

static instep_status read_seed(const char *text, instep_link *link, instep_error *error) {
    return value_whole(text, NULL, 0, UINT64_MAX, &link->seed, error);
}

typedef struct link_option {
    const char *name, *value_name, *help;
    link_reader whole;
    direction_reader up, down;
} link_option;

// Applied in this order, so that the particular overrides the general.
static const link_option table[] = {
    {"net", "PROFILE",
     "lan, broadband, wifi, mobile, awful, extreme or modem; the options below override it",
     read_profile, NULL, NULL},
    {"trace", "PATH",
     "replay Mahimahi files PATH.up and PATH.down, or one for both ways; other options add to it",
     read_trace, NULL, NULL},
    {"rtt", "MS", "round trip, half of it each way", NULL, read_rtt, read_rtt},
    {"jitter", "MS", "each datagram's delay varies by plus or minus this", NULL, read_jitter,
     read_jitter},
    {"loss", "PERCENT", "datagrams lost, each way", NULL, read_loss, read_loss},
    {"burst", "PACKETS", "mean length of a run of losses", NULL, read_burst, read_burst},
    {"duplicate", "PERCENT", "datagrams that arrive twice", NULL, read_duplicate, read_duplicate},
    {"rate", "KBIT", "kilobits a second, each way, behind a 500 ms queue", NULL, read_rate,
     read_rate},
    {"outage", "START:SECONDS", "nothing gets through for a while", read_outage, NULL, NULL},
    {"outage-holds", NULL, "the outage queues datagrams and releases them at once", read_holds,
     NULL, NULL},
    {"up-delay", "MS", "delay towards the server", NULL, read_delay, NULL},
    {"down-delay", "MS", "delay from the server", NULL, NULL, read_delay},
    {"up-loss", "PERCENT", "loss towards the server", NULL, read_loss, NULL},
    {"down-loss", "PERCENT", "loss from the server", NULL, NULL, read_loss},
    {"net-seed", "N", "seed of the link's randomness", read_seed, NULL, NULL},
};

enum {
    TABLE_COUNT = sizeof table / sizeof table[0]
};

static instep_status apply(const link_option *row, const char *text, instep_link *link,
                           instep_error *error) {
    const bool failed = (row->whole && row->whole(text, link, error)) ||
                        (row->up && row->up(text, &link->up, error)) ||
                        (row->down && row->down(text, &link->down, error));
    return failed ? INSTEP_ERROR_ARGUMENT : INSTEP_OK;
}

static instep_status check(const option *self, const char *text, instep_error *error) {
    instep_link scratch = instep_link_default();
    return apply(self->target, text, &scratch, error);
}

void link_options_add(options *parser) {
    const char *heading = parser->heading;
    parser->heading = "Lag and loss (values as 150, 150ms, 0.15s, 5 or 5%):";
    for (const link_option *row = table; row < table + TABLE_COUNT; row++) {
        options_custom(parser, row->name, row->value_name, check, (void *)row, row->help);
    }
    parser->heading = heading;
}

bool link_options_apply(const options *parser, instep_link *link) {
    bool impaired = false;
    for (const link_option *row = table; row < table + TABLE_COUNT; row++) {
        const char *text = options_given(parser, row->name);
        if (text) {
            apply(row, text, link, NULL);
            impaired = impaired || row->whole != read_seed;
        }
    }
    return impaired;
}
