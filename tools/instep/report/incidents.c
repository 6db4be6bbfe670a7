#include "tools/instep/report/incidents.h"

#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"

// What makes a second a troubled one.
#define LEAST_STALLED_S 0.1
#define LEAST_RTT_FACTOR 2.0F // times the player's median, and also...
#define LEAST_RTT_RISE_MS 100 // ...this much above it
#define LEAST_LOSS_RISE 20    // percent above the player's mean
#define LEAST_BEHIND_S 1      // of frames waiting to be stepped

static void add(incidents *found, incident item) {
    put_bytes(&found->items, &item, sizeof item);
    if (found->items.failed) {
        or_out_of_memory(NULL);
    }
}

static incident *items_of(const incidents *found, size_t *count) {
    *count = found->items.size / sizeof(incident);
    return (incident *)(void *)found->items.data;
}

// Seats ----------------------------------------------------------------------------------------

// When a seat was taken and when its player went away, each NAN unless that is so now.
typedef struct seat_times {
    double seated_s, away_s;
    bool marked;
} seat_times;

static void end_span(incidents *found, incident item, incident_kind kind, double *since_s) {
    if (!isnan(*since_s)) {
        item.kind = kind;
        item.from_s = *since_s;
        add(found, item);
        *since_s = NAN;
    }
}

// The tick until which a desync lasted, as far as the player's own log tells.
static uint64_t desync_end(const story_player *p, uint64_t tick) {
    const uint64_t *resyncs = (const uint64_t *)(const void *)p->resyncs.data;
    for (size_t i = 0; i < p->resyncs.size / sizeof *resyncs; i++) {
        if (resyncs[i] >= tick) {
            return resyncs[i];
        }
    }
    return max_u64(p->own_last_tick, tick);
}

static void follow_mark(incidents *found, const story *s, const log_mark *mark, seat_times *seat) {
    const double at_s = story_time_of_tick(s, mark->tick);
    incident item = {
        .seat = mark->seat, .from_s = at_s, .to_s = at_s, .tick = mark->tick, .name = mark->name};
    if (mark->kind == INSTEP_EVENT_DESYNC) {
        item.kind = INCIDENT_DESYNC;
        item.tied = mark->tied;
        if (seat) {
            item.to_s = story_time_of_tick(s, desync_end(&s->players[mark->seat], mark->tick));
        }
        add(found, item);
        return;
    }
    if (!seat || mark->kind == INSTEP_EVENT_RESYNCED) {
        return;
    }
    if (!seat->marked && mark->kind == INSTEP_EVENT_JOINED) {
        seat->seated_s = NAN;
    }
    seat->marked = true;
    end_span(found, item, INCIDENT_AWAY, &seat->away_s);
    if (mark->kind == INSTEP_EVENT_AWAY) {
        seat->away_s = at_s;
    } else if (mark->kind == INSTEP_EVENT_LEFT) {
        end_span(found, item, INCIDENT_SEATED, &seat->seated_s);
        item.kind = INCIDENT_LEAVE;
        add(found, item);
    } else if (mark->kind == INSTEP_EVENT_JOINED) {
        seat->seated_s = at_s;
        item.kind = INCIDENT_JOIN;
        if (mark->tick > 1) { // those who start the match are no news
            add(found, item);
        }
    }
}

static void find_seat_changes(incidents *found, const story *s) {
    seat_times *seats = or_out_of_memory(calloc(INSTEP_MAX_SEATS, sizeof *seats));
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        seats[seat] = (seat_times){
            s->players[seat].present && s->results.started ? s->begin_s : NAN, NAN, false};
    }
    for (size_t i = 0; i < s->log.timeline.count; i++) {
        const log_mark *mark = &s->log.timeline.marks[i];
        follow_mark(found, s, mark, mark->seat < INSTEP_MAX_SEATS ? &seats[mark->seat] : NULL);
    }
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        const incident last = {.seat = seat, .to_s = s->end_s, .name = s->players[seat].name};
        end_span(found, last, INCIDENT_SEATED, &seats[seat].seated_s);
        end_span(found, last, INCIDENT_AWAY, &seats[seat].away_s);
    }
    free(seats);
}

static void find_resyncs(incidents *found, const story *s, uint32_t seat) {
    const story_player *p = &s->players[seat];
    const uint64_t *ticks = (const uint64_t *)(const void *)p->resyncs.data;
    for (size_t i = 0; i < p->resyncs.size / sizeof *ticks; i++) {
        const double at_s = story_time_of_tick(s, ticks[i]);
        add(found, (incident){INCIDENT_RESYNC, seat, at_s, at_s, ticks[i], .name = p->name});
    }
}

