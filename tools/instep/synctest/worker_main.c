#include "tools/instep/synctest/worker_main.h"

#include "cli/game_options.h"
#include "tools/instep/synctest/checker.h"
#include "tools/instep/synctest/fake_libc.h"
#include "tools/instep/synctest/reference_run.h"

static void do_job(harness *h, const instep_game *game) {
    h->rules = or_out_of_memory(rules_create(game, NULL));
    h->poisoner = game->save ? NULL : poisoner_create(h->rules->state);
    fake_libc_install(game, h->job.checks, h->job.salt);
    if (h->job.role == ROLE_REFERENCE) {
        reference_run_record(h);
    } else {
        check_stretch(h);
    }
    world_destroy(h->world);
    world_destroy(h->second);
    poisoner_destroy(h->poisoner);
    rules_destroy(h->rules);
    buffer_free(&h->state);
    buffer_free(&h->roster);
}

int worker_main(char *const *words) {
    const role r = words[1][0] == '0' + ROLE_REFERENCE ? ROLE_REFERENCE : ROLE_CHECKER;
    harness h = {.folder = words[0]};
    instep_error error;
    if (job_read(h.folder, r, &h.job, &error) != INSTEP_OK) {
        return report_error(&error);
    }
    chosen_game chosen = {0};
    h.progress_file = progress_open(h.folder, r);
    if (!h.progress_file) {
        harness_succeeded(
            &h, error_set(&h.finding.error, INSTEP_ERROR_FILE, "cannot write in %s", h.folder));
    } else {
        if (harness_succeeded(&h, game_choose(words[2], &chosen, &h.finding.error))) {
            do_job(&h, chosen.game);
        }
        fclose(h.progress_file);
    }
    const instep_status status = finding_write(h.folder, r, &h.finding, &error);
    finding_free(&h.finding);
    game_release(&chosen);
    return status == INSTEP_OK ? EXIT_FINE : report_error(&error);
}
