#include "tools/instep/report/story_outcomes.h"

#include <inttypes.h>
#include <stdlib.h>

// What the main log's marks say of one seat.
typedef struct seat_marks {
    const log_mark *first_desync, *last_desync;
    const log_mark *last_change; // of who sits there
} seat_marks;

static bool resynced_since(const story_player *p, uint64_t tick) {
    const size_t count = p->resyncs.size / sizeof tick;
    return count > 0 && ((const uint64_t *)(const void *)p->resyncs.data)[count - 1] >= tick;
}

static outcome outcome_in_log(const story *s, uint32_t seat, const seat_marks *marks) {
    const log_header *header = &s->log.file->header;
    const bool own = header->author == LOG_BY_CLIENT && header->seat == seat;
    outcome result = {OUTCOME_IN_SYNC, "played; reported no desync"};
    if (own && s->results.seats[seat].has_failed_step && !marks->first_desync) {
        result = outcome_of(&s->results, seat, true);
    } else if (marks->first_desync) {
        const bool repaired = resynced_since(&s->players[seat], marks->last_desync->tick);
        result.kind = repaired ? OUTCOME_REPAIRED : OUTCOME_DESYNCED;
        snprintf(result.words, sizeof result.words, "desynced at tick %" PRIu64 "%s",
                 marks->first_desync->tick, repaired ? ", repaired" : "");
    } else if (marks->last_change && marks->last_change->kind == INSTEP_EVENT_LEFT) {
        result.kind = OUTCOME_LEFT;
        snprintf(result.words, sizeof result.words, "left at tick %" PRIu64,
                 marks->last_change->tick);
    } else if (marks->last_change && marks->last_change->kind == INSTEP_EVENT_AWAY) {
        result.kind = OUTCOME_CUT_OFF;
        snprintf(result.words, sizeof result.words, "away from tick %" PRIu64 " to the end",
                 marks->last_change->tick);
    } else if (own) {
        result = (outcome){OUTCOME_IN_SYNC, "in sync to the end of this log"};
    } else if (header->author == LOG_BY_CLIENT) {
        result = (outcome){OUTCOME_ELSEWHERE, "played; this log does not know how it fared"};
    }
    return result;
}

static void collect_marks(const log_timeline *timeline, seat_marks *seats) {
    for (size_t i = 0; i < timeline->count; i++) {
        const log_mark *mark = &timeline->marks[i];
        if (mark->seat >= INSTEP_MAX_SEATS || mark->kind == INSTEP_EVENT_RESYNCED) {
            continue;
        }
        seat_marks *seat = &seats[mark->seat];
        if (mark->kind != INSTEP_EVENT_DESYNC) {
            seat->last_change = mark;
            continue;
        }
        if (!seat->first_desync) {
            seat->first_desync = mark;
        }
        seat->last_desync = mark;
    }
}

static match_verdict verdict_of_log(const story *s, const uint32_t counts[OUTCOME_KINDS]) {
    const log_timeline *timeline = &s->log.timeline;
    match_verdict verdict = {"this log records no desync"};
    const log_mark *first = timeline->marks;
    if (!s->results.started) {
        return match_verdict_of(&s->results, counts);
    }
    if (timeline->desyncs > 0) {
        while (first->kind != INSTEP_EVENT_DESYNC) {
            first++;
        }
        snprintf(verdict.words, sizeof verdict.words, "%s %s at tick %" PRIu64,
                 first->tied ? "the players" : seat_words(first->seat, first->name).text,
                 first->tied ? "differ" : "desynced", first->tick);
    }
    if (s->log.file->has_failed_step) {
        const match_verdict desync = verdict;
        snprintf(verdict.words, sizeof verdict.words, "%s, in the log of %s%s%.250s",
                 failed_step_words(&s->log.file->failed_step).text,
                 author_words(&s->log.file->header).text, timeline->desyncs > 0 ? "; " : "",
                 timeline->desyncs > 0 ? desync.words : "");
    }
    char part[64];
    if (timeline->desyncs > 1) {
        snprintf(part, sizeof part, "the first of %zu desyncs", timeline->desyncs);
        word_list_add(verdict.words, sizeof verdict.words, part);
    }
    static const outcome_kind told[] = {OUTCOME_LEFT, OUTCOME_CUT_OFF};
    for (size_t i = 0; i < sizeof told / sizeof told[0]; i++) {
        if (counts[told[i]] > 0) {
            snprintf(part, sizeof part, "%u %s", counts[told[i]], outcome_kind_words(told[i]));
            word_list_add(verdict.words, sizeof verdict.words, part);
        }
    }
    return verdict;
}

