#include "tools/instep/synctest/explain.h"

#include <inttypes.h>

#include "cli/diff_report.h"
#include "cli/report.h"
#include "cli/values.h"

enum {
    FIELDS_PRINTED = 20,
    FIELDS_LISTED = 1000
};

static state_diff diff_of(const test_report *r) {
    const finding *f = &r->verdict.finding;
    state_diff diff = {0};
    if (f->outcome == OUTCOME_DESYNC) {
        diff_states(r->rules->state, buffer_span(&f->expected), buffer_span(&f->actual),
                    FIELDS_LISTED, &diff, NULL);
    }
    return diff;
}

static bool is_rounding(const diff_entry *entry) {
    const instep_kind kind = entry->server_value.kind;
    if (entry->kind != DIFF_VALUE || (kind != INSTEP_KIND_F32 && kind != INSTEP_KIND_F64)) {
        return false;
    }
    const double a = value_number(entry->server_value);
    const double b = value_number(entry->client_value);
    return (a - b) * (a - b) <= 1e-8 * (a * a + b * b + 1e-4);
}

// When two builds differ only in the last digits of floats, rounding is the likely cause.
static check_words likely_cause(const test_report *r, const state_diff *diff) {
    check_words words = *words_of_check(r->verdict.check);
    bool rounding = r->verdict.check == CHECK_AGAINST && diff->count > 0;
    for (uint32_t i = 0; rounding && i < diff->count; i++) {
        rounding = is_rounding(&diff->entries[i]);
    }
    if (rounding) {
        words.cause = "float contraction (a * b + c fused in one build), -ffast-math, x87 "
                      "precision, or differing maths libraries";
        words.remedy = "Build with -ffp-contract=off and without -ffast-math, or use "
                       "<instep/fixed.h>.";
    }
    // No cause is guessed for a refused state, or for a failure with nothing disturbed, since the
    // message already says what is wrong.
    const outcome result = r->verdict.finding.outcome;
    if ((result == OUTCOME_ERROR && r->verdict.check >= CHECK_RESTORE) ||
        (result != OUTCOME_DESYNC && r->verdict.check > CHECK_LATE_JOIN)) {
        words.cause = words.remedy = "";
    }
    return words;
}

static bool check_ran(const test_report *r, check c) {
    return c < OPTIONAL_CHECK_COUNT
               ? check_is_in(r->plan->checks, c)
               : c == CHECK_LATE_JOIN || c == CHECK_BOT || (c == CHECK_AGAINST && r->plan->against);
}

static void print_pass(const test_report *r) {
    char names[256] = "";
    for (check c = 0; c < CHECK_COUNT; c++) {
        if (check_ran(r, c)) {
            word_list_add(names, sizeof names, words_of_check(c)->name);
        }
    }
    report_line("Checks: %s", names);
    report_line("No desync in %" PRIu64 " ticks.", r->plan->ticks);
}

static void print_output(const buffer *output) {
    if (output->size > 0) {
        report_line("Its last output:");
    }
    for (size_t at = 0; at < output->size; at += strlen((const char *)output->data + at) + 1) {
        report_line("  %s", (const char *)output->data + at);
    }
}

static void print_sides(const test_report *r) {
    if (r->verdict.check == CHECK_AGAINST) {
        report_line("The server is %s (%s).", r->plan->game, r->build.compiler);
        report_line("The client is %s (%s).", r->plan->against, r->other_build.compiler);
    } else if (r->verdict.check == CHECK_BOT) {
        report_line("The server's is the state as `step` left it, the client's as the bots did.");
    } else {
        report_line("The server is the first run; the client, a new process from tick %" PRIu64 ".",
                    r->verdict.join_tick);
    }
}

static void print_finding(const test_report *r) {
    const finding *f = &r->verdict.finding;
    state_diff diff = diff_of(r);
    const check_words words = likely_cause(r, &diff);
    if (f->outcome == OUTCOME_DESYNC) {
        report_line("Desync at tick %" PRIu64 ":", f->tick);
        diff_print(&diff, FIELDS_PRINTED, "server", "client");
        print_sides(r);
    } else {
        report_line("Failed at tick %" PRIu64 ": %s", f->tick, f->error.message);
        if (f->outcome != OUTCOME_ERROR) {
            print_output(&f->output);
        }
    }
    report_line("Caught by the check \"%s\", when %s.", words.name, words.trial);
    if (words.cause[0] != '\0') {
        report_line("Likely cause: %s.", words.cause);
        report_line("%s", words.remedy);
    } else if (f->outcome == OUTCOME_CRASH && f->output.size == 0) {
        report_line("A build with -fsanitize=undefined often names the line: test that one.");
    }
    diff_free(&diff);
}

void explain_in_words(const test_report *r) {
    const instep_setup *setup = &r->plan->setup;
    report_line("%s, rules version %" PRIu32 ": seed %" PRIu64 ", %" PRIu32 " of %" PRIu32
                " seats taken at the start, %" PRIu32 " Hz",
                r->rules->identity.name, r->rules->identity.rules_version, setup->seed,
                setup->players, setup->seat_count, setup->tick_rate);
    if (r->verdict.finding.outcome == OUTCOME_SAME) {
        print_pass(r);
    } else {
        print_finding(r);
    }
}

void explain_as_json(const test_report *r) {
    static const char *const results[] = {"passed", "desync", "error", "crash", "hang"};
    const finding *f = &r->verdict.finding;
    const bool passed = f->outcome == OUTCOME_SAME;
    state_diff diff = diff_of(r);
    const check_words words = likely_cause(r, &diff);
    cJSON *root = or_out_of_memory(cJSON_CreateObject());
    json_add_text(root, "game", r->rules->identity.name);
    json_add_seed(root, "seed", r->plan->setup.seed);
    json_add_count(root, "ticks", r->plan->ticks);
    json_add_text(root, "result", results[f->outcome]);
    json_add_count_if(root, "tick", !passed, f->tick);
    json_add_text(root, "check", passed ? NULL : words.name);
    json_add_text(root, "explanation", !passed && words.cause[0] ? words.cause : NULL);
    json_add_text(root, "message", f->error.message[0] ? f->error.message : NULL);
    cJSON_AddItemToObject(root, "fields", diff_json(&diff, "server", "client"));
    json_print(root, stdout);
    diff_free(&diff);
}
