// Incidents, in words.
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>

#include "cli/link_options.h"
#include "tools/instep/report/incidents.h"

const char *incident_label(incident_kind kind) {
    static const char *const labels[INCIDENT_KINDS] = {
        [INCIDENT_SEATED] = "playing", [INCIDENT_LINK_CHANGE] = "link",
        [INCIDENT_JOIN] = "joined",    [INCIDENT_LEAVE] = "left",
        [INCIDENT_LAG] = "lag",        [INCIDENT_AWAY] = "away",
        [INCIDENT_STALLS] = "stalls",  [INCIDENT_PAUSE] = "pause",
        [INCIDENT_OUTAGE] = "outage",  [INCIDENT_RESYNC] = "resync",
        [INCIDENT_DESYNC] = "desync",  [INCIDENT_ABSENCE] = "absent",
        [INCIDENT_DEATH] = "died",     [INCIDENT_HANG] = "hang",
        [INCIDENT_FAILURE] = "failure"};
    return labels[kind];
}

// Adds a clause: with a capital if it is the first, and otherwise after a semicolon.
PRINTF_LIKE(2, 3) static void add(incident_words *words, const char *format, ...) {
    size_t used = strlen(words->text);
    if (used > 0 && used + 3 < sizeof words->text) {
        used += (size_t)snprintf(words->text + used, 3, "; ");
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + used, sizeof words->text - used, format, arguments);
    va_end(arguments);
    words->text[0] = (char)toupper((unsigned char)words->text[0]);
}

static void add_link_trouble(incident_words *words, const story *s, const incident *item) {
    if (item->kind == INCIDENT_OUTAGE && item->change) {
        add(words, "its link was cut on purpose for %.1f s, timed for %g s after it connected",
            item->to_s - item->from_s, seconds_of(item->change->injected.link.outage_start_us));
    } else if (item->kind == INCIDENT_OUTAGE && item->one_sided) {
        add(words, "its link went silent, or the %s stopped", story_host(s));
    } else if (item->kind == INCIDENT_OUTAGE) {
        add(words, "its link went silent");
    }
    if (item->stalled_s >= 0.05F) {
        add(words, "its game stood still for %.1f s in all", (double)item->stalled_s);
    }
    if (item->peak_rtt_ms > 0) {
        add(words, "its round trip rose to %.0f ms, from a usual %.0f", (double)item->peak_rtt_ms,
            (double)item->usual_rtt_ms);
    }
    if (item->peak_loss > 0 && item->kind != INCIDENT_OUTAGE) {
        add(words, "up to %.0f%% of its packets were lost", (double)item->peak_loss);
    }
    if (item->peak_behind_s > 0) {
        add(words, "it fell %.1f s behind the frames that it had", (double)item->peak_behind_s);
    }
}

short_text incident_subject(const story *s, const incident *item) {
    if (item->tied || item->kind == INCIDENT_PAUSE) {
        return (short_text){"everyone"};
    }
    if (item->seat != INSTEP_NO_SEAT || item->kind == INCIDENT_DESYNC) {
        return seat_words(item->seat, item->name);
    }
    short_text host;
    snprintf(host.text, sizeof host.text, "the %s", story_host(s));
    return host;
}

static void add_desync(incident_words *words, const story *s, const incident *item) {
    if (item->tied) {
        add(words, "the players differ from tick %" PRIu64 ", and neither side is a majority",
            item->tick);
    } else {
        add(words, "its world differed from the %s's from tick %" PRIu64,
            log_reference_name(&s->log.file->header, false), item->tick);
    }
}

static void add_failure(incident_words *words, const incident *item) {
    if (!item->victim) {
        add(words, "it did not run for %.1f s, so every game stood still",
            item->to_s - item->from_s);
    } else if (item->kind == INCIDENT_DEATH) {
        add(words, "its process %s", item->victim->loss.words);
    } else {
        add(words, "its %s", failed_step_words(&item->victim->failed_step).text);
    }
    if (item->victim && item->seat == INSTEP_NO_SEAT) {
        add(words, "the match went no further");
    }
}

incident_words incident_describe(const story *s, const incident *item) {
    incident_words words = {""};
    const double length_s = item->to_s - item->from_s;
    switch (item->kind) {
    case INCIDENT_LINK_CHANGE:
        add(&words, "its injected link became: %s",
            link_describe_logged(&item->change->injected.link, item->change->injected.trace_name)
                .text);
        break;
    case INCIDENT_JOIN:
        add(&words, "it joined on tick %" PRIu64, item->tick);
        break;
    case INCIDENT_LEAVE:
        add(&words, "it left on tick %" PRIu64, item->tick);
        break;
    case INCIDENT_AWAY:
        if (length_s < 0.1) {
            add(&words, "the %s, hearing nothing, marked it away just before it came back",
                story_host(s));
        } else {
            add(&words, "the %s, hearing nothing, marked it away for %.1f s", story_host(s),
                length_s);
        }
        break;
    case INCIDENT_PAUSE:
        add(&words, "the match stood on tick %" PRIu64 " for %.1f s, paused or waiting for input",
            item->tick, length_s);
        break;
    case INCIDENT_RESYNC:
        add(&words, "it took %s world, and was in sync from tick %" PRIu64,
            donor_words(&s->log.file->header), item->tick);
        break;
    case INCIDENT_DESYNC:
        add_desync(&words, s, item);
        break;
    case INCIDENT_ABSENCE:
        add(&words, "it never played: %s", absence_reason(item->victim));
        break;
    case INCIDENT_DEATH:
    case INCIDENT_HANG:
    case INCIDENT_FAILURE:
        add_failure(&words, item);
        break;
    default:
        add_link_trouble(&words, s, item);
    }
    return words;
}
