#include "tools/instep/synctest/search.h"

#include <inttypes.h>

#include "platform/os/files.h"
#include "tools/instep/synctest/worker.h"

enum {
    ADDRESS_TRIES = 6
};

typedef struct search {
    const test_plan *plan;
    file_path folder;
    verdict verdict;
} search;

static finding try_checks(const search *s, const char *game, check_set checks, uint64_t salt) {
    worker checker = {.folder = s->folder.text, .patience_us = s->plan->patience_us};
    worker_start(&checker, game,
                 &(job){.role = ROLE_CHECKER,
                        .setup = s->plan->setup,
                        .stretch = s->verdict.stretches,
                        .checks = checks,
                        .salt = salt});
    worker_wait(&checker, NULL);
    return checker.finding;
}

// Makes `f` the verdict and returns true, unless it found nothing.
static bool adopt(search *s, check c, finding f) {
    if (f.outcome == OUTCOME_SAME) {
        finding_free(&f);
        return false;
    }
    finding_free(&s->verdict.finding);
    s->verdict.finding = f;
    s->verdict.check = c;
    return true;
}

static bool findings_agree(const finding *a, const finding *b) {
    return a->outcome == b->outcome && a->tick == b->tick &&
           span_equal(buffer_span(&a->actual), buffer_span(&b->actual));
}

// Addresses cannot be held still as the rest can, so the sign of this fault is that fresh processes
// disagree among themselves. `plain` is the finding of one without any check.
static bool addresses_matter(search *s, const finding *plain) {
    const check_set checks = s->plan->checks & check_bit(CHECK_ADDRESSES);
    for (uint64_t salt = 1; checks != 0 && salt <= ADDRESS_TRIES; salt++) {
        finding f = try_checks(s, s->plan->game, checks, salt);
        if (f.outcome != OUTCOME_SAME && !findings_agree(&f, plain)) {
            return adopt(s, CHECK_ADDRESSES, f);
        }
        const bool passed_by_luck = f.outcome != plain->outcome;
        finding_free(&f);
        if (passed_by_luck) {
            s->verdict.check = CHECK_ADDRESSES;
            return true;
        }
    }
    return false;
}

// Everything at once gave a finding: looks for one check that does so alone.
static void isolate(search *s) {
    const finding none = {0};
    const bool fails_plainly = adopt(s, CHECK_LATE_JOIN, try_checks(s, s->plan->game, 0, 0));
    const finding *plain = fails_plainly ? &s->verdict.finding : &none;
    if (plain->outcome >= OUTCOME_HANG || addresses_matter(s, plain) || fails_plainly) {
        return;
    }
    for (check c = CHECK_ADDRESSES + 1; c < OPTIONAL_CHECK_COUNT; c++) {
        if (check_is_in(s->plan->checks, c) &&
            adopt(s, c, try_checks(s, s->plan->game, check_bit(c), 0))) {
            return;
        }
    }
}

static bool stretch_passes(search *s) {
    const test_plan *plan = s->plan;
    if (adopt(s, CHECK_TOGETHER, try_checks(s, plan->game, plan->checks, 1))) {
        if (s->verdict.finding.outcome != OUTCOME_TROUBLE) {
            isolate(s);
        }
        return false;
    }
    s->verdict.join_tick = progress_read(s->folder.text, ROLE_CHECKER).tick;
    return !plan->against || !adopt(s, CHECK_AGAINST, try_checks(s, plan->against, 0, 0));
}

static void check_stretches(search *s, worker *recorder) {
    for (;; s->verdict.stretches++) {
        const file_path path = stretch_path(s->folder.text, s->verdict.stretches);
        if (!worker_wait(recorder, path.text)) {
            const bool by_bot = recorder->finding.outcome == OUTCOME_DESYNC;
            adopt(s, by_bot ? CHECK_BOT : CHECK_PLAY, recorder->finding);
            recorder->finding = (finding){0};
            return;
        }
        const uint64_t first_tick = s->verdict.join_tick;
        if (!stretch_passes(s)) {
            s->verdict.join_tick = first_tick;
            return;
        }
        remove(path.text);
        if (s->plan->shows_progress) {
            fprintf(stderr, "tick %" PRIu64 " of %" PRIu64 "\r", s->verdict.join_tick,
                    s->plan->ticks);
        }
    }
}

verdict search_for_fault(const test_plan *plan) {
    search s = {.plan = plan};
    if (folder_make_temporary(&s.folder, &s.verdict.finding.error) != INSTEP_OK) {
        s.verdict.finding.outcome = OUTCOME_TROUBLE;
        return s.verdict;
    }
    worker recorder = {.folder = s.folder.text, .patience_us = plan->patience_us};
    worker_start(&recorder, plan->game,
                 &(job){.role = ROLE_RECORDER, .setup = plan->setup, .last_tick = plan->ticks});
    check_stretches(&s, &recorder);
    worker_stop(&recorder);
    finding_free(&recorder.finding);
    folder_remove(s.folder.text);
    if (plan->shows_progress) {
        fprintf(stderr, "%50s\r", "");
    }
    return s.verdict;
}