static bool is_stoppage(const story *s, double from_s, double to_s) {
    size_t count;
    const stoppage *stoppages = story_stoppages(s, &count);
    for (size_t i = 0; i < count; i++) {
        if (fabs(stoppages[i].from_s - from_s) < 1.5 && fabs(stoppages[i].to_s - to_s) < 1.5) {
            return true;
        }
    }
    return false;
}

// Runs of seconds in which the server sealed no frame.
static void find_pauses(incidents *found, const story *s) {
    size_t count;
    const network_moment *moments = network_moments(&s->history, &count);
    for (size_t first = 0, next; first < count; first = next) {
        const uint64_t tick = moments[first].tick;
        for (next = first + 1; next < count && moments[next].tick == tick;) {
            next++;
        }
        const double from_s = story_time_of_tick(s, tick);
        double to_s = seconds_of(moments[next - 1].time_us);
        if (next < count) { // play took up again in time to make the next sample's ticks
            const double played_s = (double)(moments[next].tick - tick) / story_tick_rate(s);
            to_s = fmax(to_s, seconds_of(moments[next].time_us) - played_s);
        }
        if (fmin(to_s, s->end_s) - from_s > 0.5 + 1.0 / story_tick_rate(s) &&
            !is_stoppage(s, from_s, to_s)) {
            add(found, (incident){INCIDENT_PAUSE, INSTEP_NO_SEAT, from_s, to_s, tick, .name = ""});
        }
    }
}

// Links ----------------------------------------------------------------------------------------

static void find_injections(incidents *found, const story *s, uint32_t seat) {
    const story_player *p = &s->players[seat];
    size_t count;
    const link_change *changes = player_link_changes(p, &count);
    for (size_t i = 0; i < count; i++) {
        const instep_link *link = &changes[i].injected.link;
        const double at_s = seconds_of(changes[i].at.time_us);
        if (i > 0) {
            add(found, (incident){INCIDENT_LINK_CHANGE, seat, at_s, at_s, 0, p->name,
                                  .change = &changes[i]});
        }
        const double start_s =
            (double)changes[i].began_us / 1e6 + seconds_of(link->outage_start_us);
        const double until_s = i + 1 < count ? seconds_of(changes[i + 1].at.time_us) : s->end_s;
        const double from_s = fmax(start_s, i > 0 ? at_s : s->begin_s);
        const double to_s = fmin(start_s + seconds_of(link->outage_us), until_s);
        if (to_s > from_s) {
            add(found,
                (incident){INCIDENT_OUTAGE, seat, from_s, to_s, 0, p->name, .change = &changes[i]});
        }
    }
}

