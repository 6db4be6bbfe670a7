#include "tools/instep/desync/reasons.h"

#include <stdarg.h>

#include "tools/instep/desync/rerun.h"

PRINTF_LIKE(2, 3) static void add(paragraph *p, const char *format, ...) {
    const size_t size = strlen(p->text);
    va_list values;
    va_start(values, format);
    vsnprintf(p->text + size, sizeof p->text - size, format, values);
    va_end(values);
}

const char *why_no_rerun(const inquiry *q) {
    const opened_log *log = &q->logs[0];
    if (!log->rules) {
        return log->no_game.message;
    }
    if (rerun_is_possible(&q->record, log->rules)) {
        return NULL;
    }
    return log->rules->can_save
               ? "the agreed state is missing; give a log of the whole match as OTHER_LOG"
               : "a game that cannot save must be played from tick 0; put the match's log beside "
                 "this one, or give it as OTHER_LOG";
}

static void add_rerun(paragraph *p, const inquiry *q, const verdict *v) {
    const char *given = inquiry_side_name(q, v->reproduced);
    if (q->record.tick > 0 && !q->logs[0].rules->can_save) {
        add(p, "Playing the match from tick 0 gave the %s's hash", given);
    } else if (v->runs == 1) {
        add(p, "Re-running `create` gave the %s's hash", given);
    } else {
        add(p, "Re-running %s gave the %s's state all %d times",
            q->record.tick == 0 ? inquiry_first_function(q) : "the tick from the agreed state",
            given, v->runs);
    }
}

// Only a client of a game whose struct Instep holds can tell a write between ticks from others.
static void add_unseen_causes(paragraph *p, const inquiry *q) {
    const rules *r = q->logs[0].rules;
    if (r->game.create || q->logs[0].file->header.relayed) {
        add(p, " This log cannot show whether drawing or other code wrote to the state between two "
               "ticks.");
    }
    if (r->game.load) {
        add(p, " A lossy `save` or `load` would also do this to a side that joined late, was "
               "repaired or predicts; `instep synctest` finds that.");
    }
}

static void add_one_side(paragraph *p, const inquiry *q, const verdict *v, const char *other) {
    add_rerun(p, q, v);
    add(p,
        ". On the %s it must have depended on something outside the state (a global, a cache, the "
        "clock), or other code wrote to the state.",
        other);
    add_unseen_causes(p, q);
}

static void add_different_builds(paragraph *p, const inquiry *q, const verdict *v,
                                 const char *other) {
    add_rerun(p, q, v);
    if (!q->record.client_build.version[0]) {
        add(p,
            ", but the %s's match log holds neither the client's state nor its build. Give the "
            "desync log, which the client and the %s each wrote in their own folder.",
            log_host_name(&q->logs[0].file->header), log_host_name(&q->logs[0].file->header));
        return;
    }
    add(p,
        ", but the %s is not known to be the same build, and each may be true to itself. Builds "
        "differ through floating-point flags, maths libraries and the order in which arguments are "
        "evaluated. To tell, run this again with the %s's build as --game: if that gives its own "
        "side's state, the builds differ.",
        other, other);
    add_unseen_causes(p, q);
}

static void add_loss(paragraph *p, const inquiry *q, const verdict *v) {
    const char *reference = inquiry_side_name(q, SIDE_SERVER);
    add(p,
        "The game's `save` or `load` is %slossy: ", v->loss == LOSS_LIKELY ? "most likely " : "");
    if (v->loss == LOSS_ON_LOADING) {
        add(p, "%s.", v->failure.message);
    } else if (v->loss == LOSS_IN_HASH) {
        add(p,
            "both sides saved the same bytes, but their hashes differ, so `hash` reads something "
            "that is not saved.");
    } else if (v->loss == LOSS_PROVED) {
        add(p,
            "playing the match from tick 0 gives the %s's state, and loading the agreed state and "
            "stepping does not.",
            reference);
    } else {
        add(p,
            "loading the agreed state and stepping, on the %s's own build, does not give its "
            "state. To be sure, give a match log that starts on tick 0 as OTHER_LOG.",
            reference);
    }
    add(p, " Whoever joins late, is repaired or predicts then has another world than those who "
           "never loaded one. `instep synctest` names what is left out, if it is a global.");
}

static void add_neither_side(paragraph *p, const inquiry *q, const verdict *v) {
    if (!v->checks.has_client) {
        add(p, "The re-run does not give the %s's state, and the client's is not known.",
            inquiry_side_name(q, SIDE_SERVER));
    } else {
        add(p, v->runs > 1 ? "The re-runs agree with each other, but with neither side."
                           : "The re-run agrees with neither side.");
    }
    if (!v->checks.has_client && q->record.tied) {
        add(p, " It may give the client's: run this on that client's own logs to see.");
        return;
    }
    add(p, " Either the game reads something outside its state, such as a global, a cache or a "
           "clock, or this build of it computes otherwise than theirs.");
}

static void add_cause(paragraph *p, const inquiry *q, const verdict *v) {
    const char *other =
        inquiry_side_name(q, v->reproduced == SIDE_SERVER ? SIDE_CLIENT : SIDE_SERVER);
    switch (v->cause) {
    case CAUSE_WRITE_OUTSIDE_STEP:
        add(p, "Its state changed between two ticks: a write outside `step`. Look for drawing, "
               "sound or input code that writes to the state of the view.");
        break;
    case CAUSE_DELTA_TIME_LOOP:
        add(p, "It runs a delta-time loop, which steps by the time that has passed on its own "
               "machine instead of one fixed tick. Use --loop fixed.");
        break;
    case CAUSE_NOT_REPEATABLE:
        add(p, "The game does not repeat itself: two re-runs with the same state and inputs gave "
               "different results. It reads something else, such as a clock, rand(), a global, an "
               "address, an unused list slot or uninitialised memory.");
        add(p, "%s",
            q->logs[0].rules->game.load ? " A global that a lossy `save` or `load` leaves "
                                          "out does this too."
                                        : "");
        break;
    case CAUSE_ONE_SIDE:
        if (q->record.tied) {
            add_rerun(p, q, v);
            add(p, ", which is a hint at most.");
        } else {
            add_one_side(p, q, v, other);
        }
        break;
    case CAUSE_DIFFERENT_BUILDS:
        add_different_builds(p, q, v, other);
        break;
    case CAUSE_NEITHER_SIDE:
        add_neither_side(p, q, v);
        break;
    case CAUSE_SAME_STATES:
        add(p, "%s",
            q->logs[0].file->hashes_itself
                ? "The two saved states are the same. Either the game's `hash` reads something "
                  "that "
                  "is not saved or differs between builds, or the client reported falsely."
                : "The two states are the same, so the client reported a desync that it did not "
                  "have.");
        break;
    case CAUSE_NOT_RERUN:
        add(p, "The tick was not re-run: %s.",
            why_no_rerun(q) ? why_no_rerun(q) : v->failure.message);
        break;
    case CAUSE_LOSSY_SAVE:
        add_loss(p, q, v);
        break;
    }
}

paragraph reasons_for(const inquiry *q, const verdict *v) {
    paragraph p = {""};
    if (q->record.tied) {
        add(&p, "The players differ and the relay found no majority, so nobody is blamed. ");
    } else if (q->logs[0].file->header.relayed) {
        add(&p, "The client differs from the majority; a relay has no world of its own. ");
    }
    add_cause(&p, q, v);
    return p;
}
