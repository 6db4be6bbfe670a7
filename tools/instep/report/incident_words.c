// Incidents, in words.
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

// Adds a clause, after a semicolon unless it is the first.
PRINTF_LIKE(2, 3) static void add(incident_words *words, const char *format, ...) {
    char clause[sizeof words->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(clause, sizeof clause, format, arguments);
    va_end(arguments);
    const size_t used = strlen(words->text);
    snprintf(words->text + used, sizeof words->text - used, "%s%.*s", used ? "; " : "",
             (int)(sizeof words->text - used), clause);
}

static void add_link_trouble(incident_words *words, const incident *item) {
    if (item->kind == INCIDENT_OUTAGE && item->change) {
        add(words, "Its link was cut on purpose for %.1f s", item->to_s - item->from_s);
    } else if (item->kind == INCIDENT_OUTAGE) {
        add(words, "Its link went silent");
    }
    const bool first = words->text[0] == '\0';
    if (item->stalled_s >= 0.05F) {
        add(words, "%s game stood still for %.1f s in all", first ? "Its" : "its",
            (double)item->stalled_s);
    }
    if (item->peak_rtt_ms > 0) {
        add(words, "%s round trip rose to %.0f ms, from a usual %.0f",
            words->text[0] ? "its" : "Its", (double)item->peak_rtt_ms, (double)item->usual_rtt_ms);
    }
    if (item->peak_loss > 0 && item->kind != INCIDENT_OUTAGE) {
        add(words, "%s to %.0f%% of its packets were lost", words->text[0] ? "up" : "Up",
            (double)item->peak_loss);
    }
}

incident_words incident_describe(const incident *item) {
    incident_words words = {""};
    const double length_s = item->to_s - item->from_s;
    switch (item->kind) {
    case INCIDENT_LINK_CHANGE:
        add(&words, "Its injected link became: %s",
            link_describe_logged(&item->change->injected.link, item->change->injected.trace_name)
                .text);
        break;
    case INCIDENT_JOIN:
        add(&words, "It joined on tick %" PRIu64, item->tick);
        break;
    case INCIDENT_LEAVE:
        add(&words, "It left on tick %" PRIu64, item->tick);
        break;
    case INCIDENT_AWAY:
        add(&words, "The server played on without it for %.1f s", length_s);
        break;
    case INCIDENT_PAUSE:
        add(&words, "The match stood on tick %" PRIu64 " for %.1f s, paused or waiting for input",
            item->tick, length_s);
        break;
    case INCIDENT_RESYNC:
        add(&words, "It took the server's world, and was in sync from tick %" PRIu64, item->tick);
        break;
    case INCIDENT_DESYNC:
        add(&words, "Its world differed from the server's on tick %" PRIu64, item->tick);
        break;
    default:
        add_link_trouble(&words, item);
    }
    return words;
}
