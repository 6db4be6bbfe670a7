#include "tools/instep/synctest/subject.h"

#include "cli/game_options.h"
#include "tools/instep/synctest/outside.h"

bool subject_accepts(subject *s, instep_status status) {
    if (status != INSTEP_OK) {
        const bool ours = status == INSTEP_ERROR_FILE || status == INSTEP_ERROR_MEMORY;
        s->finding.outcome = ours ? OUTCOME_TROUBLE : OUTCOME_ERROR;
    }
    return status == INSTEP_OK;
}

void subject_note(subject *s, uint64_t tick, bool in_bot) {
    if (tick != s->progress.tick || in_bot != s->progress.in_bot) {
        s->progress = (progress){tick, s->progress.notes + 1, in_bot};
        progress_note(s->progress_file, s->progress);
    }
    s->finding.tick = tick;
}

static uint8_t fill_for(const subject *s, check c, uint64_t tick) {
    return poison_byte(check_is_in(s->job.checks, c), tick);
}

static void prepare(subject *s, uint64_t tick) {
    subject_note(s, tick, false);
    outside_begin_tick(tick, s->job.setup.tick_rate);
    poison_stack(fill_for(s, CHECK_UNSET_MEMORY, tick));
}

bool subject_renew(subject *s) {
    world_destroy(s->world);
    prepare(s, 0);
    s->world = world_create(s->rules, &s->job.setup, &s->finding.error);
    return subject_accepts(s, s->world ? INSTEP_OK : s->finding.error.status);
}

bool subject_load(subject *s, const snapshot *from) {
    prepare(s, from->tick);
    return subject_accepts(s, world_load(s->world, from, &s->finding.error));
}

bool subject_load_second(subject *s, const snapshot *from) {
    if (!s->second) {
        s->second = world_create(s->rules, &s->job.setup, &s->finding.error);
    }
    return subject_accepts(s, s->second ? world_load(s->second, from, &s->finding.error)
                                        : s->finding.error.status);
}

bool subject_step(subject *s, span frame) {
    const uint64_t tick = world_tick(s->world) + 1;
    if (!subject_accepts(s, world_feed(s->world, frame, &s->finding.error))) {
        return false;
    }
    if (s->poisoner) {
        poison_state(s->poisoner, world_state(s->world), fill_for(s, CHECK_PADDING, tick),
                     fill_for(s, CHECK_DEAD_SLOTS, tick));
    }
    memset(world_last_step(s->world)->scratch, fill_for(s, CHECK_SCRATCH, tick),
           s->rules->game.scratch_size);
    prepare(s, tick);
    world_step(s->world, 0);
    return true;
}

bool subject_encode(subject *s) {
    prepare(s, world_tick(s->world));
    return subject_accepts(s, world_encode(s->world, &s->state, &s->finding.error));
}

bool subject_expect(subject *s, span expected) {
    if (!subject_encode(s)) {
        return false;
    }
    if (span_equal(buffer_span(&s->state), expected)) {
        return true;
    }
    s->finding.outcome = OUTCOME_DESYNC;
    put_bytes(&s->finding.expected, expected.data, expected.size);
    put_bytes(&s->finding.actual, s->state.data, s->state.size);
    return false;
}

static void work(subject *s, const instep_game *game) {
    s->rules = or_out_of_memory(rules_create(game, NULL));
    s->poisoner = game->save ? NULL : poisoner_create(s->rules->state);
    outside_take_over(game, s->job.checks, s->job.salt);
    if (s->job.role == ROLE_RECORDER) {
        record_match(s);
    } else {
        check_stretch(s);
    }
    world_destroy(s->world);
    world_destroy(s->second);
    poisoner_destroy(s->poisoner);
    rules_destroy(s->rules);
    buffer_free(&s->state);
    buffer_free(&s->roster);
}

int worker_main(char *const *words) {
    const role r = words[1][0] == '0' + ROLE_RECORDER ? ROLE_RECORDER : ROLE_CHECKER;
    subject s = {.folder = words[0]};
    instep_error error;
    if (job_read(s.folder, r, &s.job, &error) != INSTEP_OK) {
        return report_error(&error);
    }
    chosen_game chosen = {0};
    s.progress_file = progress_open(s.folder, r);
    if (!s.progress_file) {
        subject_accepts(
            &s, error_set(&s.finding.error, INSTEP_ERROR_FILE, "cannot write in %s", s.folder));
    } else {
        if (subject_accepts(&s, game_choose(words[2], &chosen, &s.finding.error))) {
            work(&s, chosen.game);
        }
        fclose(s.progress_file);
    }
    const instep_status status = finding_write(s.folder, r, &s.finding, &error);
    finding_free(&s.finding);
    game_release(&chosen);
    return status == INSTEP_OK ? EXIT_FINE : report_error(&error);
}
