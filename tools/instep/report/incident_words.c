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
        [INCIDENT_DESYNC] = "desync"};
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

static void add_link_trouble(incident_words *words, const incident *item) {
    if (item->kind == INCIDENT_OUTAGE && item->change) {
        add(words, "its link was cut on purpose for %.1f s, timed for %g s after it connected",
            item->to_s - item->from_s, seconds_of(item->change->injected.link.outage_start_us));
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

incident_words incident_describe(const incident *item) {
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
            add(&words, "the server, hearing nothing, marked it away just before it came back");
        } else {
            add(&words, "the server, hearing nothing, marked it away for %.1f s", length_s);
        }
        break;
    case INCIDENT_PAUSE:
        add(&words, "the match stood on tick %" PRIu64 " for %.1f s, paused or waiting for input",
            item->tick, length_s);
        break;
    case INCIDENT_RESYNC:
        add(&words, "it took the server's world, and was in sync from tick %" PRIu64, item->tick);
        break;
    case INCIDENT_DESYNC:
        add(&words, "its world differed from the server's from tick %" PRIu64, item->tick);
        break;
    default:
        add_link_trouble(&words, item);
    }
    return words;
}
