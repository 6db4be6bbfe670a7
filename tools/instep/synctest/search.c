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
    worker checker = {.folder = s->folder.text, .timeout_us = s->plan->timeout_us};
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
static bool keep_if_fault(search *s, check c, finding f) {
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

// Unlike the clock or rand(), addresses cannot be made the same in every process. So a game that
// depends on them shows as fresh processes that disagree with each other. `plain` is the finding of
// a process that ran with no check.
static bool addresses_matter(search *s, const finding *plain) {
    const check_set checks = s->plan->checks & check_bit(CHECK_ADDRESSES);
    for (uint64_t salt = 1; checks != 0 && salt <= ADDRESS_TRIES; salt++) {
        finding f = try_checks(s, s->plan->game, checks, salt);
        if (f.outcome != OUTCOME_SAME && !findings_agree(&f, plain)) {
            return keep_if_fault(s, CHECK_ADDRESSES, f);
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

// All the checks together gave a finding. This looks for a single check that gives one too.
static void isolate_cause(search *s) {
    const finding none = {0};
    const bool fails_plainly =
        keep_if_fault(s, CHECK_LATE_JOIN, try_checks(s, s->plan->game, 0, 0));
    const finding *plain = fails_plainly ? &s->verdict.finding : &none;
    if (plain->outcome >= OUTCOME_HANG || addresses_matter(s, plain) || fails_plainly) {
        return;
    }
    for (check c = CHECK_ADDRESSES + 1; c < OPTIONAL_CHECK_COUNT; c++) {
        if (check_is_in(s->plan->checks, c) &&
            keep_if_fault(s, c, try_checks(s, s->plan->game, check_bit(c), 0))) {
            return;
        }
    }
}

static bool stretch_passes(search *s) {
    const test_plan *plan = s->plan;
    if (keep_if_fault(s, CHECK_TOGETHER, try_checks(s, plan->game, plan->checks, 1))) {
        if (s->verdict.finding.outcome != OUTCOME_CANNOT_RUN) {
            isolate_cause(s);
        }
        return false;
    }
    s->verdict.join_tick = progress_read(s->folder.text, ROLE_CHECKER).tick;
    return !plan->against || !keep_if_fault(s, CHECK_AGAINST, try_checks(s, plan->against, 0, 0));
}

static void check_stretches(search *s, worker *reference) {
    for (;; s->verdict.stretches++) {
        const file_path path = stretch_path(s->folder.text, s->verdict.stretches);
        if (!worker_wait(reference, path.text)) {
            const bool by_bot = reference->finding.outcome == OUTCOME_DESYNC;
            keep_if_fault(s, by_bot ? CHECK_BOT : CHECK_PLAY, reference->finding);
            reference->finding = (finding){0};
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
        s.verdict.finding.outcome = OUTCOME_CANNOT_RUN;
        return s.verdict;
    }
    worker reference = {.folder = s.folder.text, .timeout_us = plan->timeout_us};
    worker_start(&reference, plan->game,
                 &(job){.role = ROLE_REFERENCE, .setup = plan->setup, .last_tick = plan->ticks});
    check_stretches(&s, &reference);
    worker_stop(&reference);
    finding_free(&reference.finding);
    folder_remove(s.folder.text);
    if (plan->shows_progress) {
        fprintf(stderr, "%50s\r", "");
    }
    return s.verdict;
}