static match_verdict verdict_of_launch(const story *s, const uint32_t counts[OUTCOME_KINDS]) {
    match_verdict verdict = match_verdict_of(&s->results, counts);
    // Only the launch itself saw a process hang outside `step`. But a step that failed comes first.
    static const char lead[] = "\nVerdict: ";
    const char *saved = s->launch_table ? strstr(s->launch_table, lead) : NULL;
    if (saved && !s->results.server.has_failed_step) {
        saved += strlen(lead);
        const int length = (int)strcspn(saved, "\n");
        snprintf(verdict.words, sizeof verdict.words, "%.*s", length > 0 ? length - 1 : 0, saved);
    }
    return verdict;
}

// Whether an outcome only says that a player's world was right or wrong, which a tie leaves open.
static bool takes_a_side(outcome_kind kind) {
    return kind == OUTCOME_IN_SYNC || kind == OUTCOME_ELSEWHERE || kind == OUTCOME_DESYNCED;
}

void story_find_outcomes(story *s) {
    const log_mark *tie = s->log.timeline.first_tie;
    seat_marks *marks = or_out_of_memory(calloc(INSTEP_MAX_SEATS, sizeof *marks));
    if (s->log.timeline.count > 0) {
        collect_marks(&s->log.timeline, marks);
    }
    const bool launched = s->launch_folder.text[0] != '\0';
    uint32_t counts[OUTCOME_KINDS] = {0};
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        story_player *p = &s->players[seat];
        if (!p->present) {
            continue;
        }
        if (marks[seat].first_desync) {
            s->results.seats[seat].desynced = true;
            s->results.seats[seat].desync_tick = marks[seat].first_desync->tick;
        }
        p->outcome = launched ? outcome_of(&s->results, seat, p->local)
                              : outcome_in_log(s, seat, &marks[seat]);
        if (tie && !marks[seat].first_desync && takes_a_side(p->outcome.kind)) {
            p->outcome.kind = OUTCOME_UNKNOWN;
            snprintf(p->outcome.words, sizeof p->outcome.words,
                     "played; the players differ at tick %" PRIu64, tie->tick);
        }
        if (p->rejoined && !s->results.seats[seat].has_failed_step) {
            const size_t used = strlen(p->outcome.words);
            snprintf(p->outcome.words + used, sizeof p->outcome.words - used, ", after rejoining");
        }
        counts[p->outcome.kind]++;
        if (p->outcome.kind > s->worst) {
            s->worst = p->outcome.kind;
        }
    }
    free(marks);
    if (s->log.timeline.desyncs > 0 && s->worst < OUTCOME_REPAIRED) { // a spectator's, or a tie
        s->worst = OUTCOME_DESYNCED;
    }
    if (s->log.file->has_failed_step && s->worst < OUTCOME_FAILED) {
        s->worst = OUTCOME_FAILED;
    }
    if (!s->results.started && s->worst < OUTCOME_ABSENT) {
        s->worst = OUTCOME_ABSENT;
    }
    if (launched && outcome_of_server(&s->results).kind > s->worst) {
        s->worst = outcome_of_server(&s->results).kind;
    }
    s->verdict = launched && (!tie || s->launch_table) ? verdict_of_launch(s, counts)
                                                       : verdict_of_log(s, counts);
}