static int by_value(const void *left, const void *right) {
    const float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static float median_rtt_ms(const network_sample *samples, size_t count) {
    float *values = or_out_of_memory(calloc(count, sizeof *values));
    for (size_t i = 0; i < count; i++) {
        values[i] = samples[i].figures[NETWORK_RTT];
    }
    qsort(values, count, sizeof *values, by_value);
    const float median = values[count / 2];
    free(values);
    return median;
}

// Adds one second to a spell of trouble, and returns false if there was none in it.
static bool add_trouble(incident *spell, const story *s, const network_sample *sample) {
    const story_player *p = &s->players[spell->seat];
    const float *figures = sample->figures;
    const float stalled_s = figures[NETWORK_STALLS] / (float)story_tick_rate(s);
    const float rtt_ms = figures[NETWORK_RTT];
    const float loss = fmaxf(figures[NETWORK_LOSS_UP], figures[NETWORK_LOSS_DOWN]);
    const double usual_loss = fmax(p->overall[NETWORK_LOSS_UP], p->overall[NETWORK_LOSS_DOWN]);
    const bool silent = network_sample_is_silent(sample, player_author(p));
    const bool stalled = stalled_s >= LEAST_STALLED_S;
    const bool slow = rtt_ms > spell->usual_rtt_ms * LEAST_RTT_FACTOR &&
                      rtt_ms > spell->usual_rtt_ms + LEAST_RTT_RISE_MS;
    const bool lossy = loss > usual_loss + LEAST_LOSS_RISE;
    const float behind_s = figures[NETWORK_BUFFERED] / (float)story_tick_rate(s);
    const bool behind = behind_s > LEAST_BEHIND_S;
    if (!silent && !stalled && !slow && !lossy && !behind) {
        return false;
    }
    if (silent) {
        spell->kind = INCIDENT_OUTAGE;
    } else if (stalled && spell->kind == INCIDENT_LAG) {
        spell->kind = INCIDENT_STALLS;
    }
    spell->stalled_s += stalled_s;
    spell->peak_rtt_ms = fmaxf(spell->peak_rtt_ms, slow ? rtt_ms : 0);
    spell->peak_loss = fmaxf(spell->peak_loss, lossy ? loss : 0);
    spell->peak_behind_s = fmaxf(spell->peak_behind_s, behind ? behind_s : 0);
    spell->to_s = seconds_of(sample->at.time_us);
    if (isnan(spell->from_s)) {
        spell->from_s = fmax(spell->to_s - figures[NETWORK_PLAYED] / 1e3, s->begin_s);
    }
    return true;
}

// The trouble that an injected outage caused is told with that outage, whose times are exact. The
// seat's injections are the incidents from `first` up to `end`.
static void add_spell(incidents *found, const incident *spell, size_t first, size_t end) {
    size_t count;
    incident *items = items_of(found, &count);
    for (size_t i = first; i < end; i++) {
        if (items[i].kind == INCIDENT_OUTAGE && items[i].from_s < spell->to_s &&
            spell->from_s < items[i].to_s && spell->to_s < items[i].to_s + 5 &&
            spell->from_s > items[i].from_s - 2) {
            items[i].stalled_s += spell->stalled_s;
            return;
        }
    }
    add(found, *spell);
}

static void find_link_trouble(incidents *found, const story *s, uint32_t seat) {
    size_t first, end, count;
    items_of(found, &first);
    find_injections(found, s, seat);
    items_of(found, &end);
    const network_sample *samples = player_samples(&s->players[seat], &count);
    if (count == 0) {
        return;
    }
    const incident none = {INCIDENT_LAG,
                           seat,
                           NAN,
                           .name = s->players[seat].name,
                           .one_sided = s->log.file->header.author == LOG_BY_CLIENT,
                           .usual_rtt_ms = median_rtt_ms(samples, count)};
    incident spell = none;
    for (size_t i = 0; i <= count; i++) {
        if ((i == count || !add_trouble(&spell, s, &samples[i])) && !isnan(spell.from_s)) {
            add_spell(found, &spell, first, end);
            spell = none;
        }
    }
}

// Lists ----------------------------------------------------------------------------------------

static int by_time(const incident *a, const incident *b) {
    if (a->from_s != b->from_s) {
        return a->from_s < b->from_s ? -1 : 1;
    }
    return (a->kind < b->kind) - (a->kind > b->kind);
}

static int by_seat_and_time(const void *left, const void *right) {
    const incident *a = left, *b = right;
    if (a->seat != b->seat) {
        return a->seat < b->seat ? -1 : 1;
    }
    return by_time(a, b);
}

void incidents_find(incidents *found, const story *s) {
    *found = (incidents){0};
    or_out_of_memory(buffer_extend(&found->items, 0));
    find_seat_changes(found, s);
    if (s->log.file->header.author == LOG_BY_SERVER) {
        find_pauses(found, s);
    }
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        find_resyncs(found, s, seat);
        find_link_trouble(found, s, seat);
    }
    incidents_add_losses(found, s);
    size_t count, next = 0;
    incident *items = items_of(found, &count);
    qsort(items, count, sizeof *items, by_seat_and_time);
    for (uint32_t seat = 0; seat <= INSTEP_MAX_SEATS; seat++) {
        found->starts[seat] = next;
        while (next < count && items[next].seat == seat) {
            next++;
        }
    }
    found->starts[INSTEP_MAX_SEATS + 1] = count;
}

void incidents_free(incidents *found) {
    buffer_free(&found->items);
}

incident_list incidents_all(const incidents *found) {
    incident_list list;
    list.items = items_of(found, &list.count);
    return list;
}

incident_list incidents_of_seat(const incidents *found, uint32_t seat) {
    const size_t *start = &found->starts[seat < INSTEP_MAX_SEATS ? seat : INSTEP_MAX_SEATS];
    return (incident_list){incidents_all(found).items + start[0], start[1] - start[0]};
}

double incident_weight(const incident *item) {
    const double size = item->stalled_s > 0 ? item->stalled_s : item->to_s - item->from_s;
    return (double)item->kind + size / (size + 1);
}

size_t incidents_choose(incident_list list, size_t most, const incident **chosen,
                        size_t *left_out) {
    size_t count = 0;
    *left_out = 0;
    // Keep the heaviest so far, in order of weight.
    for (size_t i = 0; i < list.count; i++) {
        const incident *item = &list.items[i];
        if (item->kind == INCIDENT_SEATED) {
            continue;
        }
        *left_out += count == most;
        size_t place = count < most ? count++ : most;
        for (; place > 0 && incident_weight(chosen[place - 1]) < incident_weight(item); place--) {
            if (place < most) {
                chosen[place] = chosen[place - 1];
            }
        }
        if (place < most) {
            chosen[place] = item;
        }
    }
    for (size_t i = 1; i < count; i++) {
        const incident *item = chosen[i];
        size_t place = i;
        for (; place > 0 && by_time(chosen[place - 1], item) > 0; place--) {
            chosen[place] = chosen[place - 1];
        }
        chosen[place] = item;
    }
    return count;
}
