// The incidents of processes: those that never played, died, hung or failed in `step`.
#include <math.h>
#include <stdlib.h>

#include "tools/instep/report/incidents.h"

// When a seat next changed hands or came back, after its client was lost at `from_s`.
static double end_of_loss(const story *s, uint32_t seat, double from_s) {
    for (size_t i = 0; i < s->log.timeline.count; i++) {
        const log_mark *mark = &s->log.timeline.marks[i];
        const bool ends_it = mark->kind == INSTEP_EVENT_BACK || mark->kind == INSTEP_EVENT_LEFT;
        if (mark->seat == seat && ends_it && story_time_of_tick(s, mark->tick) >= from_s) {
            return story_time_of_tick(s, mark->tick);
        }
    }
    return s->end_s;
}

// A client that is back within seconds is never marked away, but its figures take up again.
static double next_figures_s(const story_player *p, double from_s) {
    size_t count;
    const network_sample *samples = player_samples(p, &count);
    for (size_t i = 0; p->rejoined && i < count; i++) {
        if (seconds_of(samples[i].at.time_us) > from_s + 0.1) {
            return fmax(seconds_of(samples[i].at.time_us) -
                            samples[i].figures[NETWORK_PLAYED] / 1e3,
                        from_s);
        }
    }
    return INFINITY;
}

// What became of a seat's client, or of the server for INSTEP_NO_SEAT. Its `victim` is NULL if
// nothing did.
static incident loss_of(const story *s, uint32_t seat) {
    const bool seated = seat != INSTEP_NO_SEAT;
    const participant *who = seated ? &s->results.seats[seat] : &s->results.server;
    incident item = {.seat = seat, .name = seated ? s->players[seat].name : "", .victim = who};
    if (who->has_failed_step) {
        item.kind = who->failed_step.cause == STEP_HUNG ? INCIDENT_HANG : INCIDENT_FAILURE;
        item.from_s = story_time_of_tick(s, who->failed_step.tick);
    } else if (seated && absence_reason(who)) {
        item.kind = INCIDENT_ABSENCE;
        item.from_s = s->begin_s;
    } else if (who->loss.words[0]) {
        item.kind = INCIDENT_DEATH;
        item.from_s = who->loss.at_s;
    } else {
        return (incident){0};
    }
    item.from_s = item.to_s = fmin(item.from_s, s->end_s);
    if (seated) {
        item.to_s =
            fmin(end_of_loss(s, seat, item.from_s), next_figures_s(&s->players[seat], item.from_s));
    }
    return item;
}

// The server sees a lost client as a silent link, and then as a seat that is away. Those are not
// told beside their cause.
static bool follows_from(const incident *item, const incident *loss) {
    const bool is_sign =
        item->kind == INCIDENT_AWAY || (item->kind == INCIDENT_OUTAGE && !item->change);
    return loss->victim && is_sign && item->from_s > loss->from_s - 1 && item->from_s < loss->to_s;
}

void incidents_add_losses(incidents *found, const story *s) {
    incident *losses = or_out_of_memory(calloc(INSTEP_MAX_SEATS + 1, sizeof *losses));
    for (uint32_t i = 0; i <= INSTEP_MAX_SEATS; i++) {
        losses[i] = loss_of(s, i < INSTEP_MAX_SEATS ? i : INSTEP_NO_SEAT);
    }
    size_t count = found->items.size / sizeof(incident), kept = 0;
    incident *items = (incident *)(void *)found->items.data;
    for (size_t i = 0; i < count; i++) {
        if (items[i].seat >= INSTEP_MAX_SEATS || !follows_from(&items[i], &losses[items[i].seat])) {
            items[kept++] = items[i];
        }
    }
    found->items.size = kept * sizeof *items;
    for (uint32_t i = 0; i <= INSTEP_MAX_SEATS; i++) {
        if (losses[i].victim) {
            put_bytes(&found->items, &losses[i], sizeof(incident));
        }
    }
    free(losses);
    const stoppage *stoppages = story_stoppages(s, &count);
    for (size_t i = 0; i < count; i++) {
        const incident hang = {INCIDENT_HANG, INSTEP_NO_SEAT, stoppages[i].from_s,
                               stoppages[i].to_s, .name = ""};
        put_bytes(&found->items, &hang, sizeof hang);
    }
    if (found->items.failed) {
        or_out_of_memory(NULL);
    }
}
